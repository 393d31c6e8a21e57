"""Sweeps that are killed, interrupted or pointed at the wrong file."""

import os
import signal
import subprocess
import sys
import time
import types
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest
from distributed import Client, LocalCluster

from nnagents import Dataset, Link, MultilayerModel, Rule, read_results, sweep
from nnagents.cli import main
from nnagents.rules import RULES

pytestmark = pytest.mark.slow

EXPERIMENT = "seeds = 800\nmax_steps = 500\n[grid]\nlearning_rate = { from = 0.1, to = 0.3, step = 0.2 }\n"


@pytest.fixture(scope="module")
def uninterrupted():
    return sweep(MultilayerModel, {"learning_rate": [0.1, 0.3]}, seeds=800, max_steps=500, workers=1)


def wait_until_it_grows(path, is_running):
    size = path.stat().st_size if path.exists() else 0
    while not (path.exists() and path.stat().st_size > size):
        assert is_running()
        time.sleep(0.005)


@pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")
def test_ctrl_c_and_kill_then_resume(tmp_path, uninterrupted):
    (tmp_path / "x.toml").write_text(EXPERIMENT)
    results = tmp_path / "x-results.csv"
    for how, code, workers in [(signal.SIGINT, 130, "2"), (signal.SIGKILL, -9, "1")]:
        command = [sys.executable, "-m", "nnagents", "sweep", tmp_path / "x.toml", "--workers", workers]
        with subprocess.Popen(
            command,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as process:
            wait_until_it_grows(results, lambda: process.poll() is None)
            os.killpg(process.pid, how)
            assert "Traceback" not in process.stderr.read()
        assert process.returncode == code and results.read_text().count("\n") < 1600
    assert main(["sweep", str(tmp_path / "x.toml")]) == 0
    assert not list(tmp_path.glob("*.draft"))
    pd.testing.assert_frame_equal(read_results(results), uninterrupted, check_exact=True)


def test_dask_with_a_lost_worker(tmp_path, uninterrupted):
    (tmp_path / "x.toml").write_text(EXPERIMENT)
    results = tmp_path / "x-results.csv"
    cluster = LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None, silence_logs=50)
    with cluster, Client(cluster) as client, ThreadPoolExecutor(1) as background:
        pids = client.run(os.getpid)
        run = background.submit(main, ["sweep", str(tmp_path / "x.toml"), "--scheduler", cluster.scheduler_address])
        wait_until_it_grows(results, lambda: not run.done())
        busy = next(worker for worker, tasks in client.processing().items() if tasks)
        os.kill(pids[busy], getattr(signal, "SIGKILL", signal.SIGTERM))
        assert run.result() == 0
    pd.testing.assert_frame_equal(read_results(results), uninterrupted, check_exact=True)


def test_a_killed_worker_says_how_to_go_on(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(RULES, "mortal", RULES["backprop"])  # so that it is taken out again afterwards
    (tmp_path / "mortal.py").write_text(
        "import os\nfrom nnagents import Link, Rule\nclass Mortal(Link):\n    def setup(self):\n"
        f"        if self.learning_rate == 2 and os.getpid() != {os.getpid()}: os._exit(1)\n"
        "RULE = Rule('mortal', link=Mortal)"
    )
    (tmp_path / "x.toml").write_text("seeds = 40\nmax_steps = 0\n[grid]\nrule = 'mortal'\nlearning_rate = [1, 2]")
    assert main(["--load", "mortal.py", "sweep", "x.toml", "--workers", "2"]) == 1
    assert "x-results.csv, and the same command goes on" in capsys.readouterr().err
    assert main(["--load", "mortal.py", "sweep", "x.toml"]) == 0 and len(read_results("x-results.csv")) == 80


def small(path, **changes):
    return sweep(MultilayerModel, {"examples_per_epoch": 2} | changes, seeds=3, max_steps=1, out=path)


def test_a_kill_half_way_through_a_write(tmp_path, monkeypatch):
    whole, path = small(tmp_path / "whole.csv").read_bytes(), tmp_path / "cut.csv"
    fsync = os.fsync

    def die(descriptor):
        if path.exists() and path.stat().st_size:
            os.truncate(path, 150)
            raise KeyboardInterrupt
        fsync(descriptor)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(os, "fsync", die)
        small(path)
    assert small(path).read_bytes() == whole == small(path).read_bytes()


def rule_reading(holder, value):
    holder.factor = value
    return Rule("mine", link=type("Mine", (Link,), {"weight_change": lambda self: holder.factor * self.signal}))


def rule_with(factor):
    return Rule("mine", link=type("Mine", (Link,), {"weight_change": lambda self: factor * self.signal}), pure=True)


@pytest.mark.parametrize(
    "settings",
    [
        lambda x: {"learning_rate": x},
        lambda x: {"rule": rule_with(x)},
        lambda x: {"rule": rule_reading(types.ModuleType("config"), x)},
        lambda x: {"rule": rule_reading(types.SimpleNamespace(), x)},
        lambda x: {"target_function": Dataset([[0], [x], [1]], [0, 1, 0])},
    ],
)
def test_another_experiments_results_are_left_alone(settings, tmp_path):
    before = small(tmp_path / "runs.csv", **settings(0.1)).read_bytes()
    with pytest.raises(ValueError, match="different experiment"):
        small(tmp_path / "runs.csv", **settings(0.2))
    assert small(tmp_path / "runs.csv", **settings(0.1)).read_bytes() == before


def test_other_and_edited_files_are_left_alone(tmp_path):
    (tmp_path / "data.csv").write_text("precious")
    with pytest.raises(ValueError, match="exists"):
        small(tmp_path / "data.csv")
    assert (tmp_path / "data.csv").read_text() == "precious"
    (tmp_path / "new.csv.progress").write_text("chapter 2 is done")
    with pytest.raises(ValueError, match=r"new\.csv\.progress exists"):
        small(tmp_path / "new.csv")
    assert (tmp_path / "new.csv.progress").read_text() == "chapter 2 is done"
    path = small(tmp_path / "runs.csv")
    for edited in (path.read_text() + "my note\n", path.read_text().replace("ok", "no")):
        path.write_text(edited)
        with pytest.raises(ValueError, match="has been changed"):
            small(path)
        assert path.read_text() == edited
