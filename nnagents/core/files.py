"""Writing files safely."""

import os
import re
import tempfile
import uuid
from pathlib import Path

# Signs alone, or a signed number as people write it: -1.5, -1,5, +3 %, -$20, -4 kg.
_NO_FORMULA = re.compile(r"[-+]+|[-+][$€£¥]?[.,]?[0-9][0-9.,'\s]*([eE][-+]?[0-9]+)?\s?([%$€£¥]|[a-zA-Zµ°/²³]{0,4})")


def write_atomically(path: str | os.PathLike[str], text: str) -> None:
    """A crash leaves either the old file or the new one."""
    target = Path(path).expanduser().resolve()
    draft = target.with_name(f".{uuid.uuid4().hex}.draft")
    try:
        with draft.open("x", encoding="utf-8") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
    except OSError as error:
        raise type(error)(error.errno, error.strerror, str(path)) from None  # name the user's file, not the draft
    finally:
        if draft.exists():
            draft.unlink()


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


def require_free(path: Path, unless_it_starts: str) -> None:
    """Nor may it replace a file of another kind."""
    path = path.expanduser()
    require_writable(path)
    if path.exists() and path.stat().st_size:
        with path.open("rb") as file:
            if not file.read(100).startswith(unless_it_starts.encode()):
                raise ValueError(f"{path} exists and is something else, so it is not overwritten. Choose another name.")
