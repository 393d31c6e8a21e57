"""Writing files safely."""

import codecs
import contextlib
import itertools
import os
import re
import tempfile
import time
import uuid
import zlib
from pathlib import Path

_WAITS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 1, 2)  # seconds
# Signs alone, or a signed number as people write it: -1.5, -1,5, +3 %, -$20, -4 kg.
_NO_FORMULA = re.compile(r"[-+]+|[-+][$€£¥]?[.,]?[0-9][0-9.,'\s]*([eE][-+]?[0-9]+)?\s?([%$€£¥]|[a-zA-Zµ°/²³]{0,4})")


def write_atomically(path: str | os.PathLike[str], content: str | bytes) -> None:
    """A crash leaves either the old file or the new one. The next write clears away any draft that it left."""
    target = Path(path).expanduser().resolve()
    family = f".nnagents-{zlib.crc32(os.fsencode(target.name)):08x}"
    draft = target.with_name(f"{family}-{uuid.uuid4().hex}.draft")
    try:
        with draft.open("xb") as file:
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        try:
            if target.exists():
                draft.chmod(target.stat().st_mode)
            _replace(draft, target)
        except FileNotFoundError:
            if not target.exists():  # or else a write at the same time has won, and cleared our draft away
                raise
    except OSError as error:
        raise type(error)(error.errno, error.strerror, str(path)) from None  # name the user's file, not the draft
    finally:
        if draft.exists():
            draft.unlink()
    for stale in target.parent.glob(f"{family}-*.draft"):
        with contextlib.suppress(OSError):
            stale.unlink()


def _replace(draft: Path, target: Path) -> None:
    """On Windows that is refused for a moment while a virus scanner or an indexer has either file open."""
    for wait in _WAITS:
        with contextlib.suppress(PermissionError):
            draft.replace(target)
            return
        time.sleep(wait)
    draft.replace(target)


def name_for_old(path: Path) -> Path:
    """A free name beside a file or folder, to keep what it holds: run.old-1.json, then run.old-2.json."""
    names = (path.with_name(f"{path.stem}.old-{number}{path.suffix}") for number in itertools.count(1))
    return next(name for name in names if not os.path.lexists(name))


def as_cell(value: object) -> object:
    """Users' text for a CSV file: a spreadsheet would run a cell that starts like a formula."""
    if not isinstance(value, str) or _NO_FORMULA.fullmatch(value.strip()):
        return value
    return f"'{value}" if value.lstrip(" ").startswith(("=", "+", "-", "@", "\t", "\r")) else value


def require_writable(path: Path) -> None:
    """Fail now, not after the work."""
    try:
        tempfile.TemporaryFile(dir=path.expanduser().parent).close()
    except OSError:
        raise ValueError(f"{path} cannot be written: its folder is missing or read-only.") from None


def require_free(path: Path, unless_it_starts: str = "", unless_it_holds: str = "") -> None:
    """Nor may it replace a file of another kind. Ours are known by how they start, or by a mark anywhere in them."""
    path = path.expanduser()
    require_writable(path)
    if not path.exists():
        return
    if path.is_file():
        with path.open("rb") as file:
            content = file.read(-1 if unless_it_holds else 200)
        start = b"".join(content.removeprefix(codecs.BOM_UTF8).split(maxsplit=200))  # an editor may have indented it
        if not content or (
            start.startswith(b"".join(unless_it_starts.encode().split())) and unless_it_holds.encode() in content
        ):
            return
    raise ValueError(f"{path} exists and is something else, so it is not overwritten. Choose another name.")
