"""The rows of a text file whose cells are parted by commas, semicolons, tabs or blanks."""

import contextlib
import csv
import io
import re
from collections import Counter
from collections.abc import Iterable

from bs4.dammit import UnicodeDammit

from ..core.spelling import option
from .cells import Rows
from .numerals import looks_numeric

_BLANKS = " "
_WORDY_DATE = re.compile(r"^\s*(\d\d?\.? [^\W\d]+\.?|[^\W\d]+\.? \d\d?,?) \d{4}\b")  # 1 May 2024, or May 1, 2024


def decoded(data: bytes, encoding: str | None) -> str:
    """In the named encoding, or else in that of its byte-order mark, UTF-8 or Windows Western."""
    try:
        text = (
            data.decode(encoding)
            if encoding
            else UnicodeDammit(data, user_encodings=["utf-8", "cp1252"]).unicode_markup
        )
    except (UnicodeError, LookupError) as error:
        raise ValueError(f"It is not in the encoding {encoding!r}: {error}.") from None
    if not data or not text or not text.strip() or "\0" in text:
        raise ValueError(
            f"It is empty, or is not text. If it is text, name its encoding, as in {option('encoding', 'cp1251')}."
        )
    return text.removeprefix("\ufeff")


def text_rows(text: str, delimiter: str | None) -> tuple[Rows, str]:
    """And the delimiter between their cells."""
    try:
        delimiter = delimiter or _sniff(text)
        rows = _split(io.StringIO(text, newline=""), delimiter)
    except csv.Error as error:
        raise ValueError(
            f"It cannot be split into columns ({error}). Say what parts them, as in {option('delimiter', ';')}."
        ) from None
    for line, cells in rows:
        if any(cell.count("\n") > 0 and cell.count(delimiter) >= max(2, len(cells)) for cell in cells):
            raise ValueError(f'A cell that ends on line {line} holds whole rows. Look for a stray " above that line.')
    return rows, delimiter


def _split(lines: Iterable[str], delimiter: str) -> Rows:
    if delimiter == _BLANKS:
        lines = (line.replace("\t", " ").strip() for line in lines)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    return [(reader.line_num, cells) for cells in reader]


def _sniff(text: str) -> str:
    lines = [line for line in text[:200_000].splitlines()[:60] if line.strip(' ,;\t"')]
    sniffer = csv.Sniffer()
    sniffer.preferred = ["\t", ";", "|", ","]  # a comma comes last, since it may be a decimal one
    votes: Counter[str] = Counter()
    for start in range(len(lines)):  # a few lines at a time, so that titles, footnotes and slips are outvoted
        with contextlib.suppress(csv.Error):
            votes[sniffer.sniff("\n".join(lines[start : start + 3]), "".join(sniffer.preferred)).delimiter] += 1
    if votes.total() < len(lines) / 5:
        return _BLANKS
    delimiter = votes.most_common(1)[0][0]
    are_joined = [any(map(_holds_several_numbers, cells)) for _, cells in _split(lines, delimiter)]
    is_even = len({len(cells) for _, cells in _split(lines, _BLANKS)}) == 1
    return _BLANKS if is_even and sum(are_joined) > len(lines) / 2 else delimiter


def _holds_several_numbers(cell: str) -> bool:
    return sum(map(looks_numeric, cell.split())) > 1 and not (looks_numeric(cell.strip()) or _WORDY_DATE.search(cell))
