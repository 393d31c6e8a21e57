"""The groups, nodes and links of a network or of a wiring, as far as a picture needs them."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from ..core.network import Network
from ..core.wiring import Group, Wiring, link_name

BIAS = "bias"


class Part(NamedTuple):
    """A group as it is now. Its `nodes` are places in the structure's list."""

    role: str  # the bias has one of its own
    nodes: range
    grid: tuple[int, int] | None


class Connection(NamedTuple):
    """The links from one group to another that have one delay."""

    source: str
    destination: str
    delay: int

    def __str__(self) -> str:
        return f"{self.source} → {self.destination}" + f" (delay {self.delay})" * bool(self.delay)


@dataclass(frozen=True, eq=False)
class Structure:
    """Each row of `links` has the places of a link's source and destination, and its delay."""

    groups: dict[str, Part]
    names: list[str]
    links: np.ndarray

    @classmethod
    def of_network(cls, network: Network) -> Self:
        """With its edits, and with nodes and links in the network's order."""
        places = {node: place for place, node in enumerate(network.nodes)}
        members = {name: [node.name for node in nodes] for name, nodes in network.groups.items()}
        links = [(places[link.source], places[link.destination], link.delay) for link in network.links]
        return cls._of(network.wiring, members, links)

    @classmethod
    def of_wiring(cls, wiring: Wiring) -> Self:
        """Without making any agents."""
        fed = [name for group in wiring.groups if group.has_bias for name in wiring.node_names[group.name]]
        members = {BIAS: [BIAS] * bool(fed)} | wiring.node_names
        places = {name: place for place, name in enumerate(name for names in members.values() for name in names)}
        links = [(0, places[name], 0) for name in fed]
        for connect in wiring.connections:
            links += [(places[start], places[end], connect.delay) for start, end in wiring.pairs(connect)]
        return cls._of(wiring, members, links)

    @classmethod
    def _of(cls, wiring: Wiring, members: dict[str, list[str]], links: list[tuple[int, int, int]]) -> Self:
        groups, names = {}, list[str]()
        for name, nodes in members.items():
            group: Group | None = None if name == BIAS else wiring.group(name)
            grid = group.size if group and isinstance(group.size, tuple) and group.count == len(nodes) else None
            if nodes:
                groups[name] = Part(group.role if group else BIAS, range(len(names), len(names) + len(nodes)), grid)
            names += nodes
        return cls(groups, names, np.array(links, int).reshape(-1, 3))

    @cached_property
    def group_of(self) -> list[str]:
        """For each node."""
        return [name for name, part in self.groups.items() for _ in part.nodes]

    @cached_property
    def connections(self) -> dict[Connection, np.ndarray]:
        """The places of each one's links. They are in the order of their destinations, the bias's last."""
        names = list(self.groups)
        numbers = np.repeat(np.arange(len(names)), [len(part.nodes) for part in self.groups.values()])
        sources, destinations, delays = numbers[self.links[:, 0]], numbers[self.links[:, 1]], self.links[:, 2]
        keys = (delays * len(names) + destinations) * len(names) + sources
        found = {
            Connection(names[sources[first]], names[destinations[first]], int(delays[first])): np.flatnonzero(
                keys == key
            )
            for key, first in zip(*np.unique(keys, return_index=True), strict=True)
        }
        return dict(sorted(found.items(), key=lambda item: (item[0].source == BIAS, names.index(item[0].destination))))

    def link_name(self, link: int) -> str:
        """As the agent has it."""
        source, destination, delay = self.links[link].tolist()
        return link_name(self.names[source], self.names[destination], delay)
