"""What can be set. Validation, widgets, command-line options and the reference all come from these declarations."""

import difflib
import math
import numbers
import re
import reprlib
import sys
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any

Settings = dict[str, Any]


def did_you_mean(word: object, known: Iterable[str]) -> str:
    """The end of an error message: the known name that is nearest to a misspelt one, if any is near."""
    known = {name.lower(): name for name in known}
    spelt = str(word).strip().lower()
    containing = [name for name in known if len(spelt) > 2 and spelt in name]
    near = difflib.get_close_matches(spelt, containing, n=1, cutoff=0) or difflib.get_close_matches(spelt, known, n=1)
    return f" Did you mean {known[near[0]]!r}?" if near else ""


def refusal(name: str, value: object, allowed: str, known: Iterable[str] = ()) -> ValueError:
    """The error for a value that is not allowed."""
    hint = did_you_mean(value, known) if isinstance(value, str) else ""
    value = float(value) if isinstance(value, float) else value  # NumPy's would show as np.float64(...)
    return ValueError(f"{name} is {reprlib.repr(value)}, but must be {allowed}.{hint}")


def require_flag(name: str, value: object) -> None:
    """Refuse anything but True and False: "no" would count as true."""
    if isinstance(value, str) or value not in (True, False):
        raise refusal(name, value, "True or False")


def require_subclass(name: str, value: object, base: type) -> None:
    """Refuse anything but a class of that kind."""
    if not (isinstance(value, type) and issubclass(value, base)):
        raise refusal(name, value, f"a subclass of {base.__name__}")


def label(value: Any) -> Any:
    """A setting as tables and pages show it: rules, tasks and activations go by their names."""
    return getattr(value, "name", value)


@dataclass(frozen=True)
class Parameter:
    """A keyword of a model. A default of None leaves the choice to the model; a live one may change mid-run.

    In the body of a model's class it is also the attribute by which the setting is read and changed.
    """

    name: str
    default: Any
    help: str = ""
    _: KW_ONLY
    live: bool = False

    def __get__(self, model: Any, owner: type | None = None) -> Any:
        return self if model is None else label(model._settings[self.name])

    def __set__(self, model: Any, value: Any) -> None:
        model._set(self, value)

    @property
    def allowed(self) -> str:
        """What it may be, as the end of "it must be ..."."""
        raise NotImplementedError

    def check(self, value: Any) -> Any:
        """The value in its standard form, or a ValueError."""
        raise NotImplementedError

    def parse(self, text: str) -> Any:
        """The same for text from a command line, a URL or a text box. It may be quoted, as messages show it."""
        return self.check(_unquoted(text))


@dataclass(frozen=True)
class Number(Parameter):
    """A number within limits."""

    _: KW_ONLY
    low: float = -math.inf
    high: float = math.inf
    whole: bool = False
    words: tuple[str, ...] = ()  # allowed beside numbers
    slider: tuple[float, float, float] | None = None  # from, to, step

    @property
    def allowed(self) -> str:
        text = "a whole number" if self.whole else "a number"
        low, high = (f"{end:,}" if self.whole else str(end) for end in (self.low, self.high))  # as `parse` takes them
        if math.isfinite(self.low):
            text += f" from {low} to {high}" if math.isfinite(self.high) else f" of {low} or more"
        elif math.isfinite(self.high):
            text += f" of {high} or less"
        return " or ".join([text, *map(repr, self.words)])

    def check(self, value: Any) -> Any:
        if isinstance(value, str) and value in self.words:
            return value
        if isinstance(value, float | int | numbers.Real) and not isinstance(value, bool):
            number: Any = value if isinstance(value, numbers.Rational) else float(value)  # not NumPy's float32
            if (
                self.low <= number <= self.high
                and abs(number) <= sys.float_info.max
                and not (self.whole and number % 1)
            ):
                return int(number) if self.whole else float(number)
        raise refusal(self.name, value, self.allowed, self.words)

    def parse(self, text: str) -> Any:
        text = _unquoted(text).replace("−", "-")
        if self.whole and re.fullmatch(r"[1-9][0-9]{0,2}(,[0-9]{3})+", text):
            text = text.replace(",", "")
        if self.whole and re.fullmatch(r"[1-9][0-9]{0,2}\.000", text):
            raise refusal(self.name, text, "written without a point, as in 1 or 1000")
        if not self.whole and re.fullmatch(r"[-+]?[0-9]*,[0-9]+", text):
            raise refusal(self.name, text, "written with a point for decimals, as in 0.5, and with no comma")
        try:
            value: Any = int(text) if text.isdigit() else float(text)  # a long seed would not survive float()
        except ValueError:
            value = text
        return self.check(value)


@dataclass(frozen=True)
class Choice(Parameter):
    """One of a few names. If `options` maps names to objects of a `kind`, any object of that kind will do too."""

    _: KW_ONLY
    options: Collection[str]
    kind: type | tuple[()] = ()

    @property
    def allowed(self) -> str:
        own = [f"your own {self.kind.__name__}"] if isinstance(self.kind, type) else []
        return ", or ".join([f"one of {', '.join(self.options)}"] * bool(self.options or not own) + own)

    def check(self, value: Any) -> Any:
        if isinstance(value, self.kind):
            return value
        if isinstance(value, str) and value in self.options:
            return self.options[value] if isinstance(self.options, Mapping) else value
        raise refusal(self.name, value, self.allowed, self.options)


@dataclass(frozen=True)
class Converted(Parameter):
    """A value with several spellings. `convert` gives the standard one, or None for a value that it does not know."""

    _: KW_ONLY
    convert: Callable[[Any], Any]
    spellings: str
    options: Collection[str] = ()  # offered in the dashboard and in "did you mean"

    @property
    def allowed(self) -> str:
        return self.spellings

    def check(self, value: Any) -> Any:
        converted = self.convert(value)
        if converted is None:
            raise refusal(self.name, value, self.allowed, self.options)
        return converted


def _unquoted(text: str) -> str:
    return re.sub(r"""^(['"])(.+)\1$""", r"\2", text.strip())


def check_names(given: Iterable[str], declared: Collection[str], owner: str) -> None:
    """Refuse a keyword that is not declared."""
    for name in given:
        if name not in declared:
            hint = did_you_mean(name, declared) or f" It has {', '.join(declared)}."
            raise ValueError(f"{owner} has no parameter {name!r}.{hint}")


SEED = Number(
    "random_seed", None, "The same seed gives the same run; drawn if left out.", low=0, high=2**63 - 1, whole=True
)
ENGINE = Choice(
    "engine",
    "auto",
    "What does the arithmetic. The numbers are the same; auto compiles if it can and that pays.",
    options=("agents", "compiled", "auto"),
    live=True,
)
