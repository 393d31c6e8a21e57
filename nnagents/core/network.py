"""Presents an example and calls the rule's phases on the agents. It does none of their arithmetic."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, TypeVar

import mesa

from .activations import SOFTMAX
from .arithmetic import maximum, where
from .blueprint import SQUARED_ERROR, Blueprint
from .delays import DelayedLink
from .editing import EditableGraph
from .elementary import log
from .parameters import Settings
from .pooling import Pool
from .rule import Phase
from .state import Restorable, Roll
from .usercode import is_ours

Result = TypeVar("Result")
_TINY = 1e-300  # keeps a logarithm finite


@dataclass(slots=True)
class Snapshot:
    """All that running or editing a network can change."""

    agents: Restorable
    parameters: Settings
    error: float
    mesa_streams: Any  # None if nothing will draw from them


class Network(EditableGraph):
    """Agents that can be shown examples."""

    def __init__(self, model: mesa.Model, blueprint: Blueprint, parameters: Settings, key: float) -> None:
        super().__init__(model, blueprint, parameters, key)
        responding = self.rule.phases(self.rule.respond, parameters)
        self.phases = responding + self.rule.phases(self.rule.learn, parameters)
        self._responding_phases, self._all_phases = tuple(range(len(responding))), tuple(range(len(self.phases)))
        self.error = 0.0  # the squared error of the latest answer
        self.training = True

    def present(self, example: Iterable[float], gaps: bool = False) -> None:
        """An example is its inputs, then its targets. With `gaps`, targets may be NaN or left out."""
        values = iter(example)
        for node in self.groups["bias"]:
            node.activation = 1.0
        for node in self.inputs:
            node.activation = next(values)
        for node in self.outputs:
            node.target, node.has_target = next(values, math.nan), True
            if gaps:
                node.has_target = node.target == node.target
                node.target = where(node.has_target, node.target, 0.0)
        for link in self._delayed_links:
            link.begin_example()

    def learn(self) -> float:
        """Every phase in turn: for backpropagation, propagate, backpropagate and update. Gives the squared error."""
        self.training = True
        for number in self._all_phases:
            for method in self._methods[number]:  # such as each node's `propagate`; rule.py says which
                method()
        return self.error

    def respond(self) -> None:
        """Only the phases that give the answer."""
        self.training = False
        for number in self._responding_phases:
            for method in self._methods[number]:
                method()

    def respond_by_phase(self) -> Iterator[Phase]:
        """The same, pausing after each."""
        self.training = False
        for number in self._responding_phases:
            for method in self._methods[number]:
                method()
            yield self.phases[number]

    def run_phase(self, number: int) -> None:
        """One of the phases of `learn`."""
        self.training = True
        for method in self._methods[number]:
            method()

    def drop_waiting(self, condition: float = True) -> None:
        """Forget the messages that are on their way, if the condition holds. That is how a sequence starts."""
        for node in self.nodes:
            node.inbox, node.back_inbox = where(condition, 0.0, node.inbox), where(condition, 0.0, node.back_inbox)
        for link in self._delayed_links:
            link.drop_queue(condition)

    def require_delivery(self) -> None:
        """Refuse nodes that would never hear their delayed links, because they empty the inbox themselves."""

        def try_it() -> None:
            unheard = dict.fromkeys(self._delayed_links)
            for link in unheard:
                link.__dict__["deliver"] = partial(unheard.pop, link, None)
            self.present([0.0] * len(self.inputs), gaps=True)
            self.respond()
            for link in unheard:
                raise ValueError(
                    f"{type(link.destination).__name__} never hears the delayed link {link.name}. Have it take its net "
                    "input from self.collect(), in place of self.inbox."
                )

        if not all(is_ours(type(link.destination)) for link in self._delayed_links):
            self.look(try_it)

    # Which methods the phases call. An edit has this worked out again.

    @cached_property
    def pools(self) -> dict[str, Pool]:
        """For each group's shared messages."""
        return {name: Pool(nodes) for name, nodes in self.groups.items()}

    @cached_property
    def _delayed_links(self) -> list[DelayedLink]:
        return [link for link in self.links if isinstance(link, DelayedLink)]

    @cached_property
    def _methods(self) -> list[list[Callable[[], Any]]]:
        of_phase = {phase: self._methods_of(phase) for phase in set(self.phases)}
        methods, last = [of_phase[phase] for phase in self.phases], self._responding_phases[-1]
        methods[last] = [*methods[last], self._note_answer]
        return methods

    def _methods_of(self, phase: Phase) -> list[Callable[[], Any]]:
        agents: list[Any] = list(self.links) if phase.agents == "links" else []
        for name, role in [("bias", "input"), *((group.name, group.role) for group in self.wiring.groups)]:
            if phase.reaches(name, role):
                agents += self.groups[name]
        methods = [getattr(agent, phase.method) for agent in (reversed(agents) if phase.backward else agents)]
        return [partial(self._broadcast, phase, methods)] if phase.broadcast else methods

    def _broadcast(self, phase: Phase, methods: list[Callable[[Any], None]]) -> None:
        messages: dict[Any, Callable[[], Any]] = {True: self.loss, "errors": self.misses, "taught": self.is_taught}
        message = messages[phase.broadcast]()
        for method in methods:
            method(message)

    def _note_answer(self) -> None:
        for link in self._delayed_links:
            link.move_queue()
        error = 0.0
        for node in self.outputs:
            if node.has_target is not True:  # then it is right whatever it answers, and no rule sees an error there
                node.target = where(node.has_target, node.target, node.activation)
            miss = node.target - node.activation
            error = error + miss * miss
        self.error = error

    # How good the answer is. Sums are written out, because sum()'s rounding depends on the Python version.

    def misses(self) -> tuple[float, ...]:
        """Each output's target less its activation, or 0 if it has no target."""
        return tuple(where(node.has_target, node.target - node.activation, 0.0) for node in self.outputs)

    def is_taught(self) -> float:
        """1 if the example has any target, and otherwise 0."""
        taught = 0.0
        for node in self.outputs:
            taught = where(node.has_target, 1.0, taught)
        return taught

    def loss(self) -> float:
        """The squared error, or twice the cross-entropy: backpropagation follows the gradient of half of this."""
        total = 0.0
        if self.blueprint.loss == SQUARED_ERROR:
            for miss in self.misses():
                total = total + miss * miss
            return total
        for node in self.outputs:
            fit = node.target * log(maximum(node.activation, _TINY))
            if self.blueprint.activation_of(self.wiring.group(node.group)) is not SOFTMAX:
                fit = fit + (1.0 - node.target) * log(maximum(1.0 - node.activation, _TINY))
            total = total - where(node.has_target, 2.0 * fit, 0.0)
        return total

    # Going back.

    @cached_property
    def _roll(self) -> Roll:
        return Roll(self.agents)

    def snapshot(self, with_streams: bool = True) -> Snapshot:
        """The network as it is now, to `restore`. In a small one, Mesa's random streams are half the work."""
        return Snapshot(self._roll.copy(), self.parameters, self.error, self.mesa_streams if with_streams else None)

    def restore(self, snapshot: Snapshot) -> None:
        """Undo all that has happened since, edits included."""
        if snapshot.agents.roll is not vars(self).get("_roll"):
            self.take_agents(snapshot.agents.roll.agents)
            self._roll = snapshot.agents.roll
        snapshot.agents.restore()
        self.parameters, self.error = snapshot.parameters, snapshot.error
        if snapshot.mesa_streams:
            self.mesa_streams = snapshot.mesa_streams
        for pool in self.pools.values():
            pool.told.clear()

    def look(self, action: Callable[[], Result], before: Snapshot | None = None) -> Result:
        """Do something and undo it, so that looking never changes a run."""
        before = before or self.snapshot()
        try:
            result = action()
            self.restore(before)  # in here, so that Ctrl-C cannot leave it half done
        except BaseException:
            despite_interrupts(partial(self.restore, before))
            raise
        return result

    @property
    def mesa_streams(self) -> Any:
        """Behind `self.random` and `self.rng`, which users' agents may draw from."""
        return self.model.random.getstate(), self.model.rng.bit_generator.state

    @mesa_streams.setter
    def mesa_streams(self, states: Any) -> None:
        self.model.random.setstate(states[0])
        self.model.rng.bit_generator.state = states[1]


def despite_interrupts(undo: Callable[[], None]) -> None:
    """Undo something in full, even if Ctrl-C is pressed meanwhile. That then takes effect afterwards."""
    is_interrupted = False
    while True:
        try:
            undo()
            break
        except KeyboardInterrupt:
            is_interrupted = True
    if is_interrupted:
        raise KeyboardInterrupt
