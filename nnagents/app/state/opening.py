"""Finds the page for a saved run."""

import contextlib
import json
from collections.abc import Iterable
from typing import Any

from ...core.parameters import label
from ...models import MODELS, BaseModel
from ...models.loading import from_text
from ...models.saving import setting_as_data
from ...runs.protocols import protocol_named
from .exhibits import NETLOGO_STYLE, Exhibit


def opened(name: str, data: bytes, exhibits: Iterable[Exhibit]) -> tuple[BaseModel, Exhibit | None]:
    """The run, and the exhibit that it is of, if any is. That hands over its own rule and reporters."""
    try:
        saved = json.loads(data)
        is_plain = not (saved["subclass"] or saved["settings"]["protocol"] or saved["settings"].get("wiring"))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):  # loading will say what is wrong
        is_plain = True
    for exhibit in () if is_plain else exhibits:
        if _is_of(saved, exhibit):
            return from_text(data, name, own=_to_hand_over(saved, exhibit)), exhibit
    model = from_text(data, name)
    of_its_class = (exhibit for exhibit in NETLOGO_STYLE.values() if type(model) is exhibit.model_class)
    return model, None if model.protocol else next(of_its_class, None)


def _is_of(saved: dict[str, Any], exhibit: Exhibit) -> bool:
    with contextlib.suppress(Exception):  # a loaded model that cannot be made has no runs
        model_class = exhibit.model_class
        if model_class.__name__ != (saved["subclass"] or MODELS[saved["model"]].__name__):
            return False
        return all(
            saved["settings"].get(name)
            in [json.loads(json.dumps(setting_as_data(v))) for v in _offered(saved, exhibit, name)]
            for name in ("wiring", "protocol")
        )
    return False


def _offered(saved: dict[str, Any], exhibit: Exhibit, name: str) -> list[Any]:
    offered, written = [exhibit.own.get(name), *exhibit.choices.get(name, {}).values()], saved["settings"].get(name)
    if name == "protocol" and written:  # whose stages may have been given other lengths
        known = {each.name: each for each in offered if each}
        return [*offered, *filter(None, [protocol_named(written["protocol"]["name"], known)])]
    return offered


def _to_hand_over(saved: dict[str, Any], exhibit: Exhibit) -> dict[str, Any]:
    own = {name: value for name, value in exhibit.extras.items() if name not in saved["keywords"]}
    if "reporters" in own:  # the model's file may have gained some since
        own["reporters"] = {name: each for name, each in own["reporters"].items() if name in saved["history"]}
    for name, value in saved["settings"].items():
        for offered in _offered(saved, exhibit, name):
            if value == {"own": label(offered)}:
                own[name] = offered
    return own | {"model": exhibit.model_class}
