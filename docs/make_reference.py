"""Writes the parameter tables of reference.md from the declarations."""

import re
from pathlib import Path

from nnagents import DeltaModel, MultilayerModel, NetworkModel, PerceptronModel
from nnagents.rules import BUILT_IN

PAGE = Path(__file__).with_name("reference.md")


def table(parameters):
    lines = ["| Parameter | Default | Live | Meaning | Allowed |", "|---|---|---|---|---|"]
    for p in parameters:
        default = "" if p.default is None else f"`{p.default}`"
        lines.append(f"| `{p.name}` | {default} | {'yes' if p.live else ''} | {p.help} | {p.allowed} |")
    return "\n".join(lines)


def updated():
    general = NetworkModel.PARAMETERS.values()
    sections = [
        f"### NetworkModel\n\n{table(general)}",
        "### MultilayerModel\n\nAs `NetworkModel`, with this in place of `wiring`:\n\n"
        + table(p for p in MultilayerModel.PARAMETERS.values() if p not in general),
        *(f'### With `rule="{r.name}"`\n\n{table(r.parameters.values())}' for r in BUILT_IN if r.parameters),
        "### PerceptronModel\n\nAs `NetworkModel`, without `wiring`, the activations, `loss` and `rule`, and with:\n\n"
        + table(p for p in PerceptronModel.PARAMETERS.values() if p not in general),
        f"### DeltaModel\n\n{table(DeltaModel.PARAMETERS.values())}",
    ]
    tables = "\n\n".join(["", *sections, ""])
    return re.sub(r"(?s)(?<=<!-- generated -->).*(?=<!-- end -->)", lambda _: tables, PAGE.read_text(encoding="utf-8"))


if __name__ == "__main__":
    PAGE.write_text(updated(), encoding="utf-8")
