"""Against recordings of the running NetLogo models."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from nnagents import MultilayerModel, PerceptronModel
from nnagents.runs.activities import Training

RECORDINGS = Path(__file__).parents[1] / "recordings"
CASES = [
    pytest.param(model_class, case, id=f"{name}-{case['name']}")
    for name, model_class in [("multilayer", MultilayerModel), ("perceptron", PerceptronModel)]
    for case in json.loads((RECORDINGS / f"{name}_traces.json").read_text())["cases"]
]


@pytest.mark.parametrize(("model_class", "case"), CASES)
def test_replay_gives_netlogos_weights_and_errors(model_class, case, engine, monkeypatch):
    settings = {name: case[name] for name in ("target_function", "learning_rate", "examples_per_epoch")}
    model = model_class(**settings, engine=engine)
    shown = np.array([[int(digit) for epoch in case["epochs"] for digit in epoch["inputs"]]])
    monkeypatch.setattr(Training, "rows", lambda self, keys, start, count: shown[:, start : start + count])
    assert {link.name for link in model.links} == set(case["initial_weights"])
    for link in model.links:
        link.weight = case["initial_weights"][link.name]
    for epoch in case["epochs"]:
        model.step()
        assert model.epoch_error == pytest.approx(epoch["epoch_error"], abs=1e-12, rel=0)
        assert {link.name: link.weight for link in model.links} == pytest.approx(epoch["weights"], abs=1e-12, rel=0)
    for digit, output in case.get("final_outputs", {}).items():
        assert model.predict(divmod(int(digit), 2)) == pytest.approx([output], abs=1e-12, rel=0)


@pytest.mark.parametrize("function", ["xor", "or"])
def test_success_rate_and_time_to_solution_agree_with_netlogo(function):
    theirs = pd.read_csv(RECORDINGS / f"multilayer_{function}_runs.csv")["first_epoch_below_0.01"]
    solved_at = []
    for seed in range(200):
        model = MultilayerModel(target_function=function, random_seed=seed, engine="compiled")
        while model.solved_at is None and model.epoch < 100:
            model.step()
        solved_at.append(model.solved_at)
    ours = pd.Series(solved_at, dtype=float)
    counts = [[runs.notna().sum(), runs.isna().sum()] for runs in (ours, theirs)]
    assert stats.fisher_exact(counts).pvalue > 0.05
    assert stats.mannwhitneyu(ours.dropna(), theirs.dropna()).pvalue > 0.05
