import csv
import io
import socket
import subprocess
import sys

import pandas as pd
import pytest

from nnagents import MultilayerModel, load
from nnagents.cli import main
from nnagents.rules import RULES


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run_command(command):
        code = main(command.split())
        return code, *capsys.readouterr()

    return run_command


def loaded_by(code):
    script = f"import sys\ntry:\n    {code}\nfinally:\n    print(*sys.modules)"
    return set(
        subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    )


@pytest.mark.slow
def test_only_what_is_needed_is_imported():
    assert not loaded_by("from nnagents.cli import main; main(['--help'])") & {"mesa", "numpy"}
    assert not loaded_by("from nnagents import MultilayerModel as M; M().step()") & {"solara", "llvmlite", "matplotlib"}


@pytest.mark.parametrize("command", ["train", "sweep", "replicate", "fit"])
def test_help(command, capsys):
    with pytest.raises(SystemExit):
        main([command, "--help"])
    assert f"usage: nnagents {command}" in capsys.readouterr().out


def test_train_prints_the_truth_table_and_the_error(run):
    code, out, err = run("train --random-seed 1 --epochs 30")
    model = MultilayerModel(random_seed=1)
    for _ in range(30):
        model.step()
    assert code == 0 and "30/30" in err
    assert f"0 1 1 {model.predict([0, 1])[0]:.4f} 1" in " ".join(out.split())
    assert f"{model.epoch_error:.6g}" in out
    assert "0.699774" in run("train --model delta --block 50")[1]


def test_train_saves_resumes_and_predicts(run, tmp_path):
    rows = [f"{x},5;{'=hot' if x > 20 else 'cold'}" for x in range(41)]
    (tmp_path / "data.csv").write_text("\n".join(["degrees;feel", *rows]))
    (tmp_path / "new.csv").write_text("note,degrees\na,3\nb,\nc,38.5\n")
    run("train --target-function data.csv --random-seed 1 --epochs 4 --save whole.json")
    run("train --target-function data.csv --random-seed 1 --epochs 2 --save parts.json")
    run("train --resume parts.json --epochs 2 --save parts.json")
    assert load("parts.json").datacollector.model_vars == load("whole.json").datacollector.model_vars
    code, out, _ = run("train --resume parts.json --predict new.csv")
    assert code == 0 and pd.read_csv(io.StringIO(out))["prediction"].fillna("").tolist() == ["cold", "", "'=hot"]
    assert "not overwritten" in run("train --save data.csv")[2]


@pytest.mark.slow
def test_load_brings_rules_activations_and_tasks(tmp_path):
    (tmp_path / "mine.py").write_text(
        "from nnagents import *\n"
        "class Scaled(Link):\n    def weight_change(self): return self.scale * super().weight_change()\n"
        "RULE = Rule('scaled', link=Scaled, parameters={'scale': 1.0})\n"
        "SINE = Activation('sine', sin, lambda z, a: cos(z))\n"
        "@target_function\ndef majority(a, b, c): return a + b + c > 1\n"
    )
    options = "--load mine.py train --rule scaled --scale 2 --activation sine --target-function majority --epochs 9"
    out = subprocess.run(
        [sys.executable, "-m", "nnagents", *options.split()], cwd=tmp_path, capture_output=True, text=True
    ).stdout
    assert "in3" in out and "accuracy       1\n" in out


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("train --learning-rate -1", "--learning-rate is -1.0, but must be"),
        ("train --learning-rat 1", "Did you mean '--learning-rate'"),
        ("train --model delta --hidden 3", "DeltaModel has no parameter '--hidden'"),
        ("train --target-function nothing.csv", "No such file"),
        ("train --resume nothing.json", "No such file"),
        ("train --save nowhere/run.json", "folder is missing"),
        ("train --seed 1", "Did you mean '--random-seed'"),
        ("train data.csv", "after --target-function"),
        ("fit B100 0.6", "B100=0.6"),
        ("train --target y", "about a table"),
        ("trian", "Did you mean 'train'"),
        ("sweep nothing.toml", "No such file"),
        ("--load nothing.py", "no file"),
        ("--port 99999", "from 0 to 65,535"),
    ],
)
def test_a_mistake_gets_one_line(run, command, message):
    code, out, err = run(command)
    assert (code, out, err.count("\n")) == (1, "", 1) and message in err


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("seed = 3\n[grid]\nhidden = 2", "Did you mean 'seeds'"),
        ("[grid]\nhidden = 2\nseeds = 3", "belongs at the top"),
        ("[grid]\nhidden = 4-2", "line 2"),
        ("seeds = 3", "needs either"),
        ("[grid]\nlearning_rate = { from = 0.1, to = 1 }", "needs a step"),
        ("[grid]\nlearning_rate = { from = 1, to = 0 }", "must rise"),
    ],
)
def test_a_bad_experiment_is_named(run, tmp_path, text, message):
    (tmp_path / "x.toml").write_text(text)
    code, _, err = run("sweep x.toml")
    assert code == 1 and message in err


def test_an_experiment_can_name_a_table(run, tmp_path):
    (tmp_path / "lab").mkdir()
    (tmp_path / "lab" / "gate.csv").write_text("y,a,b\n0,0,0\n1,0,1\n1,1,0\n1,1,1\n")
    (tmp_path / "lab" / "x.toml").write_text(
        '[[settings]]\ntarget_function = { path = "gate.csv", target = "y" }\n[[settings]]\ntarget_function = "or"'
    )
    assert run("sweep lab/x.toml")[0] == 0
    assert pd.read_csv("lab/x-results.csv")["epoch_error"].value_counts().tolist() == [2]


@pytest.mark.parametrize("delimiter", ",;\t")
def test_predicting_leaves_the_users_cells_as_they_are(run, tmp_path, delimiter):
    kept = ["-1.5", "NA", "007", "-", "+3 %", "-1,5", "-2e-3", "1.50", "?", "cafe\u0301 ", "two\nlines", "-4 kg", ""]
    formulas = ["=1+1", "-1+1", "@SUM(A1)", "-A1", "+cmd|x!A0"]
    rows = [["", "in1", "my  note", "in2", "=odd"]]
    rows += [[str(i), "1.0", cell, "0" if i else "NA", "x"] for i, cell in enumerate(kept + formulas)]
    with (tmp_path / "new.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, delimiter=delimiter).writerows(rows)
    out = run("train --model perceptron --target-function or --epochs 9 --random-seed 1 --predict new.csv")[1]
    printed = list(csv.reader(io.StringIO(out)))
    escaped = [[f"'{cell}" if cell in [*formulas, "=odd"] else cell for cell in row] for row in rows]
    assert [row[:-1] for row in printed] == escaped
    assert [row[-1] for row in printed] == ["prediction", "", *["1"] * (len(rows) - 2)]


def test_predicting_on_a_table_without_a_header(run, tmp_path):
    (tmp_path / "new.csv").write_text("0,1\n")
    out = run("train --target-function or --epochs 9 --predict new.csv --no-header")[1]
    assert out.startswith("in1,in2,prediction\n0,1,0.9")


@pytest.mark.parametrize(
    ("body", "message"), [("return math.sqrt(-1)", "faulty.py, line 4: ValueError"), ("pass", "lack its return")]
)
def test_a_fault_in_a_users_rule_is_placed(run, tmp_path, monkeypatch, body, message):
    monkeypatch.setitem(RULES, "faulty", RULES["backprop"])  # so that it is taken out again afterwards
    (tmp_path / "faulty.py").write_text(
        f"import math\nfrom nnagents import Link, Rule\nclass L(Link):\n    def weight_change(self): {body}\nR = "
        "Rule('faulty', link=L)"
    )
    code, _, err = run("--load faulty.py train --rule faulty")
    assert code == 1 and message in err
    (tmp_path / "x.toml").write_text("[grid]\nrule = 'faulty'")
    for _ in ("run", "repeated"):
        code, _, err = run("--load faulty.py sweep x.toml")
        assert code == 1 and "1 of the runs failed" in err


def test_a_taken_port(run, monkeypatch):
    from nnagents.app.server import serving as server

    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} cannot be used" in run(f"--port {port} --no-browser")[2]
        monkeypatch.setattr(server, "DEFAULT_PORT", port)
        with server.listen(None) as other:
            assert other.getsockname()[0] == "127.0.0.1" and other.getsockname()[1] != port


def test_train_says_what_it_learns_and_what_guessing_would_score(tmp_path, capsys):
    rows = [f"{n * 37 % 100},{n % 3},{'yes' if n % 20 == 0 else 'no'}" for n in range(200)]
    (tmp_path / "rare.csv").write_text("\n".join(["x,z,ill", *rows]))
    (tmp_path / "new.csv").write_text("x,z\n5,\n,1\n")
    table = ["train", "--target-function", str(tmp_path / "rare.csv"), "--held-out", "0", "--epochs", "1"]
    assert main([*table, "--random-seed", "1", "--predict", str(tmp_path / "new.csv")]) == 0
    out, err = capsys.readouterr()
    assert out.splitlines()[1:] == ["5,,no", ",1,no"] and "Filled in missing inputs on lines 2, 3" in err
    said = " ".join(err.split())
    assert "Learning ill (2 classes) from x, z, on 200 rows" in said and "Always answering “no” gets 95% right" in said
    assert "no 190 100% yes 10 0% It does no better than that." in said


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ("--learning-rate 0.1", "a copy trained ahead learns xor at epoch 191."),
        ("--hidden 0", "it takes a hidden layer."),
    ],
)
def test_an_unsolved_run_gets_the_dashboards_advice(options, advice, capsys):
    assert main(["train", "--random-seed", "1", *options.split()]) == 0
    assert capsys.readouterr().out.endswith(f"{advice}\n")
