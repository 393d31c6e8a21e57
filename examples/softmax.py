"""Softmax outputs that learn by the cross-entropy come to give the probability of each class."""

import numpy as np

from nnagents import MultilayerModel, Patterns, Protocol, Train

weather = [0] * 7 + [1] * 2 + [2] + [0] + [1] * 3 + [2] * 6  # sun, cloud or rain after ten fine days and ten wet ones
days = Patterns([0] * 10 + [1] * 10, np.eye(3)[weather])
settings = {"output_activation": "softmax", "loss": "cross-entropy", "batch_size": 20, "order": "fixed"}
model = MultilayerModel(protocol=Protocol([Train(days, 50)]), hidden=0, **settings, random_seed=1)
model.run_model()
print(np.round(model.predict([[0], [1]]), 2))
