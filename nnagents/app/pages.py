"""The interface of each model, laid out as NetLogo's."""

import json
import time
from functools import partial
from typing import Any

import solara

from ..models import DeltaModel, PerceptronModel
from . import charts, verdicts, view
from .laboratory import laboratory
from .schedules import six_schedules
from .trainer import SPEEDS
from .widgets import Bench, Dialog, Live, NetworkView, Ticker, box, button, chart, control, monitor, setting, text

MOMENTS_A_SECOND = 6


def network_page(bench: Bench) -> None:
    session, model = bench.session, bench.session.model
    with box("column left"):
        text("1. Setup neural net:", "note", tag="h2")
        with box("strip"):
            button(bench, "setup", session.setup)
        text("2. Train neural net:", "note", tag="h2")
        _go_buttons(bench, "train")
        setting(bench, "learning_rate")
        setting(bench, "examples_per_epoch")
        Live(bench, _error_plot)
    with box("column middle"):
        _world(bench)
        with box("strip"):
            setting(bench, "target_function")
            _show_weights(bench)
            Live(bench, _output_monitor)
        with box("strip"):
            _seed(bench)
        Live(bench, _status)
    with box("column right"):
        text("3. Test neural net:", "note", tag="h2")
        with box("strip wrapping"):
            _test_inputs(bench)
            button(bench, "test", lambda: verdicts.test(session))
        laboratory(bench)
        if isinstance(model, PerceptronModel) and len(model.links) == 3 and not session.panel:
            with box("square"):
                Live(bench, _rule_learned)
    Dialog(lines=json.dumps(session.dialog), event_closed=bench.act(lambda _: session.dialog.clear()))


def delta_page(bench: Bench) -> None:
    session = bench.session
    with box("column left compact"):
        with box("strip"):
            button(bench, "setup", session.setup)
            button(bench, "Schmidt's values", session.reset)
        _go_buttons(bench, "go")
        for name in session.parameters:
            if name not in ("random_seed", "engine"):
                setting(bench, name, placeholder={"pause": "= block", "schedule": "or write: 10x(5L 2P) 50R"}.get(name))
    with box("column middle delta"):
        _world(bench)
        Live(bench, _trial_plots)
    with box("column right"):
        with box("strip"):
            Live(bench, _trial_monitors)
        with box("strip"):
            _seed(bench)
            _show_weights(bench)
        Live(bench, _status)
        laboratory(bench)
        if not session.panel:
            chart("Six schedules, at the end", six_schedules(session.wanted, session.model.random_seed))


def _go_buttons(bench: Bench, verb: str) -> None:
    trainer = bench.session.trainer
    with box("strip"):
        button(
            bench,
            verb,
            trainer.toggle,
            down=trainer.running and trainer.forever,
            forever=True,
            disabled=trainer.model.stopped,
        )
        button(bench, f"{verb} once", lambda: trainer.step("tick"), disabled=trainer.model.stopped)


def _world(bench: Bench) -> None:
    trainer = bench.session.trainer
    with box("strip above-view"):
        Live(bench, _ticks, every_frame=True)
        control(
            bench,
            "speed",
            "speed",
            trainer.speed,
            lambda stop: setattr(trainer, "speed", range(len(SPEEDS))[int(stop)]),
            stops=[speed.name for speed in SPEEDS],
        )
        for unit in ("example", "phase") if trainer.model.TICK == "epoch" else ("phase",):
            off = trainer.model.stopped or (unit == "phase" and trainer.is_large)
            button(bench, f"one {unit}", partial(trainer.step, unit), look="small", disabled=off)
    World(bench)


@solara.component
def World(bench: Bench) -> None:
    """The view asks for each frame once it has drawn the last: no thread, no backlog, and it stops with the tab."""
    session, trainer, frame = bench.session, bench.session.trainer, bench.frame.get()
    plan = solara.use_memo(
        lambda: json.dumps(view.layout(session.model)), [session.model, session.model.settings.get("target_function")]
    )

    def next_frame(_: Any) -> None:
        with session.reporting():
            session.trainer.frame()
        bench.frame.set(bench.frame.peek() + 1)
        bench.moment.set(int(time.monotonic() * MOMENTS_A_SECOND))
        if not session.trainer.running:
            bench.redraw()

    def inspect(name: str) -> None:
        session.selected, session.panel = name, "Inspect"

    with box("world"):
        NetworkView(
            plan=plan,
            scene=json.dumps(
                view.scene(trainer, session.show_weights, session.selected if session.panel == "Inspect" else None)
            ),
            event_picked=bench.act(inspect),
        )
        seconds = SPEEDS[trainer.speed].seconds if trainer.until is None else SPEEDS[-1].seconds
        Ticker(beat=json.dumps({"running": trainer.running, "frame": frame, "seconds": seconds}), event_due=next_frame)


def _show_weights(bench: Bench) -> None:
    control(bench, "switch", "show-weights?", bench.session.show_weights, lambda on: bench.store("show_weights", on)())


def _seed(bench: Bench) -> None:
    session = bench.session
    control(
        bench, "input", "seed", session.model.random_seed, session.set_seed, help="Type a seed to set up that very run."
    )
    control(
        bench,
        "switch",
        "keep-seed?",
        session.keep_seed,
        lambda on: bench.store("keep_seed", on)(),
        help="If off, setup draws a new seed.",
    )


def _test_inputs(bench: Bench) -> None:
    session, model = bench.session, bench.session.model
    if verdicts.has_choosers(model):
        for i in range(model.task.inputs):
            value = f"{session.test_inputs.get(i, model.task.scoring.off):g}"
            control(
                bench,
                "chooser",
                f"input-{i + 1}",
                value,
                partial(_choose_input, bench, i),
                options=[f"{model.task.scoring.off:g}", "1"],
            )
    else:
        row = verdicts.example_number(model)
        control(
            bench,
            "slider",
            "example",
            session.test_inputs.get(-1, 1),
            lambda n: session.test_inputs.update({-1: row.parse(n)}),
            range=row.slider,
            help=row.help,
        )


def _choose_input(bench: Bench, place: int, bit: str) -> None:
    bench.session.test_inputs[place] = float(bit)


def _ticks(bench: Bench) -> None:
    text(verdicts.ticks(bench.session.model), "ticks")


def _status(bench: Bench) -> None:
    tone, words = verdicts.status(bench.session)
    text(words, f"status {tone}")


def _error_plot(bench: Bench) -> None:
    chart("Error vs. Epochs", charts.errors(bench.session.model, bench.session.kept, bench.session.log_scale))


def _rule_learned(bench: Bench) -> None:
    chart("Rule Learned", charts.rule_learned(bench.session.model))


def _output_monitor(bench: Bench) -> None:
    outputs = view.activations(bench.session.trainer)[-bench.session.model.task.outputs :]
    monitor("output", " ".join(f"{output:.2f}" for output in outputs[:3]) + " …" * (len(outputs) > 3))


def _trial_monitors(bench: Bench) -> None:
    model: DeltaModel = bench.session.model
    monitor("trial", model.trial_kind or "none yet")
    monitor("correct", f"{model.correct:.6f}")
    monitor("incorrect", f"{model.incorrect:.6f}")


def _trial_plots(bench: Bench) -> None:
    model = bench.session.model
    chart("Identification", charts.over_trials(model, "Output", ["correct", "incorrect"], {"min": 0, "max": 1}))
    chart("Weights", charts.over_trials(model, "Weight", ["w1", "w2"]))
