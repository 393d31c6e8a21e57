"""`nnagents sweep`"""

import argparse
import shutil
import sys
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..core.parameters import ENGINE, Choice
from ..sweeps import read_results, summarise
from ..sweeps.file import read_experiment
from ..sweeps.summary import AVERAGES
from .pictures import require_picture_path, write_picture

MOST_SETTINGS, MOST_BYTES = 200, 200 * 10**6  # to print a summary of
PLOT_MAKER = "nnagents sweep"


def add_options(parser: argparse.ArgumentParser) -> None:
    """The experiment file, and how to run and draw it."""
    parser.add_argument("experiment", type=Path, help="a TOML file; see docs/sweeps.md")
    parser.add_argument(
        "--out",
        type=Path,
        metavar="FILE",
        help="the CSV file to write, or to resume (default: NAME-results.csv beside NAME.toml)",
    )
    parser.add_argument("--plot", type=Path, metavar="FILE", help="also draw the results, as PNG, SVG or PDF")
    parser.add_argument("--measure", metavar="NAME", help="what --plot draws: a column of the summary")
    parser.add_argument(
        "--average",
        metavar="KIND",
        help="mean, with its 95%% interval, or median, with quartiles: for summary and plot",
    )
    parser.add_argument(
        "--workers", type=int, metavar="N", help="default: all cores, if the sweep is long enough to gain from them"
    )
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask scheduler's workers")
    parser.add_argument("--engine", default="auto", help=f"{ENGINE.allowed} (default: auto)")


def run(options: argparse.Namespace) -> None:
    """Run or resume the experiment, and print its summary."""
    experiment = read_experiment(options.experiment, replace(ENGINE, name="--engine").check(options.engine))
    out = options.out or options.experiment.with_name(f"{options.experiment.stem}-results.csv")
    out = out.expanduser()
    Choice("The ending of --out", None, options=(".csv",)).check(out.suffix.lower())
    if options.measure and not options.plot:
        raise ValueError("--measure is what --plot draws, so give that too.")
    if options.average:
        Choice("--average", None, options=AVERAGES).check(options.average)
    if options.plot:
        require_picture_path(options.plot, PLOT_MAKER)
    try:
        with ExitStack() as stack:
            client = stack.enter_context(_client(options.scheduler)) if options.scheduler else None
            experiment.run(workers=options.workers, executor=client, out=out)
    except KeyboardInterrupt:
        print(f"Stopped. The finished runs are in {out}, and the same command goes on from there.", file=sys.stderr)
        raise
    if experiment.design.setting_count <= MOST_SETTINGS and out.stat().st_size <= MOST_BYTES:
        print(_as_text(summarise(read_results(out), average=options.average)))
    print(f"{experiment.design.run_count:,} runs are in {out}")
    if options.plot:
        from ..display.sweep_figure import plot_sweep

        write_picture(plot_sweep(read_results(out), options.measure, average=options.average), options.plot, PLOT_MAKER)
    if experiment.errors:
        raise ValueError(f"{experiment.errors:,} of the runs failed. Their status column says how.")


def _as_text(summary: Any) -> str:
    """With a protocol's tests it is too wide for a terminal, and so is cut into blocks."""
    if "stage_step" not in summary:
        return summary.to_string(index=False, float_format="{:.4g}".format)
    names = list(summary.columns[: summary.columns.get_loc("runs")])
    table = summary.set_index(names) if names else summary
    return table.to_string(line_width=shutil.get_terminal_size((120, 0)).columns, float_format="{:.4g}".format)


def _client(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise ValueError(
            "--scheduler needs Dask: install nnagents with its extra, as in pip install '.[cluster]'."
        ) from None
    return Client(address, timeout=10)
