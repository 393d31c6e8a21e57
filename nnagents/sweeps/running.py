"""What a worker does: turn groups of runs into rows, side by side where they compile and one by one where not."""

import copy
import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import cloudpickle
import numpy as np
import pandas as pd

from ..core.parameters import label
from ..engines.interface import NotCompilable
from ..models import MODELS, BaseModel
from ..models.extensions import row_label
from ..runs.stopping import OK, Report, run_to_end
from .alone import Alone, status_of
from .design import AlikeRuns
from .format_1 import model_as_it_was
from .plan import Plan
from .side_by_side import UNEXPLAINED, SideBySide


class Collected:
    """A group's results as they come in."""

    def __init__(self, plan: Plan, group: AlikeRuns) -> None:
        self.plan, self.group = plan, group
        self.status = np.full(len(group.runs), OK, dtype=object)
        self.settings: dict[str, Any] = {}  # a model's, to show what was left out
        self._reporter_errors: dict[int, str] = {}
        self._parts: list[list[np.ndarray]] = []

    def add(self, report: Report, batch: Alone | SideBySide | None = None) -> None:
        """Its members are places in the group, and in the `batch`. A run's last status holds for all its rows."""
        members, count = report.members, len(report.members)
        if not count:
            return
        self.status[members] = report.status
        columns = [report.step, *(report.measures.get(name, np.nan) for name in self.plan.measures)]
        reported = np.full((len(self.plan.reporters), count), None)
        for place, member in enumerate(members.tolist() if batch and self.plan.reporters else ()):
            for row, reporter in zip(reported, self.plan.reporters.items(), strict=True):
                row[place] = self._reported(batch, member, *reporter)
        self._parts.append([members, *(np.broadcast_to(column, count) for column in columns), *reported])

    def _reported(self, batch: Any, member: int, name: str, reporter: Any) -> Any:
        try:
            return batch.look(member, lambda model: copy.deepcopy(reporter(model)))
        except NotCompilable:
            raise
        except Exception as error:
            self._reporter_errors.setdefault(member, f"{status_of(error)} (in the reporter {name!r})")
            return None

    def table(self) -> pd.DataFrame:
        """A row for each report of each run."""
        group, named = self.group, label if self.plan.began_in_format_1 else row_label
        members, steps, *measures = map(_joined, zip(*self._parts, strict=True))
        self.status[list(self._reporter_errors)] = list(self._reporter_errors.values())
        settings = {
            name: _shown(named(self.settings.get(name) if value is None else value))
            for name, value in group.settings.items()
        }
        settings |= {name: values[members] for name, values in group.data.items()}
        results = dict(zip([*self.plan.measures, *self.plan.reporters], measures, strict=True))
        flags = [name for name, measure in self.plan.model_class.MEASURES.items() if measure.kind is bool]
        flags += ["stage_over", "finished"] * ("until_met" in results)
        results |= {name: results[name] == 1 for name in flags if name in results}
        if "until_met" in results:
            results["until_met"] = results["until_met"].astype(float)
        results |= {name: pd.Series(results[name]).map(_with_nan).infer_objects() for name in self.plan.reporters}
        return pd.DataFrame(
            {
                "run": group.runs[members],
                **settings,
                "random_seed": group.seeds[members],
                "step": steps,
                **results,
                "status": self.status[members],
            }
        )


def _joined(parts: tuple[np.ndarray, ...]) -> np.ndarray:
    """NumPy would turn a missing value beside text into the text "nan"."""
    return np.concatenate(parts, dtype=object if any(part.dtype.kind == "U" for part in parts) else None)


def _shown(value: Any) -> Any:
    return np.nan if value is None else value if isinstance(value, str | int | float) else str(value)


def run_pickled(job: bytes) -> tuple[pd.DataFrame, list[str]]:
    """Cloudpickle can carry a rule from a notebook or a script to any executor's workers."""
    return run_groups(*cloudpickle.loads(job))


def run_groups(plan: Plan, groups: list[AlikeRuns]) -> tuple[pd.DataFrame, list[str]]:
    """The rows, in order, and the reasons for any that ran on the agents."""
    tables, reasons = [], []
    with quietly():
        for group in groups:
            rows, engine, left = Collected(plan, group), plan.engine, range(len(group.runs))
            try:
                if engine != "agents" and plan.model_class in MODELS.values():  # a subclass may do anything in its step
                    left = _side_by_side(plan, rows)
            except NotCompilable as reason:
                if engine == "compiled":
                    raise
                reasons.append(str(reason))
                rows, engine = Collected(plan, group), "agents"
            for member in left:
                if why_not_compiled := _alone(plan, rows, member, engine):
                    reasons.append(why_not_compiled)
                    engine = "agents"
            tables.append(rows.table())
    table = pd.concat(tables).drop_duplicates(["run", "step"], keep="last") if plan.every else pd.concat(tables)
    return table.sort_values(["run", "step"], ignore_index=True), reasons


@contextmanager
def quietly() -> Iterator[None]:
    """A run that diverges says so in its row."""
    thread, log = threading.get_ident(), logging.getLogger("nnagents")

    def from_elsewhere(record: logging.LogRecord) -> bool:
        return record.thread != thread

    log.addFilter(from_elsewhere)
    try:
        with np.errstate(all="ignore"):
            yield
    finally:
        log.removeFilter(from_elsewhere)


def model_of(plan: Plan, group: AlikeRuns, member: int) -> BaseModel:
    """One run's model, before its first step."""
    settings = group.settings_of(member)
    return model_as_it_was(plan.model_class, settings) if plan.began_in_format_1 else plan.model_class(**settings)


def _reports(plan: Plan, group: AlikeRuns, model: BaseModel, batch: Alone | SideBySide) -> Iterator[Report]:
    last_step, tell = plan.last_step(model.runner.last_step), plan.watch
    watch = (lambda now: tell(group.runs[now.members], now.step / max(1, last_step))) if tell else None
    return run_to_end(batch, last_step, plan.stop, plan.every, watch)


def _alone(plan: Plan, rows: Collected, member: int, engine: str) -> str | None:
    """Gives the reason if it ran on the agents against its will."""
    try:
        model = model_of(plan, rows.group, member)
        rows.settings, model.engine = model.settings, engine
        batch = Alone(model, member, plan.measures)
        for report in _reports(plan, rows.group, model, batch):
            rows.add(report, batch)
    except NotCompilable:
        raise
    except Exception as error:
        rows.add(Report(np.array([member]), 0, {}, status_of(error)))
        return None
    return model.why_not_compiled


def _side_by_side(plan: Plan, rows: Collected) -> Any:
    """Gives the members that have to be made again by themselves."""
    group = rows.group
    try:
        model = model_of(plan, group, 0)
    except Exception:
        return range(len(group.runs))  # each may fail in its own way, or not at all
    rows.settings, left = model.settings, []
    batch = SideBySide(model, group.seeds, group.data)
    for report in _reports(plan, group, model, batch):
        # Reporters need the state from before a failure, which only a model keeps.
        again = np.broadcast_to(
            report.status != OK if plan.reporters else report.status == UNEXPLAINED, len(report.members)
        )
        left += report.members[again].tolist()
        rows.add(report.only(~again), batch)
    return left


def _with_nan(value: Any) -> Any:
    return np.nan if value is None or value is pd.NA else value
