"""Tells users' code from ours, and finds the place in it where something went wrong."""

import sysconfig
import traceback
from collections.abc import Iterable
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

_PACKAGE = str(Path(__file__).parents[1])
_AGENTS = tuple(str(Path(_PACKAGE, part)) for part in ("core/agents.py", "rules", "models/delta.py"))
LIBRARY_FOLDERS = tuple(sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib"))


def is_ours(code: Any) -> bool:
    """Whether a class or function is part of this package, or of what its classes are built on."""
    package = str(getattr(code, "__module__", "")).partition(".")[0]
    if package == "nnagents" and type(code) is FunctionType:  # a user's wrapper takes on the name of what it wraps
        return code.__code__.co_filename.startswith(_PACKAGE)
    return package in ("nnagents", "mesa", "builtins", "dataclasses")


def names_in(code: CodeType) -> list[str]:
    """The globals and attributes that a function mentions."""
    return [
        *code.co_names,
        *(name for inner in code.co_consts if isinstance(inner, CodeType) for name in names_in(inner)),
    ]


def place_of(error: BaseException) -> str:
    """Such as " in weight_change (my_rules.py, line 7)": the innermost line of the user's, or else of our agents.

    Our own refusals have none.
    """
    # Like the code of `python -c`, a dataclass's methods are in no file.
    frames = traceback.StackSummary.extract(
        (frame, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_code.co_filename != "<string>" or frame.f_globals.get("__name__") == "__main__"
    )
    own = [frame for frame in frames if not frame.filename.startswith((_PACKAGE, "<frozen", *LIBRARY_FOLDERS))]
    found = own or [frame for frame in frames if frame.filename.startswith(_AGENTS) and type(error) is not ValueError]
    return f" in {found[-1].name} ({Path(found[-1].filename).name}, line {found[-1].lineno})" if found else ""


def located(error: BaseException, files: Iterable[Any]) -> str:
    """An error on one line, with its place if that is in one of these files."""
    paths = {Path(file).expanduser().resolve() for file in files}
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if Path(frame.filename) in paths]
    place = f"{Path(frames[-1].filename).name}, line {frames[-1].lineno}: " if frames else ""
    return " ".join([f"{place}{type(error).__name__}: {error}", *getattr(error, "__notes__", ())])
