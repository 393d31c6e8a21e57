"""A network's answers beside the true ones."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..models import PerceptronModel
from ..runs.work import Respond, presenter
from ..tasks.task import MEASURED_ROWS, Task
from .colours import BLACK, BLUE, NEGATIVE, POSITIVE
from .plots import Axis, Dots, Line, Plot, Series, as_points

_SIDE_LABEL = np.array([0.4, 0.15])  # half its width and height, on the perceptron's plane


def some_of(count: int, most: int) -> np.ndarray:
    """The places of at most so many rows, always the same. A stride would miss kinds of row that take turns."""
    return np.sort(np.random.default_rng(0).permutation(count)[:most])


def activations(
    model: Any, table: np.ndarray, task: Task | None = None, starts: np.ndarray | None = None
) -> np.ndarray:
    """Every node's, for each row of input activations, or of a `task` whose sequences have these `starts`."""
    work = Respond(all_nodes=True) if task is None else Respond(presenter(task), all_nodes=True)
    return model.on_engine(lambda engine: engine.each(work, table, starts), len(table))[0]


def places_of(model: Any, nodes: list[Any]) -> list[int]:
    """These nodes' columns in `activations`."""
    places = {node: place for place, node in enumerate(model.nodes)}
    return [places[node] for node in nodes]


def class_names(task: Task) -> list[str]:
    """If each answer is one of several classes, their names."""
    if task.scoring.is_one_of_many:
        return list(task.output_names)
    is_one_bit = task.scoring.has_accuracy and task.outputs == 1
    return [task.describe([task.scoring.off]), task.describe([1.0])] if is_one_bit else []


def in_words(task: Task, outputs: Sequence[float]) -> str:
    """Outputs or targets. Of many bits that have names, it gives the names of those that are on."""
    scoring: Any = task.scoring
    if scoring.has_accuracy and not scoring.is_one_of_many and task.outputs > 4 and task.output_names[0] != "out1":
        return (
            " ".join(name for name, x in zip(task.output_names, outputs, strict=True) if x > scoring.threshold)
            or "none"
        )
    return task.describe(outputs)


def classes_of(task: Task, outputs: np.ndarray) -> np.ndarray:
    """For each row of outputs or targets, its place in `class_names`."""
    scoring: Any = task.scoring
    return outputs.argmax(axis=1) if scoring.is_one_of_many else (outputs[:, 0] > scoring.threshold).astype(int)


@dataclass(frozen=True)
class Answers:
    """For the held-out rows of a task if it has any, and otherwise for the training rows. `rows` says which."""

    task: Task
    rows: str
    targets: np.ndarray
    outputs: np.ndarray

    @classmethod
    def of(cls, model: Any, every_row: bool) -> "Answers":
        """Of the network as it is now. If not for `every_row`, a large task is sampled."""
        task = model.task
        kind = "held-out" if len(task.held_out) else "training"
        whole, rows = task.judged_rows, task.judged_rows if every_row else task.judged_sample
        outputs = activations(model, rows.table, task, rows.starts)[:, places_of(model, model.network.outputs)]
        targets, known = task.targets_of(rows.table), task.has_target(rows.table)
        count = f"all {whole.scored:,}" if rows is whole else f"{rows.scored:,} of the {whole.scored:,}"
        return cls(task, f"{count} {kind} rows", targets[known], outputs[known])

    def confusion(self) -> np.ndarray:
        """How often each true class (a row) got each answer (a column)."""
        counts = np.zeros((len(class_names(self.task)),) * 2, int)
        np.add.at(counts, (classes_of(self.task, self.targets), classes_of(self.task, self.outputs)), 1)
        return counts

    def against_truth(self) -> Plot:
        """For a regression's first target, in the user's units."""
        stride, name = -(-len(self.targets) // MEASURED_ROWS), self.task.output_names[0]
        pairs = zip(self.targets[::stride], self.outputs[::stride], strict=True)
        points = as_points([[np.ravel(self.task.decode(row))[0] for row in pair] for pair in pairs])
        ends = as_points([[end, end] for end in (np.nanmin(points[:, 0]), np.nanmax(points[:, 0]))])
        rows = self.rows if stride == 1 else f"one in {stride} of {self.rows}"
        series: list[Series] = [Line("perfect", ends, BLACK, "dashed"), Dots(rows, points, BLUE, 5)]
        return Plot("Predicted against true", Axis(f"true {name}"), Axis(f"predicted {name}"), series)


def has_rule_line(model: Any) -> bool:
    """Whether it is a perceptron with two inputs."""
    return isinstance(model, PerceptronModel) and model.task.inputs == 2


def rule_learned(model: Any) -> Plot:
    """The perceptron's four points, and the line on which its weighted sum is 0."""
    weights = {link.source.name: link.weight * (not link.lesioned and not link.source.lesioned) for link in model.links}
    bias, w1, w2 = (weights.get(name, 0.0) for name in ("bias", "in1", "in2"))
    ends = []
    if abs(w2) > abs(w1):
        ends = [[x, -(bias + w1 * x) / w2] for x in (-2, 2)]
    elif w1:
        ends = [[-(bias + w2 * y) / w1, y] for y in (-2, 2)]
    examples = model.task.examples
    dots = [
        Dots(f"target {target:+}", examples[examples[:, 2] == target, :2], colour, 14)
        for target, colour in ((1, POSITIVE), (-1, NEGATIVE))
    ]
    sums = [bias + w1 * x + w2 * y for x in (-2, 2) for y in (-2, 2)]
    if min(sums) > 0 or max(sums) <= 0:
        rule: list[Series] = [Line(f"rule: off the plot, which is all {'+1' if bias > 0 else '−1'}", as_points([]))]
    else:
        rule = [Line("rule", as_points(ends)), _sides(bias, np.array([w1, w2]))]
    x, y = (Axis(name, -2, 2, whole=True) for name in ("input-1", "input-2"))
    return Plot("Rule Learned", x, y, [*dots, *rule], square=True)


def _sides(bias: float, weights: np.ndarray) -> Dots:
    """A label for each side of the line that has room for one: near the line's middle, and clear of the points."""
    places = np.mgrid[-1.5:1.5:31j, -1.8:1.8:37j].reshape(2, -1).T
    places = places[(abs(abs(places) - 1) > _SIDE_LABEL + 0.1).any(axis=1)]
    sums, margin = bias + places @ weights, abs(weights) @ _SIDE_LABEL
    from_middle = np.linalg.norm(places + bias * weights / (weights @ weights), axis=1)
    sides = {"+1 side": sums > margin, "−1 side": sums < -margin}
    found = {name: places[is_free][from_middle[is_free].argmin()] for name, is_free in sides.items() if is_free.any()}
    return Dots("", as_points(list(found.values())), BLACK, 0, list(found))
