"""Curves of earlier runs beside the present one, each named by what differs in how it was trained."""

from ...display.colours import BLACK, of_series
from ...display.histories import error_axis, measures, suits_log
from ...display.plots import Axis, Line, Plot, as_points
from ...tasks.table import OPTIONS
from . import editing
from .kept import DECIDE_WEIGHTS, IN_UNITS, Kept, checksum
from .session import Session
from .typed import caption

MOST_KEPT = 6
_OF_TABLES = frozenset(map(caption, OPTIONS))
_TOTALS = ("learning-trials", "retention-trials")
_COLOURS = [of_series(number) for number in (2, 3, 4, 5, 0, 8)]  # not as the held-out error or the present run is


def compared(session: Session) -> str | None:
    """The measure that is drawn, if the run has any."""
    known = measures(session.model)
    return session.compared if session.compared in known else next(iter(known), None)


def keep(session: Session) -> None:
    """The present run's curves, which stops it."""
    if not session.model.progress.ticks:
        raise ValueError("There is no curve to keep yet. Run the model first.")
    session.stop()
    curve, session.compared = Kept.of(session.trainer), compared(session)  # another protocol has another first one
    if not any(map(curve.is_same, session.kept)):
        if len(session.kept) == MOST_KEPT:
            raise ValueError(f"{MOST_KEPT} curves are kept already. Forget one first.")
        session.kept = (*session.kept, curve)
        session.amend_steps("kept", lambda kept: kept if any(map(curve.is_same, kept)) else (*kept, curve)[:MOST_KEPT])


def forget(session: Session, curve: Kept | None = None) -> None:
    """One of the kept curves, or all."""
    session.before("forget")
    session.kept = tuple(each for each in session.kept if curve and each is not curve)


def rerun(session: Session) -> None:
    """Keep the present curve, and run again for as long from the same start: its seed, shape and edits by hand."""
    if session.model.progress.ticks:
        keep(session)
    elif not session.kept:
        raise ValueError("There is no run to repeat yet. Run the model first.")
    last = Kept.of(session.trainer) if session.model.progress.ticks else session.kept[-1]
    rows = checksum(session.model.settings) if session.model.progress.ticks else last.rows
    given, is_same_task = session.given, checksum(session.wanted) == rows
    for name in DECIDE_WEIGHTS if is_same_task else ():
        if name in last.start and name not in given and session.exhibit.resolve(given)[name] != last.start[name]:
            given = given | {name: last.start[name]}
    session.start(session.exhibit.build(given, last.start["random_seed"]), "rerun")
    session.given, session.trainer.until = given, session.model.runner.last_step or last.ticks
    editing.repeat(session, last.edits_at_start)


def names(runs: list[Kept]) -> list[str]:
    """By the facts in which they differ. If there are none, by the main ones."""
    all_facts = [run.facts | _version(run, runs) for run in runs]
    subjects = dict.fromkeys(subject for facts in all_facts for subject in facts)
    of_rules = {name for run in runs for name in run.of_rule}

    def differs(subject: str) -> bool:
        return len({facts.get(subject) for facts in all_facts if subject in facts or subject not in of_rules}) > 1

    differing = list(filter(differs, subjects)) or ["rule", "protocol", "schedule", "block", "learning-rate"]
    if "target-function" in differing:  # what was chosen to suit each task goes without saying
        differing = [name for name in differing if not all(name in run.chosen for run in runs)]
        differing = [name for name in differing if name not in _OF_TABLES or _differs_in_one_table(name, all_facts)]
    if "schedule" in differing:  # a written one has no totals, which is no reason to give the others' like ones
        in_blocks = [facts for facts in all_facts if not facts.get("schedule")]
        alike = [name for name in _TOTALS if len({facts.get(name) for facts in in_blocks}) == 1]
        differing = [name for name in differing if name not in alike]
    bare = ("rule", "target-function", "protocol")  # their values speak for themselves

    def name(run: Kept, facts: dict[str, str]) -> str:
        return "; ".join(
            f"{subject} " * (subject not in bare) + facts[subject] + " (not in all stages)" * (subject in run.in_part)
            for subject in differing
            if facts.get(subject)
        )

    return [name(run, facts) or "unchanged" for run, facts in zip(runs, all_facts, strict=True)]


def _differs_in_one_table(option: str, all_facts: list[dict[str, str]]) -> bool:
    readings = {(facts.get("target-function"), facts.get(option)) for facts in all_facts}
    return len(readings) > len(dict(readings))


def _version(run: Kept, runs: list[Kept]) -> dict[str, str]:
    """A fact for a table that has the name and the options of another, but other rows."""

    def reading(each: Kept) -> list[str | None]:
        return [each.facts.get(subject) for subject in ("target-function", *_OF_TABLES)]

    versions = list(dict.fromkeys(other.rows for other in runs if other.rows and reading(other) == reading(run)))
    return {"table's version": str(versions.index(run.rows) + 1)} if run.rows and len(versions) > 1 else {}


def comparison(session: Session, measure: str, log: bool) -> Plot:
    """A curve of errors in other units than the present task's is only named."""
    model, now = session.model, Kept.of(session.trainer)
    runs = [*session.kept, *[now] * (not any(map(now.is_same, session.kept)))]
    what = now.units if measure == "epoch_error" else measure.replace("_", " ")
    lines = []
    for number, (run, name) in enumerate(zip(runs, names(runs), strict=True)):
        points = run.curves.get(measure, as_points([]))
        if measure in IN_UNITS and run.units != now.units:
            points, name = as_points([]), f"{name} (in other units, not drawn)"
        if run is not now:
            lines.append(Line(f"{number + 1}: {name}", points, _COLOURS[number]))
        elif run.ticks or model.diverged:
            lines.append(Line(f"this run: {name}", points, BLACK))
    log = log and (session.log_scale or suits_log(lines))
    y = error_axis(what, log, lines) if measure.endswith("error") else Axis(what)
    y = Axis(what, 0, 1) if measure.endswith("accuracy") else y
    x = Axis(f"{model.TICK.title()}s", 0, 10 if all(run.ticks < 10 for run in runs) else None, whole=True)
    return Plot("Runs compared", x, y, lines, is_keyed=True)
