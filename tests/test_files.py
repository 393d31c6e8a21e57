"""Writing one thing never destroys another."""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from nnagents import MultilayerModel, load, replicate
from nnagents.cli import main


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def train(options):
    return main(f"train --examples-per-epoch 5 {options}".split())


def saved_epochs():
    return {name: load(name).epoch for name in os.listdir()}


@pytest.mark.parametrize("content", ["a,b\n1,2\n", '{"format": "mine"}', "\n"])
def test_saving_refuses_a_file_that_is_no_saved_run(content):
    Path("data.csv").write_text(content)
    with pytest.raises(ValueError, match="not overwritten"):
        MultilayerModel().save("data.csv")
    assert Path("data.csv").read_text() == content


def test_saving_replaces_a_saved_run_even_if_an_editor_has_indented_it():
    MultilayerModel(random_seed=1).save("run.json")
    Path("run.json").write_text(json.dumps(json.loads(Path("run.json").read_text()), indent=2), encoding="utf-8-sig")
    MultilayerModel(random_seed=2).save("run.json")
    assert load("run.json").random_seed == 2 and os.listdir() == ["run.json"]


def test_train_keeps_the_run_that_it_does_not_carry_on(capsys):
    train("--epochs 9 --save run.json")
    train("--epochs 1 --save run.json --resume run.json")
    assert saved_epochs() == {"run.json": 10}
    train("--epochs 2 --save run.json --random-seed 1")
    assert "is now run.old-1.json" in capsys.readouterr().err
    train("--epochs 2 --save run.json --random-seed 1")  # the same run again
    assert saved_epochs() == {"run.json": 2, "run.old-1.json": 10}
    train("--epochs 1 --save run.json --resume run.old-1.json")
    assert saved_epochs() == {"run.json": 11, "run.old-1.json": 10, "run.old-2.json": 2}


def test_a_run_that_diverges_does_not_replace_its_sound_past():
    train("--epochs 3 --output-activation linear --save run.json")
    assert train("--resume run.json --save run.json --learning-rate 1e30") == 1
    assert load("run.json").diverged and not load("run.old-1.json").diverged


@pytest.mark.slow
def test_the_next_save_clears_away_what_a_kill_left():
    killed = "import os, nnagents; os.fsync = lambda _: os._exit(9); nnagents.DeltaModel().save('run.json')"
    assert subprocess.run([sys.executable, "-c", killed]).returncode == 9 and os.listdir()
    MultilayerModel().save("run.json")
    assert os.listdir() == ["run.json"]


def test_saves_to_one_file_at_the_same_time_leave_one_whole_run():
    models = [MultilayerModel(random_seed=seed) for seed in range(4)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda model: [model.save("run.json") for _ in range(30)], models))
    assert saved_epochs() == {"run.json": 0}


@pytest.mark.parametrize("plot", ["plot.png", "plot.svg", "plot.pdf"])
def test_a_plot_replaces_only_a_plot(plot, capsys):
    from matplotlib.figure import Figure

    Path("x.toml").write_text("max_steps = 1\n[grid]\nhidden = [2, 3]")
    assert main(["sweep", "x.toml", "--plot", plot]) == main(["sweep", "x.toml", "--plot", plot]) == 0
    Figure().savefig(plot)
    mine = Path(plot).read_bytes()
    assert main(["sweep", "x.toml", "--plot", plot]) == 1
    assert "not overwritten" in capsys.readouterr().err and Path(plot).read_bytes() == mine


def test_an_empty_report_does_not_make_a_folder_the_replications():
    Path("tables").mkdir()
    Path("report.html").touch()
    with pytest.raises(ValueError, match="from something else"):
        replicate(".", repeats=2, samples=32, progress=False)
