"""The models that the dashboard can show."""

from ..models import MODELS

MODEL_PAGES = {name: MODELS[name] for name in ("multilayer", "perceptron", "delta")}
