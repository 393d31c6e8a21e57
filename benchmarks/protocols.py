"""What a protocol costs: the sweep of examples/interference.py against a plain one of the same shape and length.

Both report every epoch. One core; the sides take turns, and each keeps its best time.
"""

import time

import numpy as np

from nnagents import MultilayerModel, Patterns, Protocol, Train, sweep

a, b, c = np.random.default_rng(0).integers(2, size=(3, 8, 10))
AB, AC = Patterns(np.hstack([a, [[1, 0]] * 8]), b, name="AB"), Patterns(np.hstack([a, [[0, 1]] * 8]), c, name="AC")
PROTOCOLS = [Protocol([Train(AB, 30), Train(second, 30)]) for second in (AC, [AB, AC])]

for examples in (40, 8):
    shared = {"hidden": [8, 12, 16, 24], "examples_per_epoch": examples, "loss": "cross-entropy"}
    sides = {"protocols": {"protocol": PROTOCOLS}, "plain": {"target_function": [AB, AC]}}
    best = dict.fromkeys(sides, np.inf)
    for _ in range(5):
        for name, own in sides.items():
            began = time.perf_counter()
            sweep(MultilayerModel, own | shared, seeds=200, max_steps=60, every=1, workers=1, progress=False)
            best[name] = min(best[name], time.perf_counter() - began)
    times = ", ".join(f"{name} {seconds:.2f} s" for name, seconds in best.items())
    print(f"{examples} examples an epoch: {times}; {best['protocols'] / best['plain']:.2f} x for each example trained")
