"""What a worker does: turn groups of runs into rows, side by side where they compile and one by one where not."""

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
from ..runs.stopping import OK, Batch, Report, run_to_end
from .batches import UNEXPLAINED, Alone, SideBySide, status_of
from .design import Group
from .format_1 import model_as_it_was
from .plan import Plan


class Rows:
    """A group's results as they come in."""

    def __init__(self, plan: Plan, group: Group) -> None:
        self.plan, self.group = plan, group
        self.status = np.full(len(group.runs), OK, dtype=object)
        self.settings: dict[str, Any] = {}  # a model's, to show what was left out
        self._parts: list[list[np.ndarray]] = []

    def add(self, report: Report) -> None:
        """Its members are places in the group. A run's last status holds for all its rows."""
        members, count = report.members, len(report.members)
        if not count:
            return
        self.status[members] = report.status
        columns = [report.step, *(report.measures.get(name, np.nan) for name in self.plan.measures)]
        self._parts.append([members, *(np.broadcast_to(column, count) for column in columns)])

    def table(self) -> pd.DataFrame:
        """A row for each report of each run."""
        group, named = self.group, label if self.plan.began_in_format_1 else row_label
        members, steps, *measures = map(np.concatenate, zip(*self._parts, strict=True))
        settings = {
            name: _shown(named(self.settings.get(name) if value is None else value))
            for name, value in group.settings.items()
        }
        settings |= {name: values[members] for name, values in group.data.items()}
        results = dict(zip(self.plan.measures, measures, strict=True))
        results |= {
            name: results[name] == 1
            for name, measure in self.plan.model_class.MEASURES.items()
            if measure.kind is bool and name in results
        }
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


def _shown(value: Any) -> Any:
    return np.nan if value is None else value if isinstance(value, str | int | float) else str(value)


def run_pickled(job: bytes) -> tuple[pd.DataFrame, list[str]]:
    """Cloudpickle can carry a rule from a notebook or a script to any executor's workers."""
    return run_groups(*cloudpickle.loads(job))


def run_groups(plan: Plan, groups: list[Group]) -> tuple[pd.DataFrame, list[str]]:
    """The rows, in order, and the reasons for any that ran on the agents."""
    tables, reasons = [], []
    with quietly():
        for group in groups:
            rows, engine, left = Rows(plan, group), plan.engine, range(len(group.runs))
            try:
                if engine != "agents" and plan.model_class in MODELS.values():  # a subclass may do anything in its step
                    left = _side_by_side(plan, rows)
            except NotCompilable as reason:
                if engine == "compiled":
                    raise
                reasons.append(str(reason))
                rows, engine = Rows(plan, group), "agents"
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


def model_of(plan: Plan, group: Group, member: int) -> BaseModel:
    """One run's model, before its first step."""
    settings = group.settings_of(member)
    return model_as_it_was(plan.model_class, settings) if plan.began_in_format_1 else plan.model_class(**settings)


def _reports(plan: Plan, model: BaseModel, batch: Batch) -> Iterator[Report]:
    return run_to_end(batch, plan.last_step(model.runner.activity.last_step), plan.stop, plan.every)


def _alone(plan: Plan, rows: Rows, member: int, engine: str) -> str | None:
    """Gives the reason if it ran on the agents against its will."""
    members = np.array([member])
    try:
        model = model_of(plan, rows.group, member)
        rows.settings, model.engine = model.settings, engine
        for report in _reports(plan, model, Alone(model, plan.measures)):
            rows.add(report._replace(members=members[report.members]))
    except NotCompilable:
        raise
    except Exception as error:
        rows.add(Report(members, 0, {}, status_of(error)))
        return None
    return model.why_not_compiled


def _side_by_side(plan: Plan, rows: Rows) -> Any:
    """Gives the members that have to be made again by themselves."""
    group = rows.group
    try:
        model = model_of(plan, group, 0)
    except Exception:
        return range(len(group.runs))  # each may fail in its own way, or not at all
    rows.settings, left = model.settings, []
    for report in _reports(plan, model, SideBySide(model, group.seeds, group.data)):
        unexplained = np.broadcast_to(report.status == UNEXPLAINED, len(report.members))
        left += report.members[unexplained].tolist()
        rows.add(report.without(unexplained))
    return left
