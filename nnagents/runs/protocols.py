"""What happens to a network, as plain data: stages one after another, and the tasks that it is tested on."""

import functools
import re
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, Self

from ..core.parameters import did_you_mean, label, refusal
from ..core.pictured import Pictured
from ..core.rule import Repeat
from ..tasks import Task
from .stages import MAX_STEPS, Edit, Freeze, Heal, Lesion, Period, Rest, Stage, Train, Unfreeze, task_or_name

Part = Stage | Repeat
_LONGEST_NAME = 100
_WITH_STEPS = re.compile(r" \[steps((?: [0-9]{1,9})+)\]$")
# In a file a stage is a dict, such as {"train": "xor", "steps": 10}. The first key holds its first argument.
_IN_A_FILE: dict[str, tuple[type, str]] = {
    "train": (Train, "task"),
    "rest": (Rest, "steps"),
    **{edit.METHOD: (edit, "target") for edit in (Lesion, Heal, Freeze, Unfreeze)},
}


class Protocol(Pictured):
    """A list of `Train`, `Rest`, `Lesion`, `Heal`, `Freeze`, `Unfreeze` and `Repeat`. A model ends with its protocol.

    Every task that it trains, or lists in `tests`, is measured after each step as NAME_error and NAME_accuracy. Results
    show the `name`, which by default is made of the stages. It is not iterable, or `batch_run` would split it.
    """

    def __init__(self, stages: Sequence[Part], name: str = "", tests: Sequence[Any] = ()) -> None:
        if not isinstance(stages, list | tuple):
            raise refusal("A protocol's stages", stages, 'a list, as in Protocol([Train("xor", 50), Rest(10)])')
        if not isinstance(name, str):
            raise refusal("A protocol's name", name, "text")
        self.stages = tuple(stages)
        self.tests = tuple(map(task_or_name, tests if isinstance(tests, list | tuple) else [tests]))
        self.distinct_stages = list(dict.fromkeys(_within(self.stages)))
        self.name = name or _shortened(described(self.stages))
        self.steps = steps_in(self.stages)
        self.periods = periods_in(self.stages)
        for count, things in ((self.steps, "steps"), (total(self.stages, lambda stage: 1), "stages")):
            if count > MAX_STEPS:
                raise ValueError(f"Protocol {self.name!r} has {count:,} {things}, but may have at most {MAX_STEPS:,}.")
        self.trained = [task for stage in self.distinct_stages if isinstance(stage, Train) for task in stage.tasks]
        if not total(self.stages, lambda stage: isinstance(stage, Train)):
            raise ValueError(f"Protocol {self.name!r} needs a Train.")
        if not self.steps:
            raise ValueError(f"Protocol {self.name!r} needs at least one step, but every stage has a length of 0.")
        self.tasks = self._by_name([*self.trained, *self.tests])

    def _by_name(self, tasks: list[Task | str]) -> dict[str, Task | str]:
        named: dict[str, Task | str] = {}
        for task in dict.fromkeys(tasks):
            name = label(task)
            if named.setdefault(name, task) is not task and _as_data(named[name]) != _as_data(task):
                raise ValueError(
                    f"Protocol {self.name!r} has two different tasks called {name!r}. Give each its own, as in "
                    'Patterns(inputs, targets, name="AB").'
                )
        return named

    @property
    def written_periods(self) -> list[Period]:
        """The stages that take steps, as they are written: those in a repeat come once."""
        return [stage for stage in _within(self.stages) if isinstance(stage, Period)]

    @property
    def lengths(self) -> list[int]:
        """The steps of each of those."""
        return [period.steps for period in self.written_periods]

    @property
    def repetitions(self) -> list[int]:
        """How often each of them comes."""
        return list(_repetitions(self.stages, 1))

    def with_steps(self, *steps: int) -> "Protocol":
        """The same with these lengths for its `written_periods`. Its name ends in them, as in "[steps 50 20]"."""
        if len(steps) != len(self.written_periods):
            raise ValueError(
                f"Protocol {self.name!r} needs {len(self.written_periods)} numbers of steps, not {len(steps)}."
            )
        name = f"{_WITH_STEPS.sub('', self.name)} [steps {' '.join(map(str, steps))}]"
        return Protocol(_lengthened(self.stages, iter(steps)), name, self.tests)

    def set_by_stages(self, names: Iterable[str], every: bool = False) -> list[str]:
        """Those of these settings for which some of its stages of training have their own value, or `every` one has."""
        stages, enough = [stage for stage in self.distinct_stages if isinstance(stage, Train)], all if every else any
        return [name for name in names if enough(name in stage.settings for stage in stages)]

    def to_json(self, task_as: Callable[[Any], Any] | None = None) -> dict[str, Any]:
        """As plain data, in which the stages know their tasks by name. `task_as` makes a task plain."""
        tasks = {name: (task_as or _as_data)(task) for name, task in self.tasks.items()}
        tests = [label(task) for task in self.tests]
        return {"name": self.name, "stages": list(map(_written, self.stages)), "tests": tests, "tasks": tasks}

    @classmethod
    def from_json(cls, written: Mapping[str, Any], task_of: Callable[[Any], Any]) -> Self:
        """From what `to_json` or a user wrote. `task_of` gives the task for what stands in its place."""
        tests = written.get("tests", [])
        return cls(
            _read(written["stages"], task_of),
            written["name"],
            list(map(task_of, tests if isinstance(tests, list) else [tests])),
        )

    def __repr__(self) -> str:
        return f"<Protocol {self.name}>"


PROTOCOLS: dict[str, Protocol] = {}  # those that users have registered


def protocol_named(name: Any, known: Mapping[str, Protocol]) -> Protocol | None:
    """One of those, or one of those `with_steps`."""
    if not isinstance(name, str):
        return None
    ending, usual = _WITH_STEPS.search(name), known.get(_WITH_STEPS.sub("", name))
    return known.get(name) or (_with_steps(usual, *map(int, ending[1].split())) if ending and usual else None)


@functools.lru_cache(maxsize=64)
def _with_steps(protocol: Protocol, *steps: int) -> Protocol:
    """One name gives one object, as it does for a protocol that is known."""
    return protocol.with_steps(*steps)


def _lengthened(parts: Sequence[Any], steps: Iterator[int]) -> list[Part]:
    def lengthened(part: Any) -> Part:
        if isinstance(part, Repeat):
            return Repeat(part.times, _lengthened(part.phases, steps))
        kind: Any = type(part)
        return kind(**part.keywords | {"steps": next(steps)}) if isinstance(part, Period) else part

    return list(map(lengthened, parts))


def _repetitions(parts: Sequence[Any], times: int) -> Iterator[int]:
    for part in parts:
        if isinstance(part, Repeat):
            yield from _repetitions(part.phases, times * int(part.times))
        elif isinstance(part, Period):
            yield times


def _within(parts: Sequence[Any]) -> Iterator[Stage]:
    for part in parts:
        if isinstance(part, Repeat):
            if isinstance(part.times, str):
                raise refusal("times", part.times, "a whole number in a protocol")
            yield from _within(part.phases)
        elif isinstance(part, Stage):
            yield part
        else:
            raise refusal("A stage", part, "a Train, Rest, Lesion, Heal, Freeze, Unfreeze or Repeat")


def total(parts: Sequence[Any], count: Callable[[Stage], int]) -> int:
    """Over all the stages, each as often as it comes."""
    return sum(int(p.times) * total(p.phases, count) if isinstance(p, Repeat) else count(p) for p in parts)


def steps_in(parts: Sequence[Any]) -> int:
    """If no stage ends early."""
    return total(parts, lambda stage: stage.steps if isinstance(stage, Period) else 0)


def periods_in(parts: Sequence[Any]) -> int:
    """How many stages take steps."""
    return total(parts, lambda stage: isinstance(stage, Period))


def described(parts: Sequence[Any]) -> str:
    """Such as "xor 50, 3 x (rest 10, or 5)"."""
    return ", ".join(f"{p.times} x ({described(p.phases)})" if isinstance(p, Repeat) else str(p) for p in parts)


def _shortened(name: str) -> str:
    """The checksum keeps apart two protocols that begin alike."""
    return name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 12]}... {zlib.crc32(name.encode()):08x}"


def _as_data(task: Task | str) -> Any:
    return task if isinstance(task, str) else task.to_json()


def _written(part: Any) -> dict[str, Any]:
    if isinstance(part, Repeat):
        return {"repeat": part.times, "stages": list(map(_written, part.phases))}
    word, first = next((word, first) for word, (kind, first) in _IN_A_FILE.items() if isinstance(part, kind))
    keywords = dict(part.keywords)
    value = keywords.pop(first)
    return {word: [label(task) for task in value] if word == "train" else value, **keywords}


def _read(parts: Any, task_of: Callable[[Any], Any]) -> list[Part]:
    if not isinstance(parts, list) or not all(isinstance(part, dict) for part in parts):
        raise refusal("stages", parts, 'a list such as [{ train = "xor", steps = 50 }, { rest = 10 }]')
    return [_read_one(dict(part), task_of) for part in parts]


def _read_one(keywords: dict[str, Any], task_of: Callable[[Any], Any]) -> Part:
    known = [*_IN_A_FILE, "repeat"]
    words = [word for word in known if word in keywords]
    if len(words) != 1:
        hint = "" if words else did_you_mean(next(iter(keywords), ""), known)
        raise ValueError(f"A stage needs exactly one of {', '.join(known)}, but has {', '.join(keywords)}.{hint}")
    value = keywords.pop(words[0])
    if words[0] == "repeat":
        if list(keywords) != ["stages"]:
            raise ValueError("A repeat needs its stages and nothing else, as in { repeat = 3, stages = [...] }.")
        return Repeat(value, _read(keywords["stages"], task_of))
    kind = _IN_A_FILE[words[0]][0]
    if kind is Train:
        value = list(map(task_of, value if isinstance(value, list) else [value]))
        if "task" in keywords:
            raise ValueError('train names the task, as in { train = "xor", steps = 50 }, so there is no key task.')
        return Train(value, keywords.pop("steps", None), **keywords)
    allowed = {"share"} if issubclass(kind, Edit) else {"decay", "name"}
    if others := keywords.keys() - allowed:
        raise ValueError(f"{words[0]} takes {' and '.join(sorted(allowed))}, but not {min(others)}.")
    return kind(value, **keywords)
