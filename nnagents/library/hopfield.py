"""Associative memory: nodes that decide one at a time run downhill to a stored pattern (Hopfield 1982).

Hopfield, J. J. (1982). Neural networks and physical systems with emergent collective computational abilities.
Proceedings of the National Academy of Sciences, 79, 2554-2558.

What it is. 100 nodes, each +1 or -1, all hear each other. Storing a pattern adds the product of a link's two ends to
its weight. To recall, the nodes start at a cue, and each in turn takes the sign of what it hears. It keeps that sum, so
the others send only their changes: 0 or ±2. The letters, the states of ±1, the fixed order of turns and the six passes
are our choices. Seeds vary random patterns and their damage.

Things to notice. The weights are symmetric, so no node's decision can raise the energy, -½ Σ weight * state * state. An
empty memory leaves any cue as it is, so the test that counts is of damaged letters; each wrong node adds 4 to the
error. It can also settle in spurious states: a pattern's negative, or a mixture of three. Recall fails as patterns are
added. In a very large network it does so abruptly, at 0.14 patterns a node (Amit, Gutfreund & Sompolinsky 1985); in one
as small as this, gradually and somewhat later. An overloaded one may still be on its way down after the six passes.

Things to try. Store the three letters, and then damage one, hide half of it, or invert it. A cleared cue ends in a
mixture. Inspect a link after storing: its `signal` and its `gradient` are the states of its ends. Store letters that
look alike, or random patterns until the old ones fail. The dashboard has that under Draw, and a script has `predict`
and `learn`.
"""

from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from nnagents import (
    UPDATE,
    Connect,
    Finding,
    Group,
    NetworkModel,
    Node,
    Patterns,
    Phase,
    Protocol,
    Repeat,
    Rule,
    Train,
    Wiring,
    where,
)


class MemoryNode(Node):
    """Keeps the weighted sum of the others' states as its `net_input`, so they need only send their changes."""

    def clear(self) -> None:
        """Drop what is left of the last pattern."""
        self.inbox = self.back_inbox = self.net_input = 0.0

    def take_cue(self) -> None:
        """Start in the state of its input."""
        self.activation = self.collect()

    def announce(self) -> None:
        """Send its whole state, once all have taken their cues."""
        self.send(self.activation)

    def decide(self) -> None:
        """Take the sign of the sum, or stay as it is at 0. The next node to decide has already heard the change."""
        before, self.net_input = self.activation, self.net_input + self.collect()
        self.activation = where(self.net_input > 0, 1.0, where(self.net_input < 0, -1.0, before))
        self.send(self.activation - before)

    def imprint(self) -> None:
        """Take on the pattern and show it to the links on both sides, which learn the product: Hebb's rule."""
        self.activation = self.target
        self.send(self.activation)
        self.send_back(self.activation)


NODES, PASSES, DAMAGE = 100, 6, 10
CUE = [Phase("clear", "memory"), Phase("propagate", "inputs"), Phase("take_cue", "memory"), Phase("announce", "memory")]
RECALL: list[Any] = [*CUE, Repeat(PASSES, [Phase("decide", "memory")])]
RULE = Rule("hopfield", node=MemoryNode, respond=RECALL, learn=[Phase("imprint", "memory"), UPDATE], pure=True)
WIRING = Wiring(
    [Group("cue", (10, 10), role="input"), Group("memory", (10, 10), role="output", bias=False)],
    [Connect("cue", "memory", "one-to-one", weight=1, frozen=True), Connect("memory", "memory", "others", weight=0)],
)
DRAWN = ["##### ..#.. ..#.. ..#.. ..#..", "#.... #.... #.... #.... #####", "#...# .#.#. ..#.. .#.#. #...#"]
SMALL = np.where([[[dot == "#" for dot in row] for row in letter.split()] for letter in DRAWN], 1, -1)
PICTURES = SMALL.repeat(2, axis=1).repeat(2, axis=2).reshape(-1, NODES)
LETTERS = Patterns(PICTURES, PICTURES, name="letters", labels=["T", "L", "X"])
FLIPS = np.random.default_rng(0).permuted(np.where(np.indices(PICTURES.shape)[1] < DAMAGE, -1, 1), axis=1)
DAMAGED = Patterns(PICTURES * FLIPS, PICTURES, name="damaged", labels=LETTERS.labels)
STORING = Protocol([Train(LETTERS, 3)], tests=[DAMAGED])  # an empty memory passes the test of whole letters too
SETTINGS: dict[str, Any] = {"wiring": WIRING, "rule": RULE, "protocol": STORING, "order": "fixed"}
SETTINGS |= {"examples_per_epoch": 1, "learning_rate": 1}  # whole weights, so that a sum of 0 is exactly 0


def model(**settings: Any) -> NetworkModel:
    """An empty memory. A step stores a letter."""
    return NetworkModel(**SETTINGS | settings)


def energies(network: NetworkModel, cue: np.ndarray) -> np.ndarray:
    """At a cue, and after each single node's turn."""
    passes = network.activations_by_phase(cue).filter(like="memory").iloc[-PASSES - 1 :]
    weights, seen = np.zeros((NODES, NODES)), passes.to_numpy().tolist()
    places = {name: place for place, name in enumerate(passes)}
    for link in (link for link in network.links if link.source.name in places and not link.lesioned):
        weights[places[link.source.name], places[link.destination.name]] = link.weight
    # A node has one turn in a pass, so the states at its two ends give all those between.
    turns = [new[:n] + old[n:] for old, new in pairwise(seen) for n in range(NODES)]
    states = np.array([*turns, seen[-1]])
    return -(states @ weights * states).sum(axis=1) / 2


def descent(network: NetworkModel, cue: np.ndarray) -> pd.Series:
    """The same with names. Under another rule the nodes take no such turns, so there is none."""
    values = energies(network, cue) if network.rule == RULE.name else np.empty(0)
    return pd.Series(values, name="Energy").rename_axis("Turns")


TRACES = {"Energy, turn by turn": descent}  # which the dashboard plots for a drawing


def study(seeds: int = 6) -> Finding:
    """Store random patterns one by one, and recall them from damaged cues. One network serves, as compiling is slow."""
    from matplotlib.figure import Figure

    network, rows, descents = model(protocol=None, target_function=LETTERS, engine="compiled"), [], []
    for seed in range(seeds):
        rng = np.random.default_rng(seed)
        patterns = rng.choice([-1, 1], (30, NODES))
        for link in network.links:
            link.weight = link.weight if link.frozen else 0.0
        for count, pattern in enumerate(patterns, 1):
            network.target_function = Patterns([pattern], [pattern])
            network.step()
            wanted = patterns[np.arange(60) % count]
            cues = wanted * rng.permuted(np.where(np.indices(wanted.shape)[1] < DAMAGE, -1, 1), axis=1)
            wrong = (np.array(network.predict(cues)) != wanted).sum(axis=1)
            rows.append((seed, count / NODES, np.mean(wrong == 0), np.mean(wrong <= 5)))
        descents.append(energies(network, cues[0]))
    runs = pd.DataFrame(rows, columns=["seed", "load", "exactly", "within 5 nodes"])
    means, exact = runs.drop(columns="seed").groupby("load").mean(), runs.set_index(["load", "seed"])["exactly"]
    limits = (exact.unstack() >= 0.5).cummin().sum() / NODES
    figure = Figure(figsize=(10, 4), layout="constrained")
    left, right = figure.subplots(1, 2)
    left.plot(np.transpose(descents), color="C0", alpha=0.7)
    left.set(xlabel="turns of single nodes", ylabel="energy", title="One recall for each seed, with 30 patterns")
    right.plot(means, "o-", label=list(means))
    right.axvline(0.14, color="black", linestyle="--", label="limit of a large network")
    right.set(xlabel="patterns a node", ylabel="share recalled", title=f"From cues with {DAMAGE} wrong nodes")
    right.legend(loc="lower left", framealpha=1)
    return Finding(
        f"Of cues with {DAMAGE} wrong nodes, {means['exactly'][0.05]:.0%} are mended exactly at 0.05 patterns a node, "
        f"and {means['exactly'][0.25]:.0%} at 0.25. At least half are, up to a load of {limits.mean():.3f} on average. "
        f"The energy rises in {(np.diff(descents) > 0).sum()} of {np.diff(descents).size:,} turns.",
        means.iloc[4::5].reset_index(),
        {
            "no node's turn raises the energy": np.diff(descents).max(axis=1) <= 0,
            "at 0.05 patterns a node, 90% of cues or more are mended exactly": exact[0.05] >= 0.9,
            "the load up to which half are mended is within 0.04 of 0.14": limits.between(0.10, 0.18),
        },
        figure,
    )
