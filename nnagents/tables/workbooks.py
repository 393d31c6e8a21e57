"""The rows of a sheet in an xlsx workbook."""

import functools
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any

from ..core.parameters import Choice
from ..core.spelling import option
from .cells import Rows, require_few_cells, require_small
from .notation import SHARE

Filled = dict[int, dict[int, str]]  # by row and column
_SHOWS_PERCENT = re.compile(r'([^"\\]|"[^"]*"|\\.)*%.*')  # a % that is quoted or escaped is only written after it


class Formatted(str):
    """The text of a number that the workbook shows with a `unit`, such as "0.1" for 10%."""

    unit: str


def sheet_rows(data: bytes, sheet: str | None) -> Rows:
    """Of the named sheet, or else of the only one that is neither empty nor hidden."""
    try:
        unpacked = sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(data)).infolist())
    except zipfile.BadZipFile as error:
        raise _unreadable(error) from None
    require_small(unpacked)
    with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which hold no data
        values, formulas = _opened(data, data_only=True), _opened(data, data_only=False)
        sheets = {each.title: each for each in formulas.worksheets}
        if sheet is None:
            shown = [name for name, each in sheets.items() if each.sheet_state == "visible" and any(_filled(each))]
            if len(shown) > 1:
                raise ValueError(
                    f"It has several sheets ({', '.join(shown)}). Choose one, as in {option('sheet', shown[0])}."
                )
            if not shown:
                return []
            sheet = shown[0]
        Choice(option("sheet"), None, options=sheets).check(sheet)
        rows = _texts(values[sheet], sheets[sheet])
    columns = sorted({column for row in rows.values() for column in row})
    require_few_cells(len(rows), len(columns))
    return [(number, [row.get(column, "") for column in columns]) for number, row in rows.items()]


def _opened(data: bytes, data_only: bool) -> Any:
    import openpyxl

    try:
        return openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=data_only, keep_links=False)
    except Exception as error:
        raise _unreadable(error) from None


def _cells(sheet: Any) -> Iterator[Any]:
    """Those that are in the file. A row is filled up with others as far as its last, which may be far."""
    sheet.reset_dimensions()
    seen = 0
    try:
        for row in sheet.iter_rows():
            require_few_cells(1, seen := seen + len(row))
            yield from (cell for cell in row if hasattr(cell, "row"))
    except (SyntaxError, LookupError, zipfile.BadZipFile) as error:
        raise _unreadable(error) from None


def _filled(sheet: Any) -> Iterator[bool]:
    return (cell.value is not None for cell in _cells(sheet))


def _texts(values: Any, formulas: Any) -> Filled:
    rows: Filled = {}
    empty = set()
    for cell in _cells(values):
        if cell.value is not None:
            is_whole = isinstance(cell.value, float) and cell.value.is_integer()
            text = str(int(cell.value) if is_whole else cell.value)
            if cell.data_type == "n" and (unit := _unit(cell.number_format)):
                text = Formatted(text)
                text.unit = unit
            rows.setdefault(cell.row, {})[cell.column] = text
        elif cell.data_type == "n":  # a formula that gives "" has another type
            empty.add((cell.row, cell.column))
    for cell in _cells(formulas) if empty else ():
        if cell.data_type == "f" and (cell.row, cell.column) in empty:
            raise ValueError(
                f"Cell {cell.coordinate} has a formula, but the file does not hold its value. Open the workbook in a "
                "spreadsheet and save it again."
            )
    return rows


@functools.lru_cache
def _unit(number_format: str) -> str:
    if _SHOWS_PERCENT.fullmatch(number_format):
        return SHARE
    currency = re.search("[$€£¥]", number_format.replace("[$", "["))  # [$€-407] is euros, and [$-407] only German
    return currency[0] if currency else ""


def _unreadable(error: Exception) -> ValueError:
    return ValueError(f"It is not a readable xlsx workbook ({error}). Save it as xlsx or CSV.")
