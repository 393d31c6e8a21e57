"""The same run again with another rule or rate, drawn over the curves kept so far."""

from dataclasses import dataclass
from typing import Any

from .. import charts
from ..session import Session
from ..widgets import Bench, Live, box, button, chart, setting, text

MOST_KEPT = 6


@dataclass(frozen=True)
class Kept:
    name: str
    points: list[list[float]]
    start: dict[str, Any]  # the settings that decide the starting weights


def keep(session: Session) -> None:
    model = session.model
    if not model.epoch:
        raise ValueError("There is no curve to keep yet. Train first.")
    if len(session.kept) == MOST_KEPT:
        raise ValueError(f"{MOST_KEPT} curves are kept already. Forget them first.")
    name = f"{len(session.kept) + 1}: {model.network.rule.name}, {model.learning_rate:g}"
    session.trainer.stop()
    session.kept.append(
        Kept(
            name,
            charts.curve(model, "epoch_error"),
            {name: model.settings[name] for name in ("random_seed", "weight_range")},
        )
    )


def rerun(session: Session) -> None:
    """From the last kept run's seed and weight range, and for as long."""
    last = session.kept[-1]
    model = session.model_class(**session.given | last.start)
    if model.weight_range != session.wanted["weight_range"]:
        session.given["weight_range"] = model.weight_range
    session.start(model)
    session.trainer.until = int(last.points[-1][0])


def compare(bench: Bench) -> None:
    session = bench.session
    text(
        "Keep a curve, change the rule or the learning-rate, and rerun from the same weights, with the same examples.",
        "hint",
    )
    with box("strip"):
        button(bench, "keep this curve", lambda: keep(session))
        button(bench, "rerun", lambda: rerun(session), disabled=not session.kept)
        button(bench, "forget", session.kept.clear, disabled=not session.kept)
    if "rule" in session.parameters:
        with box("pairs"):
            for name in ("rule", *session.wanted["rule"].parameters):
                setting(bench, name)
    Live(bench, _curves)


def _curves(bench: Bench) -> None:
    chart("Runs compared", charts.errors(bench.session.model, bench.session.kept, log=True))
