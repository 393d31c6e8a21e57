"""What is learnt: examples as the network sees them."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ..core.parameters import Choice, refusal
from ..core.readable import counted
from .kinds import KINDS

MEASURED_ROWS = 500  # each step's measures of a larger task use a fixed sample of this size
_SLACK = 0.01  # of a scaled input, since numbers are typed rounded


class Rows(NamedTuple):
    """Examples as an engine takes them: inputs, targets and, if there are sequences, whether the row starts one."""

    table: np.ndarray
    starts: np.ndarray | None
    scored: int  # how many have a target


class Task:
    """Each row of `examples` and `held_out` is an example's inputs, then its targets. `kind` says what the targets are:

    "bits"          each is 0 or 1
    "signs"         each is -1 or 1
    "classes"       one is 1 and the others 0
    "numbers"       a regression
    "unsupervised"  there are none

    A task is not iterable, or `batch_run` would split it into runs.
    """

    labels: list[Any] | None = None  # of the rows
    is_held_out: np.ndarray | None = None  # for each row, in the order in which they were given
    sequences: np.ndarray | None = None  # for each row of `examples`, the number of its sequence, counted from 0
    input_columns: Sequence[Any] = ()  # of a table, how each is coded
    origin: "Task | None" = None  # the task of which this is a recoding

    def __init__(self, name: str, kind: str, inputs: int, examples: Any, held_out: Any = ()) -> None:
        self.name, self.kind = name, kind
        self.scoring = Choice("kind", None, options=KINDS).check(kind)
        self.examples = np.array(examples, dtype=float, order="C")
        self.held_out = np.array(held_out, dtype=float, order="C").reshape(-1, self.examples.shape[1])
        self.inputs, self.outputs = inputs, self.examples.shape[1] - inputs
        self.input_names = [f"in{i + 1}" for i in range(self.inputs)]  # one for each node
        self.column_names = self.input_names  # one for each value that `encode` takes
        self.output_names = [f"out{i + 1}" for i in range(self.outputs)]

    @cached_property
    def is_truth_table(self) -> bool:
        """Whether it is all bits, with nothing held out."""
        all_bits = np.isin(self.examples, (self.scoring.off, 1)).all()
        return self.scoring.has_accuracy and not len(self.held_out) and bool(all_bits)

    @cached_property
    def is_sampled(self) -> bool:
        """Whether it is too large to be measured whole at every step."""
        return max(len(self.examples), len(self.held_out)) > MEASURED_ROWS

    @cached_property
    def has_gaps(self) -> bool:
        """Whether any target is missing."""
        return not self.outputs or bool(np.isnan(self.examples).any() or np.isnan(self.held_out).any())

    def targets_of(self, table: np.ndarray) -> np.ndarray:
        """Those columns of some of its rows."""
        return table[..., self.inputs : self.inputs + self.outputs]

    def has_target(self, table: np.ndarray) -> np.ndarray:
        """For each row, whether it has any."""
        return ~np.isnan(self.targets_of(table)).all(axis=-1)

    @cached_property
    def training_rows(self) -> Rows:
        """The examples."""
        if self.sequences is None:
            return self._rows(self.examples)
        return self._rows(np.column_stack([self.examples, np.diff(self.sequences, prepend=-1) != 0]))

    @cached_property
    def test_rows(self) -> Rows:
        """The held-out examples."""
        return self._rows(self.held_out)

    @cached_property
    def all_rows(self) -> Rows:
        """In the order in which they were given, if that is known, and otherwise with those held out last."""
        if not len(self.held_out):
            return self.training_rows
        table = np.vstack([self.examples, self.held_out])
        return self._rows(
            table if self.is_held_out is None else table[self.is_held_out.argsort(kind="stable").argsort()]
        )

    @cached_property
    def training_sample(self) -> Rows:
        """All of the examples, or a fixed sample."""
        return self._sample(self.training_rows)

    @cached_property
    def test_sample(self) -> Rows:
        """The same of those held out."""
        return self._sample(self.test_rows)

    @property
    def judged_rows(self) -> Rows:
        """Those held out if there are any, and otherwise the examples."""
        return self.test_rows if len(self.held_out) else self.training_rows

    @property
    def judged_sample(self) -> Rows:
        """All of those, or a fixed sample."""
        return self.test_sample if len(self.held_out) else self.training_sample

    def _rows(self, table: np.ndarray) -> Rows:
        starts = None if self.sequences is None else table[:, -1] == 1
        return Rows(table, starts, int(self.has_target(table).sum()))

    def _sample(self, rows: Rows) -> Rows:
        if len(rows.table) <= MEASURED_ROWS:
            return rows
        chance = np.random.default_rng(0)
        if self.sequences is None:
            return self._rows(rows.table[np.sort(chance.choice(len(rows.table), MEASURED_ROWS, replace=False))])
        whole_sequences = chance.random(len(rows.table))[self.sequences].argsort(kind="stable")
        return self._rows(rows.table[whole_sequences[:MEASURED_ROWS]])

    def is_beyond_training(self, inputs: np.ndarray, others: Sequence["Task"] = ()) -> np.ndarray:
        """For each of the input nodes' activations, whether it lies outside those of its examples and the `others`'."""
        rows = [task.examples[:, : self.inputs] for task in (self, *others)]
        seen = np.array([end(each, axis=0) for each in rows for end in (np.min, np.max)])
        return (inputs < seen.min(axis=0) - _SLACK) | (inputs > seen.max(axis=0) + _SLACK)

    def is_one_row(self, rows: Any) -> bool:
        """Whether what looks like several rows of inputs is one."""
        return False

    def encode(self, inputs: Any) -> list[float]:
        """The input nodes' activations for one example in the user's units."""
        return numbers("inputs", inputs, self.inputs)

    def encode_targets(self, targets: Any) -> list[float]:
        """The same for its targets, of which NaN or None is missing."""
        return numbers("targets", targets, self.outputs, may_lack=True)

    def decode(self, outputs: Sequence[float]) -> Any:
        """The output nodes' activations in the user's units."""
        return list(outputs)

    def describe(self, outputs: Sequence[float]) -> str:
        """Outputs, or targets, as a person would read them."""
        return self.scoring.describe(outputs, self.output_names)

    def describe_inputs(self, inputs: Sequence[float]) -> list[str]:
        """The same for the input nodes' activations."""
        return [f"{x:.4g}" for x in inputs]

    @property
    def error_name(self) -> str:
        """What `error_in_units` gives."""
        return "error"

    def error_in_units(self, error: float) -> float:
        """A mean squared error of the outputs, as a person would want it."""
        return error

    def to_json(self) -> dict[str, Any]:
        """As plain data, in which a missing target is None."""
        tables = {"examples": self.examples, "held_out": self.held_out}
        lists = {name: np.where(np.isnan(rows), None, rows).tolist() for name, rows in tables.items()}  # type: ignore[call-overload]
        return {"name": self.name, "kind": self.kind, "inputs": self.inputs, **lists}

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name}: {self.inputs} inputs, {self.outputs} outputs>"


def plain_labels(labels: Iterable[Any]) -> list[Any]:
    """Rows' names as a file can hold them."""
    items = (label.item() if isinstance(label, np.generic) else label for label in labels)
    return [item if isinstance(item, str | int | float) else str(item) for item in items]


def numbers(name: str, values: Any, count: int, may_lack: bool = False) -> list[float]:
    """So many finite numbers, as a list, or an error."""
    try:
        array = np.atleast_1d(np.asarray(values, dtype=float))
        if array.shape == (count,) and (np.isfinite(array) | (may_lack & np.isnan(array))).all():
            return array.tolist()
    except (TypeError, ValueError):
        pass
    raise refusal(name, values, f"a list of {counted(count, 'finite number')}")
