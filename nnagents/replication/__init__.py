"""Wiemeyer's study, repeated, and its conclusion put to the test."""

from .census import census
from .fitting import fit
from .study import replicate

__all__ = ["census", "fit", "replicate"]
