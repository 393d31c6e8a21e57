"""The paper's six schedules and the user's own, side by side under the sliders' settings."""

import functools
from typing import Any

import numpy as np

from ...core.parameters import Settings
from ...core.readable import counted
from ...display.colours import BLUE, ORANGE
from ...display.plots import Axis, Bars, Plot
from ...models import DeltaModel
from ...models.schedule import LEARNING, PAPER_BLOCKS, RETENTION, as_protocol, trials
from ...runs.stopping import OK
from ...sweeps import sweep

_FEWEST_RUNS, _MOST_RUNS, _TRIALS_A_BAR = 20, 2_000, 600_000  # with noise
_DEFAULTS: Settings = {name: parameter.default for name, parameter in DeltaModel.PARAMETERS.items()}
_MEASURES = {"correct": BLUE, "incorrect": ORANGE}
_ENDS = {PAPER_BLOCKS[0]: "\nmassed", PAPER_BLOCKS[-1]: "\ndistributed"}


def schedules_plot(given: Settings) -> Plot:
    """Identification after the last trial. With noise it is a mean over runs, with their standard deviation."""
    wanted, rates = DeltaModel.resolve(given), _of_the_six(given)
    yours = {wanted["block"]: " (yours)"}
    is_whole = rates.get("learning_trials", 0) <= PAPER_BLOCKS[0]
    words = _ENDS | ({} if is_whole else {PAPER_BLOCKS[0]: "\nmore massed"})
    rows = {f"B{b}{yours.get(b, '')}{words.get(b, '')}": rates | {"block": b} for b in PAPER_BLOCKS}
    if wanted["block"] not in PAPER_BLOCKS:
        rows["yours" if wanted["schedule"] else f"B{wanted['block']} (yours)"] = given
    runs = _runs(given)
    ends = [_ends(tuple(sorted(row.items())), runs) for row in rows.values()]
    what = "Identification" + f" (mean ± SD of {runs:,} runs)" * (runs > 1)
    series = [_bars(measure, place, ends) for place, measure in enumerate(_MEASURES)]
    return Plot("Six schedules, at the end", Axis(what, 0, 1), Axis(categories=list(rows)), series)


def about_schedules(given: Settings, is_changed: bool) -> str:
    """How far they are alike, and like the page's run, which may have been changed by hand."""
    six = _DEFAULTS | _of_the_six(given)
    pauses = (
        "as many pause trials" if six["pause"] is None else f"{counted(six['pause'], 'pause trial')} after each block"
    )
    unequal = ", so their totals differ" * bool(six["pause"])
    retention = counted(six["retention_trials"], "retention trial")
    own = " Yours has its own pauses." * bool(given.get("schedule"))
    anew = " Each bar is a new run, without your changes by hand." * is_changed
    learning = counted(six["learning_trials"], "learning trial")
    whole = [f"B{block}" for block in PAPER_BLOCKS if block >= six["learning_trials"]]
    same = f" {', '.join(whole[:-1])} and {whole[-1]} are then one schedule." if whole[1:] else ""
    seeds = f" The runs always have the seeds 0 to {_runs(given) - 1:,}." * bool(six["random_factor"])
    return f"The six have {learning}, {pauses} and {retention}{unequal}.{same}{own}{seeds}{anew}"


def _runs(given: Settings) -> int:
    """With noise, a few would often rank the schedules wrongly. Long ones get fewer, so as not to hold up the page."""
    six = _DEFAULTS | _of_the_six(given)
    longest = six["learning_trials"] * (1 + (six["pause"] or 1)) + six["retention_trials"]
    own = len(trials(as_protocol(given["schedule"]))) if given.get("schedule") else 0
    return int(np.clip(_TRIALS_A_BAR // max(longest, own), _FEWEST_RUNS, _MOST_RUNS)) if six["random_factor"] else 1


def _of_the_six(given: Settings) -> Settings:
    """Beside a written schedule, they have its numbers of learning and retention trials."""
    if not given.get("schedule"):
        return given
    counts = np.bincount(trials(as_protocol(given["schedule"])), minlength=3).tolist()
    totals = {"learning_trials": max(1, counts[LEARNING]), "retention_trials": counts[RETENTION]}
    return {name: value for name, value in given.items() if name != "schedule"} | totals


def _bars(measure: str, place: int, ends: list[np.ndarray | str]) -> Bars:
    values = [np.full(1, np.nan) if isinstance(end, str) else end[:, place] for end in ends]
    means = np.array([each.mean() for each in values])
    spreads = np.array([each.std(ddof=1) if len(each) > 1 else np.nan for each in values])
    texts = [
        end if isinstance(end, str) else f"{mean:.3f}" if np.isnan(spread) else f"{mean:.3f} ± {spread:.3f}"
        for end, mean, spread in zip(ends, means, spreads, strict=True)
    ]
    whiskers = np.column_stack([means - spreads, means + spreads]).clip(0, 1)
    return Bars(measure, means, texts, _MEASURES[measure], whiskers)


@functools.lru_cache(maxsize=256)
def _ends(settings: tuple[tuple[str, Any], ...], runs: int) -> np.ndarray | str:
    """A row of measures for each run, or why there are none."""
    try:
        DeltaModel.resolve(dict(settings))
    except ValueError:
        return "too long"
    table = sweep(DeltaModel, [dict(settings)], seeds=runs, workers=1, progress=False)
    return table[list(_MEASURES)].to_numpy() if (table["status"] == OK).all() else "diverges"
