"""When a run, or a stage of one, has gone far enough."""

import operator
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..core.parameters import Choice, Number, refusal

_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "==": operator.eq}


@dataclass(frozen=True)
class Criterion:
    """Such as epoch_error < 0.01."""

    measure: str
    comparison: str
    bound: float

    @classmethod
    def parse(cls, keyword: str, text: Any, measures: Collection[str] | None = None) -> "Criterion":
        """From "solved", or a measure with a bound. The `keyword` is for errors, and `measures` are those allowed."""
        match = isinstance(text, str) and re.fullmatch(
            r"(.*[^<>=!])(<=?|>=?|==)([^<>=]+)", "solved_at >= 0" if text == "solved" else text
        )
        if not match:
            raise refusal(keyword, text, '"solved", or a measure and a bound, as in "epoch_error < 0.01"')
        if measures is not None:
            Choice(f"The measure in {keyword}", None, options=measures).check(match[1].strip())
        measure, bound = match[1].strip(), Number(f"The bound in {keyword}", None).parse(match[3])
        if measure.endswith("accuracy") and bound > 1:
            raise ValueError(f"{keyword} is {text!r}, but an accuracy is a share from 0 to 1.")
        return cls(measure, match[2], bound)

    def is_met(self, measures: Mapping[str, Any]) -> Any:
        """For each run."""
        return _COMPARISONS[self.comparison](measures.get(self.measure, np.nan), self.bound)
