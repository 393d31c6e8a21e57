"""A model's nodes and links: finding them, adding to them, and seeing them as a table or a graph."""

from collections import Counter
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ..core.agents import Link, Node
from ..core.network import Network

if TYPE_CHECKING:
    import networkx


class StructureMixin:
    """The part of a model that is about its `network`'s agents. To take one out, call its `remove()`."""

    network: Network

    @property
    def nodes(self) -> list[Node]:
        """In the order in which they are called."""
        return self.network.nodes

    @property
    def links(self) -> list[Link]:
        """By destination, and then any that were added."""
        return self.network.links

    def node(self, name: str) -> Node:
        """The node of that name, such as "bias", "in1" or "h2"."""
        return self.network.node(name)

    def link(self, source: str | Node, destination: str | Node, delay: int | None = None) -> Link:
        """The link between two nodes. If there are several, `delay` says which."""
        return self.network.link(source, destination, delay)

    def connect(
        self,
        source: str | Node,
        destination: str | Node,
        weight: float | None = None,
        *,
        delay: int = 0,
        frozen: bool = False,
    ) -> Link:
        """Add a link between two nodes. Left out, its weight is drawn as the first ones were."""
        link = self.network.connect(source, destination, weight=weight, delay=delay, frozen=frozen)
        if delay and len(link.destination.delayed_incoming) == 1:
            try:
                self.network.require_delivery()
            except ValueError:
                link.remove()
                raise
        return link

    def add_node(self, group: str, *, wired: bool = True) -> Node:
        """Add a node to a hidden group, linked as the wiring links that group. With `wired=False` it has no links."""
        return self.network.add_node(group, wired)

    def weights(self) -> pd.DataFrame:
        """Sources by destinations, with NaN where there is no link.

        If some nodes are joined twice, the delayed links have rows of their own, such as "h1 (delay 1)".
        """
        apart, places = self._has_parallel_links(), {node: place for place, node in enumerate(self.nodes)}
        rows = [(link.delay * apart, places[link.source]) for link in self.links]
        sources = {row: number for number, row in enumerate(sorted(set(rows)))}
        destinations = {node: number for number, node in enumerate(node for node in self.nodes if node.incoming)}
        table = np.full((len(sources), len(destinations)), np.nan)
        for row, link in zip(rows, self.links, strict=True):
            table[sources[row], destinations[link.destination]] = link.weight
        names = [self.nodes[place].name + f" (delay {delay})" * bool(delay) for delay, place in sources]
        columns = pd.Index([node.name for node in destinations], name="destination")
        return pd.DataFrame(table, pd.Index(names, name="source"), columns)

    def to_networkx(self) -> "networkx.DiGraph":
        """A copy of the network, by names. If some nodes are joined twice it is a MultiDiGraph, keyed by delay."""
        import networkx

        apart = self._has_parallel_links()
        graph = networkx.MultiDiGraph() if apart else networkx.DiGraph()
        for node in self.nodes:
            role = "input" if node.is_input else "output" if node.is_output else "hidden"
            graph.add_node(node.name, group=node.group, role=role, lesioned=node.lesioned)
        for link in self.links:
            state = {name: getattr(link, name) for name in ("weight", "delay", "frozen", "lesioned")}
            graph.add_edge(link.source.name, link.destination.name, *[link.delay] * apart, **state)
        return graph

    def _has_parallel_links(self) -> bool:
        return max(Counter((link.source, link.destination) for link in self.links).values(), default=0) > 1
