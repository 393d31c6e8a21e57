"""Ctrl-C at any moment leaves a run at the end of a step."""

import random
import signal
import subprocess
import sys

import pytest

from nnagents import MultilayerModel, load

pytestmark = pytest.mark.slow

SETTINGS = {"examples_per_epoch": 3, "momentum": 0.5, "learning_rate": 0.1, "random_seed": 1}


class Cooling(MultilayerModel):
    turns = 0

    def step(self):
        self.turns += 1
        self.learning_rate *= 0.999
        super().step()
        _ = self.accuracy  # a look can be interrupted too


def whole(model):
    weights = [link.weight for link in model.links]
    rows = [len(column) for column in model.datacollector.model_vars.values()]
    return weights, model.epoch_error, model.learning_rate, rows, model.steps, getattr(model, "turns", None)


def interrupt_a_call(model, chance):
    """Python looks for Ctrl-C as functions are entered and as calls into C return. This picks one such moment."""
    left = chance.randrange(1, 5000)  # which spans a few steps

    def count_down(frame, event, argument):
        nonlocal left
        left -= event in ("call", "c_return")
        if not left:
            raise KeyboardInterrupt  # which also ends the profiling

    sys.setprofile(count_down)
    try:
        while left > 0:
            model.step()
    finally:
        sys.setprofile(None)


def interrupt_by_signal(model, chance):
    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        signal.setitimer(signal.ITIMER_REAL, chance.uniform(1e-5, 1e-3))
        while signal.getitimer(signal.ITIMER_REAL)[0]:
            model.step()
    finally:
        signal.signal(signal.SIGALRM, previous)


@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")  # one that lands in a finaliser is lost
@pytest.mark.parametrize(
    ("model_class", "interrupt"),
    [
        (MultilayerModel, interrupt_a_call),
        (Cooling, interrupt_a_call),
        pytest.param(
            MultilayerModel,
            interrupt_by_signal,
            marks=pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="Windows has no such timer"),
        ),
    ],
)
def test_a_thousand_interrupts_tear_no_run(model_class, interrupt, engine, tmp_path):
    model, unbroken = model_class(engine=engine, **SETTINGS), model_class(**SETTINGS)
    model.step()
    chance, interrupts = random.Random(0), 0
    while interrupts < 1000:
        try:
            interrupt(model, chance)
        except KeyboardInterrupt:
            interrupts += 1
        while unbroken.epoch < model.epoch:
            unbroken.step()
        assert whole(model) == whole(unbroken)
        if interrupts % 100 == 0:
            model.save(tmp_path / "run.json")
            assert whole(load(tmp_path / "run.json", model=model_class)) == whole(model)
    assert model.epoch > 100 and model.datacollector.model_vars == unbroken.datacollector.model_vars


COMPILING = """
import contextlib, gc, itertools, sys
from nnagents import MultilayerModel
from nnagents.engines.compiled.backend import machine

real, given = machine._Module, []
machine._Module = lambda *arguments: given.append(arguments) or real(*arguments)
MultilayerModel(engine="compiled")
processor, functions = given[0]
sys.unraisablehook = lambda _: None  # one that lands in a finaliser is lost
gc.freeze()

def count_down(frame, event, argument):
    global left
    left -= event in ("call", "c_return")
    if not left:
        raise KeyboardInterrupt

for moment in itertools.count(1):
    left = moment
    with contextlib.suppress(KeyboardInterrupt):
        sys.setprofile(count_down)
        real(processor, functions[:1])
        sys.setprofile(None)
    gc.collect()
    if left > 0:
        sys.exit(print(moment))
"""


def test_no_interrupt_while_compiling_crashes_the_process():
    done = subprocess.run([sys.executable, "-c", COMPILING], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert int(done.stdout) > 100
