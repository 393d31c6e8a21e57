"""Everything that `target_function` may be, turned into a Task."""

import functools
import os
import re
from typing import Any

from .bits import TWO_INPUT, encoder, parity, symmetry, target_function, two_input
from .plane import SHAPES, plane
from .task import Task

TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".data", ".dat", ".arff", ".xlsx")
SPELLINGS = "a task, its name, a function of bits or a table's path"
_SIZED = {"parity": parity, "symmetry": symmetry, "encoder": encoder}

# What choosers offer. Ours are built when first asked for.
TASKS: dict[str, Task | None] = dict.fromkeys(
    [*TWO_INPUT, "parity-3", "parity-4", "symmetry-4", "encoder-4", "encoder-8", *SHAPES]
)


def named_task(name: str) -> Task | None:
    """Never reads a file, so it is safe for names from a URL or a saved run."""
    return TASKS.get(name) or built_in_task(name)


@functools.lru_cache(maxsize=64)
def built_in_task(name: str) -> Task | None:
    """Ours by that name, if there is one."""
    if name in TWO_INPUT:
        return two_input(name)
    family, _, number = name.partition("-")
    if family in _SIZED and re.fullmatch(r"[0-9]{1,9}", number):
        return _SIZED[family](int(number))
    if family in SHAPES and re.fullmatch(r"[0-9]*(\.[0-9]+)?", number):
        return plane(family, float(number or 0))
    return None


def names_a_table(text: str, folder: str | os.PathLike[str] = ".") -> bool:
    """Whether it ends as a table's name does, or is no task's name but that of a file."""
    return text.lower().endswith(TABLE_SUFFIXES) or (
        os.path.isfile(os.path.join(folder, text)) and not named_task(text)
    )


def as_task(value: Any) -> Task | None:
    """The task of a name, a path or a function of bits."""
    if isinstance(value, Task):
        return value
    if isinstance(value, os.PathLike) or (isinstance(value, str) and names_a_table(value)):
        from .table import read_table

        return read_table(value)
    if isinstance(value, str):
        return named_task(value)
    return target_function(value) if callable(value) else None
