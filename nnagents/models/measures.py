"""A model's measures, declared in the body of its class."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from ..runs.activities import Measures


@dataclass(frozen=True)
class Measure:
    """An attribute of a model and a column of its history. It is None where it does not apply.

    One that is `current` is taken afresh, over every row, whenever it is read. Others are as the last step left them.
    """

    name: str
    kind: type = float
    current: bool = False

    def __get__(self, model: Any, owner: type | None = None) -> Any:
        if model is None:
            return self
        if not self.current or model.engines.is_busy:  # a rule that reads it is in the middle of an example
            return self.recorded(model)
        return self._among(model.on_engine(lambda engine: model.runner.measure_now(engine, [self.name])))

    def __set__(self, model: Any, value: Any) -> None:
        raise AttributeError(f"{self.name} is measured by the model, so it cannot be set.")

    def recorded(self, model: Any) -> Any:
        """As the last step left it."""
        return self._among(model.progress.measures)

    def is_read_by(self, reporter: Any) -> bool:
        """Whether a DataCollector's reporter is just this measure."""
        return reporter == self.name or getattr(reporter, "func", None) == self.recorded

    def _among(self, measures: Measures) -> Any:
        return plain_values([self], measures)[0]


def plain_values(wanted: Iterable[Measure], measures: Measures) -> list[Any]:
    """Each as its kind, or None."""
    return [each.kind(value) if (value := measures.get(each.name, math.nan)) == value else None for each in wanted]
