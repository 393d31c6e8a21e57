"""The stages of a protocol. Training and rest take steps; the others are edits, and take none."""

from collections.abc import Iterator, Sequence
from typing import Any, ClassVar

import numpy as np

from ..core.base_agent import Agent
from ..core.chance import draws
from ..core.network import Network
from ..core.parameters import Number, label, refusal
from ..tasks import SPELLINGS, Task, as_task
from .criterion import Criterion

MAX_STEPS = 10_000_000


class Stage:
    """A part of a protocol."""

    def __init__(self, **keywords: Any) -> None:
        self.keywords = {name: value for name, value in keywords.items() if value is not None}

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{name}={value!r}' for name, value in self.keywords.items())})"

    def _besides(self, *names: str) -> str:
        others = ", ".join(f"{name}={value}" for name, value in self.keywords.items() if name not in names)
        return f" ({others})" if others else ""


class Period(Stage):
    """A stage that takes steps. Results show its `name`."""

    tasks: tuple[Task | str, ...] = ()
    until: str | None = None
    settings: dict[str, Any]

    def __init__(self, steps: int, name: str | None, usual_name: str, /, **keywords: Any) -> None:
        if not isinstance(name, str | None):
            raise refusal("A stage's name", name, "text")
        self.steps = Number(f"steps of {type(self).__name__}", None, low=0, high=MAX_STEPS, whole=True).check(steps)
        self.name = name or usual_name
        super().__init__(**keywords | {"steps": self.steps, "name": name})

    def __str__(self) -> str:
        return f"{self.name} {self.steps}{self._besides('task', 'steps', 'name')}"


class Train(Period):
    """So many steps of a task, or of a list of tasks interleaved.

    `until` ends the stage early, after the first step that meets it: "solved", or a condition such as
    "AB_accuracy == 1". Any other keyword is a live setting of the model, and holds for this stage alone.
    """

    def __init__(
        self, /, task: Any, steps: int, until: str | None = None, *, name: str | None = None, **settings: Any
    ) -> None:
        self.tasks = tuple(map(task_or_name, task if isinstance(task, list | tuple) else [task]))
        if not self.tasks:
            raise refusal("The task of Train", task, "a task, or a list of at least one")
        if until is not None:
            Criterion.parse("until", until)
        plain = {name: value.item() if isinstance(value, np.generic) else value for name, value in settings.items()}
        self.until, self.settings = until, {name: value for name, value in plain.items() if value is not None}
        usual_name = "+".join(label(task) for task in self.tasks)
        super().__init__(steps, name, usual_name, task=list(self.tasks), until=until, **self.settings)


class Rest(Period):
    """So many steps without examples. Each multiplies every weight that is not frozen by 1 - decay."""

    def __init__(self, steps: int, decay: float = 0.0, *, name: str | None = None) -> None:
        self.decay, self.settings = Number("decay", None, low=0, high=1).check(decay), {}
        super().__init__(steps, name, "rest", decay=self.decay or None)


class Edit(Stage):
    """Calls a method on the agents that a name stands for: a node, a group, or links as in "in1->h1" or "in->h".

    A list of names stands for all their agents. With a `share`, it picks that share of them by the run's seed, among
    those that it would change.
    """

    METHOD: ClassVar[str]
    SWITCH: ClassVar[tuple[str, bool]]  # the attribute that the method sets, and to what

    def __init__(self, target: str | Sequence[str], share: float | None = None) -> None:
        names = list(target) if isinstance(target, list | tuple) else [target]
        if not names or not all(isinstance(name, str) for name in names):
            raise refusal(
                f"What {type(self).__name__} takes", target, 'a name, such as "h1", "h" or "in1->h1", or a list'
            )
        self.targets = ["->".join(end.strip() for end in str(name).split("->")) for name in names]
        self.share = None if share is None else Number("share", None, low=0, high=1).check(share)
        super().__init__(target=self.targets if len(names) > 1 else self.targets[0], share=self.share)

    def __str__(self) -> str:
        return f"{self.METHOD} {' '.join(self.targets)}{self._besides('target')}"

    def apply(self, network: Network, key: Any, turn: int) -> None:
        """A share is drawn from the stream with this `key`, at the `turn`-th stretch of it."""
        agents = self.agents(network)
        if self.share is not None:
            count = max(int(self.share * len(agents) + 0.5), self.share > 0)
            by_chance = (agents[place] for place in draws(key, turn << 20, len(agents))[0].argsort(kind="stable"))
            agents = [agent for agent in by_chance if getattr(agent, self.SWITCH[0]) != self.SWITCH[1]][:count]
        for agent in agents:
            getattr(agent, self.METHOD)()

    def agents(self, network: Network) -> list[Agent]:
        """Those that the network has now."""
        return list(dict.fromkeys(agent for target in self.targets for agent in self._named(network, target)))

    def require_known(self, network: Network) -> None:
        """Refuse a name that stands for nothing, or for two things."""
        groups = [name for name, nodes in network.groups.items() if nodes]
        for target in self.targets:
            subject = f"The stage “{self.METHOD} {target}”"
            for end in target.split("->"):
                if end != "bias" and end in groups and network.named(end):
                    raise ValueError(f"{subject} is ambiguous: {end!r} is both a group and a node. Rename the group.")
            if self._named(network, target):
                continue
            if target in groups or network.named(target):
                raise ValueError(f"{subject} has no links to act on: none leads to {target}.")
            raise ValueError(
                f"{subject} names no node, link or group of this network. Its groups are {', '.join(groups[:30])}, "
                f"and its nodes go from {network.nodes[0].name} to {network.nodes[-1].name}."
            )

    def _named(self, network: Network, target: str) -> list[Any]:
        """Only links can be frozen, so a node then stands for those that feed it."""
        if "->" in target:
            return [link for link in network.links if target in _names_of(link)]
        nodes = [node for node in network.nodes if target in (node.name, node.group)]
        return [link for node in nodes for link in node.incoming] if self.SWITCH[0] == "frozen" else nodes


class Lesion(Edit):
    """Silence a node, a group's nodes or some links, or a `share` of them."""

    METHOD, SWITCH = "lesion", ("lesioned", True)


class Heal(Edit):
    """Undo the lesions of a node, a group's nodes or some links."""

    METHOD, SWITCH = "heal", ("lesioned", False)


class Freeze(Edit):
    """Stop some links from learning: those named, or those that feed a node or a group."""

    METHOD, SWITCH = "freeze", ("frozen", True)


class Unfreeze(Edit):
    """Let them learn again."""

    METHOD, SWITCH = "unfreeze", ("frozen", False)


def task_or_name(value: Any) -> Task | str:
    """A name that is no task's is left to the model: the delta network has names of its own."""
    task = as_task(value)
    if task is None and not isinstance(value, str):
        raise refusal("A protocol's task", value, SPELLINGS)
    return task or value


def _names_of(link: Any) -> Iterator[str]:
    yield link.name
    for source in (link.source.name, link.source.group):
        for destination in (link.destination.name, link.destination.group):
            yield f"{source}->{destination}"
