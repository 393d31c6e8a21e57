"""A file as a DataFrame of numbers and text."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from ..core.parameters import Choice
from .cells import read_rows, rectangle, require_small
from .numerals import typed

MISSING = ("NA", "N/A", "n/a", "NaN", "nan", "null", "NULL", "#N/A", "?", "-", ".")


def read_frame(
    path: str | os.PathLike[str],
    data: bytes | None = None,
    *,
    header: bool | None = None,
    delimiter: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    missing: Sequence[str] | None = None,
    categorical: Sequence[str] = (),
    only: Sequence[str | None] | None = None,
) -> tuple[pd.DataFrame, list[str]]:
    """Columns of floats or text, labelled by line, and notes on what was done. With `data`, the path is only a name."""
    notes: list[str] = []
    try:
        if data is None:
            require_small(Path(path).expanduser().stat().st_size)
            data = Path(path).expanduser().read_bytes()
        require_small(len(data))
        if decimal is not None:
            Choice("decimal", None, options=(".", ",")).check(decimal)
        blanks = {"", *(MISSING if missing is None else map(str, listed(missing)))}
        rows, delimiter = read_rows(str(path), data, delimiter, encoding, sheet)
        cells = rectangle(rows, header, blanks, notes).rename_axis("line")
        as_text = [column_named("categorical", name, cells) for name in listed(categorical)]
        if only is not None:  # what is not used need not be readable
            as_text += cells.columns.difference([cells.columns[-1] if name is None else name for name in only]).tolist()
        return typed(cells.mask(cells.isin(blanks)), decimal, delimiter, as_text, notes), notes
    except ValueError as error:
        raise ValueError(f"{Path(path).name}: {error}") from None
    except OSError as error:
        raise ValueError(f"The table {str(path)!r} cannot be read: {error.strerror}.") from None


def listed(names: Any) -> list[Any]:
    """One name or several, as a list."""
    return [names] if isinstance(names, str | int | float) else list(names)


def column_named(option: str, name: str, frame: pd.DataFrame) -> str:
    """The name, or an error that lists the columns."""
    return Choice(option, None, options=list(frame.columns)).check(name)
