"""Which columns of text are dates, and dates as numbers of years."""

import warnings
from typing import Any

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

_START, _YEAR = np.datetime64("1970-01-01T00:00:00"), np.timedelta64(31_556_952, "s")  # the calendar's mean


def as_dates(column: pd.Series, usual_format: str, notes: list[str]) -> tuple[pd.Series, str] | None:
    """With their format, if all its cells are dates with a year. Only the `usual_format` may settle a doubt."""
    cells = column.dropna()
    with warnings.catch_warnings(action="ignore"):  # that a day cannot be first
        formats = {guess_datetime_format(cell, dayfirst) for cell in cells[:1] for dayfirst in (False, True)}
    formats = {"ISO8601" if each.startswith("%Y-") else each for each in formats if each and "%Y" in each}
    formats |= {each.replace("%B", "%b") for each in formats}  # May is both a month's name and its short form
    formats -= {"%Y", "%Y/%d/%m", "%m.%d.%Y"}
    parsed = {each: pd.to_datetime(column, format=each, errors="coerce", utc=True) for each in sorted(formats)}
    readings = [(dates.dt.tz_localize(None), each) for each, dates in parsed.items() if dates.count() == len(cells)]
    if not readings:
        return None
    dates, spelling = next((reading for reading in readings if reading[1] == usual_format), readings[0])
    is_in_doubt = not all(dates.equals(other) for other, _ in readings)
    if is_in_doubt and spelling != usual_format:
        notes.append(
            f"Took column {column.name!r} for text, since in {cells.iloc[0]!r} the day or the month could be first. "
            "To have dates, write them as in 2020-01-31."
        )
        return None
    how = "with the day and the month as in the training rows" if is_in_doubt else "which count as numbers"
    notes.append(f"Read column {column.name!r} as dates, {how}.")
    return dates, spelling if len(readings) == 1 else ""


def in_years(values: Any) -> np.ndarray:
    """Dates, or text such as 2020-07-02, as in 2020.5. Anything else is NaN."""
    dates = pd.to_datetime(pd.Series(list(values), dtype=object), format="ISO8601", errors="coerce", utc=True)
    return 1970 + (dates.dt.tz_localize(None).to_numpy("datetime64[s]") - _START) / _YEAR


def date_of(years: float) -> str:
    """The other way round, to the nearest minute."""
    minutes = np.timedelta64(round((years - 1970) * (_YEAR / np.timedelta64(1, "m"))), "m")
    return str((_START + minutes).astype("datetime64[m]")).removesuffix("T00:00").replace("T", " ")
