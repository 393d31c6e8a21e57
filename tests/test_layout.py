"""Imports point up the list in docs/contributing.md, and heavy libraries load only when they are needed."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest

import nnagents
from nnagents.library import CLASSICS

ROOT = Path(__file__).parents[1]
ORDER = re.findall(r"(?m)^\| `(\w+)/` \|", (ROOT / "docs/contributing.md").read_text(encoding="utf-8"))
CLASSIC_FILES = [ROOT / "nnagents" / "library" / f"{name}.py" for name in CLASSICS]


def packages_imported_by(path):
    here = path.relative_to(ROOT).parent.parts
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (name.name.split(".") for name in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = here[: len(here) - node.level + 1] if node.level else ()
            yield from ([*base, *(node.module or "").split("."), name.name] for name in node.names)


def test_imports_point_up_the_list():
    assert set(ORDER) == {path.parent.name for path in ROOT.glob("nnagents/*/__init__.py")}
    for path in ROOT.glob("nnagents/*/**/*.py"):
        package = path.relative_to(ROOT).parts[1]
        for parts in packages_imported_by(path):
            first, second, *_ = [*filter(None, parts), ""]
            allowed = nnagents.__all__ if path in CLASSIC_FILES else ORDER[: ORDER.index(package) + 1]
            assert first != "nnagents" or second in allowed, (path, parts)


@pytest.mark.parametrize("path", CLASSIC_FILES, ids=lambda path: path.stem)
def test_a_classic_uses_no_private_name(path):
    attributes = [node.attr for node in ast.walk(ast.parse(path.read_text("utf-8"))) if isinstance(node, ast.Attribute)]
    assert not [name for name in attributes if name.startswith("_") or name in ("network", "runner", "progress")]


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        ("import nnagents; nnagents.MultilayerModel().step()", {"solara", "matplotlib", "llvmlite"}),
        ("import nnagents.cli", {"mesa", "numpy"}),
        ("import nnagents.app.state.tabs", {"solara", "matplotlib"}),
    ],
)
@pytest.mark.slow
def test_what_is_not_needed_is_not_loaded(code, unwanted):
    loaded = subprocess.check_output([sys.executable, "-c", f"{code}; import sys; print(*sys.modules)"], text=True)
    assert not unwanted & set(loaded.split())
