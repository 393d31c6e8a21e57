"""Which of the laboratory's panels a model has."""

from typing import Any

from ...models import DeltaModel
from .drawing import grid_of
from .predicting import can_predict


def panels_for(model: Any) -> list[str]:
    """The most telling one comes first."""
    if isinstance(model, DeltaModel):
        return ["Inspect", "Compare", "Share"]
    return [
        *["Draw"] * bool(grid_of(model)),
        "Learnt",
        "Inspect",
        "Build",
        "Compare",
        *["Predict"] * can_predict(model),
        "Share",
    ]
