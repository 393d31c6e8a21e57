"""How far each run of a sweep goes, and what it reports."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..models import BaseModel
from ..models.reporters import Reporters
from ..runs.criterion import Criterion

DEFAULT_STEPS = 100


@dataclass(frozen=True)
class Plan:
    """What is the same for every run."""

    model_class: type[BaseModel]
    measures: list[str]
    max_steps: int | None
    every: int | str | None
    stop: Criterion | None
    engine: str
    reporters: Reporters = field(default_factory=dict)
    began_in_format_1: bool = False  # see format_1.py
    watch: Callable[[np.ndarray, Any], None] | None = None  # is told some runs' numbers, and how much of each is done

    def last_step(self, own_end: int | None) -> int:
        """Of a model that would end there by itself, or never."""
        return (own_end or DEFAULT_STEPS) if self.max_steps is None else min(self.max_steps, own_end or self.max_steps)
