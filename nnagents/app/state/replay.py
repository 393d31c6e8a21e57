"""Runs the latest example again with eavesdroppers in the agents, to show its real messages and arithmetic.

The run itself is never slowed or changed by this: only the state from before is kept, and the rerun is undone.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from ...core.agents import Link, Node
from ...core.base_agent import Agent
from ...core.network import Snapshot
from ...core.rule import Phase
from ...display.representations import MOST_NAMED, row_labels
from ...runs.course import Course
from ...runs.work import present_with_gaps
from .working import show_working

_QUICK_TURNS = 3_000  # which fit in a frame


@dataclass(frozen=True)
class Passage:
    """Some phases of an example, with the state that they began from. A protocol's stage may have begun with them."""

    before: Snapshot
    example: list[float]
    phases: range
    ended: Course | None = None  # as it was before that stage
    is_test: bool = False  # then it has only the phases of the answer


@dataclass
class Message:
    """A number that went along a link."""

    link: Link
    backward: bool
    sent: float
    delivered: float | None = None  # None if the link kept it


class Replay:
    """Of one model's latest example."""

    def __init__(self, model: Any) -> None:
        self.model, self.network = model, model.network
        self.stretches = []
        self.animated = False
        self.count = 0
        self._answer: tuple[int, list[float]] = -1, []  # and the count at which it was found

    @property
    def stretches(self) -> list[Passage]:
        """Of the latest example. There are none once the model has gone on unwatched."""
        return self._stretches if self._watched_at == self._moment else []

    @stretches.setter
    def stretches(self, stretches: list[Passage]) -> None:
        self._stretches, self._watched_at = stretches, self._moment

    @property
    def turns(self) -> int:
        """What running an example again costs: its links times its phases."""
        return len(self.network.links) * len(self.network.phases)

    @property
    def _moment(self) -> tuple[int, int, int]:
        progress = self.model.progress
        return progress.ticks, progress.shown, progress.phase

    def named(self, words: str) -> str:
        """These words for the latest example, and then its name if its task has few enough rows for names."""
        course, stretches = self.model.runner.course, self.stretches
        tasks = course.present_tasks if course and stretches and hasattr(self.model, "task") else ()
        for task in (task for task in tasks if 1 < len(task.examples) <= MOST_NAMED):
            for row in np.flatnonzero((task.examples == stretches[0].example[: task.examples.shape[1]]).all(axis=1)):
                return f"{words}: {row_labels(task)[row]}"
        return words

    def watch(self, advance: Callable[[], Any], animate: bool = False) -> None:
        """Let the model advance by an example or a phase, and keep what is needed to do that again."""
        model, first = self.model, self.model.progress.phase
        if model.stopped:
            return
        before, earlier, course = self.network.snapshot(), model.progress, model.runner.course
        ended = course if earlier.measures.get("stage_over") else None
        example, so_far = model.runner.next_example(earlier), self.stretches if first else []
        advance()
        if ended:
            example = model.runner.next_example(model.progress._replace(shown=earlier.shown))
        stretch = Passage(before, example, range(first, model.progress.phase or len(self.network.phases)), ended)
        is_whole = not model.diverged and not model.runner.rest and not (ended and model.stopped)
        self.stretches = [*so_far, stretch] if is_whole else []
        self.animated = animate and is_whole
        self.count += 1

    def watch_learning(self, pattern: Any) -> None:
        """The same for a memory that learns a pattern outside any epoch."""
        model = self.model
        while model.progress.phase and not model.diverged:
            model.step_phase()
        before, example = self.network.snapshot(), model.task.encode(pattern) + model.task.encode_targets(pattern)
        model.learn(pattern, pattern)
        self.stretches = [] if model.diverged else [Passage(before, example, range(len(self.network.phases)))]
        self.animated, self.count = False, self.count + 1

    def of_test(self, inputs: list[float]) -> "Replay":
        """Of the answer to some inputs, from the network as it is now."""
        replay = Replay(self.model)
        replay.stretches = [Passage(self.network.snapshot(), inputs, range(0), is_test=True)]
        return replay

    def answer(self, is_hurried: bool) -> list[float] | None:
        """The activations with which it answered a finished example, if its rule may have moved them since.

        Some clamp the outputs to their targets in order to learn. One that is not pure is not run again unasked.
        """
        network, rule = self.network, self.network.rule
        is_slow = is_hurried and self.turns > _QUICK_TURNS
        is_whole = self.stretches and not self.animated and not self.model.progress.phase
        if rule.node is Node or not rule.pure or not is_whole or (is_slow and self._answer[0] != self.count):
            return None

        def respond() -> list[float]:
            for _, run in islice(self._again(self.stretches), len(rule.phases(rule.respond, network.parameters))):
                run()
            return [node.activation for node in network.nodes]

        if self._answer[0] != self.count:
            self._answer = self.count, network.look(respond)
        return self._answer[1]

    def messages(self, last_phase_only: bool = False) -> list[tuple[Phase, list[Message]]]:
        """Of each phase, in the order in which they were sent."""

        def listen() -> list[tuple[Phase, list[Message]]]:
            found: list[tuple[Phase, list[Message]]] = []
            for phase, run in self._again(self.stretches[-1:] if last_phase_only else self.stretches):
                found.append((phase, []))
                self._eavesdrop(found[-1][1])
                run()
            return found

        return self.network.look(listen)

    def working(self, agent: Agent) -> list[tuple[str, list[str]]]:
        """For each phase in which the agent worked something out, its name and the sums with their numbers filled in.

        Of a repeated phase it is the first time round, or else the last that changed its activation or gradient.
        """

        def results() -> Any:
            return (float(agent.activation), float(agent.gradient)) if isinstance(agent, Node) else None

        def work() -> list[tuple[str, list[str]]]:
            found: dict[Phase, tuple[int, list[str]]] = {}
            times = Counter[Phase]()
            for phase, run in self._again(self.stretches):
                before, lines = results(), show_working(agent, run)
                times[phase] += 1
                if lines and (phase not in found or before is None or results() != before):
                    found[phase] = times[phase], lines
            return [
                (phase.method.replace("_", " ") + f" (pass {time} of {times[phase]})" * (times[phase] > 1), lines)
                for phase, (time, lines) in found.items()
            ]

        return self.network.look(work)

    def _again(self, stretches: list[Passage]) -> Iterator[tuple[Phase, Callable[[], Any]]]:
        for stretch in stretches:
            self.network.restore(stretch.before)
            if stretch.ended:
                self._begin_stage(stretch.ended)
            if stretch.is_test:
                present_with_gaps(self.network, stretch.example)
                answering, rule = self.network.respond_by_phase(), self.network.rule
                yield from (
                    (phase, partial(next, answering)) for phase in rule.phases(rule.respond, self.network.parameters)
                )
            elif stretch.phases.start == 0:
                self.model.runner.activity.work.present(self.network, stretch.example)
            for number in stretch.phases:
                yield self.network.phases[number], partial(self.network.run_phase, number)

    def _begin_stage(self, ended: Course) -> None:
        ended.make_edits(self.network, self.model.random_seed)
        settings = self.model.settings_outside_stage | ended.settings[ended.timeline.period(ended.following or 0)]
        for name, value in self.network.parameters.items():
            if settings[name] != value:
                self.network.set_parameter(name, settings[name])

    def _eavesdrop(self, heard: list[Message]) -> None:
        """The listeners shadow the agents' methods, and go when their state is restored."""

        def listen(agent: Agent, method: str, note: Callable[..., None]) -> None:
            def listener(*message: float) -> None:
                note(*message)
                getattr(type(agent), method)(agent, *message)

            setattr(agent, method, listener)

        def delivered_to(node: Agent, backward: bool) -> Callable[[float], None]:
            def note(value: float) -> None:
                last = heard[-1] if heard else None
                if (
                    last
                    and last.delivered is None
                    and node is (last.link.source if backward else last.link.destination)
                ):
                    last.delivered = value if last.backward == backward else None

            return note

        def sent_along(link: Any, backward: bool, value: float | None = None) -> None:
            if not link.lesioned:
                heard.append(Message(link, backward, link.due if value is None else value))

        for node in self.network.nodes:
            listen(node, "receive", delivered_to(node, backward=False))
            listen(node, "receive_back", delivered_to(node, backward=True))
        for link in self.network.links:
            listen(link, "deliver" if link.delay else "forward", partial(sent_along, link, False))
            listen(link, "backward", partial(sent_along, link, True))
