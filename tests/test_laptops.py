"""What differs on students' machines, as far as it can be made to here."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from nnagents.core import files


def in_cp1252(folder, *arguments):
    environment = os.environ | {"PYTHONIOENCODING": "cp1252", "PYTHONUTF8": "0"}
    command = [sys.executable, "-m", "nnagents", *arguments]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, check=True).stdout


@pytest.mark.slow
def test_a_windows_pipe_gets_the_help_and_every_letter_of_a_table(tmp_path):
    assert re.search(rb"--weight-range.*fan-in", in_cp1252(tmp_path, "train", "--help"), re.DOTALL)
    (tmp_path / "t.csv").write_text("x,y\n0,Łódź\n1,東京\n", encoding="utf-8")
    printed = in_cp1252(tmp_path, "train", "--target-function", "t.csv", "--predict", "t.csv")
    assert printed.decode().splitlines() == ["x,y,prediction", "0,Łódź,Łódź", "1,東京,東京"]


def test_a_file_that_a_scanner_holds_for_a_moment_is_still_replaced(tmp_path, monkeypatch):
    refusals, replace = iter(range(3)), Path.replace

    def held(draft, target):
        if next(refusals, None) is not None:
            raise PermissionError(13, "Access is denied")
        replace(draft, target)

    monkeypatch.setattr(Path, "replace", held)
    files.write_atomically(tmp_path / "run.json", "new")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["new"]
