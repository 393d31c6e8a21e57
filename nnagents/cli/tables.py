"""The options for reading a table, which several commands share."""

import argparse
from collections.abc import Iterable
from typing import Any

from ..core.spelling import on_command_line
from ..tasks.table import OPTIONS

_TYPES: dict[str, dict[str, Any]] = {
    "header": {"action": argparse.BooleanOptionalAction},
    "held_out": {"type": float},
    "split_seed": {"type": int},
    "delimiter": {"type": lambda text: "\t" if text in ("\\t", "tab") else text},
    **{name: {"nargs": "+"} for name in ("inputs", "missing", "categorical")},
}


def add_table_options(parser: argparse.ArgumentParser, heading: str, names: Iterable[str]) -> None:
    """Offer these of `read_table`'s options."""
    group = parser.add_argument_group(heading)
    for name in names:
        group.add_argument(on_command_line(name), help=OPTIONS[name], **_TYPES.get(name, {}))


def table_options(options: argparse.Namespace) -> dict[str, Any]:
    """Those that the user gave."""
    return {name: value for name in OPTIONS if (value := getattr(options, name, None)) is not None}
