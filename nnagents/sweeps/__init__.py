"""Many runs over many settings: our BehaviorSpace."""

from .experiment import Experiment, sweep
from .plots import plot_sweep
from .results import read_results
from .summary import summarise

__all__ = ["Experiment", "plot_sweep", "read_results", "summarise", "sweep"]
