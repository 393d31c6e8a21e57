"""The weights of each connection as a matrix of sources by destinations."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..core.agents import Link
from .structure import Connection, Structure

MOST_ROWS = 128  # of a larger group, evenly spaced nodes are shown


@dataclass(frozen=True, eq=False)
class Matrix:
    """`links` has each cell's place among the network's links, or -1 where there is none."""

    title: str
    sources: list[str]
    destinations: list[str]
    links: np.ndarray

    def weights(self, links: Sequence[Link]) -> np.ndarray:
        """As they are now, with NaN where there is no link."""
        found = np.full(self.links.shape, np.nan)
        found[self.links >= 0] = [links[place].weight for place in self.links[self.links >= 0].tolist()]
        return found


def matrix_of(structure: Structure, connection: Connection) -> Matrix:
    """Its title says if some nodes are left out."""
    groups = [structure.groups[name].nodes for name in connection[:2]]
    rows, columns = (nodes[:: -(-len(nodes) // MOST_ROWS)] for nodes in groups)
    places = structure.connections[connection]
    row, past_row = np.divmod(structure.links[places, 0] - rows.start, rows.step)
    column, past_column = np.divmod(structure.links[places, 1] - columns.start, columns.step)
    links, is_shown = np.full((len(rows), len(columns)), -1), (past_row == 0) & (past_column == 0)
    links[row[is_shown], column[is_shown]] = places[is_shown]
    title = str(connection) + ("" if is_shown.all() else f", {is_shown.sum():,} of {len(places):,} links")
    return Matrix(title, [structure.names[node] for node in rows], [structure.names[node] for node in columns], links)


def reach(weights: np.ndarray) -> float:
    """The size of the largest, which gets the deepest colour."""
    return float(np.abs(weights[np.isfinite(weights)]).max(initial=0.0)) or 1.0
