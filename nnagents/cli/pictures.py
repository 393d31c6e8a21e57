"""Writes a command's figure, and never over a picture that something else made."""

import io
from pathlib import Path
from typing import Any

from ..core.files import require_free, write_atomically
from ..core.parameters import Choice


def require_picture_path(path: Path, maker: str) -> None:
    """Fail now, not after the work. The `maker` is in the metadata of its own pictures."""
    Choice("The ending of --plot", None, options=(".png", ".svg", ".pdf")).check(path.suffix.lower())
    require_free(path, unless_it_holds=maker)


def write_picture(figure: Any, path: Path, maker: str) -> None:
    """In the format that the path's ending names."""
    picture = io.BytesIO()
    figure.savefig(picture, format=path.suffix[1:].lower(), metadata={"Creator": maker})
    write_atomically(path, picture.getvalue())
