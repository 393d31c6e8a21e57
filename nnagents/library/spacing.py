"""Spacing: is distributed practice better retained than massed, given a hidden layer? (Wiemeyer)

Wiemeyer, J. Artificial neural networks - Simulations using a simple delta network. It has no hidden layer, and there
distributed practice does better. The paper gives the design; the network, patterns, counts and controls here are ours.

What it is. A network practises a skill, eight random pairs of patterns, for 48 epochs: in one block (massed), in blocks
of 8 or of 1 (distributed). Pauses as long as the blocks train a distractor, as do 48 epochs of retention at the end.
With the "pause last", as in the paper, massed practice is also the least recent. "Practice last" puts each pause before
its block, so that all schedules stop practising together. "New distractor" does so too, with a third task in retention.

Things to notice. In the paper's order spacing wins at every rate, but at the lowest that is recency alone. At higher
rates, alternating finds weights that suit both tasks, so more of the same distractor has less to change. A new one
undoes most of the skill, however it was practised. (Answering 0.5 everywhere gives an error of 2.5.)

Things to try. Watch the error on the pause in the protocol "practice last, 48". Or, in a copy of the file, make the
pauses a Rest with decay.
"""

from typing import Any

import numpy as np

from nnagents import Finding, MultilayerModel, Patterns, Protocol, Repeat, Train, sweep

EPOCHS, BLOCKS, RATES, RATE = 48, [48, 8, 1], [0.03, 0.1, 0.3, 1.0], 0.3
# For each task, 8 inputs and 8 targets of 10 bits. No two are the same, so that no task contradicts another.
BITS = np.random.default_rng(0).choice(2**10, (3, 2, 8, 1), replace=False) >> np.arange(10) & 1
SKILL, PAUSE, NEW = (Patterns(x, y, name=name) for (x, y), name in zip(BITS, ["skill", "pause", "new"], strict=True))
DESIGNS = {  # the two tasks that take turns, and the one in retention
    "pause last": (SKILL, PAUSE, PAUSE),
    "practice last": (PAUSE, SKILL, PAUSE),
    "new distractor": (PAUSE, SKILL, NEW),
}
SETTINGS: dict[str, Any] = {"hidden": 16, "learning_rate": RATE, "examples_per_epoch": 8, "order": "shuffled"}


def schedule(block: int, design: str) -> Protocol:
    """Practice and pauses in blocks of so many epochs, and then retention."""
    first, second, last = DESIGNS[design]
    practice = Repeat(EPOCHS // block, [Train(first, block), Train(second, block)])
    return Protocol([practice, Train(last, EPOCHS, name="retention")], name=f"{design}, {block}")


SCHEDULES = [schedule(block, design) for design in DESIGNS for block in BLOCKS]
COLOURS = ["#0072b2", "#d55e00", "#222222"]  # of the study's curves, which colour-blind readers can tell apart


def model(**settings: Any) -> MultilayerModel:
    """Distributed practice in the paper's order. A step is one pass through a task."""
    settings.setdefault("protocol", SCHEDULES[BLOCKS.index(1)])
    return MultilayerModel(**SETTINGS | settings)


def study(seeds: int = 20) -> Finding:
    """The error on the skill after retention, for each design, block and learning rate."""
    from matplotlib.figure import Figure

    grid = SETTINGS | {"protocol": SCHEDULES, "learning_rate": RATES}
    runs = sweep(MultilayerModel, grid, seeds=seeds, progress=False)
    runs[["design", "block"]] = runs["protocol"].str.split(", ", expand=True)
    errors = runs.pivot(index=["design", "learning_rate", "random_seed"], columns="block", values="skill_error")
    errors = errors[[str(block) for block in BLOCKS]].set_axis(["massed", "blocks of 8", "blocks of 1"], axis=1)
    means, gain = errors.groupby(["design", "learning_rate"]).mean(), errors["massed"] - errors["blocks of 1"]
    figure = Figure(figsize=(10, 4), layout="constrained", dpi=130)
    for axes, design in zip(figure.subplots(1, 3, sharey=True), DESIGNS, strict=True):
        spread = errors.loc[design].groupby("learning_rate").std()
        axes.set_prop_cycle(color=COLOURS)
        means.loc[design].plot(ax=axes, yerr=spread, marker="o", capsize=3, logx=True, legend=design == "pause last")
        axes.set(title=design, xlabel="learning rate", ylabel="skill's error after retention (mean, SD)")
        axes.set_xticks(RATES, [f"{rate:g}" for rate in RATES])
    cases = [(design, rate) for rate in (RATE, RATES[0]) for design in DESIGNS]
    results = [f"{means['massed'][c]:.2f} and {means['blocks of 1'][c]:.2f} ({c[0]}, rate {c[1]})" for c in cases]
    return Finding(
        f"The skill's errors after retention, for massed practice and for blocks of 1, are {'; '.join(results)}.",
        means.loc[list(DESIGNS)].reset_index(),
        {f"blocks of 1 beat massed ({design}, rate {rate})": gain[design, rate] > 0 for design, rate in cases},
        figure,
    )
