"""What the files in format_1/ were made from. Run at commit 69a56a3, this writes them: never do so with later code."""

import json
from pathlib import Path

import mesa
import pandas as pd

from nnagents import Dataset, DeltaModel, Link, MultilayerModel, PerceptronModel, Rule, load, sweep

FOLDER = Path(__file__).with_name("format_1")
RULES = ["backprop", "feedback-alignment", "node-perturbation", "contrastive-hebbian", "predictive-coding"]
SHORT = {"examples_per_epoch": 10, "learning_rate": 0.3, "random_seed": 7}


class Remembering(Link):
    trace = 0.0

    def weight_change(self):
        self.trace = self.keep * self.trace + super().weight_change() * self.uniform(0.5, 1.5)
        return self.trace


OWN = Rule("remembering", link=Remembering, parameters={"keep": 0.5}, pure=True)


class Reporting(MultilayerModel):
    def __init__(self, **settings):
        super().__init__(**settings)
        self.datacollector = mesa.DataCollector({"first_weight": lambda model: model.links[0].weight})
        self.datacollector.collect(self)


def table(rows=40):
    inputs = pd.DataFrame({"kg": [3 + i * 7 % 31 for i in range(rows)], "fur": ["long", "short"] * (rows // 2)})
    return Dataset(inputs, inputs["kg"] * 2.5 + (inputs["fur"] == "long"), kind="regression", scaling="range")


def cut(model):
    model.node("h2").lesion()
    model.link("in1", "h1").freeze()
    model.link("h3", "out1").lesion()


def switch(model):
    model.target_function, model.learning_rate = "or", 0.2


def interrupt(model):
    model.step_examples(4)
    model.step_phase()
    model.step_phase()


BATCHES = {"batch_size": 3, "momentum": 0.5, "weight_decay": 0.01, "order": "shuffled"}
# A name: the model, its settings, and what is done to it after two steps.
RUNS = {
    **{rule: (MultilayerModel, SHORT | {"rule": rule, "hidden": "3-2"}, interrupt) for rule in RULES},
    "batches": (MultilayerModel, SHORT | BATCHES, interrupt),
    "lesion": (MultilayerModel, SHORT | {"hidden": 4}, cut),
    "switch": (MultilayerModel, SHORT | {"engine": "compiled"}, switch),
    "table": (MultilayerModel, SHORT | {"target_function": table(), "hidden": 3, "learning_rate": 0.01}, interrupt),
    "function": (MultilayerModel, SHORT | {"target_function": lambda a, b, c: (a & b, c), "hidden": 0}, interrupt),
    "own-rule": (MultilayerModel, SHORT | {"rule": OWN}, interrupt),
    "subclass": (Reporting, SHORT, switch),
    "perceptron": (PerceptronModel, SHORT | {"target_function": "xor"}, interrupt),
    "delta": (DeltaModel, {"random_factor": 1, "block": 2, "random_seed": 7}, interrupt),
    "schedule": (
        DeltaModel,
        {"schedule": "3L P 9R", "random_factor": 1, "noise": "additive", "random_seed": 7},
        interrupt,
    ),
}
HANDED_OVER = {"own-rule": {"rule": OWN}, "subclass": {"model": Reporting}}

# Each has more runs than a chunk, so that it can be stopped part-way.
SWEEPS = {
    "rules": (MultilayerModel, {"rule": RULES, "examples_per_epoch": 10}, {"seeds": 2, "max_steps": 2, "every": 1}),
    "own-rule": (MultilayerModel, {"rule": OWN, "keep": [0.1, 0.5], **SHORT}, {"max_steps": 2}),
    "batches": (
        MultilayerModel,
        {"target_function": table(3000), "hidden": 2, "batch_size": [100, 20]},
        {"seeds": 2, "max_steps": 2},
    ),
    "delta": (DeltaModel, {"block": [1, 100], "random_factor": 1}, {"seeds": 2}),
}


def at_the_save(name):
    model_class, settings, edit = RUNS[name]
    model = model_class(**settings)
    model.step()
    model.step()
    edit(model)
    return model


def ending(model):
    for _ in range(3):
        model.step()
    return {"weights": {link.name: link.weight for link in model.links}, "history": model.datacollector.model_vars}


def begin_sweep(name):
    from nnagents.sweeps.experiment import Experiment
    from nnagents.sweeps.fingerprint import fingerprint
    from nnagents.sweeps.results import ResultsFile

    model_class, grid, options = SWEEPS[name]
    experiment = Experiment(model_class, grid, **options)
    experiment.chunk = experiment.design.run_count // 2
    count, rows = next(experiment.chunks())
    with ResultsFile(FOLDER / f"{name}-begun.csv", fingerprint(experiment.design, experiment.plan)) as file:
        file.append(rows, count)
    sweep(model_class, grid, **options).to_csv(FOLDER / f"{name}-whole.csv", index=False)


if __name__ == "__main__":
    endings = {}
    for name in RUNS:
        model = at_the_save(name)
        model.save(FOLDER / f"{name}.json")
        endings[name] = ending(model)
        assert name == "subclass" or ending(load(FOLDER / f"{name}.json", **HANDED_OVER.get(name, {}))) == endings[name]
    (FOLDER / "endings.json").write_text(json.dumps(endings))
    for name in SWEEPS:
        begin_sweep(name)
