"""What is learnt: examples as the network sees them."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..core.parameters import refusal

MEASURED_ROWS = 500  # per-epoch measures of a larger task use a fixed sample of this size


class Task:
    """Each row of `examples` and `held_out` is an example's inputs, then its targets. `kind` says what the targets are:

    "bits"      each output is 0 or 1
    "classes"   one output is 1 and the others 0
    "numbers"   a regression

    A task is not iterable, or `batch_run` would split it into runs.
    """

    def __init__(self, name: str, kind: str, inputs: int, examples: Any, held_out: Any = ()) -> None:
        self.name, self.kind = name, kind
        self.examples = np.array(examples, dtype=float, order="C")
        self.held_out = np.array(held_out, dtype=float, order="C").reshape(-1, self.examples.shape[1])
        self.inputs, self.outputs = inputs, self.examples.shape[1] - inputs
        self.sample, self.held_out_sample = _sample(self.examples), _sample(self.held_out)
        self.input_names = [f"in{i + 1}" for i in range(self.inputs)]  # one for each node
        self.column_names = self.input_names  # one for each value that `encode` takes
        self.output_names = [f"out{i + 1}" for i in range(self.outputs)]

    @property
    def is_truth_table(self) -> bool:
        return self.kind != "numbers" and not len(self.held_out) and bool(np.isin(self.examples, (0, 1)).all())

    def encode(self, inputs: Any) -> list[float]:
        """The input nodes' activations for one example in the user's units."""
        return numbers("inputs", inputs, self.inputs)

    def encode_targets(self, targets: Any) -> list[float]:
        return numbers("targets", targets, self.outputs)

    def decode(self, outputs: Sequence[float]) -> Any:
        """The output nodes' activations in the user's units."""
        return list(outputs)

    def describe(self, outputs: Sequence[float]) -> str:
        return (
            self.output_names[int(np.argmax(outputs))]
            if self.kind == "classes"
            else " ".join(f"{x:g}" for x in outputs)
        )

    def describe_inputs(self, inputs: Sequence[float]) -> list[str]:
        return [f"{x:.4g}" for x in inputs]

    def to_json(self) -> dict[str, Any]:
        arrays = {"examples": self.examples.tolist(), "held_out": self.held_out.tolist()}
        return {"name": self.name, "kind": self.kind, "inputs": self.inputs, **arrays}

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name}: {self.inputs} inputs, {self.outputs} outputs>"


def numbers(name: str, values: Any, count: int) -> list[float]:
    try:
        array = np.atleast_1d(np.asarray(values, dtype=float))
        if array.shape == (count,) and np.isfinite(array).all():
            return array.tolist()
    except (TypeError, ValueError):
        pass
    raise refusal(name, values, f"a list of {count} finite number{'s' * (count > 1)}")


def _sample(rows: np.ndarray) -> np.ndarray:
    if len(rows) <= MEASURED_ROWS:
        return rows
    return rows[np.sort(np.random.default_rng(0).choice(len(rows), MEASURED_ROWS, replace=False))]
