"""A model that learns a task from examples, an epoch at a time."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np

from ..core.agents import LINK_PARAMETERS
from ..core.arithmetic import maximum, where
from ..core.chance import ORDERS, example_rows
from ..core.network import MAX_LINKS, count_links
from ..core.parameters import ENGINE, SEED, Choice, Converted, Number, Settings
from ..engines.agents import require_finite
from ..tasks import TASKS, Task, as_task
from .base import Measures, NetworkModel, Progress

TARGET_FUNCTION = Converted(
    "target_function",
    "xor",
    "What the network is to learn.",
    convert=as_task,
    spellings="a task's name (such as xor, or, parity-4, spiral), a function of bits, a data set or a table's path",
    options=TASKS,
    live=True,
)
LEARNING_RATE = Number(
    "learning_rate", None, "How far one example moves the weights.", low=0, live=True, slider=(0, 1, 0.0001)
)
WEIGHT_RANGE = Number(
    "weight_range",
    None,
    "Weights start within ± this; fan-in means ±√(3 / nodes in the layer before).",
    low=0,
    words=("fan-in",),
)
TRAINING = (
    Number(
        "examples_per_epoch",
        500,
        "Examples in one step.",
        low=1,
        high=1_000_000,
        whole=True,
        live=True,
        slider=(1, 1000, 1),
    ),
    Number(
        "momentum",
        0.0,
        "The share of the last change added to the next.",
        low=0,
        high=1,
        live=True,
        slider=(0, 0.99, 0.01),
    ),
    Number(
        "weight_decay",
        0.0,
        "Each update takes rate * this * weight off a weight.",
        low=0,
        live=True,
        slider=(0, 0.01, 0.0001),
    ),
    Number("batch_size", 1, "Examples whose changes are summed into one update.", low=1, high=1_000_000, whole=True),
    Choice(
        "order", "random", "Examples are drawn with replacement, shuffled each pass, or taken in turn.", options=ORDERS
    ),
    Number("tolerance", 0.01, "Solved means every answer right and an epoch error below this.", low=0),
    SEED,
    ENGINE,
)


class SupervisedModel(NetworkModel):
    TICK = "epoch"
    MEASURES: ClassVar = {
        "epoch_error": float,
        "accuracy": float,
        "test_error": float,
        "test_accuracy": float,
        "solved_at": int,
    }
    OFF: ClassVar[float] = 0.0  # what a task's 0 is to this model; its 1 stays 1
    ERROR_SCALE: ClassVar[float] = 1.0

    @classmethod
    def extent(cls, settings: Settings) -> tuple[list[int], int, int | None]:
        task = settings["target_function"]
        return (
            [task.inputs, *layer_sizes(settings.get("hidden", "0")), task.outputs],
            settings["examples_per_epoch"],
            None,
        )

    @classmethod
    def require_buildable(cls, settings: Settings) -> None:
        links = count_links(cls.extent(settings)[0])
        if links > MAX_LINKS:
            cause = f"hidden={settings.get('hidden', '0')[:40]!r} on {settings['target_function'].name}"
            raise ValueError(f"{cause} makes {links:,} links, but a network may have at most {MAX_LINKS:,}.")

    @property
    def task(self) -> Task:
        return self._settings["target_function"]

    @property
    def threshold(self) -> float:
        """An output above this answers 1."""
        return (self.OFF + 1.0) / 2

    def signed(self, table: np.ndarray) -> np.ndarray:
        return table if self.OFF == 0 else np.where(table == 0, self.OFF, table)

    @property
    def examples(self) -> np.ndarray:
        return self.signed(self.task.examples)

    @property
    def tick_length(self) -> int:
        return self._settings["examples_per_epoch"]

    def rows(self, engine: Any, keys: np.ndarray, start: int, count: int) -> np.ndarray:
        return example_rows(keys, start, count, len(self.task.examples), self._settings["order"], engine.draws)

    def agent_parameters(self, *more: str) -> Settings:
        return {name: self._settings[name] for name in (*LINK_PARAMETERS, *more)}

    def assess(self, example: Sequence[float]) -> Sequence[float]:
        """One example's squared error, and 1 if the answer is right."""
        self.present(example)
        outputs, targets = self.network.respond(), example[self.task.inputs :]
        right = 1.0
        if self.task.kind == "classes":
            own = rival = -math.inf
            for output, target in zip(outputs, targets, strict=True):
                own, rival = where(target == 1.0, output, own), where(target == 1.0, rival, maximum(rival, output))
            right = where(own > rival, 1.0, 0.0)
        else:
            for output, target in zip(outputs, targets, strict=True):
                right = where((output > self.threshold) == (target == 1.0), right, 0.0)
        return [self.network.squared_error(), right]

    def measure(self, engine: Any, ticks: int, error: Any, before: Measures) -> Measures:
        task = self.task
        task_error, accuracy = engine.means(self.assess, self.signed(task.sample))
        test_error = test_accuracy = math.nan
        if len(task.held_out):
            test_error, test_accuracy = engine.means(self.assess, self.signed(task.held_out_sample))
        epoch_error = self.ERROR_SCALE * (task_error if error is None else error)
        solved = epoch_error < self._settings["tolerance"]
        if task.kind == "numbers":
            accuracy = test_accuracy = math.nan
        else:
            solved = solved & (accuracy == 1.0)
        return {
            "epoch_error": epoch_error,
            "accuracy": accuracy,
            "test_error": self.ERROR_SCALE * test_error,
            "test_accuracy": test_accuracy,
            "solved_at": np.fmin(before.get("solved_at", math.nan), np.where(solved, ticks, math.nan)),
        }

    def learn(self, inputs: Any, targets: Any) -> float:
        """Put one example through every phase, outside any epoch. Gives its squared error, or NaN if it diverges."""
        example = self.task.encode(inputs) + self.task.encode_targets(targets)
        if self.progress.phase:
            self.step_examples()

        def learn_it(engine: Any) -> Progress:
            require_finite(self.train_on(example))
            return self.progress

        if not self.diverged:
            self._attempt(learn_it)
        return math.nan if self.diverged else self.network.error

    def outputs(self, inputs: Any) -> list[float]:
        """The output nodes' activations. Learns nothing."""
        return self._answers([self.task.encode(inputs)])[0]

    def predict(self, inputs: Any) -> Any:
        """The output activations or, for a data set, a class or a number in its own units. Learns nothing.

        Several rows, or a DataFrame, give a list of answers.
        """
        rows = inputs.to_dict("records") if hasattr(inputs, "columns") else inputs
        several = isinstance(rows, list | tuple | np.ndarray) and all(
            isinstance(row, list | tuple | np.ndarray | Mapping) for row in rows
        )
        if not several:
            return self.task.decode(self.outputs(inputs))
        return [self.task.decode(outputs) for outputs in self._answers([self.task.encode(row) for row in rows])]

    def answer(self, outputs: Sequence[float]) -> str:
        """Outputs, or targets, as a person would read them."""
        if self.task.kind == "bits":
            outputs = [1.0 if output > self.threshold else self.OFF for output in outputs]
        return self.task.describe(outputs)

    def truth_table(self) -> list[list[str]]:
        """A heading, then each training example with the network's answer, as text."""
        task, examples = self.task, self.examples.tolist()
        rows = [[*task.column_names, "target", "output", "answer"]]
        for example, outputs in zip(examples, self._answers([row[: task.inputs] for row in examples]), strict=True):
            shown = " ".join(f"{output:.4f}" for output in (outputs if len(outputs) <= 3 else [max(outputs)]))
            rows.append(
                [
                    *task.describe_inputs(example[: task.inputs]),
                    self.answer(example[task.inputs :]),
                    shown,
                    self.answer(outputs),
                ]
            )
        return rows

    def _answers(self, rows: list[list[float]]) -> list[list[float]]:
        if not rows:
            return []
        return self._agent_engine.each(self.respond_to, np.array(rows))[:, -self.task.outputs :].tolist()

    def fits(self, task: Task) -> bool:
        """Whether this network could switch to that task mid-run."""
        return _shape(task) == _shape(self.task)

    def _change(self, name: str, value: Any) -> None:
        if name == "target_function" and value is not self.task:
            self._switch_task(value)
        else:
            super()._change(name, value)

    def _switch_task(self, task: Task) -> None:
        self.resolve(self._settings | {"target_function": task})
        if not self.fits(task):
            raise ValueError(
                f"target_function {task.name!r} needs {_shape(task)}, but this network has {_shape(self.task)}: "
                "make a new model."
            )
        if self.progress.phase:
            self.step_examples()
        if task.kind != self.task.kind:
            self._compiled_engine = None  # its recording of `assess` is for the other kind
        self._settings["target_function"] = task
        self._measure_afresh()
        self.progress = replace(self.progress, shown_this_tick=0, error_this_tick=0.0)


def _shape(task: Task) -> str:
    outputs = "numeric " * (task.kind == "numbers") + "output" + "s" * (task.outputs > 1)
    return f"{task.inputs} inputs and {task.outputs} {outputs}"


def layer_sizes(hidden: str) -> list[int]:
    return [int(size) for size in hidden.split("-") if size != "0"]
