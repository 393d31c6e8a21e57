"""A Mesa model whose keywords are declared parameters: checked, readable as attributes and, if live, settable."""

import difflib
import inspect
import numbers
import secrets
from collections.abc import Mapping
from typing import Any, ClassVar, Self

import mesa
import numpy as np
import pandas as pd

from ..core.parameters import SEED, Parameter, Settings, check_names, label
from ..tasks import named_task


class ConfiguredModel(mesa.Model):
    PARAMETERS: ClassVar[tuple[Parameter, ...]]

    def __init__(self, *, rng: Any = None, **given: Any) -> None:
        settings = self.resolve(given)
        if settings["random_seed"] is None:
            settings["random_seed"] = _seed_from(rng)
        super().__init__(rng=settings["random_seed"])
        self._settings = settings
        self.parameters = self.declared(settings)
        self.left_out = {name for name, p in self.parameters.items() if p.default is None and given.get(name) is None}

    @classmethod
    def declared(cls, given: Mapping[str, Any]) -> dict[str, Parameter]:
        """The parameters of a model with these settings."""
        return {parameter.name: parameter for parameter in cls.PARAMETERS}

    @classmethod
    def resolve(cls, given: Mapping[str, Any]) -> Settings:
        """Check the settings and complete them, without building anything. None counts as left out."""
        given = {name: value for name, value in given.items() if value is not None}
        declared = cls.declared(given)
        check_names(given, declared, cls.__name__)
        values = {name: given.get(name, parameter.default) for name, parameter in declared.items()}
        return {name: value if value is None else declared[name].check(value) for name, value in values.items()}

    @classmethod
    def without_rivals(cls, name: str, given: Settings) -> Settings:
        """The settings, less any that cannot stand beside the one just made."""
        return given

    @classmethod
    def own_keywords(cls) -> set[str]:
        """Those that a user's subclass adds to the constructor."""
        return {p.name for p in inspect.signature(cls).parameters.values() if p.kind is not p.VAR_KEYWORD} - {"rng"}

    @classmethod
    def from_row(cls, row: Any, **overrides: Any) -> Self:
        """The model of one row of a sweep, before its first step. Pass your own rule or data set again by keyword."""
        given = {name: value for name, value in dict(row).items() if not pd.isna(value)} | overrides
        task = given.get("target_function")
        if isinstance(task, str) and "target_function" not in overrides and named_task(task) is None:
            raise ValueError(
                f"The row has only the name of your task {task!r}. Pass it again: from_row(row, target_function=...)."
            )
        known = cls.declared(given).keys() | cls.own_keywords()
        return cls(**{name: value for name, value in given.items() if name in known} | overrides)

    @property
    def settings(self) -> Settings:
        """Every parameter's present value."""
        return dict(self._settings)

    @property
    def chosen(self) -> Settings:
        """The settings that were left out, and what the model chose for them."""
        return {name: label(v) for name, v in self._settings.items() if name in self.left_out and v is not None}

    def __getattr__(self, name: str) -> Any:
        if name in self.__dict__.get("_settings", ()):
            return label(self._settings[name])
        raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}", name=name, obj=self)

    def __setattr__(self, name: str, value: Any) -> None:
        parameter = self.__dict__.get("parameters", {}).get(name)
        if parameter is None:
            if (
                "datacollector" in self.__dict__
                and name not in self.__dict__
                and name[0] != "_"
                and not hasattr(type(self), name)
            ):
                for meant in difflib.get_close_matches(name, self.parameters, n=1, cutoff=0.9):
                    raise ValueError(f"{type(self).__name__} has no parameter {name!r}. Did you mean {meant!r}?")
            super().__setattr__(name, value)
        elif parameter.live:
            self._change(name, parameter.check(value))
            self.left_out.discard(name)
        else:
            live = ", ".join(other.name for other in self.parameters.values() if other.live)
            raise ValueError(f"{name} cannot change mid-run: make a new model. These can: {live}.")

    def _change(self, name: str, value: Any) -> None:
        self._settings[name] = value

    def __repr__(self) -> str:
        settings = ", ".join(f"{name}={label(value)!r}" for name, value in self._settings.items())
        return f"{type(self).__name__}({settings})"


def _seed_from(rng: Any) -> int:
    if rng is None:
        return secrets.randbelow(10**9)  # short enough to copy by eye
    if isinstance(rng, numbers.Real | str):
        return SEED.check(rng)
    return int(np.random.default_rng(rng).integers(2**53))
