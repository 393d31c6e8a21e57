"""Oja's rule: a Hebbian neuron that also forgets finds the first principal component (Oja 1982).

Oja, E. (1982). Simplified neuron model as a principal component analyzer. Journal of Mathematical Biology, 15, 267-273.

What it is. One linear node answers y to the inputs x, and has no teacher. Each link changes its weight w by
rate * y * (x - y * w): Hebb's product, less a decay that grows with the answer. The cloud of points and the rates are
ours. Seeds vary the starting weights and the order of the points.

Things to notice. The weights turn to the direction in which the cloud is widest, with either sign: their
`alignment`, the size of their cosine with it, goes to 1. So does their `length`, although no link knows another's
weight. They jitter at a steady rate, so the second stage lowers it.

Things to try. Take the protocol "moved cloud": the rule does not take away the mean, and so turns along it, with
either sign. Or, in a copy of the file, drop the decay, and the weights grow without end.
"""

from typing import Any

import numpy as np

from nnagents import (
    UPDATE,
    Connect,
    Finding,
    Group,
    Link,
    NetworkModel,
    Node,
    Patterns,
    Phase,
    Protocol,
    Rule,
    Train,
    Wiring,
    sweep,
)


class OjaNode(Node):
    """Lets its links know what it answered."""

    def announce(self) -> None:
        """They keep that as their `gradient`."""
        self.send_back(self.activation)


class OjaLink(Link):
    """Learns from the activations at its two ends."""

    def weight_change(self) -> float:
        """Oja's rule."""
        return self.learning_rate * self.gradient * (self.signal - self.gradient * self.weight)


RULE = Rule("oja", node=OjaNode, link=OjaLink, learn=[Phase("announce", "outputs"), UPDATE], pure=True)
POINTS = np.random.default_rng(0).multivariate_normal([0, 0], [[1.0, 0.5], [0.5, 0.6]], 500, method="cholesky")
POINTS -= POINTS.mean(axis=0)
MINOR, MAJOR = np.linalg.eigh(np.cov(POINTS.T)).eigenvectors.T  # its principal components
CLOUD = Patterns(POINTS, name="cloud")
WIRING = Wiring(
    [Group("in", 2, role="input"), Group("out", 1, role="output", activation="linear", bias=False)],
    [Connect("in", "out")],
)
PROTOCOL, OFF_CENTRE = (
    Protocol([Train(cloud, 50), Train(cloud, 50, name="slower", learning_rate=0.001)], name=cloud.name)
    for cloud in (CLOUD, Patterns(POINTS + np.array([-1.5, 1.5]), name="moved cloud"))
)
SETTINGS: dict[str, Any] = {"wiring": WIRING, "rule": RULE, "protocol": PROTOCOL, "learning_rate": 0.01}
SETTINGS |= {"examples_per_epoch": 25, "order": "shuffled", "weight_range": 0.5}
WEIGHTS = {"w1": lambda model: weights_of(model)[0], "w2": lambda model: weights_of(model)[1]}
REPORTED = "Weights, with their alignment and length"  # the dashboard's title for those


def model(**settings: Any) -> NetworkModel:
    """The neuron, with random weights. A step is 25 points."""
    return NetworkModel(**SETTINGS | {"reporters": {"alignment": alignment, "length": length} | WEIGHTS} | settings)


def weights_of(network: NetworkModel) -> np.ndarray:
    """From each input. One whose link has been removed has 0."""
    return np.array([sum(link.weight for link in network.node(name).outgoing) for name in ("in1", "in2")], float)


def length(network: NetworkModel) -> float:
    """Of the two weights, as a vector."""
    return float(np.hypot(*weights_of(network)))


def alignment(network: NetworkModel) -> float:
    """The cosine between the weights and the first component, without the sign, which is a matter of chance."""
    return float(abs(weights_of(network) @ MAJOR) / (length(network) or 1))


def study(seeds: int = 20) -> Finding:
    """The weights, beside the principal component that NumPy finds."""
    from matplotlib.figure import Figure

    runs = sweep(NetworkModel, SETTINGS, seeds=seeds, every=1, reporters=WEIGHTS, progress=False)
    weights = runs[list(WEIGHTS)].to_numpy()
    runs["angle"] = np.degrees(np.arctan2(abs(weights @ MINOR), abs(weights @ MAJOR)))
    runs["length"] = np.linalg.norm(weights, axis=1)
    ends = runs[runs["finished"]]
    figure = Figure(figsize=(10, 4.5), layout="constrained")
    axes = figure.subplot_mosaic([["cloud", "angle"], ["cloud", "length"]])
    axes["cloud"].plot(*POINTS.T, ".", color="0.8")
    axes["cloud"].axline((0, 0), MAJOR, color="black", linestyle="--", label="first principal component")
    for _, run in runs.groupby("random_seed"):
        for panel, x, y in (("cloud", "w1", "w2"), ("angle", "step", "angle"), ("length", "step", "length")):
            axes[panel].plot(run[x], run[y], color="C0", alpha=0.5, linewidth=1)
    axes["cloud"].plot(ends["w1"], ends["w2"], "o", color="C1", label="where the weights end")
    axes["cloud"].set(xlabel="input 1, weight 1", ylabel="input 2, weight 2", xlim=(-2, 2), ylim=(-2, 2), aspect=1)
    axes["cloud"].legend(loc="upper left")
    axes["angle"].set(ylabel="angle to component (°)")
    axes["length"].set(xlabel="step (25 points)", ylabel="length of weights")
    return Finding(
        f"The weights end at most {ends['angle'].max():.2f} degrees from the first principal component, with a length "
        f"between {ends['length'].min():.4f} and {ends['length'].max():.4f}.",
        runs.groupby("step", as_index=False)[["angle", "length"]].mean().iloc[::25],
        {
            "the weights end within 2 degrees of the component": ends["angle"] < 2,
            "their length ends within 0.01 of 1": (ends["length"] - 1).abs() < 0.01,
        },
        figure,
    )
