"""How two tables of the same runs differ, beyond the last bits. Their cells are text, as in a results file."""

import math
import re
from itertools import groupby
from operator import itemgetter

import numpy as np
import pandas as pd

from .fingerprint import without_addresses
from .results import is_failure

_RELATIVE, _ABSOLUTE = 1e-9, 1e-13  # rounding moves a steady run's measures by 1e-15 to 1e-12 of their size

Row = dict[str, str]


def differences(now: pd.DataFrame, before: pd.DataFrame) -> pd.DataFrame:
    """For each run that differs: the first of its present steps at which it does, and how."""
    found = []
    if not np.array_equal(now, before):
        old = _by_run(before)
        found = [(run, *how) for run, rows in _by_run(now).items() if (how := _difference(rows, old[run]))]
    return pd.DataFrame(found, columns=["run", "step", "difference"])


def _by_run(table: pd.DataFrame) -> dict[str, list[Row]]:
    return {run: list(rows) for run, rows in groupby(table.to_dict("records"), key=itemgetter("run"))}


def _difference(now: list[Row], before: list[Row]) -> tuple[int, str] | None:
    ends = [f"at step {rows[-1]['step']} ({rows[-1]['status']})" for rows in (before, now)]
    ending = f"ended {ends[0]}, and now ends {ends[1]}"
    for new, old in zip(now, before, strict=False):
        if new["step"] != old["step"]:
            return int(new["step"]), "reported other steps" if ends[0] == ends[1] else ending
        for name in new:
            if name != "status" and name in old and not _same_cell(new[name], old[name]):
                return int(new["step"]), f"had {name} {old[name] or 'blank'}, and now has {new[name] or 'blank'}"
    if len(now) != len(before) or not _same_status(now[-1]["status"], before[-1]["status"]):
        return int(now[-1]["step"]), ending
    return None


def _same_cell(now: str, before: str) -> bool:
    try:
        return (
            now == before
            or (now, before) == ("", "nan")
            or math.isclose(float(now), float(before), rel_tol=_RELATIVE, abs_tol=_ABSOLUTE)
        )
    except ValueError:
        return without_addresses(now) == without_addresses(before)


def _same_status(now: str, before: str) -> bool:
    """An error's numbers may have moved, such as its line, and a later release may say more about it."""
    if not is_failure(before):
        return now == before
    now, before = (re.sub(r"\b[0-9]+\b", "", without_addresses(text)) for text in (now, before))
    return before in now
