"""A rule that is marked pure gives the agents' numbers on `auto`, whatever it does."""

import functools
import types

import numpy as np
import pandas as pd
import pytest

from nnagents import Link, MultilayerModel, Rule, sweep, where

SHORT = {"examples_per_epoch": 20, "random_seed": 1}


def pure(change, **members):
    return Rule("mine", link=type("Mine", (Link,), {"weight_change": change, **members}), pure=True)


def weights(model):
    return [link.weight for link in model.links]


def guarded(self):
    try:
        return 0.01 / self.signal
    except ZeroDivisionError:
        return 0.0


def guarded_later(self):
    self.count += 1
    try:
        return 0.01 / (self.count - 30)
    except ZeroDivisionError:
        return 0.0


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda self: 0.01 * isinstance(self.signal, float), "asks for a value's type"),
        (lambda self: 0.01 * np.isscalar(self.signal), "asks for a value's type"),
        (lambda self: 0.01 * (type(self.signal) is float), "other numbers than its agents"),
        (lambda self: 0.01 * ((self.signal > 0.5) is True), "other numbers than its agents"),
        (lambda self: 0.01 * ~(self.signal > 0.5), "uses ~ outside a condition"),
        (guarded, "carries on after a division by zero"),
        (guarded_later, "carries on after a division by zero"),
    ],
)
def test_where_a_recording_would_differ_auto_uses_the_agents_and_says_why(change, reason, caplog):
    rule = pure(change, count=0.0)
    agents, auto = (MultilayerModel(rule=rule, engine=engine, **SHORT) for engine in ("agents", "auto"))
    for model in (agents, auto) * 3:
        model.step()
    assert weights(auto) == weights(agents) and not auto.diverged and reason in auto.why_not_compiled
    caplog.clear()
    grid = {"rule": rule, "examples_per_epoch": 20}
    rows = [sweep(MultilayerModel, grid, seeds=8, max_steps=3, engine=engine) for engine in ("agents", "auto")]
    assert rows[0].equals(rows[1]) and reason in caplog.text
    with pytest.raises(ValueError, match=reason):
        sweep(MultilayerModel, grid, seeds=8, max_steps=3, engine="compiled")


def test_a_path_that_is_first_taken_late_is_noticed():
    def change(self):
        self.count += 1
        return 1e-4 * ((self.count > 700) is True)

    grid = {"rule": pure(change, count=0.0)}
    agents, auto = (sweep(MultilayerModel, grid, max_steps=8, engine=engine) for engine in ("agents", "auto"))
    assert auto.equals(agents)


def test_an_edit_to_our_own_classes_is_tried_too(monkeypatch):
    def edited(self):
        return 0.01 * (type(self.signal) is float)

    edited.__module__ = Link.__module__
    agents, auto = (MultilayerModel(engine=engine, **SHORT) for engine in ("agents", "auto"))
    for model in (agents, auto):
        model.step()
    monkeypatch.setattr(Link, "weight_change", edited)
    for model in (agents, auto):
        model.step()
    assert weights(auto) == weights(agents) and "other numbers" in auto.why_not_compiled


def surroundings():
    """Ways to hold a number, each with a function that reads it and one that doubles it."""
    deep, series, array = {"a": {"b": {"c": 1.0}}}, pd.Series({"k": 1.0}), np.ones((2, 2))
    nested, module = types.SimpleNamespace(inner=[types.SimpleNamespace(k=1.0)]), types.ModuleType("settings")
    module.K, part = 1.0, functools.partial(lambda k: k, k=1.0)

    def default(*, k=1.0):
        return k

    class Holder:
        K = 1.0

        @staticmethod
        def read():
            return Holder.K

    return [
        (lambda: deep["a"]["b"]["c"], lambda: deep["a"]["b"].update(c=2.0)),
        (lambda: series["k"], lambda: series.update({"k": 2.0})),
        (lambda: array[1, 1], lambda: array.fill(2.0)),
        (lambda: nested.inner[0].k, lambda: setattr(nested.inner[0], "k", 2.0)),
        (lambda: module.K, lambda: setattr(module, "K", 2.0)),
        (part, lambda: part.keywords.update(k=2.0)),
        (default, lambda: default.__kwdefaults__.update(k=2.0)),
        (lambda: Holder.read(), lambda: setattr(Holder, "K", 2.0)),
    ]


@pytest.mark.parametrize("way", range(len(surroundings())))
def test_an_edit_in_mid_run_takes_effect_however_deep(way):
    read, double = surroundings()[way]
    model = MultilayerModel(rule=pure(lambda self: read()), examples_per_epoch=1, weight_range=0, engine="compiled")
    model.step()
    double()
    model.step()
    assert model.links[0].weight == 3


@pytest.mark.filterwarnings("ignore:Bitwise inversion")  # pytest drops the filter that a rule sets
def test_comparisons_can_be_joined(engine):
    def change(self):
        a, b = self.signal > 0.5, self.weight > 0.5
        conditions = [a & b, a | b, ~a, a & ~b, ~a | b, ~a & ~b, ~(a | b), ~~a, self.frozen | a, ~self.frozen & b]
        self.code = 0.0
        for place, condition in enumerate(conditions):
            self.code = self.code + where(condition, 2**place, 0.0)
        return 0.0

    model = MultilayerModel(rule=pure(change, code=0.0), hidden=0, order="fixed", engine=engine)
    first, second = model.link("in1", "out1"), model.link("in2", "out1")
    first.weight, second.weight = 0.0, 1.0
    for inputs in [(0, 0), (0, 1), (1, 0), (1, 1)]:
        model.step_examples()
        for link, a, b in zip((first, second), inputs, (False, True), strict=True):
            truths = [a and b, a or b, not a, a and not b, not a or b, not a and not b, not (a or b), a, a, b]
            assert link.code == sum(2**place for place, truth in enumerate(truths) if truth)


def test_two_works_with_one_name_have_a_recording_each():
    model, table = MultilayerModel(engine="compiled"), np.array([[3.0]])
    works = [lambda network, row: [row[0] + 1], lambda network, row: [row[0] * 2]]
    assert [model.on_engine(lambda engine, work=work: engine.each(work, table)).item() for work in works] == [4, 6]


def test_a_pure_rule_that_edits_the_wiring_runs_on_the_agents():
    def change(self):
        if self.training and self.name == "in1->h1":
            self.remove()
        return 0.01

    agents, auto = (MultilayerModel(rule=pure(change), engine=engine, **SHORT) for engine in ("agents", "auto"))
    for model in (agents, auto):
        model.step()
    assert weights(auto) == weights(agents) and len(auto.agents) == 14 and "changes the wiring" in auto.why_not_compiled
