"""`nnagents replicate`"""

import argparse

from ..replication import replicate


def add_options(parser: argparse.ArgumentParser) -> None:
    """The folder, the seed and the repeats."""
    parser.add_argument(
        "--out", required=True, metavar="DIR", help="the folder for the tables, the figures and report.html"
    )
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="default: 0")
    parser.add_argument(
        "--repeats", type=int, default=100, metavar="N", help="of series 2 and 3, for the spread of F (default: 100)"
    )


def run(options: argparse.Namespace) -> None:
    """Repeat the study, and say where its report is."""
    print(f"The report is {replicate(options.out, seed=options.seed, repeats=options.repeats)}")
