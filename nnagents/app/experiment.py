"""A sweep that the page runs a chunk at a time, so that it can be watched and cancelled, and stops with its tab."""

from typing import Any

import pandas as pd
import tomli_w

from ..core.parameters import Number, Settings, label
from ..models import BaseModel
from ..models.extensions import row_label
from ..sweeps import Experiment, summarise
from ..sweeps.file import span
from .model_pages import MODEL_PAGES
from .session import Session

MOST_RUNS, MOST_SETTINGS = 50_000, 400
SEEDS = Number("seeds", 20, low=1, high=MOST_RUNS, whole=True)
STEPS = Number("epochs", 100, low=1, high=100_000, whole=True)
NOTHING = "(nothing)"


class Form:
    """What the user has typed. Each model has its own."""

    def __init__(self, page: str) -> None:
        first = ["block", "100, 50, 25, 10, 4, 1"] if page == "delta" else ["learning_rate", "0.1, 0.25, 0.5, 1, 2"]
        self.axes = [first, [NOTHING, ""]]
        self.seeds, self.steps = SEEDS.default, STEPS.default

    def grid(self, session: Session) -> dict[str, list[Any]]:
        axes = [(name, words) for name, words in self.axes if name != NOTHING]
        if len(dict(axes)) < len(axes):
            raise ValueError(f"{axes[0][0]} is chosen twice. Choose two different parameters.")
        return {name: _values(session, name, words) for name, words in axes}


def _values(session: Session, name: str, words: str) -> list[Any]:
    parameter = session.parameters[name]
    if isinstance(parameter, Number) and words.count(":") == 2:
        first, last, step = map(Number(f"The range of {name}", None).parse, words.split(":"))
        values = span(name, first, last, step, MOST_SETTINGS)
        return list(map(parameter.check, values))
    if not words.strip(", "):
        raise ValueError(f"Type some values for {name}, with commas between them.")
    return list(dict.fromkeys(session.parse(name, word.strip()) for word in words.split(",") if word.strip()))


class PageSweep:
    def __init__(self, session: Session, form: Form) -> None:
        self.page, self.form_grid = session.page, form.grid(session)
        fixed = dict(session.given)
        for name in self.form_grid:
            fixed = session.without(name, fixed)
        self.grid = {name: [value] for name, value in fixed.items()} | self.form_grid
        self.options = {"seeds": form.seeds} | ({} if self.page == "delta" else {"max_steps": form.steps})
        settings = pd.Series([len(values) for values in self.grid.values()], dtype=int).prod()
        self.total = int(settings) * form.seeds
        if settings > MOST_SETTINGS or self.total > MOST_RUNS:
            raise ValueError(
                f"That is {settings:,} settings and {self.total:,} runs. The page takes {MOST_SETTINGS} and "
                f"{MOST_RUNS:,}; `nnagents sweep` takes more."
            )
        experiment = Experiment(self.page, self.grid, **self.options)
        experiment.chunk = min(experiment.chunk, max(32, self.total // 20))
        self._chunks = experiment.chunks()
        self.running, self.done = True, 0
        self.table = self.summary = pd.DataFrame()
        self.setting: int | None = None  # the row of the summary whose runs are listed

    def advance(self) -> None:
        self.running = False  # and it stays so if the chunk fails
        count, rows = next(self._chunks)
        self.done, self.table = self.done + count, pd.concat([self.table, rows], ignore_index=True)
        self.summary = summarise(self.table, self.names)
        self.running = self.done < self.total

    def cancel(self) -> None:
        self.running = False
        self._chunks.close()

    @property
    def names(self) -> list[str]:
        return list(self.form_grid)

    def listed(self, most: int) -> pd.DataFrame:
        """The runs of the chosen setting, or of all, with the unsolved ones first."""
        runs = (
            self.table
            if self.setting is None
            else self.table[self.table["run"] // self.options["seeds"] == self.setting]
        )
        return (
            runs.sort_values("solved_at", ascending=False, na_position="first", kind="stable")
            if "solved_at" in runs
            else runs
        ).head(most)

    def model_of(self, row: pd.Series) -> BaseModel:
        objects: Settings = {
            name: value
            for name, values in self.grid.items()
            for value in values
            if label(value) is not value and row_label(value) == row[name]
        }
        return MODEL_PAGES[self.page].from_row(row, **objects)

    def as_toml(self) -> str:
        grid = {
            name: [getattr(value, "source", None) or label(value) for value in values]
            for name, values in self.grid.items()
        }
        return tomli_w.dumps({"model": self.page, **self.options, "grid": grid})
