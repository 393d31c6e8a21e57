"""The rows of a file in Weka's format."""

import io
import re

from .cells import Rows

_DATA = re.compile(r"(?im)^\s*@data\b")


def is_arff(text: str) -> bool:
    """By its content, whatever the file is called."""
    return bool(re.search(r"(?im)^\s*@attribute\s", text) and _DATA.search(text))


def arff_rows(text: str) -> tuple[Rows, list[str]]:
    """A header and the data, and the columns that are declared as labels."""
    from scipy.io import arff

    try:
        data, about = arff.loadarff(io.StringIO(text))
    except (arff.ArffError, NotImplementedError, ValueError, LookupError, StopIteration) as error:
        raise ValueError(f"SciPy cannot read it as ARFF ({error}). Save it as CSV.") from None
    lines = text.splitlines()
    start = next(number for number, line in enumerate(lines, 1) if _DATA.match(line))
    numbers = [number for number, line in enumerate(lines[start:], start + 1) if line.strip() and line[0] != "%"]
    rows = [[_text(cell) for cell in row] for row in data.tolist()]
    labels = [name for name, kind in zip(about.names(), about.types(), strict=True) if kind == "nominal"]
    return [(start, about.names()), *zip(numbers, rows, strict=False)], labels


def _text(cell: object) -> str:
    if isinstance(cell, bytes):
        return cell.decode().strip("'")
    return "" if cell is None or cell != cell else str(cell).removesuffix(".0")
