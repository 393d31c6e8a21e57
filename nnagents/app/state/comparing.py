"""Curves of earlier runs beside the present one, each named by what differs in how it was trained."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ...display.colours import BLACK, of_series
from ...display.histories import error_axis, measures, steps_axis
from ...display.plots import Axis, Line, Plot, as_points
from .session import Session
from .trainer import Trainer
from .typed import caption

MOST_KEPT = 6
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

    @classmethod
    def of(cls, trainer: Trainer) -> "Kept":
        """As it is now."""
        model = trainer.model
        curves = {name: trainer.curves.of(name) for name in measures(model)}
        facts, chosen = trainer.changes.facts(trainer.now, model.TICK), frozenset(map(caption, model.chosen))
        return cls(curves, facts, model.progress.ticks, model.settings, model.task, chosen - {"seed"})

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
    """Keep the present curve, and run its seed again for as long. What decided its weights is not chosen anew."""
    if session.model.progress.ticks or not session.kept:
        keep(session)
    last = Kept.of(session.trainer) if session.model.progress.ticks else session.kept[-1]
    given, is_same_task = session.given, session.wanted.get("target_function") is last.settings.get("target_function")
    for name in _DECIDE_WEIGHTS if is_same_task else ():
        if name in last.settings and name not in given and session.exhibit.resolve(given)[name] != last.settings[name]:
            given = given | {name: last.settings[name]}
    session.start(session.exhibit.build(given, last.settings["random_seed"]), "rerun")
    session.given, session.trainer.until = given, last.ticks


def names(runs: list[Kept]) -> list[str]:
    """By the facts in which they differ. If there are none, by the rule and the rate."""
    subjects = dict.fromkeys(subject for run in runs for subject in run.facts)
    of_rules = {caption(name) for run in runs for name in getattr(run.settings.get("rule"), "parameters", ())}

    def differs(subject: str) -> bool:
        return len({run.facts.get(subject) for run in runs if subject in run.facts or subject not in of_rules}) > 1

    differing = list(filter(differs, subjects)) or ["rule", "learning-rate"]
    if "target-function" in differing:  # what was chosen to suit each task goes without saying
        differing = [name for name in differing if not all(name in run.chosen for run in runs)] or differing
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
    now = [Kept.of(session.trainer)] if session.model.progress.ticks else []
    runs = [*session.kept, *(run for run in now if not any(map(run.is_same, session.kept)))]
    has_units, units = measure in ("epoch_error", "test_error"), session.model.task.error_name
    lines = []
    for number, (run, name) in enumerate(zip(runs, names(runs), strict=True)):
        points = run.curves.get(measure, as_points([]))
        if has_units and run.task.error_name != units:
            points, name = as_points([]), f"{name} (in other units, not drawn)"
        elif has_units:
            points = as_points([(tick, run.task.error_in_units(error)) for tick, error in points.tolist()])
        is_kept = number < len(session.kept)
        colour = of_series(number) if is_kept else BLACK
        lines.append(Line(f"{number + 1 if is_kept else 'this run'}: {name}", points, colour))
    what = units if measure == "epoch_error" else measure.replace("_", " ")
    y = error_axis(what, log) if measure.endswith("error") else Axis(what)
    x = steps_axis(session.model) if all(run.ticks < 10 for run in runs) else Axis("Epochs", 0, whole=True)
    return Plot("Runs compared", x, y, lines, is_keyed=True)
