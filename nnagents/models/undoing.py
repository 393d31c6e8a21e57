"""Puts a model back as it was: its network, its history, its attributes and its clock."""

from collections.abc import Callable
from typing import Any, TypeVar

from ..core.network import Network, Snapshot, despite_interrupts
from .mesa_model import MesaModel, history_mark

Result = TypeVar("Result")


class UndoableModel(MesaModel):
    """So that a step happens wholly or not at all, and a look leaves no trace."""

    network: Network
    datacollector: Any

    def _wholly(self, action: Callable[[Snapshot], None], with_streams: bool = True) -> None:
        """If anything goes wrong inside, Ctrl-C included, the model is put back as it was."""
        before, go_back = self._way_back(with_streams)
        try:
            action(before)
        except BaseException:
            despite_interrupts(go_back)
            raise

    def _undone(self, action: Callable[[], Result]) -> Result:
        """It is put back in any case."""
        _, go_back = self._way_back(with_streams=True)
        try:
            return action()
        finally:
            despite_interrupts(go_back)

    def _way_back(self, with_streams: bool) -> tuple[Snapshot, Callable[[], None]]:
        attributes, history = self.__dict__.copy(), history_mark(self.datacollector)
        before = self.network.snapshot(with_streams)

        def go_back() -> None:
            self.network.restore(before)
            history()
            self.__dict__.update(attributes)
            for name in vars(self).keys() - attributes.keys():
                del self.__dict__[name]
            if not self._in_mesa_step:
                self._set_clock(self.steps)

        return before, go_back
