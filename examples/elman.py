"""Elman's (1990) network predicts the next bit of a stream in which every third is the xor of the two before it."""

import numpy as np

from nnagents import Connect, Group, NetworkModel, Patterns, Wiring

pairs = np.random.default_rng(0).integers(2, size=(300, 2))
bits = np.column_stack([pairs, pairs[:, 0] ^ pairs[:, 1]]).ravel()
stream = Patterns(bits[:-1], bits[1:], sequences=[0] * 899)
ELMAN = Wiring(
    [Group("in", 1, role="input"), Group("h", 8), Group("out", 1, role="output")],
    [Connect("in", "h"), Connect("h", "h", delay=1), Connect("h", "out")],
)
model = NetworkModel(wiring=ELMAN, target_function=stream, random_seed=1, engine="compiled")
for _ in range(300):
    model.step()
errors = (np.ravel(model.predict(stream)) - bits[1:]) ** 2
print("error on the second, third and first bit:", *(f"{errors[place::3].mean():.2f}" for place in range(3)))
