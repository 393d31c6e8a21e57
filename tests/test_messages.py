"""A bad option gets a clear error, and every message spells an option as it is typed where the user is."""

import re
import shlex
from pathlib import Path

import pandas as pd
import pytest

from nnagents import MultilayerModel, check_rule, fit, plane, read_table, sweep
from nnagents.cli import main

GATE = "a,b,y\n0,0,0\n0,1,1\n1,0,1\n1,1,1\n"
DOUBTS = {
    "decimal": "a;y\n1.234;x\n2.345;y\n",
    "header": "0,1,2\n5,6,1\n7,8,0\n",
    "missing": "a,y\n1,0\n2,1\nnot known,0\n3,1\n",
    "dashes": "a,y\n1,0\n2,1\n-x-,0\n3,1\n",
}


@pytest.fixture
def errors_of(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(command, code=1):
        assert main(shlex.split(command)) == code
        return capsys.readouterr().err

    return run


@pytest.mark.parametrize(
    ("doubt", "typed"),
    [
        ("decimal", "--decimal ,"),
        ("header", "--no-header"),
        ("missing", "--missing 'not known'"),
        ("dashes", "--missing=-x-"),
    ],
)
def test_the_command_lines_advice_can_be_typed(errors_of, doubt, typed):
    Path("t.csv").write_text(DOUBTS[doubt])
    assert typed in errors_of("train --target-function t.csv")
    errors_of(f"train --target-function t.csv --epochs 0 {typed}", code=0)
    with pytest.raises(ValueError, match=r"\w="):  # and Python's is its own again
        read_table("t.csv")


@pytest.mark.parametrize("doubt", ["decimal", "header", "missing"])
def test_an_experiment_files_advice_can_be_typed(errors_of, doubt):
    Path("t.csv").write_text(DOUBTS[doubt])
    Path("x.toml").write_text('[grid]\ntarget_function = { path = "t.csv" }')
    assert f" {doubt} = " in errors_of("sweep x.toml")
    Path("x.toml").write_text('[grid]\ntarget_function = "t.csv"')
    advice = re.search(r"\{.*?\}", errors_of("sweep x.toml"))[0]
    Path("x.toml").write_text(f"max_steps = 0\n[grid]\ntarget_function = {advice}")
    errors_of("sweep x.toml", code=0)


def test_notes_are_spelt_too_but_the_users_own_words_are_not(errors_of, caplog):
    Path("t.csv").write_text("id,held_out,y\n" + "".join(f"{i},{i % 7},{i % 3}\n" for i in range(12)))
    errors_of("train --target-function t.csv --epochs 0 --save run.json", code=0)
    assert "--kind regression" in caplog.text and "--inputs ..." in caplog.text
    Path("new.csv").write_text("held_out,z\ndecimal='.',a\nheader=True,b\n")
    assert """new.csv, line 2: held_out is "decimal='.'", but""" in errors_of(
        "train --resume run.json --predict new.csv --header"
    )


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("train --rule backprob", "--rule is 'backprob'"),
        ("train --target-function t.csv --held-out 2", "--held-out is 2"),
        ("train --target-function t.csv --split-seed -1", "--split-seed is -1"),
        ("train --target-function t.csv --target z", "--target is 'z'"),
        ("sweep x.toml --workers 0", "--workers is 0"),
        ("sweep x.toml --engine fast", "nnagents: --engine is 'fast'"),
        ("replicate --out report --repeats 1", "--repeats is 1"),
        ("fit people.csv", "or give --missing oops if it means no value.\n"),
    ],
)
def test_a_bad_value_is_named_by_its_flag(errors_of, command, message):
    Path("t.csv").write_text(GATE)
    Path("x.toml").write_text("[grid]\nhidden = 2")
    Path("people.csv").write_text("block,correct\n100,0.6\n1,oops\n10,0.7\n")
    assert message in errors_of(command)


BAD_OPTIONS = [
    ("encoding", 3),
    ("encoding", "klingon"),
    ("header", "no"),
    ("header", 0),
    ("delimiter", 3),
    ("delimiter", "tab"),
    ("decimal", True),
    ("sheet", 1),
    ("missing", True),
    ("missing", [["?"]]),
    ("categorical", True),
    ("inputs", []),
    ("inputs", ["a", "a"]),
    ("inputs", {"a": 1}),
    ("target", ["y"]),
    ("name", 3),
    ("kind", 3),
    ("held_out", "20%"),
    ("split_seed", "one"),
]


@pytest.mark.parametrize(("name", "value"), BAD_OPTIONS, ids=str)
def test_a_table_option_of_the_wrong_type_is_named(name, value):
    with pytest.raises(ValueError, match=rf"\b{name} is {re.escape(repr(value))}"):
        read_table("t.csv", data=GATE.encode(), **{name: value})


def test_a_dataframe_is_not_a_path():
    with pytest.raises(ValueError, match="use Dataset"):
        read_table(pd.DataFrame({"a": [0, 1]}))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[grid]\ntarget_function = { path = "t.csv", encoding = 3 }', 'as in encoding = "cp1251"'),
        ('[grid]\ntarget_function = { path = "t.csv", header = "no" }', "header = true or header = false"),
        ('[grid]\nengine = "agents"', "--engine agents"),
        ('seeds = "10"\n[grid]\nhidden = 2', "seeds is '10'"),
    ],
)
def test_a_bad_value_in_an_experiment_file_is_named(errors_of, text, message):
    Path("t.csv").write_text(GATE)
    Path("x.toml").write_text(text)
    assert message in errors_of("sweep x.toml")


def test_the_way_out_of_too_many_curves_can_be_typed(errors_of):
    Path("x.toml").write_text("every = 1\nmax_steps = 1\n[grid]\nexamples_per_epoch = { from = 1, to = 13 }")
    assert "--measure success_rate" in errors_of("sweep x.toml --plot plot.png")
    errors_of("sweep x.toml --plot plot.png --measure success_rate", code=0)


def test_what_train_chose_can_be_typed_to_repeat_the_run(capsys):
    main(["train", "--epochs", "1"])
    first, report = capsys.readouterr().out.split("\n", 1)
    main(["train", "--epochs", "1", *shlex.split(first.partition("so chosen: ")[2])])
    assert capsys.readouterr().out.split("\n", 1)[1] == report


@pytest.mark.parametrize(
    ("name", "typed", "value"),
    [
        ("examples_per_epoch", "1,000,000", 1_000_000),
        ("hidden", "[4, 2]", "4-2"),
        ("hidden", '"4-2"', "4-2"),
        ("weight_range", "'fan-in'", "fan-in"),
    ],
)
def test_what_a_refusal_suggests_can_be_typed(name, typed, value):
    parameter = MultilayerModel.PARAMETERS[name]
    with pytest.raises(ValueError, match=re.escape(typed)):
        parameter.parse("?")
    assert parameter.parse(typed) == value


@pytest.mark.parametrize(
    ("name", "typed"), [("learning_rate", "0,5"), ("learning_rate", "1,000"), ("batch_size", "1,5")]
)
def test_a_comma_is_never_guessed_at(name, typed):
    with pytest.raises(ValueError, match=re.escape(repr(typed))):
        MultilayerModel.PARAMETERS[name].parse(typed)


@pytest.mark.parametrize(
    ("slip", "message"),
    [
        (lambda: sweep(MultilayerModel, {"hidden": 2}, stop="accuracy > 95"), "a share from 0 to 1"),
        (lambda: plane("circle", seed=None), "seed is None"),
        (lambda: check_rule("backprop", seeds="3"), "seeds is '3'"),
        (lambda: fit({"B1": 0.5}, bounds=(1, 2, 3)), "a low and then a higher number"),
    ],
)
def test_a_slip_in_an_argument_is_named(slip, message):
    with pytest.raises(ValueError, match=message):
        slip()
