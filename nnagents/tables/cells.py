"""From a file's rows to a rectangle of text cells with column names, labelled by line number."""

import unicodedata
from collections import Counter
from collections.abc import Collection
from itertools import compress
from typing import Any

import pandas as pd

from ..core.spelling import option
from .numerals import looks_numeric

MAX_BYTES, MAX_CELLS = 200 * 10**6, 50 * 10**6
_TOTALS = {"total", "totals", "grand total", "sum", "mean", "average"}

Rows = list[tuple[int, list[str]]]  # each with its line


def require_small(size: int) -> None:
    """Refuse a file of so many bytes, if that is too many."""
    if size > MAX_BYTES:
        raise ValueError(f"It has {size / 10**6:,.0f} MB, but a file may have at most {MAX_BYTES // 10**6} MB.")


def require_few_cells(rows: int, columns: int) -> None:
    """A small file can span a huge rectangle."""
    if rows * columns > MAX_CELLS:
        raise ValueError(f"With its empty ones it has over {MAX_CELLS:,} cells. Look for stray cells far to the right.")


def rectangle(
    written: Rows, header: bool | None, missing: Collection[str], notes: list[str], verbatim: bool = False
) -> pd.DataFrame:
    """Sets aside titles, footnotes and totals, and finds the header. Cells and names are tidied, unless `verbatim`."""
    written = _with_a_name_for_row_names([(line, cells) for line, cells in written if any(map(str.strip, cells))])
    rows = [(line, [unicodedata.normalize("NFC", cell).strip() for cell in cells]) for line, cells in written]
    lengths = Counter(len(cells) for _, cells in rows)
    length = max(lengths, key=lambda n: (lengths[n], n), default=0)
    width = max((sum(map(bool, cells)) for _, cells in rows if len(cells) == length), default=0)
    full = [
        i
        for i, (_, cells) in enumerate(rows)
        if sum(map(bool, cells)) > width / 2 and (len(cells) >= width - 1 > 2 or len(cells) >= width)
    ]
    if not full:
        raise ValueError("It holds no table.")
    within = (compress(cells, rows[full[0]][1]) for _, cells in reversed(rows[full[-1] + 1 :]))  # its columns
    last = next((len(rows) - 1 - i for i, cells in enumerate(within) if any(map(looks_numeric, cells))), full[-1])
    end = last + (rows[last][1][0].lower().rstrip(":") not in _TOTALS or last == full[0])
    for where, aside in (("above", rows[: full[0]]), ("below", rows[end:])):
        if aside:
            notes.append(
                f"Skipped {lines([line for line, _ in aside])} {where} the table, starting "
                f"{next(filter(None, aside[0][1]))[:40]!r}."
            )
    rows = rows[full[0] : end]
    if len(rows) < (1 if header is False else 2):
        raise ValueError("It holds no table of two rows or more.")
    length = len(rows[0][1])
    for line, cells in rows:
        if any(cells[length:]):
            raise ValueError(
                f"Line {line} has {len(cells)} cells, but line {rows[0][0]} has {length}. Put quotes around cells "
                "that hold the delimiter, or name every column."
            )
    frame = _padded(rows, length)
    frame = frame.loc[:, (frame != "").any()]
    given = _padded(written[full[0] : end], length)[frame.columns] if verbatim else frame
    if not (_has_header(frame, missing) if header is None else header):
        notes += ["Found no header, so the columns are called column1, column2 and so on."] * (header is None)
        return given.set_axis([f"column{i + 1}" for i in range(frame.shape[1])], axis=1)
    names = [" ".join(name.split()) or f"unnamed{i + 1}" for i, name in enumerate(frame.iloc[0])]
    if twice := [name for name, count in Counter(names).items() if count > 1]:
        raise ValueError(
            f"Two columns are called {twice[0]!r}. Rename one, or give {option('header', False)} if line "
            f"{frame.index[0]} is data."
        )
    repeats = (frame == frame.iloc[0]).all(axis=1)
    if repeats.sum() > 1:
        notes.append(f"Skipped the header again on {lines(frame.index[repeats][1:])}.")
    return given[~repeats].set_axis(list(given.iloc[0]) if verbatim else names, axis=1)


def _with_a_name_for_row_names(rows: Rows) -> Rows:
    """R writes a header without one. Its rows' names are distinct text, or else rising numbers."""
    (line, header), *body = rows or [(0, [])]
    if len(header) < 2 or {len(cells) for _, cells in body} != {len(header) + 1} or not any(c[-1] for _, c in body):
        return rows
    names = pd.Series([cells[0] for _, cells in body])
    are_rising = names.str.isdecimal().all() and names.map(int).is_monotonic_increasing
    are_text = not names.map(looks_numeric).any() and any(map(looks_numeric, body[0][1]))
    return [(line, ["row", *header]), *body] if names.is_unique and (are_rising or are_text) else rows


def _padded(rows: Rows, length: int) -> pd.DataFrame:
    require_few_cells(len(rows), length)
    return pd.DataFrame(
        [(cells + [""] * length)[:length] for _, cells in rows], index=[line for line, _ in rows], dtype=object
    )


def _has_header(frame: pd.DataFrame, missing: Collection[str]) -> bool:
    first, body = frame.iloc[0].tolist(), frame.iloc[1:2000]
    unlike, alike = [], []  # how the first cell compares with the rest, in the columns that can tell
    for cell, (_, column) in zip(first, body.items(), strict=True):
        values = column[~column.isin(missing)]
        if cell in missing or values.empty:
            continue
        if values.map(looks_numeric).mean() > 0.5:
            if not looks_numeric(cell):
                return True
            alike.append(cell)
        elif (values == cell).any():
            alike.append(cell)
        elif values.nunique() <= len(values) / 2:
            unlike.append(cell)
    counting = len(first) > 2 and first in ([str(i + start) for i in range(len(first))] for start in (0, 1))
    if counting or (alike and unlike):
        raise ValueError(
            f"Line {frame.index[0]} could be a header or data ({', '.join(first[:5])}). Say which: "
            f"{option('header', True)} or {option('header', False)}."
        )
    return not alike


def lines(numbers: Any, unit: str = "line") -> str:
    """Such as "lines 3, 8, 9"."""
    listed = ", ".join(map(str, numbers[:5])) + (f" and {len(numbers) - 5:,} more" if len(numbers) > 5 else "")
    return f"{unit}{'s' * (len(numbers) > 1)} {listed}"
