"""What the files in format_4/ were made from. Run as a script it writes them: never do so with a later format."""

import json
from pathlib import Path

from nnagents import MultilayerModel, read_table

FOLDER = Path(__file__).with_name("format_4")
ROWS = [f"2020-{month:02}-01,{'' if month == 5 else month % 4},{month * month}" for month in range(1, 13)]


def at_the_save():
    table = read_table("sales.csv", data="\n".join(["day,rain,sales", *ROWS]).encode())
    model = MultilayerModel(target_function=table, examples_per_epoch=10, random_seed=7)
    model.step()
    return model


def ending(model):
    model.step()
    return [model.predict(["2021-01-15", 2]), *(link.weight for link in model.links)]


if __name__ == "__main__":
    FOLDER.mkdir()
    at_the_save().save(FOLDER / "dates.json")
    (FOLDER / "ending.json").write_text(json.dumps(ending(at_the_save())))
