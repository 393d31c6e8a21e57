"""The weights of each connection as a matrix of sources by destinations."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..core.agents import Link
from ..core.network import Network
from .plots import Axis, Cells, Plot
from .structure import BIAS, Connection, Structure

MOST_MATRICES, MOST_NUMBERED = 12, 200  # in a figure or a panel, and cells
MOST_ROWS = 128  # of a larger group, evenly spaced nodes are shown


@dataclass(frozen=True, eq=False)
class Matrix:
    """`links` has each cell's place among the network's links, or -1 where there is none."""

    title: str
    sources: list[str]
    destinations: list[str]
    links: np.ndarray

    def weights(self, links: Sequence[Link]) -> np.ndarray:
        """As they are now, with NaN where there is no link, or a lesioned one."""
        found = np.full(self.links.shape, np.nan)
        present = map(links.__getitem__, self.links[self.links >= 0].tolist())
        found[self.links >= 0] = [np.nan if link.lesioned else link.weight for link in present]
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


def matrices_of(structure: Structure, captions: Mapping[str, str]) -> list[Matrix]:
    """Of the first connections. The links from the bias are a last row of the first that leads to their group."""
    matrices, of_bias = [], {each.destination: each for each in structure.connections if each.source == BIAS}
    for connection in [each for each in structure.connections if each.source != BIAS][:MOST_MATRICES]:
        matrix = matrix_of(structure, connection)
        if connection.destination in of_bias:
            row = matrix_of(structure, of_bias.pop(connection.destination)).links
            matrix = replace(matrix, sources=[*matrix.sources, BIAS], links=np.vstack([matrix.links, row]))
        sources, destinations = ([captions.get(n, n) for n in side] for side in (matrix.sources, matrix.destinations))
        matrices.append(replace(matrix, sources=sources, destinations=destinations))
    return sorted(matrices, key=lambda matrix: (matrix.links >= 0).mean() < 0.1)  # a sparse one has little to show


def weights_plots(network: Network, captions: Mapping[str, str]) -> list[Plot]:
    """One for each of those matrices, all on one scale."""
    weights = {matrix: matrix.weights(network.links) for matrix in matrices_of(Structure.of_network(network), captions)}
    deepest = max(map(reach, weights.values()), default=1.0)
    return [_plot(each.title, each.sources, each.destinations, weights[each], deepest) for each in weights]


def whole_matrix_plot(weights: pd.DataFrame) -> Plot:
    """Of a model's `weights()`."""
    part = weights.iloc[:: -(-len(weights) // MOST_ROWS), :: -(-weights.shape[1] // MOST_ROWS)]
    title = "Weights" if part.size == weights.size else "Weights of evenly spaced nodes"
    return _plot(title, list(part.index), list(part), part.to_numpy(), reach(part.to_numpy()))


def written(weights: np.ndarray) -> list[list[str]]:
    """Each cell's number, unless they are too many to read."""
    rows = weights.tolist() if weights.size <= MOST_NUMBERED else []
    decimals = 2 + int(reach(weights) < 0.5) + int(reach(weights) < 0.05)
    return [["" if weight != weight else f"{weight:z.{decimals}f}".replace("-", "−") for weight in row] for row in rows]


def _plot(title: str, sources: list[str], destinations: list[str], weights: np.ndarray, deepest: float) -> Plot:
    cells = Cells("weight", weights, written(weights), -deepest, deepest, is_signed=True)
    return Plot(title, Axis("to", categories=destinations), Axis("from", categories=sources), [cells])
