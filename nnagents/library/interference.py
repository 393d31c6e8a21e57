"""Catastrophic interference: learning a second list wipes out the first (McCloskey & Cohen 1989).

McCloskey, M., & Cohen, N. J. (1989). Catastrophic interference in connectionist networks: The sequential learning
problem. Psychology of Learning and Motivation, 24, 109-165.

What it is. A network learns to answer eight cues A with B, and then the same cues with C. After the cue's ten inputs
come ten that say which list is meant, so both can be known at once. An answer counts if all ten of its bits are right.
The blocked group gets AC alone in the second stage. The interleaved group gets as much AC, mixed with AB. The AB-AC
design is the paper's; the random patterns, the sizes, the settings and the interleaved group are ours.

Things to notice. AB collapses before AC is learnt, whereas people keep much of the first list. There is room enough:
the same network holds both lists when they are mixed. But they share its weights, and only rehearsal defends AB.

Things to try. Do 64 hidden nodes protect AB, or a lower learning rate? Look at AB's error, which gives credit for near
misses. It is 2.5 for a network that answers 0.5 everywhere. In the protocol "AB, AC, AB again", each stage of AB lasts
until all its pairs are right. Is the second one shorter?
"""

from typing import Any

import numpy as np

from nnagents import Finding, MultilayerModel, Patterns, Protocol, Train, plot_sweep, summarise, sweep

PAIRS, BITS, EPOCHS = 8, 10, 200  # time enough for even 8 hidden nodes to learn both lists
RANDOM = np.random.default_rng(0)  # all runs learn the same lists
A, B, C = RANDOM.integers(0, 2, (3, PAIRS, BITS))
FIRST, SECOND = RANDOM.integers(0, 2, (2, 1, BITS)).repeat(PAIRS, axis=1)  # each list's context
AB, AC = Patterns(np.hstack([A, FIRST]), B, name="AB"), Patterns(np.hstack([A, SECOND]), C, name="AC")
BLOCKED = Protocol([Train(AB, EPOCHS), Train(AC, EPOCHS)], name="blocked")
INTERLEAVED = Protocol([Train(AB, EPOCHS), Train([AB, AC], EPOCHS, examples_per_epoch=2 * PAIRS)], name="interleaved")
TO_CRITERION = Train(AB, EPOCHS, until="AB_accuracy == 1")
RELEARNT = Protocol([TO_CRITERION, Train(AC, EPOCHS), TO_CRITERION], name="AB, AC, AB again")
SETTINGS: dict[str, Any] = {
    "protocol": BLOCKED,
    "hidden": 16,
    "loss": "cross-entropy",  # under squared error, a bit that is firmly wrong hardly learns
    "learning_rate": 0.05,
    "examples_per_epoch": PAIRS,
    "order": "shuffled",
}


def model(**settings: Any) -> MultilayerModel:
    """The blocked group. A step is one pass through the list."""
    return MultilayerModel(**SETTINGS | settings)


def study(seeds: int = 30) -> Finding:
    """The recall of both lists in both groups, epoch by epoch."""
    runs = sweep(MultilayerModel, SETTINGS | {"protocol": [BLOCKED, INTERLEAVED]}, seeds=seeds, every=1, progress=False)
    scores = ["AB_accuracy", "AC_accuracy"]
    ab, ac = (runs.pivot(index="random_seed", columns=["protocol", "step"], values=score) for score in scores)
    before, blocked, mixed = ab["blocked", EPOCHS], ab["blocked", 2 * EPOCHS], ab["interleaved", 2 * EPOCHS]
    new, new_mixed = ac["blocked", 2 * EPOCHS], ac["interleaved", 2 * EPOCHS]
    neither = ((ab["blocked"] < 0.5) & (ac["blocked"] < 0.5)).loc[:, EPOCHS:].any(axis=1)
    figure = plot_sweep(runs, scores, average="mean")
    figure.set_size_inches(10, 4.2)
    figure.supxlabel("epoch")
    figure.supylabel("share recalled (mean, 95% interval)")
    return Finding(
        f"Recall of AB goes from {before.mean():.0%} to {blocked.mean():.0%} while AC alone is trained to "
        f"{new.mean():.0%}. Interleaved, AB ends at {mixed.mean():.0%} and AC at {new_mixed.mean():.0%}.",
        summarise(runs)[["protocol", "stage", "stage_name", *scores]],
        {
            "blocked, AB falls from all 8 pairs to at most 1 as AC is learnt": (before == 1)
            & (blocked <= 1 / PAIRS)
            & (new >= 1 - 1 / PAIRS),
            "blocked, AB is under half before AC has reached half": neither,
            "interleaved, both lists end with at least 7 of 8": np.minimum(mixed, new_mixed) >= 1 - 1 / PAIRS,
        },
        figure,
    )
