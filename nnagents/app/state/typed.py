"""What is typed on a page, and how messages spell it there."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from ...core.parameters import Number, Parameter, label, refusal
from ...runs.protocols import protocol_named
from ...sweeps.file import span
from ...tasks import TASKS, named_task

# For the options of a table that have a chooser, what it shows for each value.
TABLE_CHOICES: dict[str, dict[str, Any]] = {
    "kind": {"classification": "classification", "regression": "regression"},
    "header": {"yes": True, "no": False},
    "decimal": {"point": ".", "comma": ","},
    "delimiter": {"comma": ",", "semicolon": ";", "tab": "\t", "space": " ", "colon": ":", "bar": "|"},
}
MOST_VALUES = 400


def caption(name: str) -> str:
    """A setting's name on its widget."""
    return "seed" if name == "random_seed" else name.replace("_", "-")


def shown(value: Any) -> str:
    """A setting's value in its widget."""
    if isinstance(value, list):
        return ", ".join(map(shown, value))
    return "" if value is None else str(label(value)).removesuffix(".0") if type(value) is float else str(label(value))


def on_page(name: str, value: Any = None) -> str:
    """A spelling for messages, as in `decimal “comma”`: the widget, and what to put in it."""
    if value is None or value is ...:
        return caption(name)
    return f"{caption(name)} “{as_typed(name, value)}”"


def as_typed(name: str, value: Any) -> str:
    """What to put in the widget of a setting or of a table's option."""
    words = next((word for word, meant in TABLE_CHOICES.get(name, {}).items() if meant == value), None)
    return words or (", ".join(map(str, value)) if isinstance(value, list) else str(value))


def parse(parameter: Parameter, text: str, known: Mapping[str, Any]) -> Any:
    """One of the `known` objects, or as `Parameter.parse`. But text from a page never names a file on the server."""
    if text.strip() in known:
        return known[text.strip()]
    if parameter.name == "protocol" and known:
        if protocol := protocol_named(text.strip(), known):
            return protocol
        first = next(iter(known.values()))
        lengths = first.with_steps(*first.lengths).name
        raise refusal("protocol", text, f"one of {'; '.join(known)}, or one with other lengths, as in {lengths}", known)
    if parameter.name == "schedule" and (slip := re.search(r"(?<![^ ,(])(?<!\d )l\d+", text)):
        raise ValueError(f"In {slip[0]!r}, the letter l may be a slip for 1. For one learning trial, type 1L.")
    if parameter.name != "target_function":
        return replace(parameter, name=caption(parameter.name)).parse(text)
    task = named_task(text.strip().strip("'\""))
    if task is None:
        raise refusal(
            "target-function", text, "a task's name, such as xor (a table has to be uploaded)", [*known, *TASKS]
        )
    return task


def parse_values(parameter: Parameter, text: str, parse_one: Callable[[str], Any]) -> list[Any]:
    """A list, or a range as from:to:step. Commas that could be part of a value are never guessed at."""
    name = caption(parameter.name)
    if not text.strip(",; "):
        raise ValueError(
            f"Type some values for {name}, with {'semicolons' if name == 'schedule' else 'commas'} between."
        )
    is_counted = isinstance(parameter, Number) or name == "hidden"
    words = []
    for part in _parts(parameter, text.strip(",; ")):
        words += _range(name, part) if is_counted and ":" in part else [part]
    return list(dict.fromkeys(map(parse_one, words)))


def _parts(parameter: Parameter, text: str) -> list[str]:
    if ";" in text:
        return [part.strip() for part in text.split(";") if part.strip()]
    if parameter.name == "schedule":
        is_of_stretches = all(re.fullmatch(r"\s*\d*\s*[LPR]\s*", part, re.I) for part in text.split(","))
        has_like_neighbours = re.search(r"([LPR])\s*,[\s\d]*\1", text, re.I)  # as in 10L, 50L
        if "," in text and (has_like_neighbours or not is_of_stretches):
            raise ValueError("That could be one schedule or several. Put semicolons between schedules, and no commas.")
        return [text]
    if text in getattr(parameter, "options", ()):
        return [text]
    if isinstance(parameter, Number) and re.search(r"\d\s+[\d.]", text):
        raise ValueError("Put a comma and a space between values, as in 1, 2, 4, and no space within a number.")
    between = r",(?![^\[]*\])"
    if isinstance(parameter, Number) and re.search(r"\d,\d", text):
        could_be_one = re.search(r"\d,\d{3}(?!\d)", text) if parameter.whole else "." not in text
        lacks_a_space = parameter.whole and re.search(r"\d,(?!000)\d{3}(?!\d)", text)  # perhaps, as in 50, 100,200
        if (", " in text and not lacks_a_space) or re.fullmatch(r"\d{1,3}(,000)+", text):
            between = r",\s"  # the other commas are then within values
        elif could_be_one:
            raise ValueError(
                f"In {text[:40]!r}, a comma could be within a number or between two. Put a space after each comma "
                "between values, and write numbers as in 0.5 or 1000."
            )
    return [part.strip() for part in re.split(between, text) if part.strip()]


def _range(name: str, text: str) -> list[str]:
    if text.count(":") != 2:
        raise refusal(f"The range of {name}", text, "written as from:to:step, as in 2:8:2")
    first, last, step = map(Number(f"The range of {name}", None).parse, text.split(":"))
    values = span(name, first, last, step, MOST_VALUES)
    if len(values) == 1:
        raise refusal(f"The range of {name}", text, "from:to:step, with the step last and small enough for two values")
    return list(map(shown, values))
