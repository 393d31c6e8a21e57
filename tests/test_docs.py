"""The code in the docs and the examples is run as a reader would run it."""

import os
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

import nnagents

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# What each example has to print.
EXAMPLES = {
    "compare_rules": r"contrastive-hebbian +8 +100",
    "digits": r"^(9\d|100)% of the digits",
    "direct_feedback": r"learns +yes(.*\n)+ +engines agree +yes",
    "dropout": r"held out: (9\d|100)%",
    "interference": r"blocked +24 +AC +0\.[01]\d +(1\.00|0\.9\d)",
    "pruning": r"^[12]?\d of 33 links are left, and 100%",
    "skip_links": r"100 +(9\d|100) ",
    "softmax": r"\[0.7 0.2 0.1\]\s+\[0.1 0.3 0.6\]",
    "learning_rates": r"\n50 ",
    "own_rule": r"learns +yes",
    "perceptron_against_multilayer": r"xor PerceptronModel +not solved.*\nxor MultilayerModel +solved",
    "switching": r"7 +xor +\d+ +\d",
    "train_xor": r"\[1, 0\] 0\.9",
    "unreliable_links": r"0\.10 +0\.3",
    "wiemeyer_figure_2": r"B1 +B4 +B10 +B25 +B50 +B100",
}


def run(arguments, folder):
    environment = os.environ | {"MPLBACKEND": "agg", "PYTHONUTF8": "1"}
    done = subprocess.run(
        [sys.executable, *arguments], cwd=folder, capture_output=True, encoding="utf-8", env=environment
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def blocks(page):
    return re.findall(r"(?s)```(python|console|toml|output)\n(.*?)```", page.read_text(encoding="utf-8"))


@pytest.mark.parametrize("page", list(filter(blocks, PAGES)), ids=lambda page: page.name)
def test_the_code_on_a_page_prints_what_the_page_says(page, tmp_path):
    """An `output` block is all that the Python above it prints, or a part of what the commands above it do."""
    script, commands, expected = [], [], {}
    for language, code in blocks(page):
        if own_file := re.match(r"# (\w+\.py)\n", code):
            (tmp_path / own_file[1]).write_text(code, encoding="utf-8")
            script.append(f"from nnagents import load_extensions; load_extensions({own_file[1]!r})\n")
        elif language == "toml":
            (tmp_path / "experiment.toml").write_text(code, encoding="utf-8")
            commands.append(above := "nnagents sweep experiment.toml --plot plot.png")
        elif language == "console":
            commands.append(above := code)
        elif language == "python":
            above = len(script)
            script.append(code)
        else:
            expected[above] = " ".join(code.split())
    (tmp_path / "page.py").write_text('print("\\f")\n'.join(script), encoding="utf-8")
    printed = dict(enumerate(run(["page.py"], tmp_path).split("\f")))
    for lines in commands:
        printed[lines] = "".join(run(["-m", *command.split()], tmp_path) for command in lines.splitlines())
    assert expected
    for above, words in expected.items():
        found = " ".join(printed[above].split())
        assert words == found if isinstance(above, int) else words in found


@pytest.mark.parametrize("example", sorted((ROOT / "examples").glob("*.py")), ids=lambda path: path.stem)
def test_an_example_runs(example, tmp_path):
    assert re.search(EXAMPLES[example.stem], run([example], tmp_path))


def test_the_reference_is_up_to_date():
    maker = runpy.run_path(str(ROOT / "docs" / "make_reference.py"))
    text = maker["PAGE"].read_text(encoding="utf-8")
    assert maker["updated"]() == text
    assert [name for name in nnagents.__all__ if f"`{name}`" not in text or not hasattr(nnagents, name)] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("path", ["docs/rules.md", "nnagents/rules/predictive_coding.py"])
def test_our_predictive_coding_is_named_as_a_variant_with_the_difference(path):
    text = " ".join((ROOT / path).read_text(encoding="utf-8").replace("−", "-").split())
    assert "variant" in text and re.search(r"W f\(x\)|w_ij f\(x_i\)", text)
