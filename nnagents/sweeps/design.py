"""Which runs a sweep makes. They are numbered, settings slowest and seeds fastest, and never all held at once."""

import math
import numbers
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence, Sized
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from ..core.parameters import SEED, Number, Settings, check_names, did_you_mean, label, refusal
from ..core.spelling import option
from ..engines.interface import is_data
from ..models import BaseModel
from ..runs.protocols import Protocol
from ..tables.frame import require_distinct_columns
from ..tasks import Task

MAX_RUNS = 10_000_000
_NEVER_DATA = ("tolerance",)  # the one float that the model keeps from its agents


@dataclass
class AlikeRuns:
    """Runs that can share a recording: they differ only in their seeds and in the numbers in `data`."""

    settings: Settings
    data: dict[str, np.ndarray]
    runs: np.ndarray
    seeds: np.ndarray

    def settings_of(self, i: int) -> Settings:
        """One run's keywords."""
        return (
            self.settings
            | {name: float(values[i]) for name, values in self.data.items()}
            | {"random_seed": int(self.seeds[i])}
        )


class Design:
    """A sweep's settings and seeds, checked."""

    def __init__(self, model_class: type[BaseModel], parameters: Any, seeds: Any, paired: bool) -> None:
        self.model_class, self.paired = model_class, paired
        self._declared: dict[Any, Any] = {}
        self._checked: dict[Any, Any] = {}
        self.is_grid = isinstance(parameters, Mapping)
        if self.is_grid:
            columns = {name: _listed(name, values) for name, values in parameters.items()}
            self.setting_count = math.prod(map(len, columns.values()))
        else:
            if isinstance(parameters, pd.DataFrame):
                require_distinct_columns(parameters)
                parameters = parameters.to_dict("records")
            rows = _listed("parameters", parameters)
            self.setting_count = len(rows)
        counted = (
            range(Number("seeds", None, low=1, whole=True).check(seeds)) if isinstance(seeds, numbers.Real) else seeds
        )
        self.seeds = _listed("seeds", [0] if seeds is None else counted)
        self.run_count = self.setting_count * len(self.seeds)
        if self.run_count > MAX_RUNS:
            raise ValueError(f"This sweep has {self.run_count:,} runs or more, but one may have at most {MAX_RUNS:,}.")
        self.values = self._checked_grid(columns) if self.is_grid else self._checked_list(rows)
        for name, values in self.values.items():
            _require_distinct_names(name, values)
        self._check_seeds(given=seeds is not None)
        if paired:  # otherwise a setting that comes twice has other seeds
            self._require_distinct_settings()
        self._own_seeds = self.values.get("random_seed")
        self._numbers = {
            name: np.array([v if is_data(v) and name not in _NEVER_DATA else math.nan for v in values])
            for name, values in self.values.items()
        }
        self._kinds = {
            name: _kinds(values, self._numbers[name]) for name, values in self.values.items() if name != "random_seed"
        }

    @property
    def names(self) -> list[str]:
        """Of the parameters that were given."""
        return list(self._kinds)

    def _checked_grid(self, columns: dict[str, Sequence[Any]]) -> dict[str, list[Any]]:
        checked = {}
        for rule in columns.get("rule", [None]):  # each has its own parameters
            checked = {name: [self._check(name, value, rule) for value in values] for name, values in columns.items()}
        return checked

    def _checked_list(self, rows: Sequence[Any]) -> dict[str, list[Any]]:
        for row in rows:
            if not isinstance(row, Mapping):
                raise refusal("parameters", row, "a dict of values to combine, or a list of dicts of settings")
        names = dict.fromkeys(name for row in rows for name in row)
        return {name: [self._check(name, row.get(name), row.get("rule")) for row in rows] for name in names}

    def _check(self, name: str, value: Any, rule: Any) -> Any:
        if value is None:
            return None
        if name == "engine":
            raise ValueError(
                "engine is not a setting to vary, since the numbers are the same on both. Choose one for the whole "
                f"sweep, as in {option('engine', 'agents')}."
            )
        key = rule if isinstance(rule, str) else id(rule)
        if key not in self._declared:
            self._declared[key] = self.model_class.declared({} if rule is None else {"rule": rule})
        parameter = self._declared[key].get(name)
        if parameter is None:
            if name in self.model_class.own_keywords():
                return value
            if name == "reporters":
                raise ValueError("reporters is not a setting to vary. Give it to the sweep: sweep(..., reporters=...).")
            self.model_class.declared({name: value} | ({} if rule is None else {"rule": rule}))
            if rule is not None:
                hint = did_you_mean(name, self._declared[key]) or " To give each rule its own, use a list of dicts."
                raise ValueError(
                    f"{self.model_class.__name__} has no parameter {name!r} with rule {label(rule)!r}.{hint}"
                )
            check_names([name], self._declared[key], self.model_class.__name__)
        if isinstance(parameter, Number):
            return parameter.check(value)
        memo = (id(parameter), value if isinstance(value, str) else id(value))  # a table is read only once
        if memo not in self._checked:
            self._checked[memo] = parameter.check(value), value  # kept, so that its id is not used again
        return self._checked[memo][0]

    def _check_seeds(self, given: bool) -> None:
        if "random_seed" in self.values and (given or not self.paired or None in self.values["random_seed"]):
            raise ValueError("Give every setting a random_seed, or else use seeds and paired, but not both.")
        ends = self.seeds if not isinstance(self.seeds, range) else (self.seeds[0], self.seeds[-1])
        largest = max(map(replace(SEED, name="A seed in seeds").check, ends))
        if not isinstance(self.seeds, range):
            self.seeds = np.array([int(seed) for seed in self.seeds])  # type: ignore[assignment]
            if len(np.unique(self.seeds)) < len(self.seeds):
                raise ValueError("seeds has a seed twice, which would count one run as two.")
        if not self.paired and (largest + 1) * self.setting_count > SEED.high:
            raise refusal(
                "The largest seed", largest, f"below {SEED.high // self.setting_count:,} for every run to have its own"
            )

    def _require_distinct_settings(self) -> None:
        shown = {name: list(map(_identity, values)) for name, values in self.values.items()}
        if self.is_grid:
            for name, values in shown.items():
                if (place := _first_repeat(values)) is not None:
                    twice = label(self.values[name][place])
                    raise ValueError(f"{name} has {twice!r} twice, which would count one run as two.")
        elif (place := _first_repeat(zip(*shown.values(), strict=True))) is not None:
            raise ValueError(f"Setting {place + 1} repeats an earlier one, which would count one run as two.")

    def _places(self, settings: np.ndarray) -> dict[str, np.ndarray]:
        """For each parameter, where these settings' values are in `values`."""
        if not self.is_grid or not self.values:
            return dict.fromkeys(self.values, settings)
        return dict(zip(self.values, np.unravel_index(settings, [len(v) for v in self.values.values()]), strict=True))

    def _seeds(self, runs: np.ndarray) -> np.ndarray:
        settings, turns = np.divmod(runs, len(self.seeds))
        if self._own_seeds is not None:
            return np.array([self._own_seeds[place] for place in self._places(settings)["random_seed"]])
        seeds = (
            self.seeds.start + self.seeds.step * turns
            if isinstance(self.seeds, range)
            else np.asarray(self.seeds)[turns]
        )
        return seeds if self.paired else seeds * self.setting_count + settings

    def table(self, runs: np.ndarray) -> pd.DataFrame:
        """These runs' settings and seeds. A setting is None if it is left out, or is an object without a name."""
        places, columns = self._places(runs // len(self.seeds)), {}
        for name in self.names:
            which, used = pd.factorize(places[name])
            labels = (label(self.values[name][place]) for place in used)
            columns[name] = np.array([v if isinstance(v, str | int | float) else None for v in labels], object)[which]
        return pd.DataFrame(columns | {"random_seed": self._seeds(runs)})

    def groups(self, runs: np.ndarray) -> list[AlikeRuns]:
        """These runs, sorted by their structure."""
        places, seeds = self._places(runs // len(self.seeds)), self._seeds(runs)
        structure = np.zeros(len(runs), np.int64)
        for name, kinds in self._kinds.items():
            structure = pd.factorize(structure * (len(kinds) + 1) + kinds[places[name]])[0]
        groups = []
        for members in np.split(np.argsort(structure, kind="stable"), np.bincount(structure).cumsum()[:-1]):
            first = {name: self.values[name][places[name][members[0]]] for name in self._kinds}
            data = {
                name: self._numbers[name][places[name][members]]
                for name in first
                if not self._kinds[name][places[name][members[0]]]
            }
            groups.append(AlikeRuns(first, data, runs[members], seeds[members]))
        return groups

    def structures(self) -> Iterator[AlikeRuns]:
        """At least one run of every structure."""
        for start in range(0, self.setting_count, 100_000):
            yield from self.groups(np.arange(start, min(start + 100_000, self.setting_count)) * len(self.seeds))


def _require_distinct_names(name: str, values: list[Any]) -> None:
    """Rows have only names, so two things with one name would be summarised as one."""
    named: dict[str, Any] = {}
    for value in {id(value): value for value in values if hasattr(value, "name")}.values():
        first = named.setdefault(value.name, value)
        if first != value and not (isinstance(value, Task | Protocol) and first.to_json() == value.to_json()):
            raise ValueError(f"{name} has two different values called {value.name!r}. Give each its own name.")


def _identity(value: Any) -> Hashable:
    return shown if isinstance(shown := label(value), str | int | float | None) else ("object", id(value))


def _first_repeat(values: Iterable[Hashable]) -> int | None:
    places: dict[Hashable, int] = {}
    return next((place for place, value in enumerate(values) if places.setdefault(value, place) != place), None)


def _kinds(values: list[Any], numbers: np.ndarray) -> np.ndarray:
    """0 for a value that is data, and otherwise a number that it shares with its equals."""
    seen: dict[Any, int] = {}
    kinds = np.zeros(len(values), np.int64)
    for i in np.flatnonzero(np.isnan(numbers)).tolist():
        kinds[i] = seen.setdefault(
            values[i] if isinstance(values[i], str | int | float) else ("object", id(values[i])), len(seen) + 1
        )
    return kinds


def _listed(name: str, values: Any) -> Sequence[Any]:
    if isinstance(values, str | Mapping) or not isinstance(values, Iterable):
        return [values]
    if isinstance(values, range):
        values = values[: 10**18]  # or len() could overflow
    elif isinstance(values, set | frozenset):
        values = sorted(values, key=str)  # a set's order would change from one process to the next
    elif not (isinstance(values, Sized) and hasattr(values, "__getitem__")) or isinstance(values, pd.Series):
        values = list(islice(values, MAX_RUNS + 1))
    if not len(values):
        raise ValueError(f"{name} is empty, so there would be no runs.")
    return values
