"""Which columns of text cells are numbers, and what numbers: with a decimal point or comma, thousands and a unit."""

import re
from collections.abc import Collection, Iterable, Mapping

import numpy as np
import pandas as pd

from ..core.parameters import Number
from ..core.spelling import option
from .dates import as_dates
from .notation import Notation, unit_factor

_SPACES = " \u00a0\u202f'\u2019"
_ANY = re.compile(
    rf"([-+\u2212]?)([$€£¥]?) ?([-+\u2212]?[.,]?[0-9](?:[0-9.,{_SPACES}]*[0-9.,])?(?:[eE][-+]?[0-9]+)?)"
    rf"\s?([%$€£¥]|[a-zµ°][a-zA-Z/²³]{{0,3}}|[A-Z]{{3}}|)"
)


def _spelling(decimal: str, thousands: str) -> re.Pattern[str]:
    whole = rf"(?:[1-9][0-9]{{0,2}}(?:[{thousands}{_SPACES}][0-9]{{3}})+|[0-9]*)"
    return re.compile(rf"[-+]?{whole}(?:[{decimal}][0-9]*)?(?:[eE][-+]?[0-9]+)?")


_SPELLINGS = {".": _spelling(".", ","), ",": _spelling(",", ".")}
_AS_STORED = re.compile(r"-?[0-9]+(\.[0-9]*[1-9])?(e[-+][0-9]+)?")  # how a workbook's true numbers reach us


def _split(cell: str) -> tuple[str, str] | None:
    """The numeral and its unit."""
    match = _ANY.fullmatch(cell)
    if not match:
        return None
    numeral = (match[1] + match[3]).replace("\u2212", "-")
    return (numeral, match[2] + match[4]) if any(s.fullmatch(numeral) for s in _SPELLINGS.values()) else None


def looks_numeric(cell: str) -> bool:
    """With either decimal mark, and perhaps a unit."""
    return _split(cell) is not None


def _read(numerals: dict[str, str], decimal: str) -> dict[str, float] | None:
    if not all(map(_SPELLINGS[decimal].fullmatch, numerals.values())):
        return None
    plain = str.maketrans(decimal, ".", _SPACES + ".,".replace(decimal, ""))
    return {cell: float(numeral.translate(plain)) for cell, numeral in numerals.items()}


def numbers_among(marks: Iterable[str], like: Notation) -> list[float]:
    """The values of those that are numerals, as a column writes them."""
    numerals = (mark for mark in marks if _split(mark) == (mark, ""))
    return [found[mark] for mark in numerals if (found := _read({mark: mark}, like.decimal or "."))]


def typed_number(name: str, text: str, like: Notation) -> float:
    """One that is typed for a column, with a decimal point or as its table had them, and in that table's unit."""
    number, parts = Number(name, None), _split(text)
    if parts is None:
        return number.parse(text)
    numeral, unit = parts
    has_doubtful_comma = "," in numeral and not like.decimal  # which `parse` refuses
    marks = () if has_doubtful_comma else {".", like.decimal or "."}
    readings = sorted({found[text] for mark in marks if (found := _read({text: numeral}, mark))})
    if len(readings) > 1:
        raise ValueError(f"{text} could be read in two ways. Type {readings[0]:.4f} or {readings[1]:.0f}.")
    value = number.check(readings[0]) if readings else number.parse(numeral)
    return value * unit_factor(name, Notation(unit), like)


def typed(
    cells: pd.DataFrame,
    decimal: str | None,
    delimiter: str,
    as_text: Collection[str],
    may_be_labels: bool,
    like: Mapping[str, Notation],
    notes: list[str],
) -> tuple[pd.DataFrame, dict[str, Notation]]:
    """Turns the columns of numbers into floats, and finds the dates. It also gives how each of those was written.

    Missing cells are NaN already, and a workbook has no delimiter. `like` settles what the file leaves in doubt.
    """
    table, readings, notations = cells.copy(), {}, {}
    for name in cells.columns.difference(list(as_text), sort=False):
        numerals, unit = _numerals(cells[name], may_be_labels, notes)
        if numerals and not delimiter and all(map(_AS_STORED.fullmatch, numerals)):
            table[name], notations[name] = cells[name].map(float).astype(np.float64), Notation()
        elif numerals:
            readings[name] = _readings(cells[name], numerals, decimal or ".,"), unit
        elif dates := as_dates(cells[name], like.get(name, Notation()).date_format, notes):
            table[name], notations[name] = dates[0], Notation(date_format=dates[1])
    proven = {mark for found, _ in readings.values() if len(found) == 1 for mark in found}
    for name, (found, unit) in readings.items():
        mark = _decimal_mark(cells[name], found, proven, delimiter, like.get(name, Notation()))
        table[name] = cells[name].map(found[mark or "."]).astype(np.float64)
        notations[name] = Notation(unit, mark, delimiter)
    return table, notations


def _readings(column: pd.Series, numerals: dict[str, str], marks: str) -> dict[str, dict[str, float]]:
    """The column's numbers under each decimal mark that fits it."""
    found = {mark: numbers for mark in marks if (numbers := _read(numerals, mark))}
    if not found:
        odd = next(cell for cell, numeral in numerals.items() if not _SPELLINGS[marks[0]].fullmatch(numeral))
        raise ValueError(
            f"{_place(column, odd)} has {odd!r}, which does not fit the decimal mark {marks[0]!r}. Use one mark "
            f"throughout a column, and {option('decimal', ...)} to name it."
        )
    return found


def _decimal_mark(
    column: pd.Series, found: dict[str, dict[str, float]], proven: set[str], delimiter: str, like: Notation
) -> str:
    """The one that the file bears out, or none if either will do. `proven` has the marks that other columns need."""
    for marks in (found, proven):
        if len(marks) == 1:
            return next(iter(marks))
    doubtful = [cell for cell, number in found["."].items() if number != found[","][cell]]
    if not doubtful:
        return ""
    if like.decimal and like.delimiter == delimiter:  # another delimiter speaks of another country's settings
        return like.decimal
    # Commas between cells speak for a decimal point. But what writes 1.2 as 1.200 does not write 950 without decimals.
    like_thousands = len(doubtful) < len(found["."]) and any(re.search(r"\.[0-9]{2}0", cell) for cell in doubtful)
    if delimiter == "," and not (proven or like_thousands or any("," in cell for cell in doubtful)):
        return "."
    odd = doubtful[0]
    raise ValueError(
        f"{_place(column, odd)} has {odd!r}, which could be {found['.'][odd]:g} or {found[','][odd]:g}. "
        f"Name the decimal mark: {option('decimal', '.')} or {option('decimal', ',')}."
    )


def _numerals(column: pd.Series, may_be_labels: bool, notes: list[str]) -> tuple[dict[str, str], str]:
    """Each distinct cell's numeral and their unit, or nothing for a column of text."""
    counts = column.value_counts(sort=False)
    parts = {cell: part for cell in counts.index if (part := _split(cell))}
    units = {unit for _, unit in parts.values()}
    if counts[list(parts)].sum() <= counts.sum() / 2 or (
        "" not in units and len(units) > 1 and len(parts) <= 2 * len(units)
    ):
        return {}, ""  # the second case is labels such as 1st, 2nd, 3rd
    codes = [cell for cell in counts.index if cell not in parts and re.search(r"[^\W\d_].*[0-9]", cell)]
    if may_be_labels and len(codes) > 1 and counts[codes].sum() > counts.sum() / 10:
        return {}, ""  # such as tickets, of which some have letters
    usual = pd.Series([unit for _, unit in parts.values()]).mode()[0]
    for cell in counts.index:
        if cell not in parts or parts[cell][1] != usual:
            as_labels = f", or {option('categorical', [column.name])} if these are labels" if may_be_labels else ""
            raise ValueError(
                f"{_place(column, cell)} has {cell!r}, unlike the numbers around it. Correct it, or give "
                f"{option('missing', [cell])} if it means no value{as_labels}."
            )
    if usual:
        notes.append(f"Read column {column.name!r} as numbers, without the {usual!r}.")
    return {cell: numeral for cell, (numeral, _) in parts.items()}, usual


def _place(column: pd.Series, cell: str) -> str:
    return f"Line {column.index[column == cell][0]}, column {column.name!r},"
