"""The rows of a file in Weka's format. SciPy's reader fails on text, and on quotes that the first row lacks."""

import csv
import re

from .cells import Rows

_DATA = re.compile(r"(?im)^[ \t]*@data\b")
_ATTRIBUTE = re.compile(r"""(?im)^[ \t]*@attribute\s+('[^']*'|"[^"]*"|[^\s{]+)\s*(\S)""")


def is_arff(text: str) -> bool:
    """By its content, whatever the file is called."""
    return bool(_ATTRIBUTE.search(text) and _DATA.search(text))


def arff_rows(text: str) -> tuple[Rows, list[str]]:
    """A header and the data, and the columns that are declared as labels."""
    head, body = _DATA.split(text, maxsplit=1)
    kinds, start = [(name.strip("'\""), kind) for name, kind in _ATTRIBUTE.findall(head)], head.count("\n") + 1
    rows = [(start, [name for name, _ in kinds])]
    for number, line in enumerate(map(str.strip, body.split("\n")), start):
        if line.startswith("{"):
            raise ValueError(f"Line {number} is sparse ARFF, which is not read. Save it as CSV.")
        if not line.startswith("%"):
            quote = '"' if '"' in line and "'" not in line else "'"
            rows.append((number, next(csv.reader([line], quotechar=quote, escapechar="\\", skipinitialspace=True))))
    return rows, [name for name, kind in kinds if kind == "{"]
