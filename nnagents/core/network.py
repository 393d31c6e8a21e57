"""Wires agents into layers, presents an example and calls the rule's phases. It does none of their arithmetic."""

import copy
import functools
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, count, pairwise
from typing import Any

import mesa

from .activations import LINEAR, Activation
from .agents import LINK_PARAMETERS, Agent, Link, Node
from .arithmetic import draw
from .parameters import Settings
from .rule import Phase, Rule

MAX_LINKS = 250_000
_IMMUTABLE = frozenset({float, int, bool, str, type(None)})

Snapshot = tuple[list[dict[str, Any]], Any]


def count_links(sizes: Sequence[int]) -> int:
    return sum((before + 1) * after for before, after in pairwise(sizes))


class Network:
    def __init__(
        self,
        model: mesa.Model,
        sizes: Sequence[int],
        rule: Rule,
        parameters: Settings,
        activation: Activation,
        output_activation: Activation,
        bias: bool = True,
    ) -> None:
        self.model, self.rule = model, rule
        self.activations = (activation, output_activation)
        self.bias = [rule.node(model, "bias", LINEAR)] if bias else []
        self.inputs = [rule.node(model, f"in{i + 1}", LINEAR) for i in range(sizes[0])]
        numbers = count(1)
        hidden = [[rule.node(model, f"h{next(numbers)}", activation) for _ in range(size)] for size in sizes[1:-1]]
        self.outputs = [rule.node(model, f"out{i + 1}", output_activation, is_output=True) for i in range(sizes[-1])]
        self.layers = [list(self.inputs), *hidden, list(self.outputs)]  # in the order in which they are called
        self.nodes = self.bias + [node for layer in self.layers for node in layer]
        self.links = self._connect()
        getattr(mesa.Agent, "_ids", {}).pop(model, None)  # Mesa 3.3 would keep every model alive through this
        self.agents: list[Agent] = [*self.nodes, *self.links]
        self.parameters: Settings = {}
        for name, value in (LINK_PARAMETERS | parameters).items():
            self.set_parameter(name, value)
        self.error = 0.0
        self.plan_phases()

    def _connect(self) -> list[Link]:
        links: list[Link] = []
        outgoing: dict[Node, list[Link]] = {node: [] for node in self.nodes}
        for before, after in pairwise(self.layers):
            for node in after:
                node.incoming = tuple(
                    self.rule.link(self.model, source, node, len(before)) for source in self.bias + before
                )
                links += node.incoming
        for link in links:
            outgoing[link.source].append(link)
        for node in self.nodes:
            node.outgoing = tuple(outgoing[node])
        return links

    def set_parameter(self, name: str, value: Any) -> None:
        self.parameters[name] = value
        for agent in self.agents if name in self.rule.parameters else self.links:
            setattr(agent, name, value)

    def parameters_of(self, agent: Agent) -> Collection[str]:
        return self.parameters if isinstance(agent, Link) else self.rule.parameters

    def setup(self, key: float) -> None:
        """Give every agent its own random stream, and every link its starting weight."""
        self.present([0.0] * len(self.inputs))
        for number, agent in enumerate(self.agents):
            agent.key = draw(key, number)
        for link in self.links:
            link.draw_weight()
        for agent in self.agents:
            agent.setup()

    def plan_phases(self) -> None:
        """Work out once which methods each phase calls, and in what order."""
        respond = self.rule.phases(self.rule.respond, self.parameters)
        self.phases = respond + self.rule.phases(self.rule.learn, self.parameters)
        self._phase_calls = [self._calls(phase) for phase in self.phases]
        self._responding = [call for calls in self._phase_calls[: len(respond)] for call in calls]
        self._phase_calls[len(respond) - 1].append(self._note_error)
        self._learning = [call for calls in self._phase_calls for call in calls]

    def group(self, name: str) -> Sequence[Any]:
        inputs, *hidden_layers, outputs = self.layers
        hidden = [node for layer in hidden_layers for node in layer]
        groups: dict[str, Sequence[Any]] = {
            "nodes": self.bias + inputs + hidden + outputs,
            "inputs": self.bias + inputs,
            "neurons": hidden + outputs,
            "hidden": hidden,
            "outputs": outputs,
            "links": self.links,
        }
        return groups[name]

    def _calls(self, phase: Phase) -> list[Callable[[], Any]]:
        agents = self.group(phase.agents)
        methods = [getattr(agent, phase.method) for agent in (reversed(agents) if phase.backward else agents)]
        return [functools.partial(self._broadcast, methods)] if phase.broadcast else methods

    def _broadcast(self, methods: list[Callable[[float], None]]) -> None:
        error = self.squared_error()
        for method in methods:
            method(error)

    def _note_error(self) -> None:
        self.error = self.squared_error()

    def squared_error(self) -> float:
        error = 0.0
        for node in self.outputs:  # not sum(), whose rounding depends on the Python version
            miss = node.target - node.activation
            error = error + miss * miss
        return error

    def present(self, example: Sequence[float]) -> None:
        """An example is its inputs, then its targets."""
        values = iter(example)
        for node in self.bias:
            node.activation = 1.0
        for node in self.inputs:
            node.activation = next(values)
        for node in self.outputs:
            node.target = next(values, 0.0)

    def respond(self) -> list[float]:
        for call in self._responding:
            call()
        return [node.activation for node in self.outputs]

    def learn(self) -> float:
        """Every phase in turn. Gives the squared error from before the weights changed."""
        for call in self._learning:
            call()
        return self.error

    def run_phase(self, number: int) -> None:
        for call in self._phase_calls[number]:
            call()

    def snapshot(self) -> Snapshot:
        return self._copied([agent.state for agent in self.agents]), self.mesa_streams

    def restore(self, snapshot: Snapshot) -> None:
        states, self.mesa_streams = snapshot
        for agent, state in zip(self.agents, self._copied(states), strict=True):
            agent.state = state

    @contextmanager
    def looking(self) -> Iterator[None]:
        """Whatever happens inside is undone, so that looking never changes a run."""
        before, error = self.snapshot(), self.error
        try:
            yield
        finally:
            self.restore(before)
            self.error = error

    @property
    def mesa_streams(self) -> Any:
        """Behind `self.random` and `self.rng`, which users' agents may draw from."""
        return self.model.random.getstate(), self.model.rng.bit_generator.state

    @mesa_streams.setter
    def mesa_streams(self, states: Any) -> None:
        self.model.random.setstate(states[0])
        self.model.rng.bit_generator.state = states[1]

    def _copied(self, states: list[dict[str, Any]]) -> list[dict[str, Any]]:
        """Lists and the like must be copied, but not the agents that they may mention."""
        if _IMMUTABLE.issuperset(map(type, chain.from_iterable(map(dict.values, states)))):
            return states
        return copy.deepcopy(states, {id(kept): kept for kept in (self.model, *self.agents)})
