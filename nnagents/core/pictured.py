"""How a model, a wiring or a protocol comes by its picture. This alone reaches down the package's list, when asked."""

import importlib
from typing import Any


def pictures() -> Any:
    """The module that draws them, which loads matplotlib."""
    return importlib.import_module("..display.pictures", __package__)


class Pictured:
    """A notebook shows it as its picture."""

    __slots__ = ()

    def draw(self, ax: Any = None) -> Any:
        """Its picture, as a matplotlib figure. Given matplotlib axes, it draws there and gives those back."""
        return pictures().draw(self, ax)

    def _repr_svg_(self) -> str:
        return pictures().svg(self)
