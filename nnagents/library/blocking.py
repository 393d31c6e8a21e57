"""Blocking: a cue that adds nothing to what is already predicted is not learnt (Rescorla & Wagner 1972).

Rescorla, R. A., & Wagner, A. R. (1972). A theory of Pavlovian conditioning: Variations in the effectiveness of
reinforcement and nonreinforcement. In Black & Prokasy (Eds.), Classical conditioning II, 64-99.

What it is. Two cues, A and B, feed one linear node. A link's weight is its cue's associative strength, and changes by
rate * (reward - summed strength of the cues that are present): the delta rule. The blocked group is rewarded 20 times
after A alone, and then 20 times after A and B together. The control group rests in place of the first 20. The numbers
of trials and the rate are ours. Nothing here is random, so all seeds agree.

Things to notice. Both groups get the same trials with B, but only the control group is surprised by them. A's training
leaves a miss of (1 - rate)^20, and B ends with half of whatever miss is left, less what 20 trials do not reach.

Things to try. Shorten the first stage. Or take the protocol "unblocked", whose second has twice the reward.
"""

from typing import Any

import numpy as np
import pandas as pd

from nnagents import Connect, Finding, Group, NetworkModel, Patterns, Protocol, Rest, Train, Wiring, plot_sweep, sweep

RATE, TRIALS = 0.2, 20
A, AB, DOUBLED = (
    Patterns(pd.DataFrame({"cue A": [1], "cue B": [b]}), [reward], name=name, kind="numbers")
    for name, b, reward in (("A", 0, 1), ("AB", 1, 1), ("doubled", 1, 2))
)
WIRING = Wiring(
    [Group("cue", 2, role="input"), Group("response", 1, role="output", activation="linear", bias=False)],
    [Connect("cue", "response", weight=0)],
)
BLOCKED = Protocol([Train(A, TRIALS), Train(AB, TRIALS)], name="blocked")
CONTROL = Protocol([Rest(TRIALS), Train(AB, TRIALS)], name="control")
UNBLOCKED = Protocol([Train(A, TRIALS), Train(DOUBLED, TRIALS)], name="unblocked")
SETTINGS: dict[str, Any] = {"wiring": WIRING, "protocol": BLOCKED, "learning_rate": RATE, "examples_per_epoch": 1}
STRENGTHS = {  # a cue whose link has been removed has none
    "cue A": lambda model: sum(link.weight for link in model.node("cue1").outgoing),
    "cue B": lambda model: sum(link.weight for link in model.node("cue2").outgoing),
}
REPORTED = "Strength of each cue"  # the dashboard's title for those


def model(**settings: Any) -> NetworkModel:
    """The blocked group. A step is a trial."""
    return NetworkModel(**SETTINGS | {"reporters": STRENGTHS} | settings)


def study(seeds: int = 2) -> Finding:
    """Both groups, beside the closed form for B's strength."""
    grid = SETTINGS | {"protocol": [BLOCKED, CONTROL]}
    runs = sweep(NetworkModel, grid, seeds=seeds, every=1, reporters=STRENGTHS, progress=False)
    miss = np.where(runs["protocol"] == "blocked", (1 - RATE) ** TRIALS, 1.0)
    runs["closed form"] = miss * (1 - (1 - 2 * RATE) ** (runs["step"] - TRIALS).clip(lower=0)) / 2
    gap = (runs["cue B"] - runs["closed form"]).abs().groupby(runs["random_seed"]).max()
    ends = runs[runs["finished"]]
    b = ends.pivot(index="random_seed", columns="protocol", values="cue B")
    figure = plot_sweep(runs, list(STRENGTHS))
    figure.supxlabel("trial")
    figure.supylabel("associative strength")
    return Finding(
        f"B ends with a strength of {b['blocked'].mean():.4f} after A was trained, and of {b['control'].mean():.4f} in "
        f"the control group. Over all trials it is within {gap.max():.1e} of the closed form.",
        ends.groupby("protocol", as_index=False)[[*STRENGTHS, "closed form"]].mean(),
        {
            "the blocked B gains under a tenth of the control's": b["blocked"] < b["control"] / 10,
            "B follows the closed form to 1e-12": gap < 1e-12,
        },
        figure,
    )
