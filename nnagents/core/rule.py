"""A learning rule is data: two agent classes, the phases to call on them, and its parameters."""

import difflib
import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

from .agents import WIRING, Link, Node
from .parameters import Choice, Number, Parameter, Settings, did_you_mean, refusal
from .usercode import names_in

GROUPS = ("nodes", "inputs", "neurons", "hidden", "outputs", "links")  # the neurons are the hidden and output nodes


@dataclass(frozen=True)
class Phase:
    """Call `method` on a group of agents, layer by layer. A broadcast hands it the network's squared error."""

    method: str
    agents: str = "nodes"
    _: KW_ONLY
    backward: bool = False
    broadcast: bool = False

    def __post_init__(self) -> None:
        Choice("agents", None, options=GROUPS).check(self.agents)


@dataclass(frozen=True)
class Repeat:
    """Go through some phases several times: a number, or the name of a whole-number parameter of the rule."""

    times: int | str
    phases: Sequence[Phase]


PROPAGATE = Phase("propagate")
BACKPROPAGATE = Phase("backpropagate", "neurons", backward=True)
UPDATE = Phase("update", "links")


class Rule:
    """The `respond` phases give the network's answer, and the `learn` phases follow when it is told the target.

    `parameters` are declarations, or names with their default numbers. They become keywords of the model and attributes
    of every agent. `suggest(usual, layer_sizes)` may revise the settings that the model would choose.
    Mark a rule `pure` if it is only arithmetic on an agent's own state, messages and parameters, and it will compile.
    """

    def __init__(
        self,
        name: str,
        *,
        node: type[Node] = Node,
        link: type[Link] = Link,
        respond: Sequence[Phase | Repeat] = (PROPAGATE,),
        learn: Sequence[Phase | Repeat] = (BACKPROPAGATE, UPDATE),
        parameters: Iterable[Parameter] | Mapping[str, float] = (),
        suggest: Callable[[Settings, Sequence[int]], Settings] | None = None,
        pure: bool = False,
    ) -> None:
        if not isinstance(name, str) or not name:
            raise refusal("A rule's name", name, 'text, as in Rule("decay", link=DecayingLink)')
        for keyword, given, base in (("node", node, Node), ("link", link, Link)):
            if not (isinstance(given, type) and issubclass(given, base)):
                raise refusal(keyword, given, f"a subclass of {base.__name__}")
        if isinstance(parameters, Mapping):
            parameters = [Number(key, default, live=True) for key, default in parameters.items()]
        self.name, self.node, self.link, self.pure, self.suggest = name, node, link, pure, suggest
        self.respond, self.learn = tuple(respond), tuple(learn)
        self.parameters = {parameter.name: parameter for parameter in parameters}
        self._check()

    def phases(self, parts: Sequence[Phase | Repeat], settings: Settings) -> list[Phase]:
        """`respond` or `learn`, with the repeats written out."""
        phases: list[Phase] = []
        for part in parts:
            if isinstance(part, Repeat):
                phases += list(part.phases) * (settings[part.times] if isinstance(part.times, str) else part.times)
            else:
                phases.append(part)
        return phases

    def _check(self) -> None:
        for name, parameter in self.parameters.items():
            if not name.isidentifier() or name in WIRING or hasattr(Node, name) or hasattr(Link, name):
                raise ValueError(f"Rule {self.name!r} cannot call a parameter {name!r}: choose an unused Python name.")
            parameter.check(parameter.default)
        for owner in (self.node, self.link):
            for name in WIRING:
                if isinstance(getattr(owner, name, None), float | int):
                    raise ValueError(f"{owner.__name__}.{name} has the name of part of an agent's wiring. Rename it.")
            _require_no_misspelt_override(owner, self.respond + self.learn)
        if not self.respond or not self.learn:
            raise ValueError(f"Rule {self.name!r} needs at least one phase in respond and one in learn.")
        for part in self.respond + self.learn:
            if isinstance(part, Repeat) and isinstance(part.times, str):
                counter: Any = self.parameters.get(part.times)
                if not getattr(counter, "whole", False) or counter.live:
                    raise refusal("times", part.times, "a number, or a Number(whole=True) of the rule that is not live")
            for phase in part.phases if isinstance(part, Repeat) else [part]:
                if not isinstance(phase, Phase):
                    raise refusal("A phase", phase, 'a Phase, such as Phase("update", "links")')
                owner = self.link if phase.agents == "links" else self.node
                if not callable(getattr(owner, phase.method, None)):
                    hint = did_you_mean(phase.method, dir(owner))
                    raise ValueError(f"{owner.__name__} has no method {phase.method!r} for a phase to call.{hint}")

    def __repr__(self) -> str:
        return f"Rule({self.name!r})"


def _require_no_misspelt_override(agent_class: type, parts: Sequence[Phase | Repeat]) -> None:
    """It would never be called, and the rule would silently be backpropagation."""
    ours = dir(Link if issubclass(agent_class, Link) else Node)
    methods = dict(inspect.getmembers(agent_class, inspect.isfunction))
    called = {name for method in methods.values() for name in names_in(method.__code__)}
    called |= {getattr(phase, "method", "") for part in parts for phase in getattr(part, "phases", [part])}
    for name in methods.keys() - called - set(ours):
        for meant in difflib.get_close_matches(name, ours, n=1, cutoff=0.88):
            if meant not in vars(agent_class):
                raise ValueError(f"Nothing calls {agent_class.__name__}.{name}. Did you mean {meant!r}?")
