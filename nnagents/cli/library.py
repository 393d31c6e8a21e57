"""`nnagents library`"""

import argparse
from pathlib import Path

from ..core.parameters import Number
from ..library import CLASSICS, module_of
from .pictures import require_picture_path, write_picture

PLOT_MAKER = "nnagents library"
_SEEDS = Number("--seeds", None, low=2, high=10_000, whole=True)


def add_options(parser: argparse.ArgumentParser) -> None:
    """The classic, and how to run it."""
    parser.add_argument("name", nargs="?", help="the classic to run; left out, they are listed")
    parser.add_argument("--seeds", metavar="N", help="how many runs of each condition; each classic has its default")
    parser.add_argument("--plot", type=Path, metavar="FILE", help="its figure, as PNG, SVG or PDF (default: NAME.png)")


def run(options: argparse.Namespace) -> None:
    """List the classics, or print one's text and finding, and draw its figure."""
    if options.name is None:
        if options.seeds or options.plot:
            raise ValueError("--seeds and --plot are for one classic. Name it, as in: nnagents library oja.")
        for name in CLASSICS:
            print(f"{name:<14}{str(module_of(name).__doc__).splitlines()[0]}")
        return
    classic, path = module_of(options.name), options.plot or Path(f"{options.name}.png")
    seeds = {} if options.seeds is None else {"seeds": _SEEDS.parse(options.seeds)}
    require_picture_path(path, PLOT_MAKER)
    print(classic.__doc__, flush=True)
    finding = classic.study(**seeds)
    write_picture(finding.figure, path, PLOT_MAKER)
    print(f"{finding}\n\nThe figure is {path}")
