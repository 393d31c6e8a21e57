"""Self-organising maps: neighbouring nodes come to answer to neighbouring inputs (Kohonen 1982).

Kohonen, T. (1982). Self-organized formation of topologically correct feature maps. Biological Cybernetics, 43, 59-69.

What it is. A node's two weights are a point in a square. The node nearest to the input wins, and it and its neighbours
in the group move towards the input. This is the usual textbook form, with distances and a Gaussian neighbourhood whose
`width` shrinks with the rate. The sizes, the stages and the measure of order are ours: join each node to those next to
it, and count the crossings. Seeds vary the starting weights and the order of the points.

Things to notice. The tangle first gathers and unfolds, and then spreads. A line has to wind to cover the square. With
no neighbourhood the nodes spread too, but stay tangled. Of nodes that tie, the first one wins.

Things to try. Take the protocol "narrow", and look for twists. Or, in a copy of the file, draw points from a ring.
"""

from typing import Any

import numpy as np

from nnagents import (
    UPDATE,
    Connect,
    Finding,
    Group,
    GroupMessage,
    Link,
    NetworkModel,
    Node,
    Number,
    Patterns,
    Phase,
    Protocol,
    Rule,
    Train,
    Wiring,
    exp,
    sweep,
    where,
)


class MapNode(Node):
    """Learns from its group where the winner is."""

    nearness = 0.0
    width: float

    def propagate(self) -> None:
        """Tell the group how well it matches the input."""
        self.net_input = self.collect()
        self.tell_group(self.net_input, self.compete)

    def compete(self, group: GroupMessage) -> None:
        """Only the winner is active."""
        down, across = self.pos[0] - group.winner[0], self.pos[1] - group.winner[1]
        squared = down * down + across * across
        self.activation, self.nearness = where(squared == 0, 1.0, 0.0), exp(-squared / (2 * self.width * self.width))
        self.send(self.activation)

    def announce(self) -> None:
        """Its links keep its nearness to the winner as their `gradient`."""
        self.send_back(self.nearness)


class MapLink(Link):
    """Holds one coordinate of its node's point."""

    def transmit(self, signal: float) -> float:
        """Summed by the node, this is minus the squared distance."""
        return (signal - self.weight) * (self.weight - signal)

    def weight_change(self) -> float:
        """Move towards the input."""
        return self.learning_rate * self.gradient * (self.signal - self.weight)


def wiring(name: str, shape: tuple[int, int]) -> Wiring:
    """A map of so many rows and columns."""
    groups = [Group("in", 2, role="input"), Group("map", shape, role="output", bias=False, node=MapNode)]
    return Wiring(groups, [Connect("in", "map")], name=name)


def annealing(name: str, widths: Any) -> Protocol:
    """A stage for each width, at a falling rate."""
    stages = zip(widths, np.geomspace(0.5, 0.02, len(widths)), strict=True)
    return Protocol([Train(SQUARE, 5, width=width, learning_rate=rate) for width, rate in stages], name=name)


WIDTH = Number("width", 1.0, "How far the winner's pull reaches, in nodes.", low=0.01, live=True, slider=(0.1, 8, 0.1))
RULE = Rule("kohonen", link=MapLink, learn=[Phase("announce", "map"), UPDATE], parameters=[WIDTH], pure=True)
SQUARE = Patterns(np.random.default_rng(0).uniform(-1, 1, (2000, 2)), name="square")
GRID, LINE = wiring("grid", (6, 6)), wiring("line", (36, 1))
# From the whole grid down to hardly more than the winner, since the pull of neighbours shrinks a map.
SHRINKING, ALONE = annealing("shrinking", np.geomspace(5, 0.3, 10)), annealing("winner alone", [0.01] * 10)
NARROW = annealing("narrow", np.geomspace(0.8, 0.3, 10))
SETTINGS: dict[str, Any] = {"wiring": GRID, "rule": RULE, "protocol": SHRINKING, "weight_range": 1}
SETTINGS |= {"examples_per_epoch": 100}
REPORTED = "Crossings in the map"  # the dashboard's title for its reporter


def model(**settings: Any) -> NetworkModel:
    """The grid, in a tangle; `wiring=LINE` gives the line. A step is 100 points."""
    return NetworkModel(**SETTINGS | {"reporters": {"crossings": crossings}} | settings)


def threads(network: NetworkModel) -> np.ndarray:
    """The points of each two nodes that are next to each other."""
    heard = {node.pos: {link.source.name: link.weight for link in node.incoming} for node in network.nodes if node.pos}
    at = {pos: [each.get("in1", np.nan), each.get("in2", np.nan)] for pos, each in heard.items()}  # if it has both
    return np.array([(at[r, c], at[near]) for r, c in at for near in ((r + 1, c), (r, c + 1)) if near in at])


def crossings(network: NetworkModel) -> int:
    """How many pairs of threads cross: each has its ends on opposite sides of the other."""
    ends = threads(network)
    along, to = (ends[:, 1] - ends[:, 0])[:, None, None], ends - ends[:, None, None, 0]
    parts = (along[..., 0] * to[..., 1] - along[..., 1] * to[..., 0]).prod(axis=2) < 0
    return int((parts & parts.T).sum()) // 2


def gap(network: NetworkModel) -> float:
    """The mean distance from a point of the square to the nearest node."""
    nodes = np.unique(threads(network).reshape(-1, 2), axis=0)
    return float(np.linalg.norm(SQUARE.examples[:, None] - nodes, axis=2).min(axis=1).mean())


def study(seeds: int = 20) -> Finding:
    """Both shapes, with and without a neighbourhood. The figure follows seed 0."""
    from matplotlib.figure import Figure

    grid = SETTINGS | {"wiring": [GRID, LINE], "protocol": [SHRINKING, ALONE]}
    reporters = {"threads": threads, "crossings": crossings, "gap": gap}
    runs = sweep(NetworkModel, grid, seeds=seeds, every="stage", reporters=reporters, progress=False)
    runs["ordered"] = (runs["crossings"] == 0) & (runs["gap"] < 0.15)  # an even lattice leaves a gap of 0.128
    ends = runs[runs["finished"]].groupby(["protocol", "wiring"])
    table, first = ends[["crossings", "gap"]].mean(), runs.query("random_seed == 0").set_index(["protocol", "step"])
    shown = [("shrinking", 0), ("shrinking", 15), ("shrinking", 30), ("shrinking", 50), ("winner alone", 50)]
    figure = Figure(figsize=(11, 5.6), layout="constrained")
    for (protocol, step), column in zip(shown, figure.subplots(2, 5, sharex=True, sharey=True).T, strict=True):
        for run, axes in zip(first.sort_index().loc[protocol, step].itertuples(), column, strict=True):
            axes.plot(*run.threads.T, "o-", color="C0" if protocol == "shrinking" else "C1", markersize=4)
            axes.set(title=f"{protocol}, step {step}\n{run.wiring}, crossings: {run.crossings}", aspect=1)
    figure.supxlabel("weight from input 1")
    figure.supylabel("weight from input 2")
    shrinking, alone = table["crossings"]["shrinking"], table["crossings"]["winner alone"]
    claim = "ends with no crossing, and a gap under 0.15"
    return Finding(
        f"With a shrinking neighbourhood the grid ends with a mean of {shrinking['grid']:.1f} crossings, and the line "
        f"with {shrinking['line']:.1f}. If the winner learns alone they have {alone['grid']:.1f} and "
        f"{alone['line']:.1f}. The gap is the mean distance from a point to the nearest node.",
        table.reset_index(),
        {f"the {shape} {claim}": ends.get_group(("shrinking", shape))["ordered"] for shape in ("grid", "line")},
        figure,
    )
