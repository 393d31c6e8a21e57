"""`nnagents fit`"""

import argparse
import sys
from typing import Any

from ..core.parameters import Number
from ..replication.fitting import SCHEDULE_SETTINGS, fit
from ..tables.frame import READING_OPTIONS, read_frame
from .tables import add_table_options, table_options


def add_options(parser: argparse.ArgumentParser) -> None:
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
    add_table_options(parser, "a table of targets", READING_OPTIONS)


def run(options: argparse.Namespace) -> None:
    table = fit(_targets(options.targets, table_options(options)), answers=options.answers, tolerance=options.tolerance)
    print(
        "These rates reach the targets:"
        if table["reached"].all()
        else "No rates were found that reach the targets. The nearest miss:"
    )
    print(table.drop(columns="reached").to_string(index=False, float_format="{:.5g}".format))


def _targets(words: list[str], reading: dict[str, Any]) -> Any:
    if len(words) == 1 and "=" not in words[0]:
        table, notes = read_frame(words[0], only=["correct", *SCHEDULE_SETTINGS[:-1]], **reading)
        for note in notes:
            print(f"{words[0]}: {note}", file=sys.stderr)
        return table
    pairs = [word.partition("=")[::2] for word in words]
    if len(dict(pairs)) < len(pairs) or not all(value for _, value in pairs):
        raise ValueError("Give each schedule once, with its target, as in B100=0.6 B1=0.8.")
    return {schedule: Number(f"correct for {schedule}", None).parse(value) for schedule, value in pairs}
