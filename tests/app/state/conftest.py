"""The dashboard's state, without a browser."""

from functools import partial

import pytest

from nnagents.app.state.speeds import SPEEDS
from nnagents.app.state.workspace import Workspace


class User(Workspace):
    """A workspace with what a user does to it."""

    def type(self, name, text):
        self.enter(name.replace("_", "-"), text, partial(self.session.set, name))

    def train(self, ticks):
        trainer = self.session.trainer
        trainer.until = trainer.model.progress.ticks + ticks
        while trainer.running:
            trainer.frame()

    def train_until(self, is_done):
        trainer = self.session.trainer
        trainer.speed, trainer.forever = len(SPEEDS) - 3, True
        while not is_done():
            trainer.frame()
        trainer.stop()

    def finish_sweep(self):
        self.run(self.experiments.run)
        assert not self.alert
        self.sweep.wait()
        return self.sweep


@pytest.fixture
def visit():
    def visit(address="/multilayer?random_seed=1"):
        user = User()
        user.follow(address)
        return user

    return visit


@pytest.fixture
def houses():
    rows = [f"{area},{kind},{1000 * area + 50_000 * (kind == 'villa')}" for area in range(50, 250) for kind in KINDS]
    return "\n".join(["area,kind,price", *rows]).encode()


KINDS = ("flat", "villa")
