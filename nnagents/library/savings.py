"""Savings: switching between or and xor gets quicker, and why (Rand & Wilensky 2006).

Rand, W., & Wilensky, U. (2006). NetLogo Artificial Neural Net - Multilayer model. Its page poses the question.

What it is. A network learns xor, and then or and xor in turn, each until its error is under 0.01. The two differ only
at (1, 1), and share three rows. Two more groups test the reasons. One has its hidden layer frozen after the first xor.
One practises the shared rows alone, and regains xor, before it ever meets or. The design and the settings are ours:
four hidden nodes and wider starting weights, as two often stick on xor, and epochs of four rows, to time a switch.

Things to notice. There are two savings. The large one comes at once: the hidden layer that was slow to build for xor is
kept. Frozen, it still serves both tasks in most runs, though some then struggle to learn or. The gradual one
is rehearsal: every stage trains the shared rows, so their error falls, and the criterion, a mean over all rows, leaves
more room for (1, 1). Practising those rows gives it in advance.

Things to try. Compare the lengths of the stages in the three protocols. Or, in a copy of the file, put
Rest(1, decay=0.05) before each switch, to undo the rehearsal.
"""

from typing import Any

from nnagents import Finding, Freeze, MultilayerModel, Patterns, Protocol, Repeat, Train, sweep

SHARED = Patterns([[0, 0], [0, 1], [1, 0]], [0, 1, 1], name="shared")
LIMIT, RETURNS = 3000, 10
OR, XOR = (Train(task, LIMIT, until=f"{task}_error < 0.01") for task in ("or", "xor"))
SWITCHES = Repeat(RETURNS, [OR, XOR])
# About as many epochs as the plain group spends on all its switches.
PRACTICE = [Train(SHARED, 400), Train("xor", LIMIT, until=XOR.until, name="regain")]
PLAIN = Protocol([XOR, SWITCHES], name="plain", tests=[SHARED])
FROZEN = Protocol([XOR, Freeze("h"), SWITCHES], name="hidden layer frozen", tests=[SHARED])
PRACTISED = Protocol([XOR, *PRACTICE, SWITCHES], name="shared rows practised", tests=[SHARED])
SETTINGS: dict[str, Any] = {"protocol": PLAIN, "examples_per_epoch": 4, "order": "shuffled"}
SETTINGS |= {"hidden": 4, "weight_range": 1.0}
COLOURS = ["#0072b2", "#d55e00", "#222222"]  # of the study's curves, which colour-blind readers can tell apart


def model(**settings: Any) -> MultilayerModel:
    """The plain group. A step is one pass through the four rows."""
    return MultilayerModel(**SETTINGS | settings)


def study(seeds: int = 20) -> Finding:
    """The epochs that each switch takes in the three groups, and the error on the shared rows after it."""
    from matplotlib.figure import Figure

    grid = SETTINGS | {"protocol": [PLAIN, FROZEN, PRACTISED]}
    runs = sweep(MultilayerModel, grid, seeds=seeds, every="stage", progress=False)
    runs = runs[runs["stage_name"].isin(["or", "xor"])].rename(columns={"stage_name": "task"})
    runs["switch"] = runs.groupby("run").cumcount()  # 0 is the first learning, and the even ones return to xor
    epochs, error = (runs.set_index(["protocol", "random_seed", "switch"])[c] for c in ("stage_step", "shared_error"))
    plain, frozen, practised = (epochs[protocol.name].unstack() for protocol in (PLAIN, FROZEN, PRACTISED))
    shared, slower, last = error["plain"].unstack(), frozen[[1, 2]].max(axis=1), 2 * RETURNS
    figure = Figure(figsize=(10, 4.2), layout="constrained", dpi=130)
    labels = ["epochs to criterion (median)", "error on the three shared rows (median)"]
    for axes, values, label in zip(figure.subplots(1, 2), (epochs, error), labels, strict=True):
        values.groupby(["switch", "protocol"]).median().unstack().plot(ax=axes, marker="o", markersize=4, color=COLOURS)
        axes.set(xlabel="switch (0: first xor; odd: to or; even: to xor)", ylabel=label, xticks=range(0, last + 1, 2))
    figure.axes[0].set_yscale("log")
    figure.axes[1].set_ylim(bottom=0)
    return Finding(
        f"In the median, xor takes {plain[0].median():g} epochs at first, {plain[2].median():g} at the first return "
        f"and {plain[last].median():g} at the last, while the error on the shared rows goes from "
        f"{shared[2].median():.4f} to {shared[last].median():.4f}. The first return takes {frozen[2].median():g} with "
        f"the hidden layer frozen, and {practised[2].median():g} after practice of the shared rows. "
        f"{(epochs == LIMIT).sum()} of {len(epochs)} stages ran to the limit of {LIMIT} epochs.",
        runs.pivot_table("stage_step", ["switch", "task"], "protocol", "median").round().astype(int).reset_index(),
        {
            "the first return to xor takes under half as long as learning it": plain[2] < plain[0] / 2,
            "with the hidden layer frozen, the first switches to or and to xor both do": slower < frozen[0] / 2,
            "the last switches, both ways, are quicker than the first": (plain[last] < plain[2])
            & (plain[last - 1] < plain[1]),
            "the error on the shared rows falls from the first return to the last": shared[last] < shared[2],
            "practice of the shared rows gives over half of that speed-up in advance": (plain[last] < plain[2])
            & (practised[2] < (plain[2] + plain[last]) / 2),
        },
        figure,
    )
