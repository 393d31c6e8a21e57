"""Many runs over many settings: our BehaviorSpace."""

from .experiment import Experiment, sweep
from .results import read_results
from .summary import summarise

__all__ = ["Experiment", "read_results", "summarise", "sweep"]
