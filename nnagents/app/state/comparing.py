"""Curves of earlier runs beside the present one, each named by what differs in how it was trained."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ...display.colours import BLACK, of_series
from ...display.histories import error_axis, measures
from ...display.plots import Axis, Line, Plot, as_points
from ...tasks.table import OPTIONS
from . import editing
from .session import Session
from .trainer import Trainer
from .typed import caption

MOST_KEPT = 6
_OF_TABLES = frozenset(map(caption, OPTIONS))
_DECIDE_WEIGHTS = ("hidden", "weight_range")  # with the seed


@dataclass(frozen=True, eq=False)
class Kept:
    """A run's curves by their measures, and the `facts` of its training by their captions."""

    curves: dict[str, np.ndarray]
    facts: dict[str, str]
    ticks: int
    settings: dict[str, Any]
    task: Any
    chosen: frozenset[str]  # the captions of the settings that were left to the model
    edits_at_start: tuple[Any, ...]

    @classmethod
    def of(cls, trainer: Trainer) -> "Kept":
        """As it is now."""
        model = trainer.model
        curves = {name: trainer.curves.of(name) for name in measures(model)}
        facts, chosen = trainer.changes.facts(trainer.now, model.TICK), frozenset(map(caption, model.chosen))
        settings, task = model.settings_outside_stage, getattr(model, "task", None)
        return cls(curves, facts, model.progress.ticks, settings, task, chosen - {"seed"}, trainer.edits_at_start)

    def is_same(self, other: "Kept") -> bool:
        """Whether the two would be drawn and named alike."""
        return (self.facts, self.ticks) == (other.facts, other.ticks) and self.task is other.task


def compared(session: Session) -> str | None:
    """The measure that is drawn, if the run has any."""
    known = measures(session.model)
    return session.compared if session.compared in known else next(iter(known), None)


def keep(session: Session) -> None:
    """The present run's curves, which stops it."""
    if not session.model.progress.ticks:
        raise ValueError("There is no curve to keep yet. Train first.")
    session.stop()
    curve = Kept.of(session.trainer)
    if not any(map(curve.is_same, session.kept)):
        if len(session.kept) == MOST_KEPT:
            raise ValueError(f"{MOST_KEPT} curves are kept already. Press forget first.")
        session.kept = (*session.kept, curve)


def forget(session: Session) -> None:
    """All the kept curves."""
    session.before("forget")
    session.kept = ()


def rerun(session: Session) -> None:
    """Keep the present curve, and run again for as long from the same start: its seed, shape and edits by hand."""
    if session.model.progress.ticks or not session.kept:
        keep(session)
    last = Kept.of(session.trainer) if session.model.progress.ticks else session.kept[-1]
    given, is_same_task = session.given, session.wanted.get("target_function") is last.settings.get("target_function")
    for name in _DECIDE_WEIGHTS if is_same_task else ():
        if name in last.settings and name not in given and session.exhibit.resolve(given)[name] != last.settings[name]:
            given = given | {name: last.settings[name]}
    session.start(session.exhibit.build(given, last.settings["random_seed"]), "rerun")
    session.given, session.trainer.until = given, session.model.runner.last_step or last.ticks
    editing.repeat(session, last.edits_at_start)


def names(runs: list[Kept]) -> list[str]:
    """By the facts in which they differ. If there are none, by the rule and the rate."""
    subjects = dict.fromkeys(subject for run in runs for subject in run.facts)
    of_rules = {caption(name) for run in runs for name in getattr(run.settings.get("rule"), "parameters", ())}

    def differs(subject: str) -> bool:
        return len({run.facts.get(subject) for run in runs if subject in run.facts or subject not in of_rules}) > 1

    differing = list(filter(differs, subjects)) or ["rule", "learning-rate"]
    if "target-function" in differing:  # a table's options and what was chosen to suit each task go without saying
        differing = [name for name in differing if name not in _OF_TABLES and not all(name in r.chosen for r in runs)]
    bare = ("rule", "target-function", "protocol")  # their values speak for themselves
    return [
        "; ".join(
            f"{subject} " * (subject not in bare) + run.facts[subject]
            for subject in differing
            if run.facts.get(subject)
        )
        or "unchanged"
        for run in runs
    ]


def comparison(session: Session, measure: str, log: bool) -> Plot:
    """Errors are in the units of the present task. A curve in other units is only named."""
    model, now = session.model, Kept.of(session.trainer)
    runs = [*session.kept, *[now] * (not any(map(now.is_same, session.kept)))]
    has_units = measure in ("epoch_error", "test_error")
    what = model.task.error_name if measure == "epoch_error" else measure.replace("_", " ")
    lines = []
    for number, (run, name) in enumerate(zip(runs, names(runs), strict=True)):
        points = run.curves.get(measure, as_points([]))
        if has_units and run.task.error_name != model.task.error_name:
            points, name = as_points([]), f"{name} (in other units, not drawn)"
        elif has_units:
            points = as_points([(tick, run.task.error_in_units(error)) for tick, error in points.tolist()])
        if run is not now:
            lines.append(Line(f"{number + 1}: {name}", points, of_series((number + 2) % 6)))  # not as the tests are
        elif run.ticks:
            lines.append(Line(f"this run: {name}", points, BLACK))
    y = error_axis(what, log, lines) if measure.endswith("error") else Axis(what)
    y = Axis(what, 0, 1) if measure.endswith("accuracy") else y
    x = Axis(f"{model.TICK.title()}s", 0, 10 if all(run.ticks < 10 for run in runs) else None, whole=True)
    return Plot("Runs compared", x, y, lines, is_keyed=True)
