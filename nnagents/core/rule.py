"""A learning rule is data: two agent classes, the phases to call on them, and its parameters."""

import difflib
import inspect
import re
import warnings
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

from .agents import Link, Node
from .parameters import Choice, Number, Parameter, Settings, did_you_mean, refusal, require_flag, require_subclass
from .state import declaration
from .usercode import is_ours, names_in

# Whom a phase can call besides a group, and the roles of the nodes among them.
SELECTIONS = {
    "nodes": ("input", "hidden", "output"),
    "inputs": ("input",),
    "neurons": ("hidden", "output"),
    "hidden": ("hidden",),
    "outputs": ("output",),
    "links": (),
}
NEEDS = ("targets", "no-loops", "no-softmax", "squared-error")


@dataclass(frozen=True)
class Phase:
    """Call `method` on some agents in turn: "nodes", "inputs", "neurons", "hidden", "outputs", "links" or a group.

    A `broadcast` hands the method a message: True for the network's squared error (or twice its cross-entropy, if that
    is its loss), "errors" for each output's miss, or "taught" for whether the example has any target.
    """

    method: str
    agents: str = "nodes"
    _: KW_ONLY
    backward: bool = False
    broadcast: bool | str = False

    def __post_init__(self) -> None:
        for keyword, text in (("A phase's method", self.method), ("agents", self.agents)):
            if not isinstance(text, str):
                raise refusal(keyword, text, 'a name, as in Phase("update", "links")')
        if self.broadcast not in (False, True, "errors", "taught"):
            raise refusal("broadcast", self.broadcast, 'True, "errors" or "taught"', ("errors", "taught"))

    def reaches(self, group: str, role: str) -> bool:
        """Whether it calls the nodes of a group."""
        return role in SELECTIONS[self.agents] if self.agents in SELECTIONS else group == self.agents


@dataclass(frozen=True)
class Repeat:
    """Go through some phases of a rule, or some stages of a protocol, several times.

    In a rule, `times` may also be the name of one of its whole-number parameters.
    """

    times: int | str
    phases: Sequence[Any]

    def __post_init__(self) -> None:
        if not isinstance(self.phases, list | tuple):
            raise refusal("What is repeated", self.phases, "a list of phases or of stages")
        object.__setattr__(self, "phases", tuple(self.phases))
        if not isinstance(self.times, str):
            object.__setattr__(self, "times", Number("times", None, low=0, whole=True).check(self.times))


PROPAGATE = Phase("propagate")
BACKPROPAGATE = Phase("backpropagate", "neurons", backward=True)
UPDATE = Phase("update", "links")


class Rule:
    """The `respond` phases give the network's answer, and the `learn` phases follow when it is told the target.

    `parameters` are declarations, or names with their default numbers. They become keywords of the model and attributes
    of every agent. `suggest(usual, layer_sizes)` may revise the settings that the model would choose. `needs` lists
    what the rule is not defined without: "targets", "no-loops" (assumed if it backpropagates), "no-softmax" and
    "squared-error".

    Mark a rule `pure` if it is only arithmetic on an agent's own state, messages and parameters, and it will compile.
    """

    def __init__(
        self,
        name: str = "",
        *,
        node: type[Node] = Node,
        link: type[Link] = Link,
        respond: Sequence[Phase | Repeat] = (PROPAGATE,),
        learn: Sequence[Phase | Repeat] = (BACKPROPAGATE, UPDATE),
        parameters: Iterable[Parameter] | Mapping[str, float] = (),
        suggest: Callable[[Settings, Sequence[int]], Settings] | None = None,
        needs: Collection[str] | None = None,
        pure: bool = False,
    ) -> None:
        _require_list("respond", respond, Phase | Repeat)
        _require_list("learn", learn, Phase | Repeat)
        if not isinstance(name, str) or not name:
            raise refusal("A rule's name", name, 'text, as in Rule("decay", link=DecayingLink)')
        require_subclass("node", node, Node)
        require_subclass("link", link, Link)
        require_flag("pure", pure)
        if not (suggest is None or callable(suggest)):
            raise refusal("suggest", suggest, "a function of the usual settings and the layer sizes")
        self.name, self.node, self.link, self.pure, self.suggest = name, node, link, pure, suggest
        self.respond, self.learn = tuple(respond), tuple(learn)
        self.parameters = self._checked_parameters(parameters)
        self._check_phases()
        if needs is None:
            needs = ["no-loops"] if BACKPROPAGATE in self.distinct_phases else []
        need = Choice("A rule's need", None, options=NEEDS)
        self.needs = tuple(map(need.check, [needs] if isinstance(needs, str) else needs))
        self.require_sound(node)
        self.require_sound(link)

    def phases(self, parts: Sequence[Phase | Repeat], settings: Settings) -> list[Phase]:
        """`respond` or `learn`, with the repeats written out."""
        phases: list[Phase] = []
        for part in parts:
            if isinstance(part, Repeat):
                phases += list(part.phases) * (settings[part.times] if isinstance(part.times, str) else part.times)
            else:
                phases.append(part)
        return phases

    @property
    def distinct_phases(self) -> list[Phase]:
        """Each of its phases once."""
        parts = [part.phases if isinstance(part, Repeat) else [part] for part in self.respond + self.learn]
        return list(dict.fromkeys(phase for phases in parts for phase in phases))

    def require_sound(self, agent_class: type) -> None:
        """Refuse a class of agents with a slip that would go unnoticed."""
        if is_ours(agent_class):
            return
        base = Link if issubclass(agent_class, Link) else Node
        for name in [*declaration(base).wiring, "training", "collect", "tell_group"]:
            if hasattr(base, name) and isinstance(getattr(agent_class, name), float | int):
                raise ValueError(f"{agent_class.__name__}.{name} has the name of part of an agent's wiring. Rename it.")
        methods = dict(inspect.getmembers(agent_class, inspect.isfunction))
        called = {name for method in methods.values() for name in names_in(method.__code__)}
        # A misspelt override would never be called, and the rule would silently be backpropagation.
        for name in methods.keys() - called - {phase.method for phase in self.distinct_phases} - set(dir(base)):
            for meant in difflib.get_close_matches(name, dir(base), n=1, cutoff=0.88):
                if meant not in vars(agent_class):
                    raise ValueError(f"Nothing calls {agent_class.__name__}.{name}. Did you mean {meant!r}?")
        # `where` understands ~ on a comparison, which Python warns of from 3.12.
        module = f"{re.escape(agent_class.__module__)}$"
        warnings.filterwarnings("ignore", "Bitwise inversion '~' on bool", DeprecationWarning, module)

    def _checked_parameters(self, parameters: Any) -> dict[str, Parameter]:
        if isinstance(parameters, Mapping):
            parameters = [Number(name, default, live=True) for name, default in parameters.items()]
        declared: list[Any] = list(parameters) if isinstance(parameters, Iterable) else [None]
        if not all(isinstance(parameter, Parameter) for parameter in declared):
            raise refusal("parameters", parameters, 'a dict such as {"decay": 0.01}, or a list of Number and Choice')
        for parameter in declared:
            name = parameter.name
            if not (isinstance(name, str) and name.isidentifier()) or hasattr(Node, name) or hasattr(Link, name):
                raise ValueError(f"Rule {self.name!r} cannot call a parameter {name!r}: choose an unused Python name.")
            parameter.check(parameter.default)
        return {parameter.name: parameter for parameter in declared}

    def _check_phases(self) -> None:
        if not self.respond or not self.learn:
            raise ValueError(f"Rule {self.name!r} needs at least one phase in respond and one in learn.")
        for part in self.respond + self.learn:
            if isinstance(part, Repeat) and isinstance(part.times, str):
                counter: Any = self.parameters.get(part.times)
                if not getattr(counter, "whole", False) or counter.live:
                    raise refusal("times", part.times, "a number, or a Number(whole=True) of the rule that is not live")
        for phase in self.distinct_phases:
            owner = self.link if phase.agents == "links" else self.node
            if phase.agents in SELECTIONS and not callable(getattr(owner, phase.method, None)):
                hint = did_you_mean(phase.method, dir(owner))
                raise ValueError(f"{owner.__name__} has no method {phase.method!r} for a phase to call.{hint}")

    def __repr__(self) -> str:
        return f"Rule({self.name!r})"


def _require_list(name: str, parts: Any, kind: Any) -> None:
    if not isinstance(parts, list | tuple):
        raise refusal(name, parts, "a list of phases, as in [BACKPROPAGATE, UPDATE]")
    for part in parts:
        if not isinstance(part, kind):
            raise refusal("A phase", part, 'a Phase, such as Phase("update", "links")')
        if isinstance(part, Repeat):
            _require_list("What is repeated", part.phases, Phase)
