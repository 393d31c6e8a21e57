"""What a worker does: turn groups of runs into rows, side by side where they compile and one by one where not."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import cloudpickle
import numpy as np
import pandas as pd

from ..core.chance import AGENT_STREAM, EXAMPLE_STREAM, stream_keys
from ..core.parameters import label
from ..core.usercode import located
from ..engines.agents import NotCompilable
from ..models import NetworkModel
from .design import Group
from .plan import Plan


class Rows:
    """A group's results as they come in."""

    def __init__(self, plan: Plan, group: Group) -> None:
        self.plan, self.group = plan, group
        self.status = np.full(len(group.runs), "ok", dtype=object)
        self.settings: dict[str, Any] = {}  # a model's, to show what was left out
        self._parts: list[list[np.ndarray]] = []

    def add(self, members: Any, step: int, measures: dict[str, Any]) -> None:
        if len(members):
            columns = [step, *(measures.get(name, np.nan) for name in self.plan.measures)]
            self._parts.append([np.asarray(members), *(np.broadcast_to(column, len(members)) for column in columns)])

    def table(self) -> pd.DataFrame:
        group = self.group
        members, steps, *measures = map(np.concatenate, zip(*self._parts, strict=True))
        settings = {
            name: _shown(self.settings.get(name) if value is None else value) for name, value in group.settings.items()
        }
        settings |= {name: values[members] for name, values in group.data.items()}
        results = dict(zip(self.plan.measures, measures, strict=True))
        results |= {
            name: results[name] == 1
            for name, kind in self.plan.model_class.MEASURES.items()
            if kind is bool and name in results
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
    value = label(value)
    return np.nan if value is None else value if isinstance(value, str | int | float) else str(value)


def run_pickled(job: bytes) -> tuple[pd.DataFrame, list[str]]:
    """Cloudpickle can carry a rule from a notebook or a script to any executor's workers."""
    return run_groups(*cloudpickle.loads(job))


def run_groups(plan: Plan, groups: list[Group]) -> tuple[pd.DataFrame, list[str]]:
    """The rows, in order, and the reasons for any that ran on the agents."""
    tables, reasons = [], []
    with quietly():
        for group in groups:
            rows = Rows(plan, group)
            try:
                left = range(len(group.runs)) if plan.engine == "agents" else _side_by_side(plan, rows)
            except NotCompilable as reason:
                if plan.engine == "compiled":
                    raise
                reasons.append(str(reason))
                rows, left = Rows(plan, group), range(len(group.runs))
            for member in left:
                _alone(plan, rows, member)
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


def _alone(plan: Plan, rows: Rows, member: int) -> None:
    step, measures = 0, {}
    try:
        model = plan.model_class(**rows.group.settings_of(member))
        rows.settings, history = model.settings, model.datacollector.model_vars
        while True:
            measures = {name: np.nan if history[name][-1] is None else history[name][-1] for name in plan.measures}
            if (
                step == plan.last_step(model.last_tick)
                or not model.running
                or (plan.stop and plan.stop.is_met(measures))
            ):
                break
            if plan.is_reported(step):
                rows.add([member], step, measures)
            model.step()
            if model.diverged:
                rows.status[member] = "diverged"
                break
            step += 1
    except Exception as error:
        rows.status[member] = " ".join(located(error, ()).split())
    rows.add([member], step, measures)


def many_runs(model: NetworkModel, group: Group) -> Any:
    """The group's runs, set up, on the compiled engine."""
    from ..engines.compiled import ManyRuns  # loads Numba

    runs = ManyRuns(model.network)
    runs.start(model.set_up, stream_keys(group.seeds, AGENT_STREAM), group.data)
    return runs


def _side_by_side(plan: Plan, rows: Rows) -> Any:
    """Gives the members that it has left to the agents."""
    group = rows.group
    plan.model_class.require_own_class()
    try:
        model = plan.model_class(**group.settings_of(0))
    except Exception:
        return range(len(group.runs))  # each may fail in its own way, or not at all
    rows.settings, runs = model.settings, many_runs(model, group)
    members, keys = np.arange(len(group.runs)), stream_keys(group.seeds, EXAMPLE_STREAM)
    last, length = plan.last_step(model.last_tick), model.tick_length
    step, stride, left = 0, 0, []
    before: dict[str, Any] = {}
    measures = model.measure(runs, 0, None, before)
    while True:
        measures = {name: np.broadcast_to(value, len(members)) for name, value in measures.items()}
        if stride == 1:
            rows.status[members[runs.failed]] = "diverged"
            rows.add(members[runs.failed], step - 1, _only(before, runs.failed))
        else:
            left += members[runs.failed].tolist()  # only they can tell at which step it happened
        done = ~runs.failed & (step == last or (plan.stop.is_met(measures) if plan.stop else False))
        reported = ~runs.failed if plan.is_reported(step) else done
        rows.add(members[reported], step, _only(measures, reported))
        going = ~(done | runs.failed)
        if not going.any():
            return left
        before = measures
        if not going.all():
            members, keys, before = members[going], keys[going], _only(measures, going)
            runs.keep(going)
        stride = 1 if model.MEASURES_EVERY_TICK or plan.stop else min(plan.every or last, last - step)
        error = runs.train(model.train_on, model.examples, model.rows(runs, keys, step * length, stride * length))
        step += stride
        measures = model.measure(runs, step, error / length, before)


def _only(measures: dict[str, Any], which: np.ndarray) -> dict[str, Any]:
    return {name: values[which] for name, values in measures.items()}
