"""What an engine can be asked to do with a row of a table. Equal works share a recording, so these are plain values."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

from ..core.arithmetic import where
from ..core.network import Network
from ..tasks import Task
from ..tasks.kinds import Kind

Present = Callable[[Network, Sequence[float]], None]


@dataclass(frozen=True)
class Show:
    """Presents a row: its inputs, its targets and, with `sequences`, whether it starts one."""

    gaps: bool = False
    sequences: bool = False

    @classmethod
    def rows_of(cls, task: Task) -> Self:
        """The way to present this task."""
        return cls(task.has_gaps, task.sequences is not None)

    def __call__(self, network: Network, row: Sequence[float]) -> None:
        if self.sequences:
            network.drop_waiting(row[-1])
            row = row[:-1]
        network.present(row, self.gaps)


@dataclass(frozen=True)
class Learn:
    """Goes through every phase, and reports the squared error from before the weights changed."""

    present: Present

    def __call__(self, network: Network, row: Sequence[float]) -> Sequence[float]:
        self.present(network, row)
        return [network.learn()]


@dataclass(frozen=True)
class Respond:
    """Reports the activations of all nodes, or only of the outputs."""

    present: Present = Show(gaps=True)
    all_nodes: bool = False

    def __call__(self, network: Network, row: Sequence[float]) -> Sequence[float]:
        self.present(network, row)
        network.respond()
        return [node.activation for node in (network.nodes if self.all_nodes else network.outputs)]


@dataclass(frozen=True)
class Assess:
    """Reports the squared error, and 1 if the answer is right."""

    present: Show
    kind: Kind

    def __call__(self, network: Network, row: Sequence[float]) -> Sequence[float]:
        self.present(network, row)
        network.respond()
        outputs = [node.activation for node in network.outputs]
        right = self.kind.is_right(outputs, row[len(network.inputs) :][: len(outputs)])
        return [network.error, where(network.is_taught(), right, 0.0) if self.present.gaps else right]
