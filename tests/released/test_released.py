"""What users saved with a release opens whole, and a seed gives the run that it gave then."""

import json
import runpy
import shutil
from pathlib import Path

import pandas as pd
import pytest

from nnagents import load, read_results, sweep

CASES = runpy.run_path(str(Path(__file__).with_name("cases.py")))
FOLDER = CASES["FOLDER"]
ENDINGS = json.loads((FOLDER / "endings.json").read_text())


def assert_ends_as_it_did(model, name):
    """To 1e-12, since another machine's maths library may round differently."""
    ending = CASES["ending"](model)
    assert ending["weights"] == pytest.approx(ENDINGS[name]["weights"], abs=1e-12)
    for column, values in ENDINGS[name]["history"].items():
        assert ending["history"][column] == pytest.approx(values, abs=1e-12)


@pytest.mark.parametrize("name", CASES["RUNS"])
def test_a_seed_gives_the_run_that_it_gave(name):
    assert_ends_as_it_did(CASES["at_the_save"](name), name)


@pytest.mark.parametrize("name", CASES["RUNS"])
def test_a_run_of_format_1_goes_on(name, engine):
    model = load(FOLDER / f"{name}.json", **CASES["HANDED_OVER"].get(name, {}))
    model.engine = engine
    assert_ends_as_it_did(model, name)


@pytest.mark.parametrize("name", CASES["SWEEPS"])
def test_a_sweep_of_format_1_resumes(name, tmp_path):
    model_class, grid, options = CASES["SWEEPS"][name]
    for path in FOLDER.glob(f"{name}-begun.*"):
        shutil.copy(path, tmp_path)
    path = sweep(model_class, grid, out=tmp_path / f"{name}-begun.csv", **options)
    assert path.read_bytes().startswith((FOLDER / path.name).read_bytes())
    pd.testing.assert_frame_equal(read_results(path), read_results(FOLDER / f"{name}-whole.csv"), rtol=1e-9)


CASES_2 = runpy.run_path(str(Path(__file__).with_name("cases_2.py")))


@pytest.mark.parametrize("name", CASES_2["RUNS"])
def test_a_run_of_format_2_goes_on_and_its_seed_gives_it_again(name):
    folder = CASES_2["FOLDER"]
    expected = pytest.approx(json.loads((folder / "endings.json").read_text())[name], abs=1e-12)
    assert CASES_2["ending"](load(folder / f"{name}.json", **CASES_2["RUNS"][name][2])) == expected
    assert CASES_2["ending"](CASES_2["at_the_save"](name)) == expected


def test_a_sweep_of_format_2_is_taken_up(tmp_path):
    for path in CASES_2["FOLDER"].glob("sweep.*"):
        shutil.copy(path, tmp_path)
    assert CASES_2["swept"](tmp_path / "sweep.csv").read_bytes() == (CASES_2["FOLDER"] / "sweep.csv").read_bytes()


CASES_3 = runpy.run_path(str(Path(__file__).with_name("cases_3.py")))


def test_a_run_of_format_3_goes_on_and_its_seed_gives_it_again():
    expected = pytest.approx(json.loads((CASES_3["FOLDER"] / "ending.json").read_text()), abs=1e-12)
    assert CASES_3["ending"](load(CASES_3["FOLDER"] / "protocol.json")) == expected
    assert CASES_3["ending"](CASES_3["at_the_save"]()) == expected


def test_a_sweep_of_a_protocol_is_taken_up(tmp_path):
    for path in CASES_3["FOLDER"].glob("sweep.*"):
        shutil.copy(path, tmp_path)
    assert CASES_3["swept"](tmp_path / "sweep.csv").read_bytes() == (CASES_3["FOLDER"] / "sweep.csv").read_bytes()


def test_a_sweep_of_a_table_goes_on_with_the_coding_that_it_began_with(tmp_path, caplog):
    for path in CASES_3["FOLDER"].glob("table-sweep.*"):
        shutil.copy(path, tmp_path)
    path = CASES_3["swept_table"](tmp_path / "table-sweep.csv")  # which makes its runs again, and compares them
    assert path.read_bytes() == (CASES_3["FOLDER"] / path.name).read_bytes() and "scaling='range'" in caplog.text


def test_a_run_of_format_4_goes_on_and_its_seed_gives_it_again():
    cases = runpy.run_path(str(Path(__file__).with_name("cases_4.py")))
    expected = pytest.approx(json.loads((cases["FOLDER"] / "ending.json").read_text()), abs=1e-12)
    assert cases["ending"](load(cases["FOLDER"] / "dates.json")) == expected == cases["ending"](cases["at_the_save"]())
