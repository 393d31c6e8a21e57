"""Switch between or and xor mid-run. Does the network get back to a low error sooner each time?"""

import pandas as pd

from nnagents import MultilayerModel

rounds = []
for seed in range(20):
    model = MultilayerModel(random_seed=seed, engine="compiled")
    for turn, function in enumerate(["xor", "or"] * 4, start=1):
        model.target_function, start = function, model.epoch
        for _ in range(60):
            model.step()
        rounds.append((turn, function, None if model.solved_at is None else model.solved_at - start))

epochs = pd.DataFrame(rounds, columns=["turn", "function", "epochs"]).groupby(["turn", "function"])["epochs"]
print(epochs.agg(solved_of_20="count", median_epochs="median").reset_index().to_string(index=False))
