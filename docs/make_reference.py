"""Writes the parameter tables of reference.md from the declarations."""

import re
from pathlib import Path

from nnagents import DeltaModel, MultilayerModel, PerceptronModel
from nnagents.rules import BUILT_IN

PAGE = Path(__file__).with_name("reference.md")


def table(parameters):
    lines = ["| Parameter | Default | Live | Meaning | Allowed |", "|---|---|---|---|---|"]
    for p in parameters:
        default = "" if p.default is None else f"`{p.default}`"
        lines.append(f"| `{p.name}` | {default} | {'yes' if p.live else ''} | {p.help} | {p.allowed} |")
    return "\n".join(lines)


def updated():
    own = [p for p in PerceptronModel.PARAMETERS if p not in MultilayerModel.PARAMETERS]
    sections = [
        f"### MultilayerModel\n\n{table(MultilayerModel.PARAMETERS)}",
        *(f'### With `rule="{r.name}"`\n\n{table(r.parameters.values())}' for r in BUILT_IN if r.parameters),
        "### PerceptronModel\n\nAs the multilayer model, without `hidden`, the activations and `rule`, and "
        f"with:\n\n{table(own)}",
        f"### DeltaModel\n\n{table(DeltaModel.PARAMETERS)}",
    ]
    tables = "\n\n".join(["", *sections, ""])
    return re.sub(r"(?s)(?<=<!-- generated -->).*(?=<!-- end -->)", lambda _: tables, PAGE.read_text(encoding="utf-8"))


if __name__ == "__main__":
    PAGE.write_text(updated(), encoding="utf-8")
