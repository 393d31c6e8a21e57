"""A run's curves with what is known of its training, as plain data that outlives the run and can be saved."""

import functools
import zlib
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...core.parameters import Settings
from ...display.histories import error_curve, measures
from ...display.plots import as_points
from ...tasks import Task
from .trainer import Edit, Trainer, edits_from_json
from .typed import caption

IN_UNITS = ("epoch_error", "test_error")
DECIDE_WEIGHTS = ("hidden", "weight_range")  # with the seed


@dataclass(frozen=True, eq=False)
class Kept:
    """Its curves are by their measures, and the `facts` of its training by their captions."""

    curves: dict[str, np.ndarray]
    units: str  # the name of its error
    facts: dict[str, str]
    ticks: int
    rows: int | None  # the checksum of its task, if it has had only one
    chosen: tuple[str, ...]  # the captions of the settings that were left to the model
    of_rule: tuple[str, ...]  # and of its rule's own
    in_part: tuple[str, ...]  # and of those for which some stages have their own values
    start: dict[str, Any]  # the seed, and the settings that decide the weights with it
    edits_at_start: tuple[Edit, ...]

    @classmethod
    def of(cls, trainer: Trainer) -> "Kept":
        """As it is now."""
        model, settings = trainer.model, trainer.model.settings_outside_stage
        task, protocol = getattr(model, "task", None), settings["protocol"]
        has_switched = any(change.subject == caption("target_function") for change in trainer.changes.made)
        return cls(
            curves={
                name: error_curve(trainer.curves, name, task) if task and name in IN_UNITS else trainer.curves.of(name)
                for name in measures(model)
            },
            units=task.error_name if task else "",
            facts=trainer.changes.facts(trainer.now, model.TICK) | _ending(trainer),
            ticks=model.progress.ticks,
            rows=None if has_switched else checksum(settings),
            chosen=tuple(caption(name) for name in model.chosen if name != "random_seed"),
            of_rule=tuple(map(caption, getattr(settings.get("rule"), "parameters", ()))),
            in_part=tuple(map(caption, protocol.set_by_stages(settings))) if protocol else (),
            start={name: settings[name] for name in ("random_seed", *DECIDE_WEIGHTS) if name in settings},
            edits_at_start=trainer.edits_at_start,
        )

    def is_same(self, other: "Kept") -> bool:
        """Whether the two would be drawn and named alike."""
        has_other_rows = len({self.rows, other.rows} - {None}) > 1
        return (self.facts, self.ticks) == (other.facts, other.ticks) and not has_other_rows

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> "Kept":
        """From its attributes. Whatever a file holds there becomes text and numbers, or is an error."""
        return cls(
            curves={str(name): as_points(points) for name, points in saved["curves"].items()},
            units=str(saved["units"]),
            facts={str(subject): str(fact) for subject, fact in saved["facts"].items()},
            ticks=int(saved["ticks"]),
            rows=saved["rows"] and int(saved["rows"]),
            chosen=tuple(map(str, saved["chosen"])),
            of_rule=tuple(map(str, saved["of_rule"])),
            in_part=tuple(map(str, saved["in_part"])),
            start={"random_seed": None} | saved["start"],  # a model checks these as it is built
            edits_at_start=edits_from_json(saved["edits_at_start"]),
        )


def _ending(trainer: Trainer) -> dict[str, str]:
    """A fact for a run that has stopped short."""
    model = trainer.model
    if model.diverged:
        return {"diverged": f"in {model.TICK} {model.progress.ticks + 1:,}"}
    is_cut_short = model.runner.last_step and trainer.has_begun and not (model.stopped or trainer.running)
    return {"unfinished": f"at {model.TICK} {model.progress.ticks:,}"} if is_cut_short else {}


def checksum(settings: Settings) -> int | None:
    """Of the task's rows, which tells apart two tables of one name. A protocol has no one task."""
    task = None if settings["protocol"] else settings.get("target_function")
    return _of_rows(task.origin or task) if task else None


@functools.lru_cache(maxsize=2)
def _of_rows(task: Task) -> int:
    return zlib.crc32(np.ascontiguousarray(task.examples).data)
