"""A file as a DataFrame of numbers and text."""

import codecs
import numbers
import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..core.parameters import Choice, refusal
from ..core.spelling import option
from .arff import arff_rows, is_arff
from .cells import rectangle, require_small
from .notation import Notation
from .numerals import numbers_among, typed
from .text import decoded, text_rows
from .workbooks import sheet_rows

MISSING = (
    "NA",
    "N/A",
    "n/a",
    "NaN",
    "nan",
    "null",
    "NULL",
    "?",
    "-",
    ".",
    "#N/A",
    "#DIV/0!",
    "#VALUE!",
    "#NUM!",
    "#REF!",
)
READING_OPTIONS = ("header", "delimiter", "decimal", "encoding", "sheet", "missing")


class Reading(NamedTuple):
    """Columns labelled by line, notes on what was done, and how each column of numbers or dates was written."""

    frame: pd.DataFrame
    notes: list[str]
    notations: dict[str, Notation]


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
    categorical: Sequence[str] | None = None,
    only: Sequence[str | None] | None = None,
    verbatim: bool = False,
    like: Mapping[str, Notation] | None = None,
) -> Reading:
    """A file's table, in columns of floats, dates or text.

    With `data`, the path is only a name. Columns that are `categorical`, or not among `only`, stay text; None in `only`
    is the last column. Leave `categorical` out where the user has no such option. `verbatim` gives the same rows and
    columns, with every cell and name as the text that is in the file. `like` has the notations of an earlier table,
    which settle what this one leaves in doubt.
    """
    if not isinstance(path, str | os.PathLike):
        raise refusal("path", path, "the name of a file. For an array or a DataFrame, use Dataset(inputs, targets)")
    _check_options(header, delimiter, decimal, encoding, sheet)
    blanks = {"", *(MISSING if missing is None else map(str, listed("missing", missing)))}
    notes: list[str] = []
    try:
        if data is None:
            require_small(Path(path).expanduser().stat().st_size)
            data = Path(path).expanduser().read_bytes()
        require_small(len(data))
        declared: list[str] = []
        if data.startswith(b"PK\x03\x04") or Path(path).suffix.lower() in (".xlsx", ".xls"):
            rows, delimiter = sheet_rows(data, sheet), ""
        elif is_arff(text := decoded(data, encoding)):
            (rows, declared), delimiter, header, decimal = arff_rows(text), ",", True, "."
        else:
            rows, delimiter = text_rows(text, delimiter)
        cells = rectangle(rows, header, blanks, notes, verbatim).rename_axis("line")
        if verbatim:
            return Reading(cells, notes, {})
        as_text = [column_named("categorical", name, cells) for name in listed("categorical", categorical)] + declared
        if only is not None:  # what is not used need not be readable
            as_text += cells.columns.difference([cells.columns[-1] if name is None else name for name in only]).tolist()
        cells, may_be_labels = cells.mask(cells.isin(blanks)), categorical is not None
        frame, notations = typed(cells, decimal, delimiter, as_text, may_be_labels, like or {}, notes)
        for name in frame.select_dtypes("number"):  # -99.0 is as missing as -99
            frame[name] = frame[name].mask(frame[name].isin(numbers_among(blanks, notations[name])))
        if not delimiter:
            shown = rectangle(rows, header, blanks, [], verbatim=True).map(lambda cell: getattr(cell, "unit", ""))
            units = dict(zip(frame, shown.max(), strict=True))
            notations |= {name: Notation(units[name]) for name in notations if units[name]}
        return Reading(frame, notes, notations)
    except ValueError as error:
        raise ValueError(f"{Path(path).name}: {error}") from None
    except OSError as error:
        raise ValueError(f"The table {str(path)!r} cannot be read: {error.strerror}.") from None


def _check_options(header: Any, delimiter: Any, decimal: Any, encoding: Any, sheet: Any) -> None:
    if header is not None and not isinstance(header, bool | np.bool_):
        raise ValueError(
            f"{option('header')} is {header!r}. Give {option('header', True)} or {option('header', False)}."
        )
    if delimiter is not None and not (isinstance(delimiter, str) and len(delimiter) == 1 and delimiter not in '"\r\n'):
        raise refusal(option("delimiter"), delimiter, f"one character, as in {option('delimiter', ';')}")
    if decimal is not None and decimal not in (".", ","):
        raise refusal(option("decimal"), decimal, "'.' or ','")
    if sheet is not None and not isinstance(sheet, str):
        raise refusal(option("sheet"), sheet, f"a sheet's name, as in {option('sheet', 'Sheet1')}")
    if encoding is not None:
        try:
            codecs.lookup(encoding)
        except (LookupError, TypeError, ValueError):
            allowed = f"the name of an encoding, as in {option('encoding', 'cp1251')}"
            raise refusal(option("encoding"), encoding, allowed) from None


def listed(name: str, given: Any) -> list[Any]:
    """The value of an option that takes one word or several, as a list."""
    if given is None:
        return []
    words = list(given) if isinstance(given, Iterable) and not isinstance(given, str | bytes | Mapping) else [given]
    if not all(isinstance(word, str | numbers.Real) and not isinstance(word, bool) for word in words):
        raise refusal(option(name), given, "text, or a list of texts")
    return words


def require_distinct_columns(frame: pd.DataFrame) -> None:
    """A column is found by its name, so no two may share one."""
    if frame.columns.has_duplicates:
        raise ValueError(f"Two columns are called {frame.columns[frame.columns.duplicated()][0]!r}. Rename one.")


def column_named(name: str, given: Any, frame: pd.DataFrame) -> str:
    """The column that an option names, or an error that lists the columns."""
    return Choice(option(name), None, options=list(frame.columns)).check(given)
