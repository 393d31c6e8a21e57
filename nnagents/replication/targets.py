"""The performances that `fit` is to reach, from a dict or from people's data as they keep it."""

import difflib
import logging
import os
import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from ..core.parameters import Number, Settings, check_names
from ..core.spelling import option
from ..models import DeltaModel
from ..models.delta import BLOCK_SETTINGS
from ..tables.cells import lines
from ..tables.frame import READING_OPTIONS, column_named, read_frame, require_distinct_columns

log = logging.getLogger("nnagents")

SCHEDULE_SETTINGS = (*BLOCK_SETTINGS, "schedule")


def schedules_of(targets: Any, target: str | None, reading: dict[str, Any]) -> tuple[dict[str, Settings], np.ndarray]:
    """Each schedule's name and settings, and its target. Rows that repeat a schedule, such as people, are averaged."""
    check_names(reading, READING_OPTIONS if isinstance(targets, str | os.PathLike) else (), "fit")
    if isinstance(targets, Mapping):
        targets = pd.DataFrame({"schedule": list(map(str, targets)), "correct": list(targets.values())})
    elif isinstance(targets, str | os.PathLike):
        used = _columns(read_frame(targets, only=[], **reading).frame, target)
        targets, notes, _ = read_frame(targets, only=[name for name in used if used[name] != "schedule"], **reading)
        for note in notes:
            log.warning(note)
    schedules: dict[str, Settings] = {}
    scores: dict[str, list[float]] = {}
    table = _scored_rows(targets, target)
    for label, row in table.iterrows():
        settings = _settings(row, lines([label], table.index.name or "row"))
        checked = DeltaModel.resolve(settings)
        name = " ".join(
            f"B{checked[key]}" if key == "block" else checked[key] if key == "schedule" else f"{key}={checked[key]}"
            for key in settings
        )
        schedules[name] = settings
        scores.setdefault(name, []).append(Number(f"correct for {name}", None, low=0, high=1).check(row["correct"]))
    return schedules, np.array([np.mean(each) for each in scores.values()])


def _columns(table: Any, target: str | None) -> dict[Any, str]:
    """Those that are used, each with what it is. Capitals, spaces and hyphens make no difference."""
    is_table = isinstance(table, pd.DataFrame) and not table.empty
    spelt = {name: re.sub(r"[\s-]+", "_", str(name).strip().lower()) for name in table} if is_table else {}
    used = {name: word for name, word in spelt.items() if word in (*SCHEDULE_SETTINGS, *["correct"] * (not target))}
    used |= {column_named("target", target, table): "correct"} if target and is_table else {}
    for name in spelt.keys() - used.keys():
        for meant in difflib.get_close_matches(spelt[name], {*SCHEDULE_SETTINGS} - {*used.values()}, 1, cutoff=0.7):
            raise ValueError(f"The column {name!r} would be left out. If it is {meant!r}, call it so; or take it out.")
    if "correct" not in used.values() or len(used) < 2:
        raise ValueError(
            f"The targets need a column 'correct', or another that {option('target')} names, and one or more of "
            f"{', '.join(SCHEDULE_SETTINGS)}; or to be a dict such as {{'B100': 0.3, 'B1': 0.9}}."
        )
    return used


def _scored_rows(table: Any, target: str | None) -> pd.DataFrame:
    used = _columns(table, target)
    require_distinct_columns(table)
    if others := [str(name) for name in table if name not in used]:
        log.warning(f"These columns are not used: {', '.join(others[:10])}.")
    table = table[list(used)].rename(columns=used)
    require_distinct_columns(table)
    has_score = table["correct"].notna()
    if not has_score.any():
        raise ValueError("No row has a score.")
    if not has_score.all():
        log.warning(f"Left out {lines(table.index[~has_score], table.index.name or 'row')}, without a score.")
    return table[has_score]


def _settings(row: pd.Series, place: str) -> Settings:
    settings = row.drop("correct").dropna().to_dict()
    if block := re.fullmatch(r"[Bb]?([0-9]+)(\.0)?", str(settings.get("schedule"))):
        del settings["schedule"]
        if settings.get("block", int(block[1])) != int(block[1]):
            raise ValueError(f"On {place} the schedule is B{block[1]}, but block is {settings['block']}.")
        settings = {"block": int(block[1])} | settings
    # A blank may mean the default, the value above it, or nothing. Only a written schedule needs no other cell.
    needed = [key for key in row.index if key in BLOCK_SETTINGS or (key == "schedule" and "block" not in settings)]
    if "schedule" not in settings and (blank := [key for key in needed if key not in settings]):
        raise ValueError(f"{blank[0]} is blank on {place}. Fill it in, or take out that row.")
    return settings
