"""A model whose keywords are declared parameters: checked, readable as attributes and, if live, settable."""

import contextlib
import difflib
import functools
import inspect
import numbers
import re
import secrets
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd

from ..core.parameters import ENGINE, SEED, Parameter, Settings, check_names, label
from ..core.rule import Rule
from ..core.spelling import option
from ..core.usercode import is_ours
from ..rules import RULES
from ..tasks import named_task
from .extensions import OWN
from .mesa_model import MesaModel

# Attributes of a built model, and columns of a sweep.
_TAKEN = {"diverged", "why_diverged", "network", "parameters", "progress", "runner", "datacollector", "left_out"}
_TAKEN |= {"running", "steps", "time", "seed", "run", "status", "reporters", "engines"}


@dataclass(frozen=True)
class Fixed:
    """In the body of a model's class, a setting that has this one value, and so is no keyword."""

    value: Any

    def __get__(self, model: Any, owner: type | None = None) -> Any:
        return self if model is None else label(self.value)

    def __set__(self, model: Any, value: Any) -> None:
        raise ValueError(f"A {type(model).__name__} always has {label(self.value)!r} there. Use a NetworkModel.")


class ConfiguredModel(MesaModel):
    """Its parameters are the `Parameter`s in its class's body, and those of its rule."""

    PARAMETERS: ClassVar[dict[str, Parameter]]
    FIXED: ClassVar[Settings]
    __signature__: ClassVar[inspect.Signature | None]

    random_seed = SEED
    engine = ENGINE

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        for name, value in list(vars(cls).items()):  # a plain value in place of a parameter is its new default
            if name in getattr(cls, "PARAMETERS", ()) and not isinstance(value, Parameter | Fixed):
                cls.PARAMETERS[name].check(value)
                setattr(cls, name, replace(cls.PARAMETERS[name], default=value))
        members = {name: getattr(cls, name, None) for base in cls.__mro__ for name in vars(base)}
        cls.PARAMETERS = {name: member for name, member in members.items() if isinstance(member, Parameter)}
        cls.FIXED = {name: member.value for name, member in members.items() if isinstance(member, Fixed)}
        cls.__signature__ = _signature(cls.PARAMETERS) if is_ours(cls.__init__) else None

    def __new__(cls, *args: Any, **kwargs: Any) -> Self:
        """Notes what the constructor is given, since a subclass need not keep it."""
        if args and is_ours(cls.__init__):
            raise ValueError(f"{cls.__name__} takes keywords only, as in {cls.__name__}({cls._as_keyword(args[0])}).")
        model = super().__new__(cls)
        positional = list(inspect.signature(cls.__init__).parameters)[1:] if args else []
        vars(model)["_given"] = dict(zip(positional, args, strict=False)) | kwargs
        return model

    def __init__(self, *, rng: Any = None, scenario: Any = (), **kwargs: Any) -> None:
        for name, value in scenario or ():  # Mesa 3.5's bundle of settings, which SolaraViz always passes
            if name == "rng":
                rng = value if rng is None else rng
            elif name not in ("model", "_scenario_id"):
                kwargs.setdefault(name, value)
        settings = self.__dict__.pop("_saved_settings", None) or self.resolve(kwargs)
        if settings["random_seed"] is None:
            settings["random_seed"] = _seed_from(rng)
        super().__init__(settings["random_seed"])
        self._settings = settings
        self.parameters = self.declared(settings)
        self.left_out = {name for name, p in self.parameters.items() if p.default is None and kwargs.get(name) is None}

    @classmethod
    def declared(cls, given: Mapping[str, Any]) -> dict[str, Parameter]:
        """The parameters of a model with these settings."""
        if "rule" not in cls.PARAMETERS:
            return dict(cls.PARAMETERS)
        rule: Rule = cls.PARAMETERS["rule"].check(given.get("rule", cls.PARAMETERS["rule"].default))
        for name in rule.parameters:
            if name in _TAKEN or (hasattr(cls, name) and name != "loss"):  # the model then keeps its usual loss
                raise ValueError(f"Rule {rule.name!r} cannot call a parameter {name!r}: the model uses that name.")
        for name in given.keys() - cls.PARAMETERS.keys() - rule.parameters.keys():
            for other in RULES.values():
                if name in other.parameters and given[name] is not None:
                    raise ValueError(
                        f"{option(name)} is a parameter of the rule {other.name!r}, but the rule is {rule.name!r}."
                    )
        return cls.PARAMETERS | rule.parameters

    @classmethod
    def resolve(cls, given: Mapping[str, Any]) -> Settings:
        """Check the settings and complete them, without building anything. None counts as left out."""
        given = {name: value for name, value in given.items() if value is not None}
        declared = cls.declared(given)
        check_names(given, declared, cls.__name__)
        values = {name: given.get(name, parameter.default) for name, parameter in declared.items()}
        return {name: value if value is None else declared[name].check(value) for name, value in values.items()}

    @classmethod
    def replaced_by(cls, name: str) -> tuple[str, ...]:
        """The settings that cannot be given together with this one."""
        return ()

    @classmethod
    def own_keywords(cls) -> set[str]:
        """Those that a user's subclass adds to the constructor."""
        return set(_own_keywords(cls))  # type: ignore[arg-type]

    @classmethod
    def from_row(cls, row: Any, **overrides: Any) -> Self:
        """The model of one row of a sweep, before its first step. Pass your own rule or data set again by keyword."""
        shown = {name: value for name, value in dict(row).items() if np.ndim(value) or not pd.isna(value)}
        for name, value in shown.items():
            if name not in overrides and isinstance(value, str) and cls._is_only_a_name(name, value):
                what = "task" if name == "target_function" else name
                raise ValueError(
                    f"The row has only the name of your {what} {value!r}. Pass it again: from_row(row, {name}=...)."
                )
        shown = dict.fromkeys(dict(row).keys() & cls.own_keywords()) | shown  # an empty cell was given as None
        known = (
            cls.declared({name: v for name, v in (shown | overrides).items() if v is not None}).keys()
            | cls.own_keywords()
        )
        return cls(**{name: value for name, value in shown.items() if name in known} | overrides)

    @classmethod
    def _is_only_a_name(cls, name: str, text: str) -> bool:
        """Whether a row's text stands for an object that cannot be had from it."""
        if name == "target_function":
            return named_task(text) is None
        if name in cls.PARAMETERS:
            parameter: Any = cls.PARAMETERS[name]
            with contextlib.suppress(ValueError):
                parameter.check(text)
                return text.endswith(OWN)
            return text.endswith(OWN) or bool(getattr(parameter, "kind", None))
        return name in cls.own_keywords() and bool(re.match(r"[<(\[{]|\w+\(", text))

    @classmethod
    def _as_keyword(cls, value: Any) -> str:
        for name, parameter in cls.PARAMETERS.items():
            with contextlib.suppress(ValueError):
                parameter.check(value)
                return f"{name}={value!r}" if isinstance(value, str | int | float) else f"{name}=..."
        return "learning_rate=0.1"

    @property
    def settings(self) -> Settings:
        """Every parameter's present value."""
        return dict(self._settings)

    @property
    def chosen(self) -> Settings:
        """The settings that were left out, and what the model chose for them."""
        return {name: label(v) for name, v in self._settings.items() if name in self.left_out and v is not None}

    def __getattr__(self, name: str) -> Any:
        if name in self.__dict__.get("_settings", ()):  # a parameter of the rule
            return label(self._settings[name])
        raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}", name=name, obj=self)

    def __setattr__(self, name: str, value: Any) -> None:
        attributes = self.__dict__
        if name in attributes.get("parameters", ()):
            return self._set(self.parameters[name], value)
        if (
            name not in attributes
            and "datacollector" in attributes
            and name[0] != "_"
            and not hasattr(type(self), name)
        ):
            likeness = 0.8 if is_ours(type(self)) else 0.9  # a subclass has more use for attributes of its own
            for meant in difflib.get_close_matches(name, self.parameters, n=1, cutoff=likeness):
                raise ValueError(f"{type(self).__name__} has no parameter {name!r}. Did you mean {meant!r}?")
        super().__setattr__(name, value)

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *self.__dict__.get("_settings", ())})

    def _set(self, parameter: Parameter, value: Any) -> None:
        if "parameters" not in vars(self):
            raise ValueError(f"{parameter.name} is a setting. Pass it to super().__init__(), or set it after that.")
        if not parameter.live:
            live = ", ".join(option(other.name) for other in self.parameters.values() if other.live)
            raise ValueError(f"{option(parameter.name)} cannot change mid-run: make a new model. These can: {live}.")
        self._change(parameter.name, parameter.check(value))
        self.left_out = self.left_out - {parameter.name}

    def _change(self, name: str, value: Any) -> None:
        self._settings = self._settings | {name: value}  # a new dict, so that a failed step can put back the old

    def __repr__(self) -> str:
        settings = ", ".join(f"{name}={label(value)!r}" for name, value in self._settings.items())
        return f"{type(self).__name__}({settings})"


def _signature(parameters: dict[str, Parameter]) -> inspect.Signature:
    """What `help` and a notebook show. The rule's parameters are the `kwargs`."""
    defaults = {name: parameter.default for name, parameter in parameters.items()} | {"reporters": None, "rng": None}
    keywords = [inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=v) for name, v in defaults.items()]
    return inspect.Signature([*keywords, inspect.Parameter("kwargs", inspect.Parameter.VAR_KEYWORD)])


@functools.lru_cache(maxsize=64)
def _own_keywords(model_class: type) -> frozenset[str]:
    constructors = [vars(base)["__init__"] for base in model_class.__mro__[:-1] if "__init__" in vars(base)]
    listed = (list(inspect.signature(each).parameters.values())[1:] for each in constructors if not is_ours(each))
    named = (p.name for parameters in listed for p in parameters if p.kind not in (p.VAR_KEYWORD, p.VAR_POSITIONAL))
    return frozenset(named) - {"rng"}


def _seed_from(rng: Any) -> int:
    if rng is None:
        return secrets.randbelow(10**9)  # short enough to copy by eye
    if isinstance(rng, numbers.Real | str):
        return SEED.check(rng)
    return int(np.random.default_rng(rng).integers(2**53))
