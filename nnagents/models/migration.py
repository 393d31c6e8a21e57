"""Brings the data of a saved run from an earlier format to the present one."""

from typing import Any

from .mesa_model import NO_RECORDS
from .plain_data import to_plain

_RENAMED_IN_2 = {"key": "stream_key", "draws": "stream_position"}
_RENAMED_LINKS_IN_2 = _RENAMED_IN_2 | {"pending": "batch_sum", "waited": "batch_count"}


def migrated(saved: dict[str, Any]) -> dict[str, Any]:
    """The same run, in the present format."""
    for version, migrate in enumerate((_from_1, _from_2, _from_3), start=1):
        saved = migrate(saved) if saved["version"] == version else saved
    return saved


def _from_3(saved: dict[str, Any]) -> dict[str, Any]:
    """Its tables had no dates and no `scaling`, which `Dataset.from_json` allows for."""
    return saved | {"version": 4}


def _from_2(saved: dict[str, Any]) -> dict[str, Any]:
    """It had no protocols."""
    progress = saved["progress"] | {"ticks_this_stage": saved["progress"]["ticks"]}
    return saved | {"version": 3, "set_by_stage": [], "progress": progress}


def _from_1(saved: dict[str, Any]) -> dict[str, Any]:
    """It had no edits and no missing targets, and held nothing of a subclass's own: None stands for not known."""
    progress = saved["progress"]
    return saved | {
        "version": 2,
        "given": None,
        "keywords": {},
        "additions": None,
        "progress": progress
        | {
            "skipped": 0,
            "scored_this_tick": progress["shown_this_tick"],
            "has_learnt": bool(progress["shown"] or progress["phase"] or saved["error"]),
        },
        "why_diverged": "The run diverged before it was saved." if saved["diverged"] else None,
        "running": True,
        "mesa_steps": max(saved["mesa_steps"], progress["ticks"]),
        "edits": {"removed": [], "nodes": {}, "links": {}},
        "agents": {name: to_plain(_state_from_1(name, state), name) for name, state in saved["agents"].items()},
        "unique_ids": None,
        "history": to_plain(saved["history"], "the history"),
        "records": NO_RECORDS,
        "behaviour": None,
    }


def _state_from_1(name: str, state: dict[str, Any]) -> dict[str, Any]:
    if "->" not in name:
        return {_RENAMED_IN_2.get(key, key): value for key, value in state.items()} | {"has_target": name[:3] == "out"}
    contrastive = {"taught": 1.0} if "free_product" in state else {}
    return {_RENAMED_LINKS_IN_2.get(key, key): value for key, value in state.items()} | contrastive
