"""`nnagents fit`"""

import argparse
from typing import Any

from ..core.parameters import Number
from ..replication.fitting import fit
from ..replication.targets import SCHEDULE_SETTINGS
from ..tables.frame import READING_OPTIONS
from .tables import add_table_options, table_options


def add_options(parser: argparse.ArgumentParser) -> None:
    """The targets, and how to read them."""
    columns = ", ".join(SCHEDULE_SETTINGS)
    parser.add_argument(
        "targets", nargs="+", help=f"as in B100=0.3 B1=0.9, or a table with a column correct and any of {columns}"
    )
    parser.add_argument(
        "--answers", type=int, default=5, metavar="N", help="at most so many sets of rates (default: 5)"
    )
    parser.add_argument(
        "--tolerance", type=float, default=0.001, metavar="X", help="how near counts as reached (default: 0.001)"
    )
    parser.add_argument("--target", metavar="COLUMN", help="the one that has the scores (default: correct)")
    add_table_options(parser, "a table of targets", READING_OPTIONS)


def run(options: argparse.Namespace) -> None:
    """Print the rates that were found."""
    targets, reading = _targets(options.targets), table_options(options)
    table = fit(targets, answers=options.answers, tolerance=options.tolerance, **reading)
    scores = ", ".join(f"{score:.5g} for {name}" for name, score in table.attrs["targets"].items())
    print(f"The targets are {scores}.")
    print(
        "These rates reach them:"
        if table["reached"].all()
        else f"No rates were found within {options.tolerance:g} of every target. The nearest miss, by least squares:"
    )
    print(table.drop(columns="reached").to_string(index=False, float_format="{:.5g}".format))


def _targets(words: list[str]) -> Any:
    if len(words) == 1 and "=" not in words[0]:
        return words[0]
    pairs = [word.partition("=")[::2] for word in words]
    if len(dict(pairs)) < len(pairs) or not all(value for _, value in pairs):
        raise ValueError("Give each schedule once, with its target, as in B100=0.6 B1=0.8.")
    return {schedule: Number(f"correct for {schedule}", None).parse(value) for schedule, value in pairs}
