"""How far each run of a sweep goes, and what it reports."""

import operator
import re
from dataclasses import dataclass
from typing import Any

from ..core.parameters import Choice, Number, refusal
from ..models import NetworkModel

DEFAULT_STEPS = 100
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "==": operator.eq}


@dataclass(frozen=True)
class Stop:
    measure: str
    comparison: str
    bound: float

    @classmethod
    def parse(cls, text: Any, measures: list[str]) -> "Stop":
        match = isinstance(text, str) and re.fullmatch(
            r"\s*(\w+)\s*(<=?|>=?|==)(.+)", "solved_at >= 0" if text == "solved" else text
        )
        if not match:
            raise refusal("stop", text, '"solved", or a measure and a bound, as in "epoch_error < 0.01"')
        return cls(
            Choice("The measure in stop", None, options=measures).check(match[1]),
            match[2],
            Number("The bound in stop", None).parse(match[3]),
        )

    def is_met(self, measures: dict[str, Any]) -> Any:
        return _COMPARISONS[self.comparison](measures[self.measure], self.bound)


@dataclass(frozen=True)
class Plan:
    """What is the same for every run."""

    model_class: type[NetworkModel]
    measures: list[str]
    max_steps: int | None
    every: int | None
    stop: Stop | None
    engine: str

    def last_step(self, own_end: int | None) -> int:
        return (own_end or DEFAULT_STEPS) if self.max_steps is None else min(self.max_steps, own_end or self.max_steps)

    def is_reported(self, step: int) -> bool:
        return self.every is not None and step % self.every == 0
