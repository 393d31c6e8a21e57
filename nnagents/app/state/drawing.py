"""Drawing on a grid of inputs, and what the network makes of it."""

import math
from functools import cached_property
from itertools import combinations, count, pairwise, product
from typing import Any

import numpy as np

from ...core.readable import counted, signed
from ...display.answers import places_of
from ...display.colours import BLUE, SKY
from ...display.plots import Axis, Bars, Line, Plot, as_points, axis_names
from ...display.representations import row_labels
from .session import Session
from .trainer import Test

DAMAGE = 0.1  # of the cells, at each press
RANDOM_AT_ONCE = 3
_MOST_MIXED = 6  # the patterns among which a mixture's three are looked for
_FEWEST_IN_A_SQUARE, _MOST_CELLS, _MOST_PATTERNS, _MOST_BARS = 25, 2_500, 40, 12


def grid_of(model: Any) -> tuple[range, tuple[int, int]] | None:
    """The places and the shape of its first grid of inputs. Without one, many inputs may make a square."""
    task, first = getattr(model, "task", None), 0
    if task is None or task.sequences is not None or any(c.levels for c in task.input_columns):
        return None
    for group in (group for group in model.network.wiring.groups if group.role == "input"):
        if isinstance(group.size, tuple) and group.count <= _MOST_CELLS:
            return range(first, first + group.count), group.size
        first += group.count
    side = math.isqrt(task.inputs)
    return (range(side**2), (side, side)) if _FEWEST_IN_A_SQUARE <= side**2 == task.inputs <= _MOST_CELLS else None


class Pad:
    """For a model that has a grid. A drawing is a whole row of inputs, in the user's units, and is never altered."""

    def __init__(self, session: Session) -> None:
        self.session, self.model, self.task = session, session.model, session.model.task
        self.places, self.shape = grid_of(self.model) or (range(0), (0, 0))
        rows, columns = self.task.training_sample.table[:, : self.task.inputs], self.task.input_columns
        self._rows = rows * [c.scale for c in columns] + [c.offset for c in columns] if columns else rows
        self.low, self.high = self._rows[:, self.places].min(), self._rows[:, self.places].max()

    @cached_property
    def is_memory(self) -> bool:
        """Whether it is taught to give back what it is shown."""
        inputs, targets = np.hsplit(self.task.examples, [self.task.inputs])
        return np.array_equal(inputs, targets)

    @property
    def patterns(self) -> dict[str, np.ndarray]:
        """To start from, by their names: the task's first rows, and those that were stored by hand."""
        return self._of_task | self.session.trainer.stored

    @cached_property
    def _of_task(self) -> dict[str, np.ndarray]:
        task, found = self.task, {}
        if len(task.examples) <= _MOST_PATTERNS:
            found = dict(zip(row_labels(task), self._rows, strict=True))
        for row, example in enumerate(task.training_sample.table.tolist() if not found else ()):
            name = (
                task.describe(example[task.inputs :]) if task.scoring.has_accuracy and task.outputs < 100 else row + 1
            )
            found.setdefault(f"example of {name}"[:40], self._rows[row])
        return dict(list(found.items())[:_MOST_PATTERNS])

    @property
    def drawing(self) -> np.ndarray:
        """At first it is the task's first row."""
        drawn = self.session.drawing
        return drawn if drawn is not None and len(drawn) == self.task.inputs else self._rows[0]

    @property
    def name(self) -> str | None:
        """Of the pattern that the drawing is, if it is one."""
        return self._name_of(self.drawing)

    def choose(self, name: str) -> None:
        """One of the `patterns`, or else what was last drawn by hand."""
        self.session.drawing = self.patterns.get(name, self.session.painted)

    def paint(self, cells: Any, on: bool) -> None:
        """They are counted row by row, from 0."""
        if self.session.painted is not None and self.name and not self._name_of(self.session.painted):
            self.session.before(f"drawing on {self.name}")
        self._set(cells, self.high if on else self.low)
        self.session.painted = self.drawing

    def clear(self) -> None:
        """Every cell."""
        self._before_wiping("clear")
        self._set(slice(None), self.low)

    def invert(self, cells: Any = slice(None)) -> None:
        """Those that are on go off, and the others on."""
        self._set(cells, self.low + self.high - self.drawing[self.places][cells])

    def damage(self) -> None:
        """Invert some cells, which are chosen by chance."""
        self.invert(self._chance().permutation(len(self.places))[: math.ceil(DAMAGE * len(self.places))])

    def scramble(self) -> None:
        """Each cell is on or off by chance."""
        self._before_wiping("random")
        self._randomise()

    def hide_half(self) -> None:
        """The lower cells are neither on nor off."""
        self._set(slice(self.shape[0] // 2 * self.shape[1], None), (self.low + self.high) / 2)

    def store(self) -> None:
        """Have a memory learn the drawing, once."""
        self.session.before_edit("storing")
        self._learn_drawing("drawing")
        self._note_recall()

    def store_random(self) -> None:
        """The same with some new patterns."""
        self.session.before_edit("storing")
        for _ in range(RANDOM_AT_ONCE):
            self._randomise()
            self._learn_drawing("random")
        self._note_recall()

    @property
    def in_memory(self) -> dict[str, np.ndarray]:
        """Those of the patterns that a memory has been shown."""
        trainer, shown = self.session.trainer, self.model.progress.shown
        so_far = shown if self.model.order == "fixed" or not shown else _MOST_PATTERNS
        return dict(list(self._of_task.items())[:so_far]) | trainer.stored

    def recall_plot(self) -> Plot | None:
        """As each store by hand left it."""
        trainer = self.session.trainer
        points, stored = as_points(list(trainer.recalls.items())), "Patterns stored"
        x, y = Axis(stored + ", counting repeats" * bool(trainer.repeats), 0, whole=True), Axis("Share", 0, 1)
        return (
            Plot("Patterns that stay as they are", x, y, [Line("stable", points, BLUE, "marked")])
            if len(points)
            else None
        )

    def _name_of(self, drawing: np.ndarray) -> str | None:
        return next((name for name, row in self.patterns.items() if np.array_equal(row, drawing)), None)

    def _before_wiping(self, what: str) -> None:
        """A drawing by hand that is not stored can be had back."""
        if self.session.painted is not None and not self.name and not self._name_of(self.session.painted):
            self.session.before(what)

    def _chance(self) -> np.random.Generator:
        """From the run's seed, so that a lesson goes as it was rehearsed."""
        trainer = self.session.trainer
        trainer.draws += 1
        return np.random.default_rng([self.model.random_seed, len(trainer.stored), trainer.draws])

    def _randomise(self) -> None:
        self._set(slice(None), self._chance().choice([self.low, self.high], len(self.places)))

    def _learn_drawing(self, kind: str) -> None:
        trainer = self.session.trainer
        if trainer.model.diverged:
            raise ValueError("This run has diverged. Press setup first.")
        name = self.name or next(f"{kind} {n}" for n in count(1) if f"{kind} {n}" not in self.patterns)
        trainer.replay.watch_learning(self.drawing)
        trainer.repeats += (name,) * (name in self.in_memory)
        trainer.stored, again = trainer.stored | {name: self.drawing}, trainer.repeats.count(name)
        trainer.note(name, "stored" + " again" * bool(again) + f" ×{again}" * (again > 1))

    def _note_recall(self) -> None:
        rows, middle = np.array(list(self.in_memory.values())), (self.low + self.high) / 2
        are_kept = ((np.array(self.model.predict(rows)) > middle) == (rows > middle)).all(axis=1)
        trainer = self.session.trainer
        trainer.recalls = trainer.recalls | {len(rows) + len(trainer.repeats): float(are_kept.mean())}

    def _set(self, cells: Any, values: Any) -> None:
        drawing = self.drawing.copy()
        drawing[np.array(self.places)[cells]] = values
        self.session.drawing = drawing


class Answer:
    """To the pad's drawing, from the network as it is now."""

    def __init__(self, pad: Pad) -> None:
        self.pad, model = pad, pad.model
        phases = model.activations_by_phase(pad.drawing)
        # A last phase that comes again and again is a settling.
        passes = int((phases.index == phases.index[-1])[::-1].cumprod().sum())
        seen, outputs = phases.to_numpy()[-passes - (passes > 1) :], places_of(model, model.network.outputs)
        self.states, inputs = seen[:, outputs], model.task.encode(pad.drawing)
        self.test = Test("the drawing", inputs, [], seen[-1].tolist(), seen[0].tolist(), _changes(seen))
        sizes = [group.size for group in model.network.wiring.groups if group.role == "output"]
        is_grid = len(sizes) == 1 and isinstance(sizes[0], tuple)
        self.shape = sizes[0] if is_grid else pad.shape if pad.is_memory and len(pad.places) == len(outputs) else None

    @property
    def changes(self) -> list[tuple[int, float]]:
        """As it settles: each output that changes, in the order of their turns, and what it becomes."""
        return _changes(self.states)

    @property
    def words(self) -> str:
        """What it comes to."""
        pad, outputs = self.pad, self.states[-1]
        if not pad.is_memory:
            return f"Its answer: {pad.task.describe(outputs.tolist())[:80]}" * bool(pad.task.outputs and not self.shape)
        if not pad.in_memory and not self.changes:
            return "Nothing is stored yet, and no node changes in its turn."
        result, lesioned = self._likeness(), sum(node.lesioned for node in pad.model.network.outputs)
        result += f" That leaves out {counted(lesioned, 'lesioned node')}, which the tests take for off." * bool(
            lesioned
        )
        if len(self.states) == 1:
            return f"Its answer is {result}"
        if not np.array_equal(*self.states[-2:]):
            return f"It was still changing in the last of its {len(self.states) - 1} passes, and is {result}"
        if not self._has_flips_to_count:
            return f"Its answer is {result}"
        if not self.changes:
            return f"No node changes in its turn, so it stays at {result}"
        return f"It settles after {counted(len(self.changes), 'change')}, and is then {result}"

    @property
    def _has_flips_to_count(self) -> bool:
        """Whether its nodes start as the drawing has them, and are only ever on, off or silent."""
        is_lesioned = [node.lesioned for node in self.pad.model.network.outputs]
        starts_as_drawn = ((self.states[0] == self.test.inputs) | is_lesioned).all()
        return bool(starts_as_drawn and np.isin(self.states, (-1, 0, 1)).all())

    def _likeness(self) -> str:
        pad, middle = self.pad, (self.pad.low + self.pad.high) / 2
        if not pad.in_memory:
            return "no stored pattern, as there is none yet."
        can_answer = np.array([not node.lesioned for node in pad.model.network.outputs])
        sides = np.sign(self.states[-1] - middle)[can_answer]
        apart = {
            f"{words}{name}": int((sides != sign * np.sign(row - middle)[can_answer]).sum())
            for words, sign in (("", 1), ("the negative of ", -1))
            for name, row in pad.in_memory.items()
        }
        nearest = min(apart, key=apart.__getitem__)
        if apart[nearest] and (parts := self._mixed_from(sides, can_answer)):
            return f"no stored pattern, but a mixture of {parts[0]}, {parts[1]} and {parts[2]}."
        if apart[nearest]:
            return f"no stored pattern: {counted(apart[nearest], 'node')} away from {nearest}."
        return f"{nearest}." if nearest in pad.in_memory else f"no stored pattern, but {nearest}."

    def _mixed_from(self, sides: np.ndarray, can_answer: np.ndarray) -> list[str]:
        """Three stored patterns, or their negatives, with whose majority each node agrees."""
        middle = (self.pad.low + self.pad.high) / 2
        stored = {name: np.sign(row - middle)[can_answer] for name, row in self.pad.in_memory.items()}
        nearest = sorted(stored, key=lambda name: -abs(stored[name] @ sides))[:_MOST_MIXED]
        for names, signs in product(combinations(nearest, 3), product((1, -1), repeat=3)):
            if np.array_equal(np.sign(np.array(signs) @ [stored[name] for name in names]), sides):
                return ["the negative of " * (sign < 0) + name for name, sign in zip(names, signs, strict=True)]
        return []

    def plots(self) -> list[Plot]:
        """The outputs if they are few, and the exhibit's traces."""
        pad, outputs, plots = self.pad, self.states[-1], []
        if pad.task.scoring.has_accuracy and 1 < len(outputs) <= _MOST_BARS:
            bars = Bars("", outputs, [signed(round(output, 2)) for output in outputs], SKY)
            plots.append(Plot("Outputs", Axis("", None, 1), Axis(categories=pad.task.output_names), [bars]))
        for name, trace in pad.session.exhibit.traces.items():
            found = pad.model._undone(lambda trace=trace: trace(pad.model, pad.drawing))
            values, (across, up) = np.ravel(found), axis_names(found)
            last_change = int(np.flatnonzero(np.diff(values)).max(initial=0))
            values = values[: max(last_change + last_change // 4, len(values) // 6) + 2]  # the rest is flat
            line = Line(name, np.column_stack([np.arange(len(values)), values]))
            plots += [Plot(name, Axis(across, whole=True), Axis(up), [line])] * bool(len(values))
        recall = list(filter(None, [pad.recall_plot()]))
        is_just_stored = any(row is pad.drawing for row in list(pad.session.trainer.stored.values())[-1:])
        return [*recall, *plots] if is_just_stored else [*plots, *recall]  # there is room for one


def _changes(states: np.ndarray) -> list[tuple[int, float]]:
    return [(node, new[node]) for old, new in pairwise(states) for node in np.flatnonzero(old != new).tolist()]
