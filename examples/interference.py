"""Does learning AC wipe out AB, and do more hidden nodes or interleaving help? Writes interference.png."""

import numpy as np

from nnagents import MultilayerModel, Patterns, Protocol, Train, plot_sweep, summarise, sweep

a, b, c = np.random.default_rng(0).integers(2, size=(3, 8, 10))  # eight items of ten bits in each list
AB = Patterns(np.hstack([a, [[1, 0]] * 8]), b, name="AB")  # two more inputs say which list it is
AC = Patterns(np.hstack([a, [[0, 1]] * 8]), c, name="AC")
blocked = Protocol([Train(AB, 30), Train(AC, 30)], name="blocked")
mixed = Protocol([Train(AB, 30), Train([AB, AC], 30)], name="interleaved")
grid = {"protocol": [blocked, mixed], "hidden": [8, 12, 16, 24], "examples_per_epoch": 40, "loss": "cross-entropy"}
runs = sweep(MultilayerModel, grid, seeds=200, every=1)
plot_sweep(runs, average="mean").savefig("interference.png")
print(summarise(runs)[["protocol", "hidden", "stage_name", "AB_accuracy", "AC_accuracy"]].round(2))
