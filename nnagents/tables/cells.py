"""From a CSV, TSV or xlsx file to a rectangle of text cells with column names, labelled by line number."""

import contextlib
import csv
import io
import unicodedata
import zipfile
from collections import Counter
from collections.abc import Collection
from pathlib import Path
from typing import Any

import charset_normalizer
import pandas as pd

from ..core.parameters import Choice
from ..core.spelling import option
from .numerals import looks_numeric

MAX_BYTES = 200 * 10**6
_TOTALS = {"total", "totals", "grand total", "sum", "mean", "average"}

Rows = list[tuple[int, list[str]]]


def require_small(size: int) -> None:
    if size > MAX_BYTES:
        raise ValueError(f"It has {size / 10**6:,.0f} MB, but a file may have at most {MAX_BYTES // 10**6} MB.")


def read_rows(
    name: str, data: bytes, delimiter: str | None, encoding: str | None, sheet: str | None
) -> tuple[Rows, str]:
    """The rows that are not blank, and the delimiter between their cells."""
    if data.startswith(b"PK\x03\x04") or Path(name).suffix.lower() in (".xlsx", ".xls"):
        rows, delimiter = _sheet_rows(data, sheet), ""
    else:
        rows, delimiter = _text_rows(data, delimiter, encoding)
    return [(line, cells) for line, cells in rows if any(map(str.strip, cells))], delimiter


def _text_rows(data: bytes, delimiter: str | None, encoding: str | None) -> tuple[Rows, str]:
    encodings = [encoding] if encoding else ["utf_8", "utf_16", "cp1252"]
    text = str(charset_normalizer.from_bytes(data, cp_isolation=encodings, threshold=1.0).best() or "")
    if not text.strip() or "\0" in text:
        raise ValueError(
            f"It is empty, or is not text. If it is text, name its encoding, as in {option('encoding', 'cp1251')}."
        )
    try:
        delimiter = delimiter or _sniff(text)
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
        rows = [(reader.line_num, cells) for cells in reader]
    except (csv.Error, TypeError) as error:
        raise ValueError(
            f"It cannot be split into columns ({error}). Say what parts them, as in {option('delimiter', ';')}."
        ) from None
    for line, cells in rows:
        if any(cell.count("\n") > 0 and cell.count(delimiter) >= max(2, len(cells)) for cell in cells):
            raise ValueError(f'A cell that ends on line {line} holds whole rows. Look for a stray " above that line.')
    return rows, delimiter


def _sniff(text: str) -> str:
    lines = [line for line in text[:200_000].splitlines()[:60] if line.strip(' ,;\t"')]
    sniffer = csv.Sniffer()
    sniffer.preferred = ["\t", ";", "|", ","]  # a comma comes last, since it may be a decimal one
    votes: Counter[str] = Counter()
    for start in range(len(lines)):  # a few lines at a time, so that titles, footnotes and slips are outvoted
        with contextlib.suppress(csv.Error):
            votes[sniffer.sniff("\n".join(lines[start : start + 3]), "".join(sniffer.preferred)).delimiter] += 1
    if not votes:
        raise csv.Error("no comma, semicolon or tab runs through its lines")
    return votes.most_common(1)[0][0]


def _sheet_rows(data: bytes, sheet: str | None) -> Rows:
    try:
        unpacked = sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(data)).infolist())
        sheets = (
            {}
            if unpacked > MAX_BYTES
            else pd.read_excel(
                io.BytesIO(data), sheet_name=None, header=None, dtype=str, na_filter=False, engine="openpyxl"
            )
        )
    except Exception as error:
        raise ValueError(f"It is not a readable xlsx workbook ({error}). Save it as xlsx or CSV.") from None
    require_small(unpacked)
    sheets = {name: frame for name, frame in sheets.items() if frame.size}
    if sheet is None and len(sheets) > 1:
        raise ValueError(
            f"It has several sheets ({', '.join(sheets)}). Choose one, as in {option('sheet', next(iter(sheets)))}."
        )
    frame = (
        next(iter(sheets.values()), pd.DataFrame())
        if sheet is None
        else Choice(option("sheet"), None, options=sheets).check(sheet)
    )
    return list(enumerate(frame.fillna("").to_numpy().tolist(), start=1))


def rectangle(
    written: Rows, header: bool | None, missing: Collection[str], notes: list[str], verbatim: bool = False
) -> pd.DataFrame:
    """Sets aside titles, footnotes and totals, and finds the header. Cells and names are tidied, unless `verbatim`."""
    rows = [(line, [unicodedata.normalize("NFC", cell).strip() for cell in cells]) for line, cells in written]
    lengths = Counter(len(cells) for _, cells in rows)
    length = max(lengths, key=lambda n: (lengths[n], n), default=0)
    width = max((sum(map(bool, cells)) for _, cells in rows if len(cells) == length), default=0)
    full = [
        i
        for i, (_, cells) in enumerate(rows)
        if sum(map(bool, cells)) > width / 2 and (len(cells) >= width - 1 > 2 or len(cells) >= width)
    ]
    if len(full) < (2 if header or header is None else 1):
        raise ValueError("It holds no table of two rows or more.")
    last = next(i for i in reversed(range(len(rows))) if i == full[-1] or any(map(looks_numeric, rows[i][1])))
    end = last + (rows[last][1][0].lower().rstrip(":") not in _TOTALS or last == full[0])
    for where, aside in (("above", rows[: full[0]]), ("below", rows[end:])):
        if aside:
            notes.append(
                f"Skipped {lines([line for line, _ in aside])} {where} the table, starting "
                f"{next(filter(None, aside[0][1]))[:40]!r}."
            )
    rows = rows[full[0] : end]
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


def _padded(rows: Rows, length: int) -> pd.DataFrame:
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
    listed = ", ".join(map(str, numbers[:5])) + (f" and {len(numbers) - 5:,} more" if len(numbers) > 5 else "")
    return f"{unit}{'s' * (len(numbers) > 1)} {listed}"
