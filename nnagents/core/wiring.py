"""What there is in a network, as plain data: groups of nodes, and the connections between them."""

import functools
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from itertools import chain, pairwise, permutations, product
from typing import Any

import numpy as np

from .activations import ACTIVATIONS, Activation
from .agents import Link, Node
from .chance import WIRING_STREAM, draws, stream_keys
from .delays import MAX_DELAY
from .parameters import SEED, Choice, Number, did_you_mean, refusal, require_flag, require_subclass
from .pictured import Pictured

MAX_LINKS = MAX_NODES = 250_000
ROLES = ("input", "hidden", "output")
_WORDS = ("all", "others", "one-to-one")
_PATTERNS = (
    '"all", "others", "one-to-one", a share above 0.0 and up to 1.0, or a list of (source, destination) places counted '
    "from 0"
)

Place = tuple[int, int]


@dataclass(frozen=True)
class Group:
    """Nodes of one kind. Those of `Group("h", 2)` are h1 and h2, and a size of (8, 8) is a grid.

    The node `bias` feeds them, unless they are inputs or `bias=False`. Left out, `activation` is the model's, and
    `node` the rule's class. Groups with one `prefix` number their nodes together, under that in place of their names.
    """

    name: str
    size: int | tuple[int, int]
    role: str = "hidden"
    activation: Any = None
    bias: bool = True
    node: type[Node] | None = None
    _: KW_ONLY
    prefix: str | None = None

    def __post_init__(self) -> None:
        for text in (self.name, self.name if self.prefix is None else self.prefix):
            if not isinstance(text, str) or not text.strip() or text == "bias" or "->" in text:
                raise refusal("A group's name", text, 'text other than "bias", without "->", as in Group("h", 4)')
        of = f"of group {self.name!r}"
        side = Number(f"The size {of}", None, low=1, whole=True)
        is_grid = isinstance(self.size, tuple | list) and len(self.size) == 2
        _settle(self, size=tuple(map(side.check, self.size)) if is_grid else side.check(self.size))  # type: ignore[arg-type]
        Choice(f"The role {of}", None, options=ROLES).check(self.role)
        require_flag(f"bias {of}", self.bias)
        if self.node is not None:
            require_subclass(f"node {of}", self.node, Node)
        if self.activation is not None:
            if self.role == "input":
                raise ValueError(f"Group {self.name!r} cannot have an activation: inputs pass on what they are given.")
            known = Choice(f"The activation {of}", None, options=ACTIVATIONS, kind=Activation)
            _settle(self, activation=known.check(self.activation))

    @property
    def count(self) -> int:
        """How many nodes it starts with."""
        return math.prod(self.size) if isinstance(self.size, tuple) else self.size

    @property
    def has_bias(self) -> bool:
        """Whether the node `bias` feeds it."""
        return self.bias and self.role != "input"

    def position(self, place: int) -> Place | None:
        """The row and column of a node, if this is a grid."""
        return divmod(place, self.size[1]) if isinstance(self.size, tuple) else None


@dataclass(frozen=True)
class Connect:
    """Links from one group to another, or to itself.

    `pattern` is "all", "others" (all but each node's link to itself), "one-to-one", a list of (source, destination)
    places counted from 0, or a share such as 0.2: each destination then hears that share of the sources, and at least
    one. A link with a `delay` delivers what was sent that many examples ago. Left out, `weight` is random, and `link`
    the rule's class.
    """

    source: str
    destination: str
    pattern: Any = "all"
    delay: int = 0
    frozen: bool = False
    weight: float | None = None
    link: type[Link] | None = None

    def __post_init__(self) -> None:
        for end in (self.source, self.destination):
            if not isinstance(end, str):
                raise refusal("An end of a Connect", end, 'a group\'s name, as in Connect("in", "h")')
        _settle(
            self,
            pattern=self._checked_pattern(),
            delay=Number(f"delay of {self}", None, low=0, high=MAX_DELAY, whole=True).check(self.delay),
            weight=None if self.weight is None else Number(f"weight of {self}", None).check(self.weight),
        )
        require_flag(f"frozen of {self}", self.frozen)
        if self.link is not None:
            require_subclass(f"link of {self}", self.link, Link)

    def _checked_pattern(self) -> Any:
        pattern = self.pattern
        if isinstance(pattern, str):
            if pattern == "others" and self.source != self.destination:
                raise ValueError(f'{self} cannot have the pattern "others", which is for a group\'s links to itself.')
            if pattern in _WORDS:
                return pattern
        elif isinstance(pattern, float | np.floating):  # not a whole number, which may be meant as a delay
            if 0 < pattern <= 1:
                return float(pattern)
        elif isinstance(pattern, list | tuple | np.ndarray) and len(pattern) and all(map(_is_place, pattern)):
            return tuple((int(source), int(destination)) for source, destination in pattern)
        raise refusal(f"pattern of {self}", pattern, _PATTERNS, _WORDS)

    def __str__(self) -> str:
        return f"Connect({self.source!r}, {self.destination!r})"


@dataclass(frozen=True)
class Wiring(Pictured):
    """Groups, in the order in which they are called, and their connections.

    A task's inputs and targets fill the input and output groups in that order. `seed` decides the links of a share, so
    that all runs have one structure. Results show the `name`, which by default is made of the sizes.
    """

    groups: Sequence[Group]
    connections: Sequence[Connect]
    name: str = ""
    seed: int = 0

    def __post_init__(self) -> None:
        for keyword, parts, kind in (("groups", self.groups, Group), ("connections", self.connections, Connect)):
            if not isinstance(parts, list | tuple) or not all(isinstance(part, kind) for part in parts):
                raise refusal(f"A wiring's list of {keyword}", parts, f"a list of {kind.__name__}")
        if not isinstance(self.name, str):
            raise refusal("A wiring's name", self.name, "text")
        _settle(
            self,
            groups=tuple(self.groups),
            connections=tuple(self.connections),
            name=self.name or "-".join(str(group.count) for group in self.groups),
            seed=replace(SEED, name="A wiring's seed").check(self.seed),
        )
        self._require_once("groups", (group.name for group in self.groups))
        for connect in self.connections:
            self._require_fitting(connect)
        self._require_within_limits()
        self._require_distinct()
        self._require_all_reached()

    def group(self, name: str) -> Group:
        """The group of that name."""
        if isinstance(name, str) and name in self.turns:
            return self.groups[self.turns[name]]
        names = list(self.turns)
        hint = did_you_mean(name, names) or f" It has {', '.join(names[:30])}."
        raise ValueError(f"Wiring {self.name!r} has no group {name!r}.{hint}")

    @functools.cached_property
    def turns(self) -> dict[str, int]:
        """Each group's place in the order."""
        return {group.name: turn for turn, group in enumerate(self.groups)}

    def count(self, role: str) -> int:
        """How many nodes have this role."""
        return sum(group.count for group in self.groups if group.role == role)

    @property
    def sizes(self) -> list[int]:
        """The number of inputs, of nodes in each hidden group, and of outputs."""
        hidden = [group.count for group in self.groups if group.role == "hidden"]
        return [self.count("input"), *hidden, self.count("output")]

    @functools.cached_property
    def link_count(self) -> int:
        """How many links there are, those from the bias included."""
        return sum(group.count for group in self.groups if group.has_bias) + sum(map(self._count, self.connections))

    @functools.cached_property
    def node_names(self) -> dict[str, list[str]]:
        """For each group."""
        names, used = {}, Counter[str]()
        for group in self.groups:
            prefix = group.prefix or group.name
            names[group.name] = [f"{prefix}{used[prefix] + place + 1}" for place in range(group.count)]
            used[prefix] += group.count
        return names

    def pairs(self, connect: Connect) -> Iterator[tuple[str, str]]:
        """The source and destination of each link of a connection."""
        sources, destinations = self.node_names[connect.source], self.node_names[connect.destination]
        return ((sources[source], destinations[destination]) for source, destination in self.places(connect))

    def places(self, connect: Connect) -> Iterator[Place]:
        """The same as places in their groups."""
        sources, destinations = self._ends(connect)
        if connect.pattern == "all":
            return product(range(sources), range(destinations))
        if connect.pattern == "others":
            return permutations(range(sources), 2)
        if connect.pattern == "one-to-one":
            return ((place, place) for place in range(sources))
        return self._drawn(connect) if isinstance(connect.pattern, float) else iter(connect.pattern)

    def _ends(self, connect: Connect) -> tuple[int, int]:
        return self.group(connect.source).count, self.group(connect.destination).count

    def _count(self, connect: Connect) -> int:
        sources, destinations = self._ends(connect)
        if isinstance(connect.pattern, float):
            return max(destinations, round(connect.pattern * sources * destinations))
        if isinstance(connect.pattern, tuple):
            return len(connect.pattern)
        return sources * {"all": destinations, "others": destinations - 1, "one-to-one": 1}[connect.pattern]

    def _drawn(self, connect: Connect) -> Iterator[Place]:
        """The links are dealt evenly to the destinations, and each picks its sources by Floyd's algorithm."""
        (sources, destinations), total = self._ends(connect), self._count(connect)
        key = stream_keys([self.seed], WIRING_STREAM + self.connections.index(connect))
        chances = iter(draws(key, 0, total)[0].tolist())
        for destination in range(destinations):
            wanted = total * (destination + 1) // destinations - total * destination // destinations
            picked: set[int] = set()
            for last in range(sources - wanted, sources):
                pick = int(next(chances) * (last + 1))
                picked.add(last if pick in picked else pick)
            yield from ((source, destination) for source in sorted(picked))

    def _require_fitting(self, connect: Connect) -> None:
        sources, destinations = self._ends(connect)
        sizes = f"{connect.source!r} has {sources:,} nodes and {connect.destination!r} has {destinations:,}"
        if self.group(connect.destination).role == "input":
            raise ValueError(f"{connect} leads into an input group, whose activations come from the task alone.")
        if connect.pattern == "one-to-one" and sources != destinations:
            raise ValueError(f"{connect} is one-to-one, but {sizes}.")
        for source, destination in connect.pattern if isinstance(connect.pattern, tuple) else ():
            if source >= sources or destination >= destinations:
                raise ValueError(f"{connect} has the place {source, destination}, but {sizes}, counted from 0.")

    def _require_within_limits(self) -> None:
        nodes = sum(group.count for group in self.groups)
        waiting = sum(self._count(connect) * connect.delay for connect in self.connections)
        for count, things, most in (
            (self.link_count, "links", MAX_LINKS),
            (nodes, "nodes", MAX_NODES),
            (waiting, "messages waiting on delayed links", 4 * MAX_LINKS),
        ):
            if count > most:
                name = self.name[:40]
                raise ValueError(f"Wiring {name!r} makes {count:,} {things}, but a network may have at most {most:,}.")

    def _require_distinct(self) -> None:
        ends = Counter((connect.source, connect.destination, connect.delay) for connect in self.connections)
        links = [
            link_name(*pair, connect.delay)
            for connect in self.connections
            if ends[connect.source, connect.destination, connect.delay] > 1 or isinstance(connect.pattern, tuple)
            for pair in self.pairs(connect)
        ]
        self._require_once("nodes", chain.from_iterable(self.node_names.values()))
        self._require_once("links", links)

    def _require_once(self, things: str, names: Iterable[str]) -> None:
        for name, count in Counter(names).most_common(1):
            if count > 1:
                raise ValueError(f"Wiring {self.name!r} has {count} {things} called {name!r}.")

    def _require_all_reached(self) -> None:
        if not self.count("input"):
            raise ValueError(f'Wiring {self.name!r} has no group with role="input".')
        onward: defaultdict[Any, list[Any]] = defaultdict(list)
        for number, connect in enumerate(self.connections):
            if connect.pattern == "all":  # by way of one stand-in for all its links
                onward[number] = self.node_names[connect.destination]
                for source in self.node_names[connect.source]:
                    onward[source].append(number)
            else:
                for source, destination in self.pairs(connect):
                    onward[source].append(destination)
        newly = {name for group in self.groups if group.role == "input" for name in self.node_names[group.name]}
        reached = set(newly)
        while newly:
            newly = {ahead for name in newly for ahead in onward[name]} - reached
            reached |= newly
        for group, names in self.node_names.items():
            for name in names:
                if name not in reached:
                    raise ValueError(
                        f"Nothing from the inputs reaches {name}, of group {group!r} in wiring {self.name!r}. "
                        "Connect it, or leave it out."
                    )


WIRINGS: dict[str, Wiring] = {}  # those that users have registered


def in_layers(*groups: Group, name: str = "") -> Wiring:
    """A wiring in which each group is fully connected to the next."""
    return Wiring(groups, [Connect(before.name, after.name) for before, after in pairwise(groups)], name)


def link_name(source: str, destination: str, delay: int = 0) -> str:
    """Such as "in1->h2", or "h1->h2 (delay 1)"."""
    return f"{source}->{destination} (delay {delay})" if delay else f"{source}->{destination}"


def _is_place(value: Any) -> bool:
    is_pair = isinstance(value, list | tuple | np.ndarray) and len(value) == 2
    return is_pair and all(isinstance(end, int | np.integer) and end >= 0 for end in value)


def _settle(part: Any, **standard_forms: Any) -> None:
    for name, value in standard_forms.items():
        object.__setattr__(part, name, value)  # it is frozen
