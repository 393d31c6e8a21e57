"""Nodes that learn without targets from two inputs. Each one's weights are a point in the plane of the data."""

from typing import Any

import numpy as np

from .colours import BLACK, BLUE, ORANGE
from .plots import Axis, Dots, Line, Plot, Series, as_points

_MOST_DATA, _MOST_NODES = 300, 2_500
_DATA = "#c4c4c4"


def prototypes(model: Any) -> list[Any]:
    """The nodes that hear both inputs and nothing else, if its task has two inputs and no targets."""
    task = getattr(model, "task", None)
    if task is None or task.outputs or task.inputs != 2:
        return []
    inputs = set(model.network.inputs)
    found = [
        node for node in model.nodes if len(node.incoming) == 2 and {each.source for each in node.incoming} == inputs
    ]
    return found if len(found) <= _MOST_NODES else []


def prototypes_plot(model: Any) -> Plot:
    """Neighbours in a grid are joined. Any other node is joined to the origin, as a direction."""
    task, nodes = model.task, prototypes(model)
    points = {
        node: [link.weight for link in sorted(node.incoming, key=lambda link: model.network.inputs.index(link.source))]
        for node in nodes
    }
    at = {(node.group, *node.pos): points[node] for node in nodes if node.pos}
    threads = [[[0, 0], points[node]] for node in nodes if not node.pos]
    threads += [[at[g, r, c], at[near]] for g, r, c in at for near in ((g, r + 1, c), (g, r, c + 1)) if near in at]
    data = task.training_sample.table[:_MOST_DATA, :2]
    weights = as_points(list(points.values()))
    series: list[Series] = [
        Dots("some of the data" if len(data) < len(task.examples) else "the data", data, _DATA, 4),
        Line("", as_points([point for thread in threads for point in (*thread, (np.nan, np.nan))]), BLUE),
        Dots("each node's weights", weights, ORANGE, 7 if len(nodes) > 4 else 11),
    ]
    if not at:  # directions, which Hebbian rules turn towards this one
        rows = task.training_sample.table[:, :2]
        axis = np.linalg.eigh(np.cov(rows.T)).eigenvectors[:, -1] * 2 * rows.std(axis=0).max()
        series.append(Line("the data's principal axis", rows.mean(axis=0) + np.array([-axis, axis]), BLACK, "dashed"))
    both = np.vstack([data, weights])
    unit = 10.0 ** np.floor(np.log10(np.ptp(both) or 1.0)) / 2
    low, high = np.floor(both.min() / unit) * unit, np.ceil(both.max() / unit) * unit
    x, y = (Axis(f"{name}, and the weight from it", low, high) for name in task.input_names)
    return Plot("Weights over the data", x, y, series, square=True)
