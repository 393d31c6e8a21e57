"""What an engine can be asked to do with a row of a table. Equal works share a recording, so these are plain values."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ..core.arithmetic import where
from ..core.network import Network
from ..tasks import Task
from ..tasks.kinds import Kind

Present = Callable[[Network, Sequence[float]], None]


def presenter(task: Task) -> Present:
    """What puts a row of this task to a network."""
    if task.sequences is not None:
        return _present_in_sequence
    return present_with_gaps if task.has_gaps else Network.present


def present_with_gaps(network: Network, row: Sequence[float]) -> None:
    """For a row whose targets may be NaN or left out."""
    network.present(row, gaps=True)


def _present_in_sequence(network: Network, row: Sequence[float]) -> None:
    *example, is_first = row
    network.drop_waiting(is_first)
    network.present(example, gaps=True)


class Learn(NamedTuple):
    """Goes through every phase, and reports the squared error from before the weights changed."""

    present: Present

    def __call__(self, network: Network, row: Sequence[float]) -> Sequence[float]:
        self.present(network, row)
        return [network.learn()]


class Respond(NamedTuple):
    """Reports the activations of all nodes, or only of the outputs."""

    present: Present = present_with_gaps
    all_nodes: bool = False

    def __call__(self, network: Network, row: Sequence[float]) -> Sequence[float]:
        self.present(network, row)
        network.respond()
        return [node.activation for node in (network.nodes if self.all_nodes else network.outputs)]


class Assess(NamedTuple):
    """Reports the squared error, and 1 if the answer is right."""

    present: Present
    kind: Kind

    def __call__(self, network: Network, row: Sequence[float]) -> Sequence[float]:
        self.present(network, row)
        network.respond()
        outputs = [node.activation for node in network.outputs]
        right = self.kind.is_right(outputs, row[len(network.inputs) :][: len(outputs)])
        return [network.error, where(network.is_taught(), right, 0.0)]


def fade(network: Network, row: Sequence[float]) -> Sequence[float]:
    """A step of rest. The row holds the share of each weight that is kept."""
    for link in network.links:
        if not link.frozen:
            link.weight = link.weight * row[0]
    return [0.0]
