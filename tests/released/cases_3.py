"""What the files in format_3/ were made from. Run as a script it writes them: never do so with a later format."""

import json
from pathlib import Path

import pandas as pd

from nnagents import Dataset, Freeze, Heal, Lesion, MultilayerModel, Patterns, Protocol, Repeat, Rest, Train, sweep

FOLDER = Path(__file__).with_name("format_3")
PAIRS = Patterns([[0, 1], [1, 1]], [0, 1], name="pairs")
ROUND = [Lesion("h", share=0.3), Train([PAIRS, "xor"], 2, learning_rate=0.1), Rest(1, decay=0.1), Heal("h")]
PROTOCOL = Protocol([Train("or", 9, "or_error < 0.2"), Freeze("in1->h"), Repeat(2, ROUND)], "rounds", tests=["and"])
SETTINGS = {"protocol": PROTOCOL, "hidden": 3, "examples_per_epoch": 10}


def at_the_save():
    model = MultilayerModel(**SETTINGS, random_seed=7)
    while model.stage < 2:
        model.step()
    model.step_examples(4)
    return model


def swept_table(path):
    """Its files, table-sweep.*, were written by the last release of this format."""
    rows = [[row % 7, row * row, None if row == 3 else row % 2] for row in range(30)]
    table = Dataset(pd.DataFrame(rows), [f"class {row % 6}" for row in range(30)], name="rows")
    return sweep(MultilayerModel, {"target_function": table}, seeds=3, max_steps=2, out=path)


def ending(model):
    model.run_model()
    return {link.name: link.weight for link in model.links}


def swept(path):
    return sweep(
        MultilayerModel, SETTINGS, seeds=2, every="stage", reporters={"tick": "epoch"}, out=path, progress=False
    )


if __name__ == "__main__":
    FOLDER.mkdir()
    at_the_save().save(FOLDER / "protocol.json")
    (FOLDER / "ending.json").write_text(json.dumps(ending(at_the_save())))
    swept(FOLDER / "sweep.csv")
