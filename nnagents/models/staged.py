"""The part of a model that follows a protocol: which stage's task and settings are in force."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from ..core.network import Network
from ..core.parameters import Choice, Settings
from ..runs.activities import Activity
from ..runs.course import Course
from ..runs.protocols import PROTOCOLS, Protocol, protocol_named
from ..runs.runner import Runner
from ..tasks import Task
from .configured import ConfiguredModel
from .measures import Measure


class _ProtocolChoice(Choice):
    def check(self, value: Any) -> Any:
        return protocol_named(value, PROTOCOLS) or super().check(value)


class StagedModel(ConfiguredModel):
    """A subclass says what a step is, and how it sees a task. A protocol's measures are attributes of the model."""

    protocol: Any = _ProtocolChoice(
        "protocol", None, "What happens to the network, stage by stage.", options=PROTOCOLS, kind=Protocol
    )

    network: Network
    runner: Runner
    _measures: dict[str, Measure]  # its own and its protocol's
    _outside_stage: Settings  # the values that a stage has replaced

    @classmethod
    def activity_for(cls, settings: Settings, tasks: tuple[Task, ...] = ()) -> Activity:
        """What a step is. In a protocol, the `tasks` are those of the stage."""
        raise NotImplementedError

    @property
    def settings_outside_stage(self) -> Settings:
        """The `settings`, with the model's own values for any that a protocol's stage holds."""
        return self._settings | self._outside_stage

    def __getattr__(self, name: str) -> Any:
        if name in self.__dict__.get("_measures", ()):  # one of the protocol's
            return self._measures[name].__get__(self)
        return super().__getattr__(name)

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *self.__dict__.get("_measures", ())})

    def _in_own_coding(self, task: Task | str, to_learn: bool) -> Task:
        """One of a protocol's tasks, coded as the first is, or an error."""
        raise NotImplementedError

    def _as_seen(self, task: Task) -> Task:
        """Any task as this network's nodes would see it, or an error."""
        raise NotImplementedError

    def _take_up(self, course: Course, held: Collection[str] | None = None) -> None:
        """Have the activity of the stage that this course is at, and its settings: all, or those that are `held`."""
        of_stage = course.settings[course.period] if course.period else {}
        settings = {name: value for name, value in of_stage.items() if held is None or name in held}
        own = self._settings | self._outside_stage
        for name, value in (self._outside_stage | settings).items():
            if name in self.network.parameters:
                self.network.set_parameter(name, value)
        self._settings, self._outside_stage = own | settings, {name: own[name] for name in settings}
        self.runner = replace(self.runner, course=course)
        self._renew_activity()

    def _renew_activity(self) -> None:
        course = self.runner.course
        activity = self.activity_for(self._settings, course.present_tasks if course else ())
        self.runner = replace(self.runner, activity=activity)

    def _end_protocol(self, course: Course) -> None:
        if course.makes_last_edits:
            course.make_edits(self.network, self.random_seed)
            self._take_up(course, held=())
