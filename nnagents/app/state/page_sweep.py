"""A sweep in a thread of its own, which never touches the page: that asks how far it has got."""

import inspect
import math
import threading
import time
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from ...core.parameters import Settings, label
from ...display.stages import has_fixed_length
from ...display.sweep_curves import MOST_CURVES
from ...models import BaseModel
from ...models.extensions import row_label
from ...models.saving import to_data
from ...sweeps import Experiment
from ...sweeps.rounds import rounds
from .exhibits import Exhibit
from .typed import caption

UNWATCHED_SECONDS = 180  # then it waits for its tab to come back. A hidden tab still asks once a minute
_MOST_STAGES = 24  # whose ends are all kept
_FEWEST_POINTS, _MOST_POINTS, _MOST_ROWS, _MOST_PANELS = 10, 200, 100_000, 4
_MOST_REPORTS = 30  # points, where each calls reporters on a whole model
_TURN_SECONDS = 0.002  # after which it lets a page's thread in


class _Cancelled(BaseException):
    """Not an Exception, which would pass for a fault of the run."""


class PageSweep:
    """It goes in rounds of a few seeds for every setting, and keeps whole rounds only.

    Reporters make curves slow to measure, so with those it has them only if `to_show` asks for them at its start.
    """

    def __init__(
        self,
        exhibit: Exhibit,
        varied: dict[str, list[Any]],
        fixed: Settings,
        options: dict[str, int],
        to_show: Mapping[str, str],
    ) -> None:
        protocols = varied.get("protocol") or [exhibit.settings(fixed).get("protocol")]
        self.unused = set_by_every_stage(protocols, exhibit.parameters(fixed))  # whatever they are given as
        if in_vain := [name for name in varied if name in self.unused]:
            raise ValueError(
                f"Every stage of the protocol sets its own {caption(in_vain[0])}, so your values would not be used. "
                "Vary something else, or choose another protocol."
            )
        fixed = {name: value for name, value in fixed.items() if name not in self.unused}
        self.exhibit, self.varied, self.fixed, self.options = exhibit, varied, fixed, options
        first = fixed | {name: values[0] for name, values in varied.items()}
        own, extras = exhibit.settings(first), exhibit.extras
        _require_made_by_keywords(exhibit, first)
        reporters = extras.pop("reporters", None)
        grid = {name: [value] for name, value in (own | extras).items()} | varied
        self.held_in_stages = [n for n in varied | fixed if any(each and each.set_by_stages([n]) for each in protocols)]
        stages = max(protocol.periods if protocol else 0 for protocol in protocols)
        self.stages = stages if stages <= _MOST_STAGES else 0
        settings = math.prod(map(len, varied.values()))
        limit = _limit_to_curves(settings, len(protocols), stages)
        stride = None if limit else _stride(protocols, settings, options, bool(reporters))
        could_have_curves = bool(stages or "max_steps" in options)
        self.why_no_curves = (limit or "fewer or shorter runs") if could_have_curves and not stride else ""
        self.stage: int | None  # the one whose end is shown, if not the last
        self.missing_stage: int | None  # that was asked for
        self.measure: str | None  # the one that is drawn
        self.shows_curves: bool
        self.show(to_show)
        self.offers_curves = bool(stride)
        self.stride = stride if self.shows_curves or not reporters else None
        every = self.stride or ("stage" if self.stages > 1 else None)
        more: dict[str, Any] = {"reporters": reporters, "every": every, **options}
        self._experiment = Experiment(exhibit.model_class, grid, **more)
        self.total = self._experiment.design.run_count
        self.table = pd.DataFrame()  # the ends of the runs, and of their stages
        self.history = pd.DataFrame()  # those, and a row for every `stride` steps
        self.is_running = False
        self.failure: Exception | None = None
        self.setting: int | None = None  # the one whose runs are listed
        self._shares = np.zeros(self.total)
        self._cancelled = threading.Event()
        self._asked_at = self._paused_at = time.monotonic()
        self._thread = threading.Thread(target=self._work, daemon=True)

    @property
    def done(self) -> int:
        """How many runs are in the table."""
        return self.table["run"].nunique() if len(self.table) else 0

    @property
    def holdings(self) -> list[Any]:
        """Its large parts."""
        return [self.table, self.history, self.fixed]

    def show(self, wanted: Mapping[str, str]) -> None:
        """The measure, the stage and the curves, as a link has them."""
        self.measure, self.shows_curves = wanted.get("measure"), wanted.get("curves") == "on"
        self.show_stage(int(wanted.get("stage", self.stages)))

    def show_stage(self, number: int) -> None:
        """Its end, if that is kept, and otherwise the run's."""
        self.stage = number if number < self.stages else None
        self.missing_stage = number if number > self.stages else None

    def start(self) -> None:
        """Its thread."""
        self.is_running = True
        self._thread.start()

    def progress(self) -> float:
        """The share of all steps that has been taken. Asking keeps it going."""
        self._asked_at = time.monotonic()
        return float(self._shares.mean()) if self.is_running else self.done / self.total

    def cancel(self) -> None:
        """The thread ends at its next step, and adds nothing more."""
        self._cancelled.set()
        self.is_running = False

    def wait(self) -> None:
        """Until the thread has ended."""
        self._thread.join()

    def model_of(self, row: pd.Series) -> BaseModel:
        """One of its runs, at the start."""
        varied = {
            name: next(v for v in values if row[name] in (row_label(v), label(v)))
            for name, values in self.varied.items()
        }
        return self.exhibit.build(self.fixed | varied, int(row["random_seed"]))

    def _work(self) -> None:
        try:
            for rows in rounds(self._experiment, self._watch):
                history = pd.concat([self.history, rows]).sort_values("run", kind="stable", ignore_index=True)
                table = self._ends(history)
                self._watch(rows["run"].to_numpy(), 1.0)
                self.history, self.table = history, table
        except _Cancelled:
            pass
        except Exception as error:
            self.failure = error
        self.is_running = False

    def _ends(self, rows: pd.DataFrame) -> pd.DataFrame:
        is_end = ~rows.duplicated("run", keep="last")
        if self.stages > 1:
            is_end |= rows["stage_over"].eq(True) | (rows["step"] == 0)
        return rows[is_end].reset_index(drop=True)

    def _watch(self, runs: np.ndarray, share: Any) -> None:
        self._shares[runs] = share
        if time.monotonic() - self._paused_at > _TURN_SECONDS:
            time.sleep(0)
            self._paused_at = time.monotonic()
        while time.monotonic() - self._asked_at > UNWATCHED_SECONDS and not self._cancelled.wait(0.5):
            continue
        if self._cancelled.is_set():
            raise _Cancelled


def set_by_every_stage(protocols: list[Any], names: Iterable[str]) -> list[str]:
    """Those of some settings that these protocols never use. A run without one has None for it."""
    return [name for name in names if all(each and each.set_by_stages([name], every=True) for each in protocols)]


def _limit_to_curves(settings: int, protocols: int, stages: int) -> str:
    """The one that is passed, if any is."""
    limits = {
        "settings": (settings, MOST_CURVES),
        "protocols": (protocols, _MOST_PANELS),
        "stages": (stages, _MOST_STAGES),
    }
    return next((f"at most {most} {things}" for things, (count, most) in limits.items() if count > most), "")


def _stride(protocols: list[Any], settings: int, options: dict[str, int], has_reporters: bool) -> int | None:
    """The steps between the points of the settings' curves, unless those would be too many to keep."""
    steps = max(protocol.steps if protocol else options.get("max_steps", 0) for protocol in protocols)
    points = min(_MOST_REPORTS if has_reporters else _MOST_POINTS, _MOST_ROWS // (settings * options["seeds"]))
    if not steps or points < _FEWEST_POINTS:
        return None
    if all(map(has_fixed_length, filter(None, protocols))):
        return math.ceil(steps / points)
    # Runs that change stage at different times have no steps in common unless they report them all.
    return None if has_reporters or steps * settings * options["seeds"] > _MOST_ROWS else 1


def _require_made_by_keywords(exhibit: Exhibit, given: Settings) -> None:
    """A sweep calls the model's class, and would miss anything else that a user's function does."""
    if inspect.isfunction(exhibit.make):
        plain = exhibit.model_class(**exhibit.settings(given) | exhibit.extras, random_seed=0)
        first, second = (to_data(model, strict=False) for model in (plain, exhibit.build(given, 0)))
        if any(repr(first[part]) != repr(second[part]) for part in ("settings", "agents")):
            raise ValueError(
                f"{exhibit.title} changes the model after making it, which an experiment would not repeat. Do that in "
                "a protocol, or in the constructor of a subclass."
            )
