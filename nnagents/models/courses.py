"""Fits a protocol to a model, and refuses one that cannot work there."""

import logging
from dataclasses import replace
from typing import TYPE_CHECKING

from ..core.parameters import Settings, check_names, label
from ..runs.course import Course
from ..runs.criterion import Criterion
from ..runs.protocols import Protocol
from ..runs.stages import Edit, Period, Train
from .measures import Measure

if TYPE_CHECKING:
    from .base import BaseModel

log = logging.getLogger("nnagents")


def course_for(model: "BaseModel", protocol: Protocol) -> Course:
    """Before its first step."""
    try:
        return _checked_course(model, protocol)
    except ValueError as error:
        raise ValueError(f"Protocol {protocol.name!r} cannot be run. {error}") from None


def measures_of(course: Course) -> dict[str, Measure]:
    """Those that a protocol adds to a model's own."""
    measures = [
        *(Measure("stage", int), Measure("stage_name", str), Measure("stage_step", int)),
        *(Measure("stage_over", bool), Measure("until_met", bool)),
        *(Measure(name, current=True) for name in course.columns),
        Measure("finished", bool),
    ]
    return {measure.name: measure for measure in measures}


def _checked_course(model: "BaseModel", protocol: Protocol) -> Course:
    trained = {label(task) for task in protocol.trained}
    tasks = {name: model._in_own_coding(task, to_learn=name in trained) for name, task in protocol.tasks.items()}
    for name, task in tasks.items():
        if not task.outputs and name not in trained:
            raise ValueError(f"The test {name!r} has no targets, so there is nothing to measure.")
    tests = {name: model._as_seen(task) for name, task in tasks.items() if task.outputs}
    periods = [stage for stage in protocol.distinct_stages if isinstance(stage, Period)]
    course = Course(protocol, tasks, tests, {period: _checked_settings(model, period) for period in periods})
    for column, (name, _) in course.columns.items():
        if hasattr(type(model), column) or column in model.parameters:
            raise ValueError(f"The task {name!r} would be measured as {column}, which the model has. Rename the task.")
    for stage in protocol.distinct_stages:
        if isinstance(stage, Edit):
            stage.require_known(model.network)
        elif isinstance(stage, Train):
            activity = model.activity_for(model._settings | course.settings[stage], course.tasks_of(stage))
            if stage.until:
                own = [name for name in model.MEASURES if name in activity.numbers]
                if not own and not course.columns:
                    raise ValueError(f"{stage.name!r} cannot have an until: without targets, nothing is measured.")
                Criterion.parse("until", stage.until, [*own, *course.columns])
    in_every_stage = set.intersection(*(set(stage.settings) for stage in periods if isinstance(stage, Train)))
    for name in sorted(name for name in in_every_stage if model._given.get(name) is not None):
        log.warning(f"The {name} that you gave has no effect: every Train of protocol {protocol.name!r} sets its own.")
    return course


def _checked_settings(model: "BaseModel", period: Period) -> Settings:
    check_names(period.settings, model.parameters, type(model).__name__)
    free = [name for name, parameter in model.parameters.items() if parameter.live or name == "order"]
    free = [name for name in free if name not in ("engine", "target_function")]
    if fixed := period.settings.keys() - set(free):
        raise ValueError(f"A stage cannot set {min(fixed)}. It can set {', '.join(free)}.")
    return {
        name: replace(model.parameters[name], name=f"{name} of {period.name}").check(value)
        for name, value in period.settings.items()
    }
