"""How one column of a table becomes the activations of nodes, and back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
import pandas as pd

from ..core.parameters import refusal
from ..tables.dates import date_of, in_years
from ..tables.notation import Notation


@dataclass(frozen=True)
class Column:
    """A number, as (value - offset) / scale, or one of some `levels`, as one node each (or one node for both).

    A date is a number of years. Numbers and dates from a file have its `notation`.
    """

    name: str
    offset: float = 0.0
    scale: float = 1.0
    levels: Sequence[Any] = ()
    one_node: bool = False
    is_date: bool = False
    notation: Notation | None = field(default=None, compare=False)

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> Self:
        """From what `dataclasses.asdict` gave."""
        notation = saved.get("notation") and Notation(**saved["notation"])
        return cls(**{**saved, "levels": saved.get("levels") or (), "notation": notation})

    @property
    def node_names(self) -> list[str]:
        """One for each of its nodes."""
        return [f"{self.name}={level}" for level in (self.levels[1:] if self.one_node else self.levels)] or [self.name]

    def encode(self, values: Sequence[Any]) -> np.ndarray:
        """A row of its nodes' activations for each value."""
        if not self.levels:
            numbers = in_years(values) if self.is_date else pd.to_numeric(np.asarray(values, object), errors="coerce")
            if not np.isfinite(numbers := numbers.astype(float)).all():
                allowed = "a date, as in 2020-01-31" if self.is_date else "a finite number"
                raise refusal(self.name, as_level(list(values)[np.isfinite(numbers).argmin()]), allowed)
            return ((numbers - self.offset) / self.scale)[:, None]
        places = {str(level): i for i, level in enumerate(self.levels)}
        try:
            hot = np.equal.outer([places[str(as_level(value))] for value in values], range(len(places))).astype(float)
        except KeyError as unknown:
            raise refusal(self.name, unknown.args[0], f"one of {', '.join(list(places)[:30])}", places) from None
        return hot[:, 1:] if self.one_node else hot

    def decode(self, nodes: Sequence[float]) -> Any:
        """The value of its nodes' activations."""
        if self.levels:
            return self.levels[int(nodes[0] > 0.5) if self.one_node else int(np.argmax(nodes))]
        number = nodes[0] * self.scale + self.offset
        return date_of(number) if self.is_date else number


def encode_frame(columns: Sequence[Column], frame: pd.DataFrame) -> np.ndarray:
    """For each of its rows, the activations of all these columns' nodes."""
    return np.hstack([column.encode(frame[column.name].tolist()) for column in columns])


def as_level(value: Any) -> Any:
    """A label in its one spelling, so that 1.0 is 1."""
    value = value.item() if isinstance(value, np.generic) else value
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return value if isinstance(value, float | int) else str(value).strip()
