"""Asking a network for its answers, and teaching it one example at a time."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from ..core.parameters import Converted
from ..core.readable import fixed
from ..runs.activities import Training
from ..runs.work import Learn, Respond, present_with_gaps, presenter
from ..tasks import SPELLINGS, Task, as_task
from .base import BaseModel
from .plotted import TextTable

_TASK = Converted("task", None, convert=as_task, spellings=SPELLINGS)


class AnsweringModel(BaseModel):
    """The part of a model that is about its `task`. Only `learn` and `start_sequence` change the network."""

    @property
    def task(self) -> Task:
        """What it is learning, as its nodes see it."""
        return self._training.task

    def predict(self, inputs: Any) -> Any:
        """The output activations or, for a data set, a class or a number in its own units.

        Several rows, a DataFrame or a task give a list of answers. Each row meets the network as it is now, except
        within a task's sequence.
        """
        answers = [self.task.decode(outputs) for outputs in self._respond(inputs).tolist()]
        return answers if self._is_several(inputs) else answers[0]

    def outputs(self, inputs: Any) -> list[float]:
        """The output nodes' activations for one row."""
        return self._respond([inputs] if _is_row(inputs) else [[inputs]])[0].tolist()

    def activations(self, rows: Any = None) -> pd.DataFrame:
        """Every node's activation for some rows of inputs, or for each row of a task: by default its own."""
        rows = self.task if rows is None else _TASK.check(rows) if isinstance(rows, str) else rows
        index = rows.labels if isinstance(rows, Task) else rows.index if isinstance(rows, pd.DataFrame) else None
        return pd.DataFrame(self._respond(rows, all_nodes=True), index, [node.name for node in self.nodes])

    def activations_by_phase(self, inputs: Any) -> pd.DataFrame:
        """For one row, every node's activation after each phase of the answer. That shows a network settling."""
        network, example = self.network, self.task.encode(inputs)

        def watch() -> pd.DataFrame:
            present_with_gaps(network, example)
            seen = [(phase.method, [node.activation for node in self.nodes]) for phase in network.respond_by_phase()]
            methods, rows = zip(*seen, strict=True)
            return pd.DataFrame(rows, pd.Index(methods, name="phase"), [node.name for node in self.nodes], float)

        return self.engines.run("agents", lambda _: network.look(watch))

    def evaluate(self, task: Any = None) -> pd.Series:
        """The "error" and "accuracy" now, over every row of a task, held out or not: by default its own."""
        seen = self.task if task is None else self._as_seen(_TASK.check(task))
        rows = seen.all_rows
        scores = self.on_engine(lambda engine: self._training.score(engine, seen, rows), len(rows.table))
        found = {name: scores.get(name) for name in ("error", "accuracy")}
        return pd.Series(found, name=seen.name, dtype=object)

    def truth_table(self) -> TextTable:
        """A heading, then each training example with the network's answer, as text."""
        task = self.task
        rows = TextTable([[*task.column_names, "target", "output", "answer"]])
        answers = self._each(Respond(presenter(task)), *task.training_rows[:2]).tolist()
        for example, outputs in zip(task.examples.tolist(), answers, strict=True):
            shown = " ".join(fixed(output, 4) for output in (outputs if len(outputs) <= 3 else [max(outputs)]))
            inputs, targets = example[: task.inputs], example[task.inputs :]
            rows.append([*task.describe_inputs(inputs), task.describe(targets), shown, task.describe(outputs)])
        return rows

    def learn(self, inputs: Any, targets: Any = None) -> float:
        """Put one example through every phase, outside any epoch. Gives its squared error, or NaN if it diverges."""
        example = self.task.encode(inputs) + ([] if targets is None else self.task.encode_targets(targets))
        if targets is None and self.task.outputs and "targets" in self.network.rule.needs:
            raise ValueError(f"Rule {self.network.rule.name!r} learns from targets, so learn needs them too.")
        self._finish_example()
        if not self.diverged:
            self._advance(
                lambda engine: self.runner.learn(engine, self.progress, Learn(present_with_gaps), example),
                "agents",
                in_protocol=False,
            )
        return math.nan if self.diverged else self.network.error

    def start_sequence(self) -> None:
        """Drop the messages that are waiting, as the start of a task's sequence does."""
        self._finish_example()
        self.network.drop_waiting()

    @property
    def _training(self) -> Training:
        assert isinstance(self.runner.activity, Training)
        return self.runner.activity

    def _respond(self, rows: Any, all_nodes: bool = False) -> np.ndarray:
        if isinstance(rows, Task):
            task = rows if rows is self.task else self._as_seen(rows)
            return self._each(Respond(presenter(task), all_nodes), *task.all_rows[:2])
        listed = rows.to_dict("records") if hasattr(rows, "columns") else rows if self._is_several(rows) else [rows]
        if not len(listed):
            return np.zeros((0, len(self.nodes)))
        return self._each(Respond(all_nodes=all_nodes), np.array([self.task.encode(row) for row in listed]))

    def _is_several(self, inputs: Any) -> bool:
        if isinstance(inputs, Task) or hasattr(inputs, "columns"):
            return True
        is_list_of_rows = isinstance(inputs, list | tuple | np.ndarray) and all(map(_is_row, inputs))
        return is_list_of_rows and not self.task.is_one_row(inputs)

    def _each(self, work: Respond, table: np.ndarray, starts: np.ndarray | None = None) -> np.ndarray:
        wanted = self.engine if self.network.outputs else "agents"
        return self.engines.answer(wanted, lambda engine: engine.each(work, table, starts), len(table))[0]


def _is_row(value: Any) -> bool:
    return isinstance(value, list | tuple | np.ndarray | Mapping | pd.Series)
