"""A sweep that was begun with a progress record of format 1 ends as it began, so that all its rows mean the same."""

from collections.abc import Collection
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np

from ..core.parameters import Settings
from ..engines.interface import Engine
from ..models import BaseModel
from ..runs.activities import Measures, Training


@dataclass(frozen=True)
class _SampledTraining(Training):
    """Every measure was of the samples, and only numbers that stopped being finite counted as divergence."""

    def measure_now(self, engine: Engine, names: Collection[str]) -> Measures:
        return self.measure_samples(engine)

    def is_all_right(self, engine: Engine, sampled_accuracy: np.ndarray) -> np.ndarray:
        return sampled_accuracy == 1

    def has_run_away(self, measures: Measures) -> Any:
        return False


def without_batches(given: Settings) -> Settings:
    """The rate that was chosen took no account of the batch."""
    return {name: value for name, value in given.items() if name != "batch_size"}


def model_as_it_was(model_class: type[BaseModel], settings: Settings) -> BaseModel:
    """With the rate and the measures of that time."""
    model: Any = model_class(**settings)
    if "learning_rate" in model.left_out and model.batch_size > 1:
        given = {name: value for name, value in model.settings.items() if name not in model.left_out}
        rate = model_class.resolve(without_batches(given))["learning_rate"]
        model = model_class(**settings | {"learning_rate": rate})
    if isinstance(training := model.runner.activity, Training):
        as_it_was = _SampledTraining(*(getattr(training, field.name) for field in fields(training)))
        model.runner = replace(model.runner, activity=as_it_was)
    return model
