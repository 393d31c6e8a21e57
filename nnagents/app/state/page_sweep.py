"""A sweep in a thread of its own, which never touches the page: that asks how far it has got."""

import inspect
import threading
import time
from typing import Any

import numpy as np
import pandas as pd

from ...core.parameters import Settings, label
from ...models import BaseModel
from ...models.extensions import row_label
from ...models.saving import to_data
from ...sweeps import Experiment
from ...sweeps.rounds import rounds
from .exhibits import Exhibit

UNWATCHED_SECONDS = 180  # then it waits for its tab to come back. A hidden tab still asks once a minute
_MOST_STAGES = 12  # whose ends are all kept
_TURN_SECONDS = 0.002  # after which it lets a page's thread in


class _Cancelled(BaseException):
    """Not an Exception, which would pass for a fault of the run."""


class PageSweep:
    """It goes in rounds of a few seeds for every setting, and keeps whole rounds only."""

    def __init__(
        self, exhibit: Exhibit, varied: dict[str, list[Any]], fixed: Settings, options: dict[str, int]
    ) -> None:
        self.exhibit, self.varied, self.fixed, self.options = exhibit, varied, fixed, options
        first = fixed | {name: values[0] for name, values in varied.items()}
        own, extras = exhibit.settings(first), exhibit.extras
        _require_made_by_keywords(exhibit, first)
        reporters = extras.pop("reporters", None)
        grid = {name: [value] for name, value in (own | extras).items()} | varied
        protocols = varied.get("protocol") or [own.get("protocol")]
        stages = max(protocol.periods if protocol else 0 for protocol in protocols)
        self.stages = stages if stages <= _MOST_STAGES else 0
        more: dict[str, Any] = {"reporters": reporters, **options} | ({"every": "stage"} if self.stages > 1 else {})
        self._experiment = Experiment(exhibit.model_class, grid, **more)
        self.total = self._experiment.design.run_count
        self.table = pd.DataFrame()
        self.is_running = False
        self.failure: Exception | None = None
        self.setting: int | None = None  # the one whose runs are listed
        self.stage: int | None = None  # the one whose end is shown, if not the last
        self.measure: str | None = None  # the one that is drawn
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
        return [self.table, self.fixed]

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
                table = pd.concat([self.table, rows]).sort_values("run", kind="stable", ignore_index=True)
                self._watch(rows["run"].to_numpy(), 1.0)
                self.table = table
        except _Cancelled:
            pass
        except Exception as error:
            self.failure = error
        self.is_running = False

    def _watch(self, runs: np.ndarray, share: Any) -> None:
        self._shares[runs] = share
        if time.monotonic() - self._paused_at > _TURN_SECONDS:
            time.sleep(0)
            self._paused_at = time.monotonic()
        while time.monotonic() - self._asked_at > UNWATCHED_SECONDS and not self._cancelled.wait(0.5):
            continue
        if self._cancelled.is_set():
            raise _Cancelled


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
