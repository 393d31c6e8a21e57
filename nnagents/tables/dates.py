"""Which columns of text are dates, and dates as numbers of years."""

import warnings
from typing import Any

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

_START, _YEAR = np.datetime64("1970-01-01T00:00:00"), np.timedelta64(31_556_952, "s")  # the calendar's mean


def as_dates(column: pd.Series, notes: list[str]) -> pd.Series | None:
    """If all its cells are dates with a year, spelt in one way that leaves no doubt."""
    cells = column.dropna()
    with warnings.catch_warnings(action="ignore"):  # that a day cannot be first
        formats = {guess_datetime_format(cell, dayfirst) for cell in cells[:1] for dayfirst in (False, True)}
    formats = {"ISO8601" if each.startswith("%Y-") else each for each in formats if each and "%Y" in each}
    formats -= {"%Y", "%Y/%d/%m", "%m.%d.%Y"}
    readings = [pd.to_datetime(column, format=each, errors="coerce", utc=True) for each in formats]
    readings = [dates.dt.tz_localize(None) for dates in readings if dates.count() == len(cells)]
    if len(readings) > 1 and not readings[0].equals(readings[1]):
        notes.append(
            f"Took column {column.name!r} for text, since in {cells.iloc[0]!r} the day or the month could be first. "
            "To have dates, write them as in 2020-01-31."
        )
        return None
    notes += [f"Read column {column.name!r} as dates, which count as numbers."] * bool(readings)
    return readings[0] if readings else None


def in_years(values: Any) -> np.ndarray:
    """Dates, or text such as 2020-07-02, as in 2020.5. Anything else is NaN."""
    dates = pd.to_datetime(pd.Series(list(values), dtype=object), format="ISO8601", errors="coerce", utc=True)
    return 1970 + (dates.dt.tz_localize(None).to_numpy("datetime64[s]") - _START) / _YEAR


def date_of(years: float) -> str:
    """The other way round, to the nearest minute."""
    minutes = np.timedelta64(round((years - 1970) * (_YEAR / np.timedelta64(1, "m"))), "m")
    return str((_START + minutes).astype("datetime64[m]")).removesuffix("T00:00").replace("T", " ")
