"""Where a hidden group puts each pattern: on two principal components, and in a tree."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..core.parameters import Choice
from ..core.readable import percent
from ..tasks import Task
from ..tasks.dataset import Dataset
from .answers import activations, class_names, classes_of, places_of, some_of
from .colours import BLACK, of_series
from .plots import Axis, Dots, Line, Plot, as_points
from .room import shortened

MOST_NAMED, _MOST_DOTS, _MOST_SPELT_INPUTS = 40, 250, 6


def hidden_groups(model: Any) -> list[str]:
    """Those that still have a node."""
    network = model.network
    return [group.name for group in network.wiring.groups if group.role == "hidden" and network.groups[group.name]]


@dataclass(frozen=True)
class Representations:
    """A row of `values` for each pattern, with its kind and, if they are few, its label. `rows` says which they are."""

    group: str
    rows: str
    values: np.ndarray
    kinds: np.ndarray
    labels: list[str]

    @classmethod
    def of(cls, model: Any, group: str | None = None) -> "Representations":
        """As the network is now: by default, in its first hidden group. A protocol's small tests are shown together."""
        groups, course = hidden_groups(model), model.runner.course
        if not groups:
            raise ValueError("This network has no hidden nodes, and so no hidden representations.")
        group = Choice("group", None, options=groups).check(group or groups[0])
        tests = list(course.tests.values()) if course else []
        tasks = tests if tests and sum(len(task.examples) for task in tests) <= MOST_NAMED else [model.task]
        nodes, samples = places_of(model, model.network.groups[group]), [task.training_sample for task in tasks]
        found = [activations(model, rows.table, task, rows.starts) for task, rows in zip(tasks, samples, strict=True)]
        values = np.nan_to_num(np.vstack(found)[:, nodes])
        kinds = np.concatenate([_kinds(task, by_task=len(tasks) > 1) for task in tasks])
        if len(values) > MOST_NAMED:
            some = some_of(len(values), _MOST_DOTS)
            rows = f"{len(some):,} of {len(model.task.examples):,} training rows"
            return cls(group, rows, values[some], kinds[some], [])
        labels = [label for task in tasks for label in row_labels(task)]
        reaching = _inputs_reaching(model, group)
        inputs = np.vstack([rows.table[:, reaching] for rows in samples])
        has_memory = any(rows.starts is not None for rows in samples)
        alike = pd.DataFrame(np.arange(len(values)) if has_memory else inputs).assign(all=0)
        sets = sorted(alike.groupby(list(alike)).indices.values(), key=min)  # rows that the group cannot tell apart
        firsts = [rows[0] for rows in sets]
        kinds = np.array([kinds[rows[0]] if len(set(kinds[rows])) == 1 else "several" for rows in sets])
        return cls(group, "each pattern", values[firsts], kinds, [_in_common([labels[i] for i in s]) for s in sets])

    @cached_property
    def _decomposed(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The centred values, the first two components, and their shares of the variance."""
        centred = self.values - self.values.mean(axis=0)
        _, sizes, components = np.linalg.svd(centred, full_matrices=False)
        shares, missing = sizes**2 / ((sizes**2).sum() or 1.0), max(0, 2 - len(sizes))
        return centred, np.pad(components[:2], ((0, missing), (0, 0))), np.pad(shares[:2], (0, missing))

    def components(self, earlier: np.ndarray | None = None) -> np.ndarray:
        """The first two. Their signs are arbitrary, so they follow `earlier` ones, and the picture does not flip."""
        found = self._decomposed[1]
        like = earlier if earlier is not None and earlier.shape == found.shape else np.ones_like(found)
        return found * np.where((found * like).sum(axis=1, keepdims=True) < 0, -1, 1)

    def components_plot(self, components: np.ndarray) -> Plot:
        """Both axes have one scale."""
        centred, _, shares = self._decomposed
        points, kinds = centred @ components.T, sorted(set(self.kinds.tolist()))
        dots = [
            Dots(
                kind or self.rows,
                points[self.kinds == kind],
                of_series(number),
                9 if self.labels else 6,
                [label for label, its in zip(self.labels, self.kinds, strict=False) if its == kind],
            )
            for number, kind in enumerate(kinds)
        ]
        reach = float(f"{1.3 * abs(points).max():.2g}") or 1.0
        x, y = (Axis(f"component {n + 1} ({percent(shares[n])} of variance)", -reach, reach) for n in (0, 1))
        return Plot(f"{self.group}: {self.rows}", x, y, dots, square=True)

    def tree_plot(self) -> Plot | None:
        """By average linkage: of the patterns if they are few, and otherwise of their classes' means."""
        from scipy.cluster.hierarchy import linkage

        means = pd.DataFrame(self.values).groupby(self.kinds).mean()
        leaves, names = (self.values, self.labels) if self.labels else (means.to_numpy(), list(means.index))
        if not 2 < len(leaves) <= MOST_NAMED:
            return None
        joins, members = linkage(leaves, "average"), [[leaf] for leaf in range(len(leaves))]
        for first, second in joins[:, :2].astype(int):  # in the patterns' order where it can be, so that they stay put
            members.append([leaf for branch in sorted([members[first], members[second]]) for leaf in branch])
        places, corners = [(0.0, float(members[-1].index(leaf))) for leaf in range(len(leaves))], []
        for first, second, distance, _ in joins:
            (x1, y1), (x2, y2) = places[int(first)], places[int(second)]
            corners += [(x1, y1), (distance, y1), (distance, y2), (x2, y2), (np.nan, np.nan)]
            places.append((distance, (y1 + y2) / 2))
        title = f"{self.group}: tree of the {'patterns' if self.labels else 'class means'}"
        y = Axis(categories=[names[leaf] for leaf in members[-1]])
        return Plot(title, Axis("mean distance between branches", 0), y, [Line("", as_points(corners), BLACK)])


def _kinds(task: Task, by_task: bool) -> np.ndarray:
    rows, names = task.training_sample.table, class_names(task)
    if by_task or not names:
        return np.full(len(rows), task.name if by_task else "")
    targets = task.targets_of(rows)
    names = [f"target {name}" for name in names] if len(names) == 2 else names
    return np.where(task.has_target(rows), np.array(names)[classes_of(task, targets)], "no target")


def row_labels(task: Task) -> list[str]:
    """For its training rows: its own, or else their few bits, or else their numbers."""
    if task.labels and not isinstance(task, Dataset):
        return list(map(str, task.labels))
    if task.inputs <= _MOST_SPELT_INPUTS and task.is_truth_table and task.sequences is None:
        return [" ".join(task.describe_inputs(row[: task.inputs])) for row in task.examples.tolist()]
    if isinstance(task, Dataset) and task.is_held_out is not None:  # counted among all its rows, as they were given
        return [f"example {row + 1}" for row in np.flatnonzero(~task.is_held_out)]
    return [f"{task.name} {row + 1}" for row in range(len(task.examples))]


def _inputs_reaching(model: Any, group: str) -> list[int]:
    reached, newly = set(), set(model.network.groups[group])
    while newly:
        reached |= newly
        newly = {link.source for node in newly for link in node.incoming} - reached
    return [place for place, node in enumerate(model.network.inputs) if node in reached]


def _in_common(labels: list[str]) -> str:
    """Such as "owl", for "owl is" and "owl can"."""
    columns = zip(*(label.split() for label in labels), strict=False)
    common = " ".join(words[0] for words in columns if len(set(words)) == 1)
    is_numbered = all(label[-1:].isdigit() for label in labels)
    return shortened(common if common and not is_numbered else ", ".join(dict.fromkeys(labels)), 18)
