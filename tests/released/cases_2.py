"""What the files in format_2/ were made from. Run as a script it writes them: never do so with a later format."""

import json
import math
from pathlib import Path

from nnagents import Connect, Group, Link, MultilayerModel, NetworkModel, Patterns, Rule, Wiring, sweep

FOLDER = Path(__file__).with_name("format_2")
SHORT = {"examples_per_epoch": 10, "learning_rate": 0.3, "random_seed": 7}
RECURRENT = Wiring(
    [Group("in", (1, 2), "input"), Group("h", 3), Group("out", 2, "output", "softmax")],
    [Connect("in", "h", 0.7), Connect("h", "h", "one-to-one", delay=2), Connect("h", "out")],
)
STORIES = Patterns([[0, 1], [1, 1], [1, 0]], [[math.nan] * 2, [0, 1], [1, 0]], labels="abc", sequences=[1, 1, 2])


class Remembering(Link):
    trace = 0.0

    def weight_change(self):
        self.trace = 0.5 * self.trace + super().weight_change() * self.uniform(0.5, 1.5)
        return self.trace


class Cooling(MultilayerModel):
    def __init__(self, cool=0.9, **settings):
        super().__init__(**settings)
        self.factors = (cool, 1.0)

    def step(self):
        super().step()
        self.learning_rate *= self.factors[self.epoch % 2]


OWN = Rule("remembering", link=Remembering, pure=True)
# A name: the model, its settings, and what has to be handed over.
RUNS = {
    "recurrent": (NetworkModel, {"wiring": RECURRENT, "target_function": STORIES, "loss": "cross-entropy"}, {}),
    "own-code": (Cooling, {"cool": 0.5, "rule": OWN, "batch_size": 3}, {"model": Cooling, "rule": OWN}),
}
SWEEP = {"wiring": RECURRENT, "target_function": STORIES, "examples_per_epoch": 10, "learning_rate": [0.1, 0.3]}


def at_the_save(name):
    model_class, settings, _ = RUNS[name]
    model = model_class(**SHORT | settings)
    model.step()
    model.add_node("h")
    model.node("h1").remove()
    model.connect("in1", "out1", delay=1)
    model.step_examples(4)
    model.step_phase()
    return model


def ending(model):
    for _ in range(3):
        model.step()
    return {link.name: link.weight for link in model.links}


def swept(path):
    return sweep(NetworkModel, SWEEP, seeds=2, max_steps=2, out=path, progress=False)


if __name__ == "__main__":
    FOLDER.mkdir()
    for name in RUNS:
        at_the_save(name).save(FOLDER / f"{name}.json")
    (FOLDER / "endings.json").write_text(json.dumps({name: ending(at_the_save(name)) for name in RUNS}))
    swept(FOLDER / "sweep.csv")
