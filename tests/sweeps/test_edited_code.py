"""A sweep's file is taken up only if the code still gives its rows."""

import json
import math
import random
import runpy
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from nnagents import Activation, Link, MultilayerModel, Rule, read_results, sweep

pytestmark = pytest.mark.slow

CASES = runpy.run_path(str(Path(__file__).parents[1] / "released" / "cases.py"))
EDITED = "different experiment, or of other code"


@pytest.fixture
def run(tmp_path):
    def run_sweep(grid, model=MultilayerModel, **options):
        options = {"seeds": 2, "max_steps": 2, "progress": False} | options
        return sweep(model, {"examples_per_epoch": 5} | grid, out=tmp_path / "runs.csv", **options)

    return run_sweep


def rule(change):
    """Backpropagation, with each change passed through `change(link, usual)`."""
    return Rule(
        "mine", link=type("Mine", (Link,), {"weight_change": lambda link: change(link, Link.weight_change(link))})
    )


SCRIPT = """
import dataclasses, enum, functools, math
import numpy as np, pandas as pd
from nnagents import Link, Rule, sin, tanh
{}
class Mine(Link):
    def weight_change(self):
        x = super().weight_change()
        return {}
RULE = Rule("mine", link=Mine, pure={})
"""
# What the script defines, how the rule uses it, and what stands for @ before and after the edit.
EDITS = {
    "a dict with None": ('K = {"a": @, "clip": None}', 'K["a"] * x', 1.0, 2.0),
    "a nested dict": ('K = {"a": {"b": {"c": @}}, "d": None}', 'K["a"]["b"]["c"] * x', 1.0, 2.0),
    "a cached helper": ("@functools.cache\ndef scale(): return @", "scale() * x", 1.0, 2.0),
    "a keyword-only default": ("def scaled(x, *, by=@): return by * x", "scaled(x)", 1.0, 2.0),
    "a partial": ("scaled = functools.partial(lambda by, x: by * x, @)", "scaled(x)", 1.0, 2.0),
    "a Series": ('K = pd.Series({"a": @})', 'float(K["a"]) * x', 1.0, 2.0),
    "one of our functions": ("SQUASH = @", "SQUASH(x)", "tanh", "sin"),
    "a function of math": ("SQUASH = math.@", "SQUASH(x)", "tanh", "sin"),
    "a NumPy number": ("K = np.float32(@)", "float(K) * x", 1.0, 2.0),
    "a set": ("K = {@}", "max(K) * x", 1.0, 2.0),
    "slots": ("@dataclasses.dataclass(slots=True)\nclass C: a: float\nK = C(@)", "K.a * x", 1.0, 2.0),
    "one part in a million": ("K = [@, None]", "K[0] * x", 1.0, 1.000001),
}


@pytest.mark.parametrize("pure", [False, True])
@pytest.mark.parametrize("edit", EDITS)
def test_an_edit_is_noticed(run, edit, pure):
    definition, use, before, after = EDITS[edit]

    def written_with(value):
        names = {"__name__": "__main__"}
        head, _, tail = definition.rpartition("@")
        exec(SCRIPT.format(f"{head}{value}{tail}", use, pure), names)
        return {"rule": names["RULE"]}

    content = run(written_with(before)).read_bytes()
    assert b",ok" in content
    with pytest.raises(ValueError, match=f"{EDITED}: run 0 had epoch_error"):
        run(written_with(after))
    assert run(written_with(before)).read_bytes() == content


def test_an_edit_of_our_own_agents_is_noticed(run, monkeypatch):
    run({})
    usual = Link.weight_change
    monkeypatch.setattr(Link, "weight_change", lambda link: 2 * usual(link))
    with pytest.raises(ValueError, match=EDITED):
        run({}, engine="agents")


def test_an_edit_that_changes_only_the_last_bits_goes_through(run):
    options = {"max_steps": 20, "every": 1}
    content = run({"rule": rule(lambda link, x: x)}, **options).read_bytes()
    rounded = {"rule": rule(lambda link, x: math.nextafter(x * (1 + 4e-16), 0) * (1 + 4e-16))}
    assert run(rounded, **options).read_bytes() == content
    run(rounded, **options).unlink()
    assert run(rounded, **options).read_bytes() != content


@pytest.mark.parametrize(
    "where",
    [
        lambda link: link.learning_rate == 0.01,
        lambda link: link.learning_rate == 0.3 and link.model.hidden == "3",
        lambda link: link.momentum == 0.9 and link.model.order == "fixed",
    ],
)
def test_an_edit_that_shows_only_at_one_end_of_one_structure_is_noticed(run, where, monkeypatch):
    monkeypatch.setattr("nnagents.sweeps.experiment._SPARE_SECONDS", 0, raising=False)  # as for a long sweep
    grid = {
        "hidden": [2, 3],
        "order": ["random", "fixed"],
        "learning_rate": [0.1, 0.3, 0.01, 0.2],
        "momentum": [0.5, 0.9, 0.1],
    }
    run(grid | {"rule": rule(lambda link, x: x)})
    with pytest.raises(ValueError, match=EDITED):
        run(grid | {"rule": rule(lambda link, x: 2 * x if where(link) else x)})


def test_checking_many_structures_costs_few_runs_but_reaches_the_ends(run):
    seen = set()

    def counted(doubled_at):
        def change(link, x):
            seen.add((link.model.examples_per_epoch, link.model.batch_size, link.model.random_seed))
            return 2 * x if link.model.examples_per_epoch == doubled_at else x

        return {"rule": rule(change), "examples_per_epoch": range(3, 153), "batch_size": [1, 2]}

    run(counted(None), max_steps=1)
    assert len(seen) == 600
    seen.clear()
    run(counted(None), max_steps=1)
    assert 0 < len(seen) < 80
    for end in (3, 152):
        with pytest.raises(ValueError, match=EDITED):
            run(counted(end), max_steps=1)


def test_a_rule_that_cannot_be_repeated_is_not_called_edited(run):
    grid = {"rule": rule(lambda link, x: x * random.random())}
    run(grid)
    with pytest.raises(ValueError, match=r"comes out differently each time.*self\.uniform"):
        run(grid)


def failing(error):
    def change(link, x):
        if error and link.learning_rate == 0.2:
            raise error
        return x

    return {"rule": rule(change), "learning_rate": [0.1, 0.2, 0.3]}


@pytest.mark.parametrize("mended", [None, TypeError("the next slip")])
def test_a_mended_rule_does_not_get_its_old_errors_back(run, mended, caplog, monkeypatch):
    monkeypatch.setattr("nnagents.sweeps.experiment._SPARE_SECONDS", 0, raising=False)
    run(failing(KeyError(object())))
    caplog.clear()
    run(failing(KeyError(object())))
    assert "Run 2 failed" in caplog.text
    with pytest.raises(ValueError, match=r"ended at step 0 \(KeyError.*and now ends"):
        run(failing(mended))


def test_a_lack_of_memory_does_not_bar_the_way_on(run):
    content = run(failing(MemoryError())).read_bytes()
    assert run(failing(None)).read_bytes() == content


def test_a_subclass_that_collects_something_else_is_refused(run):
    def collecting(name):
        class Mine(MultilayerModel):
            def __init__(self, schedule_of=None, **settings):
                super().__init__(**settings)
                self.datacollector = type(self.datacollector)({name: "epoch_error"})
                self.datacollector.collect(self)

        return {"schedule_of": [lambda step: step]}, Mine

    first, second = collecting("a"), collecting("a")
    assert run(*first) == run(*second)
    with pytest.raises(ValueError, match="its columns are"):
        run(*collecting("b"))


def tanh_with(error):
    """As another maths library might give it, or with an error that no library has."""
    function = lambda z: math.tanh(z) * (1 - error)  # noqa: E731
    return {"activation": Activation("mine", function, lambda z, a: 1 - a * a)}


CHAOS = {"target_function": "circle", "hidden": 4, "examples_per_epoch": 1000}


@pytest.mark.parametrize("every", [None, 1])
def test_chaotic_runs_are_excused_only_where_the_rounding_may_differ(run, every):
    grid, options = CHAOS | {"learning_rate": [0.05, 5.0]}, {"max_steps": 3, "every": every}
    path = run(grid | tanh_with(0), **options)
    with pytest.raises(ValueError, match=f"{EDITED}: run [23]"):
        run(grid | tanh_with(2e-16), **options)
    with ThreadPoolExecutor(1) as elsewhere:
        assert run(grid | tanh_with(2e-16), executor=elsewhere, **options) == path
        with pytest.raises(ValueError, match=f"{EDITED}: run [01]"):
            run(grid | tanh_with(1e-5), executor=elsewhere, **options)


def test_chaotic_runs_alone_prove_nothing(run):
    grid = CHAOS | {"learning_rate": 5.0}
    run(grid | tanh_with(0), max_steps=3)
    with ThreadPoolExecutor(1) as elsewhere, pytest.raises(ValueError, match=r"cannot be checked\. Its runs"):
        run(grid | tanh_with(1e-5), max_steps=3, executor=elsewhere)


def begun_by_the_first_release(name, folder):
    for path in CASES["FOLDER"].glob(f"{name}-begun.*"):
        shutil.copy(path, folder)
    return folder / f"{name}-begun.csv"


@pytest.mark.parametrize(
    ("name", "settings", "options"),
    [
        ("own-rule", {"keep": [0.2, 0.5]}, {}),
        ("own-rule", {"random_seed": 8}, {}),
        ("own-rule", {"momentum": 0.0}, {}),
        ("own-rule", {"rule": Rule("remembering", parameters={"keep": 0.5})}, {}),
        ("own-rule", {}, {"max_steps": 3}),
        ("own-rule", {}, {"every": 1}),
        ("rules", {}, {"every": 2}),
        ("rules", {}, {"max_steps": 1}),
        ("rules", {}, {"seeds": 3}),
        ("rules", {"rule": ["backprop"]}, {}),
        ("delta", {}, {"paired": False}),
        ("batches", {"target_function": CASES["table"](2000)}, {}),
    ],
)
def test_a_first_release_file_of_another_sweep_is_left_alone(name, settings, options, tmp_path):
    model, grid, usual = CASES["SWEEPS"][name]
    path = begun_by_the_first_release(name, tmp_path)
    with pytest.raises(ValueError, match="different experiment"):
        sweep(model, grid | settings, out=path, **usual | options)
    for copy in tmp_path.glob(f"{name}-*"):
        assert copy.read_bytes() == (CASES["FOLDER"] / copy.name).read_bytes()


def test_a_file_keeps_the_version_that_it_was_begun_with(tmp_path):
    model, grid, options = CASES["SWEEPS"]["own-rule"]
    for path, version in [(begun_by_the_first_release("own-rule", tmp_path), 1), (tmp_path / "new.csv", 2)]:
        for _ in ("finished", "repeated"):
            assert len(read_results(sweep(model, grid, out=path, **options))) == 2
            assert json.loads(Path(f"{path}.progress").read_text())["version"] == version


def test_a_chaotic_sweep_of_built_in_rules_goes_on_after_the_maths_functions_have_changed(tmp_path, monkeypatch):
    grid, path = {"learning_rate": [20, 30], "activation": "tanh"}, tmp_path / "runs.csv"
    with monkeypatch.context() as earlier:
        earlier.setattr("nnagents.sweeps.experiment.rounding", lambda: "other")
        earlier.setattr("nnagents.core.elementary._LN_2_LOW", 7.372e-13)
        sweep(MultilayerModel, grid, seeds=2, max_steps=3, engine="agents", out=path)
    begun = read_results(path)
    assert not np.allclose(begun["epoch_error"], sweep(MultilayerModel, grid, seeds=2, max_steps=3)["epoch_error"])
    assert read_results(sweep(MultilayerModel, grid, seeds=2, max_steps=3, out=path)).equals(begun)
