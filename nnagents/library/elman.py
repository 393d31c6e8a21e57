"""Sequential xor: a network with a memory errs less on just the bits that can be foreseen (Elman 1990).

Elman, J. L. (1990). Finding structure in time. Cognitive Science, 14(2), 179-211.

What it is. Bits arrive one at a time: two random ones, then their xor, and so on. The network has to predict the next.
Its hidden nodes hear what they all did one bit ago, through delayed links, and no error goes back in time. The streams,
the eight tanh hidden nodes, the rates and the length of training are ours. Seeds vary the starting weights.

Things to notice. Nothing marks where a triple begins, yet the error dips at every third bit. On a random bit the best
that can be expected is a squared error of 0.25, by answering 0.5. A network could beat that by learning its stream by
heart, so the error is measured on a fresh one.

Things to try. Choose the wiring "two hidden", or "no memory". Does it do better on the stream that it was trained on?
Judge by all 3,000 bits, as the status line does. The plots have only 500 of each, and can be several points off.
"""

from typing import Any

import numpy as np
import pandas as pd

from nnagents import Connect, Finding, Group, NetworkModel, Patterns, Protocol, Train, Wiring, sweep


def stream(name: str, seed: int) -> Patterns:
    """3,000 bits as targets, each with the bit before it as the input."""
    pairs = np.random.default_rng(seed).integers(2, size=(1000, 2))
    bits = np.column_stack([pairs, pairs[:, 0] ^ pairs[:, 1]]).ravel()
    return Patterns(np.roll(bits, 1), bits, name=name, sequences=[0] * len(bits))


TRAINED, FRESH = stream("trained", 0), stream("fresh", 1)


def wiring(name: str, hidden: int, has_memory: bool = True) -> Wiring:
    """The memory is the hidden nodes' delayed links to each other."""
    groups = [Group("in", 1, role="input"), Group("h", hidden, activation="tanh"), Group("out", 1, role="output")]
    return Wiring(
        groups, [Connect("in", "h"), *[Connect("h", "h", delay=1)] * has_memory, Connect("h", "out")], name=name
    )


WIRING, SMALL, FORGETFUL = wiring("eight hidden", 8), wiring("two hidden", 2), wiring("no memory", 8, has_memory=False)
# At the high rate the answers swing with the last few bits, so a low one follows.
PROTOCOL = Protocol(
    [Train(TRAINED, 80), Train(TRAINED, 20, name="slower", learning_rate=0.05)], "streams", tests=[FRESH]
)
SETTINGS: dict[str, Any] = {"wiring": WIRING, "protocol": PROTOCOL, "learning_rate": 0.5, "examples_per_epoch": 3000}


def errors(network: NetworkModel) -> np.ndarray:
    """The mean squared error at each place in a cycle of 12 bits of the fresh stream."""
    misses = np.ravel(network.predict(FRESH)) - FRESH.examples[:, 1]
    return (misses**2).reshape(-1, 12).mean(axis=0)


BY_BIT = {
    "error on random bits": lambda network: errors(network).reshape(-1, 3)[:, :2].mean(),
    "error on xor bits": lambda network: errors(network)[2::3].mean(),
}
REPORTED = "Error on a fresh stream"  # the dashboard's title for those
PROFILES = {  # which it plots as the network is now
    "Every third bit is an xor": lambda network: pd.Series(errors(network), name="Error").rename_axis("Bit")
}


def model(**settings: Any) -> NetworkModel:
    """The untrained network, which reports its errors on the fresh stream. A step is a pass through its own."""
    return NetworkModel(**SETTINGS | {"reporters": BY_BIT} | settings)


def study(seeds: int = 20) -> Finding:
    """The trained networks' error, bit by bit."""
    from matplotlib.figure import Figure

    runs = sweep(NetworkModel, SETTINGS, seeds=seeds, reporters={"errors": errors}, progress=False)
    cycles, places = np.stack(runs["errors"]), np.arange(1, 13)
    by_bit = pd.DataFrame(cycles.reshape(seeds, 4, 3).mean(axis=1), columns=["first", "second", "xor"])
    figure = Figure(figsize=(8, 4.5), layout="constrained")
    axes = figure.subplots()
    axes.plot(places, cycles.T, color="C0", alpha=0.2, linewidth=1)
    axes.plot(places, cycles.mean(axis=0), "o-", color="C0", linewidth=3, label=f"mean of {seeds} networks")
    axes.axhline(0.25, color="black", linestyle="--", label="always answering 0.5")
    axes.set(xlabel="bit to be predicted", ylabel="squared error on a fresh stream", ylim=(0, None))
    axes.set_xticks(places, [f"{place}\nxor" if place % 3 == 0 else str(place) for place in places])
    axes.legend(loc="lower left", ncols=2)
    return Finding(
        f"On a fresh stream the mean squared error is {by_bit['first'].mean():.3f} on the first bit of a triple, "
        f"{by_bit['second'].mean():.3f} on the second and {by_bit['xor'].mean():.3f} on their xor. Answering 0.5 "
        "gives 0.25.",
        by_bit.agg(["mean", "min", "max"]).T.reset_index(names="bit"),
        {
            "the error on the xor bit is under 0.2": by_bit["xor"] < 0.2,
            "the error on both random bits is over 0.24": by_bit[["first", "second"]].min(axis=1) > 0.24,
        },
        figure,
    )
