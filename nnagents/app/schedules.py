"""The paper's six schedules side by side, under the sliders' settings."""

import contextlib
import functools
from typing import Any

from ..core.parameters import Settings
from ..models import DeltaModel
from ..models.schedule import PAPER_BLOCKS
from . import charts

MOST_TRIALS = 50_000  # for one schedule; more would hold up the page


def six_schedules(settings: Settings, seed: int) -> charts.Option:
    shared = settings | {"schedule": None, "block": None, "random_seed": seed, "engine": None}
    ends = [_end(tuple((shared | {"block": block}).items())) for block in PAPER_BLOCKS]
    values = {name: [end[name] for end in ends] for name in ("correct", "incorrect")}
    return charts.bars(
        "Schedule (learning trials in a block)", "Identification", [f"B{block}" for block in PAPER_BLOCKS], values
    )


@functools.lru_cache(maxsize=256)
def _end(settings: tuple[tuple[str, Any], ...]) -> dict[str, float | None]:
    """All the trials in one go, which is much quicker than stepping and measuring each."""

    def run(engine: Any) -> dict[str, float | None]:
        engine.train(model.train_on, model.examples, model.rows(engine, model.example_keys, 0, model.last_tick), 0.0)
        return model.measure(engine, model.last_tick, None, {})

    with contextlib.suppress(ArithmeticError, ValueError):  # a schedule that diverges or is too long gets no bar
        model = DeltaModel(**dict(settings))
        if model.last_tick <= MOST_TRIALS:
            return model.on_engine(run)
    return {"correct": None, "incorrect": None}
