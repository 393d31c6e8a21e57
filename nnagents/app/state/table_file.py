"""A file that the user has uploaded, with the options for reading it as a table."""

import re
from dataclasses import dataclass, field, replace
from typing import Any
from weakref import WeakKeyDictionary

from ...core.parameters import Number
from ...tasks.dataset import Dataset
from .typed import TABLE_CHOICES

WORK_IT_OUT = "(work it out)"
LISTS = ("inputs", "missing", "categorical")


@dataclass(frozen=True)
class Upload:
    """A file with its options as their widgets show them, and what came of reading it.

    If it could not be read, it has no `task`, and `last_read` is the last one that could.
    """

    name: str
    data: bytes
    typed: dict[str, str] = field(default_factory=dict)
    columns: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    task: Dataset | None = None
    last_read: "Upload | None" = None

    @property
    def options(self) -> dict[str, Any]:
        """As `read_table` takes them."""
        return {
            name: _option(name, text, self.columns)
            for name, text in self.typed.items()
            if text.strip() not in ("", WORK_IT_OUT)
        }

    @property
    def holdings(self) -> list[Any]:
        """Its large parts."""
        return [self.data, self.task, self.last_read]

    def with_option(self, name: str, text: str) -> "Upload":
        """To be read again."""
        return replace(self, typed=self.typed | {name: text}, notes=())


READ_FROM = WeakKeyDictionary[Any, Upload]()  # so that a table has its file for as long as any run or chooser has it


def _option(name: str, text: str, columns: tuple[str, ...]) -> Any:
    if name in TABLE_CHOICES:
        return TABLE_CHOICES[name][text]
    if name == "held_out":
        return Number("held-out", None).parse(text)
    return _listed(text, columns) if name in LISTS else text.strip("“”")


def _listed(text: str, columns: tuple[str, ...]) -> list[str]:
    """Commas part the words, unless they are within a column's name."""
    names = [re.escape(name) for name in sorted(columns, key=len, reverse=True) if "," in name]
    words = re.findall("|".join([*(rf' *["“]?{name}["”]?' for name in names), "[^,]+"]), text)
    return [word.strip().strip('"“”') for word in words if word.strip()]
