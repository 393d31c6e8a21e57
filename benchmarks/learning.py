"""How well the defaults learn: the tables in docs/netlogo.md and docs/data.md."""

import tempfile
from pathlib import Path

import pandas as pd
from sklearn import datasets

from nnagents import MultilayerModel, sweep

for function in ("xor", "or"):
    recorded = pd.read_csv(Path(__file__).parents[1] / f"tests/recordings/multilayer_{function}_runs.csv")
    ours = sweep(MultilayerModel, {"target_function": function}, seeds=2000, stop="solved", progress=False)["solved_at"]
    for name, epochs in [
        ("NetLogo", recorded["first_epoch_below_0.01"]),
        ("200 seeds", ours[:200]),
        ("2,000 seeds", ours),
    ]:
        quartiles = epochs.quantile([0.25, 0.5, 0.75]).tolist()
        print(f"{function}, {name}: {epochs.count()} of {len(epochs)} solved, quartiles {quartiles}")

with tempfile.TemporaryDirectory() as folder:
    for name in ("iris", "digits", "diabetes"):
        getattr(datasets, f"load_{name}")(as_frame=True).frame.to_csv(f"{folder}/{name}.csv", index=False)
    tasks = {f"{folder}/{name}.csv": 20 for name in ("iris", "digits", "diabetes")} | {"circle": 20, "spiral": 400}
    for task, epochs in tasks.items():
        runs = sweep(
            MultilayerModel, {"target_function": task, "hidden": None}, seeds=10, max_steps=epochs, progress=False
        )
        found = runs["test_accuracy"].fillna(runs["test_error"])
        print(
            f"{Path(task).name}, hidden {runs['hidden'][0]}, {epochs} epochs: {found.min():.3f} to "
            f"{found.max():.3f}, {set(runs['status'])}"
        )
