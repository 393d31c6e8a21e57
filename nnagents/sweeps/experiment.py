"""A sweep: checked as a whole, cut into chunks, and handed to workers."""

import copy
import logging
import os
import signal
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import BrokenExecutor, Future
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from typing import Any

import cloudpickle
import loky
import numpy as np
import pandas as pd
from tqdm.auto import tqdm

from ..core.parameters import ENGINE, Choice, Number, refusal
from ..core.spelling import option
from ..models import MODELS, BaseModel
from ..models.reporters import checked_reporters
from ..runs.criterion import Criterion
from ..runs.stopping import EACH_STAGE
from ..tasks.dataset import Dataset
from .design import AlikeRuns, Design
from .fingerprint import fingerprint, rounding
from .plan import Plan
from .rerun import require_same_runs
from .results import ResultsFile, begun_as, is_failure, require_cells
from .running import run_groups, run_pickled
from .summary import COUNTS
from .survey import LANES, Survey

log = logging.getLogger("nnagents")

_SECONDS_WORTH_WORKERS = 5.0  # starting them takes about two
_SPARE_SECONDS = 1.0  # for checking more of a file's runs than are needed


def sweep(
    model_class: type[BaseModel] | str,
    parameters: Any,
    *,
    seeds: Any = None,
    paired: bool = True,
    max_steps: int | None = None,
    every: int | str | None = None,
    stop: str | None = None,
    reporters: Mapping[str, Any] | None = None,
    engine: str = "auto",
    workers: int | None = None,
    executor: Any = None,
    out: str | os.PathLike[str] | None = None,
    progress: bool = True,
) -> Any:
    """Run every setting with every seed, and give a DataFrame with a row for each run.

    parameters  a dict of values to combine, or a list of dicts of settings
    seeds       the seeds, or how many; with `paired=False` every run gets a seed of its own
    max_steps   by default 100, or to the end for a model that stops itself
    every       also report each k-th step and the end of each stage of a protocol, or with "stage" only those ends
    stop        "solved", or a condition such as "epoch_error < 0.01"
    reporters   more columns: a dict of functions of the model, called for each row on a model in that row's state
    workers     processes; by default all cores, if the sweep is long enough to gain from them
    executor    any `concurrent.futures` executor, or a Dask client, in place of ours
    out         a CSV file to write as runs finish, and to resume from. Its path is then what is given back, so that
                memory stays flat; `read_results` loads it. Some of its finished runs are made again, as a check
    """
    experiment = Experiment(
        model_class,
        parameters,
        seeds=seeds,
        paired=paired,
        max_steps=max_steps,
        every=every,
        stop=stop,
        reporters=reporters,
        engine=engine,
    )
    return experiment.run(workers=workers, executor=executor, out=out, progress=progress)


class Experiment:
    """The arguments are `sweep`'s."""

    def __init__(
        self,
        model_class: Any,
        parameters: Any,
        *,
        seeds: Any = None,
        paired: bool = True,
        max_steps: int | None = None,
        every: int | str | None = None,
        stop: str | None = None,
        reporters: Mapping[str, Any] | None = None,
        engine: str = "auto",
    ) -> None:
        if not (isinstance(model_class, type) and issubclass(model_class, BaseModel)):
            model_class = Choice("model", None, options=MODELS).check(model_class)
        if not isinstance(paired, bool):
            raise refusal("paired", paired, "true or false")
        self.design = Design(model_class, parameters, seeds, paired)
        self._reasons: set[str] = set()
        self._failed: set[int] = set()
        plan = Plan(
            model_class,
            [],
            None if max_steps is None else Number("max_steps", None, low=0, whole=True).check(max_steps),
            None if every is None else Number("every", None, low=1, whole=True, words=(EACH_STAGE,)).check(every),
            None if stop is None else Criterion.parse("stop", stop),
            ENGINE.check(engine),
            checked_reporters(reporters, ()),
        )
        survey = Survey(self.design, plan)
        if stop is not None:
            Criterion.parse("stop", stop, [name for name in survey.known_measures if name != "stage_name"])
        checked_reporters(
            reporters, ["run", *self.design.names, "random_seed", "step", *survey.measures, "status", *COUNTS]
        )
        self.plan, self.seconds, self.chunk = replace(plan, measures=survey.measures), survey.seconds, survey.chunk
        for reason in survey.reasons:
            self._tell(reason)

    @property
    def errors(self) -> int:
        """How many runs raised an error, those that a file already had included."""
        return len(self._failed)

    def _tell(self, reason: str) -> None:
        if reason not in self._reasons:
            self._reasons.add(reason)
            log.warning(f"Running on the agents. {reason}")

    def run(
        self,
        *,
        workers: int | None = None,
        executor: Any = None,
        out: str | os.PathLike[str] | None = None,
        progress: bool = True,
    ) -> Any:
        """Make the runs, and give their table or the path of `out`."""
        if workers is not None:
            workers = Number(option("workers"), None, low=1, high=100_000, whole=True).check(workers)
        self._failed.clear()
        with ExitStack() as stack:
            file = None
            if out is not None:
                self._keep_the_coding_of(Path(out).expanduser())
                maths = rounding() if executor is None else None  # an executor's workers may be any machines
                file = ResultsFile(Path(out).expanduser(), fingerprint(self.design, self.plan), maths)
                stack.enter_context(file)
            try:
                if file and file.version == 1:
                    measures = [name for name in self.plan.measures if name != "sampled"]
                    self.plan = replace(self.plan, measures=measures, began_in_format_1=True)
                if file and file.runs:
                    self._check(file, workers, executor, progress)
                done, tables = file.runs if file else 0, []
                bar = tqdm(total=self.design.run_count, initial=done, unit="run", disable=not progress)
                with bar, closing(self.chunks(done, workers, executor)) as chunks:
                    for count, table in chunks:
                        if file:
                            require_cells(table[list(self.plan.reporters)])
                            file.append(table, count)
                        else:
                            tables.append(table)
                        bar.update(count)
            except Exception as error:
                if isinstance(error, BrokenExecutor) or type(error).__name__ == "KilledWorker":  # the second is Dask's
                    raise _killed_worker(file) from error
                raise
        return file.path if file else pd.concat(tables, ignore_index=True)

    def _keep_the_coding_of(self, path: Path) -> None:
        """A sweep that was begun while tables' inputs went from 0 to 1 ends so too."""
        (version, experiment), tasks = begun_as(path), self.design.values.get("target_function", [])
        tables = dict.fromkeys(task for task in tasks if isinstance(task, Dataset) and task.scaling != "range")
        if version is None or not tables or experiment == fingerprint(self.design, self.plan):
            return
        as_it_was, in_range = copy.copy(self.design), {table: table.in_range() for table in tables}
        as_it_was.values = self.design.values | {"target_function": [in_range.get(task, task) for task in tasks]}
        if version == 1 or experiment == fingerprint(as_it_was, self.plan):
            log.warning(f"{path} was begun with {option('scaling', 'range')}, and so goes on with that.")
            self.design = as_it_was

    def _check(self, file: ResultsFile, workers: int | None, executor: Any, progress: bool) -> None:
        """Before a file's runs are taken as done."""

        def run(runs: np.ndarray, groups_of: Callable[[np.ndarray], list[AlikeRuns]]) -> pd.DataFrame:
            tables = []
            bar = tqdm(desc="checking", total=len(runs), unit="run", leave=False, disable=not progress)
            with bar, closing(self._in_chunks(runs, groups_of, workers, executor)) as chunks:
                for count, table in chunks:
                    tables.append(table)
                    bar.update(count)
            return pd.concat(tables)

        spare = min(self.chunk, int(_SPARE_SECONDS / self.seconds * self.design.run_count))
        require_same_runs(file, self.design, run, spare, bool(self.plan.reporters))
        for rows in file.blocks(["status"]):
            self._note_errors(rows)

    def chunks(self, first: int = 0, workers: int | None = 1, executor: Any = None) -> Any:
        """From run `first` on, in order: how many runs have just finished, and their rows."""
        runs = range(first, self.design.run_count)
        with closing(self._in_chunks(runs, self.design.groups, workers, executor)) as chunks:
            for count, table in chunks:
                self._note_errors(table)
                yield count, table

    def _in_chunks(
        self,
        runs: range | np.ndarray,
        groups_of: Callable[[np.ndarray], list[AlikeRuns]],
        workers: int | None,
        executor: Any,
    ) -> Any:
        remaining = len(runs)
        if workers is None:
            worthwhile = self.seconds * remaining / self.design.run_count > _SECONDS_WORTH_WORKERS
            workers = 32 if executor else loky.cpu_count() if worthwhile else 1
        size = min(
            self.chunk,
            max(-(-remaining // (4 * workers)) if workers > 1 else remaining, LANES if self.chunk >= LANES else 1),
        )
        size -= size % LANES if LANES < size < remaining else 0
        starts = range(0, remaining, size)
        jobs = (groups_of(np.asarray(runs[start : start + size])) for start in starts)
        with ExitStack() as stack:
            if executor is None and min(workers, len(starts)) > 1:
                # Ctrl-C is for this process to deal with. Workers that outlive a kill time out.
                executor = loky.ProcessPoolExecutor(
                    min(workers, len(starts)),
                    timeout=20,
                    initializer=signal.signal,
                    initargs=(signal.SIGINT, signal.SIG_IGN),
                )
                stack.callback(executor.shutdown, kill_workers=True)
            results = (
                (run_groups(self.plan, job) for job in jobs)
                if executor is None
                else self._farm_out(jobs, executor, 3 * workers)
            )
            for start, (table, reasons) in zip(starts, stack.enter_context(closing(results)), strict=True):
                for reason in reasons:
                    self._tell(reason)
                yield min(size, remaining - start), table

    def _note_errors(self, table: pd.DataFrame) -> None:
        failed = table[is_failure(table["status"])]
        if len(failed) and not self.errors:
            log.warning(f"Run {failed['run'].iloc[0]} failed, and the rest go on. {failed['status'].iloc[0]}")
        self._failed.update(failed["run"].astype(int))

    def _farm_out(self, jobs: Iterator[list[AlikeRuns]], executor: Any, window: int) -> Any:
        """Only a window of chunks is ever out, so memory does not grow with the sweep."""
        pool = executor.get_executor(pure=False) if hasattr(executor, "get_executor") else executor
        waiting: deque[Future[Any]] = deque()
        try:
            for job in jobs:
                waiting.append(pool.submit(run_pickled, cloudpickle.dumps((self.plan, job))))
                if len(waiting) >= window:
                    yield waiting.popleft().result()
            while waiting:
                yield waiting.popleft().result()
        finally:
            if not isinstance(pool, loky.ProcessPoolExecutor):  # that one is about to be killed
                for future in waiting:
                    future.cancel()


def _killed_worker(file: ResultsFile | None) -> ChildProcessError:
    way_on = (
        f"The {file.runs:,} finished runs are in {file.path}, and the same command goes on from there."
        if file
        else f"With {option('out', 'results.csv')}, finished runs are kept, and the same call goes on from there."
    )
    return ChildProcessError(f"A worker was killed or crashed, perhaps for lack of memory. {way_on}")
