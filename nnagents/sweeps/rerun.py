"""Checks that a results file is what the present code would write, by making some of its runs again."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from ..core.parameters import label
from ..models import MODELS
from ..models.saving import is_own_code
from .design import AlikeRuns, Design
from .differences import differences
from .format_1 import without_batches
from .results import ResultsFile, as_text

MOST_STRUCTURES = 64
_NUDGE = 1 + 1e-13  # a few hundred last bits, so that it moves a run further than rounding does

MakeRuns = Callable[[np.ndarray, Callable[[np.ndarray], list[AlikeRuns]]], pd.DataFrame]


def require_same_runs(file: ResultsFile, design: Design, run: MakeRuns, spare: int, has_reporters: bool) -> None:
    """Raise unless the chosen runs come out as the file has them.

    `run(runs, groups_of)` gives the rows of some runs. `spare` more are drawn at random, beyond those that are needed.
    """
    if file.version == 1:
        _require_same_settings(file, design)
    chosen = np.union1d(_covering(design, file.runs, spare), _notable(file))
    written = pd.concat(rows[rows["run"].astype(int).isin(chosen)] for rows in file.blocks())
    written = written[~written["status"].str.startswith("MemoryError")]  # that says nothing about the code
    if written.empty:
        return
    again = as_text(run(written["run"].astype(int).unique(), design.groups))
    if list(again) != list(written):
        raise file.refusal(f"holds the results of a different experiment: its columns are {', '.join(written)}.")
    if file.version > 1:  # the fingerprint has vouched for the settings
        written, again = written.drop(columns=design.names), again.drop(columns=design.names)
    differing, is_ours = differences(again, written), _is_all_built_in(design) and not has_reporters
    # Our own code changes no more than its last bits, and a fingerprint has vouched for all else.
    if differing.empty or (is_ours and file.version > 1 and not file.rounds_alike):
        return
    first = differing["run"].iloc[0]
    if len(differences(again[again["run"] == first], as_text(run(np.array([int(first)]), design.groups)))):
        raise file.refusal(
            f"cannot be checked, because run {first} comes out differently each time. The code may draw on random or "
            "numpy.random, or keep something from one run to the next. An agent's self.uniform and self.random "
            "follow the seed."
        )
    if not file.rounds_alike:
        differing = _beyond_rounding(file, design, run, again, differing, is_ours)
    if len(differing):
        row = differing.iloc[0]
        raise file.refusal(
            f"holds the results of a different experiment, or of other code: run {row['run']} {row['difference']}."
        )


def _is_all_built_in(design: Design) -> bool:
    values = {id(value): value for values in design.values.values() for value in values}.values()
    return design.model_class in MODELS.values() and not any(map(is_own_code, values))


def _require_same_settings(file: ResultsFile, design: Design) -> None:
    """A record of version 1 has no fingerprint that can still be worked out, so every row has to vouch for itself."""
    if file.runs > design.run_count or file.columns[: len(design.names) + 2] != ["run", *design.names, "random_seed"]:
        raise file.refusal("holds the results of a different experiment.")
    for rows in file.blocks([*design.names, "random_seed"]):
        wanted = as_text(design.table(rows["run"].astype(int).to_numpy()))
        for name in wanted:
            given, shown = wanted[name], rows[name].reset_index(drop=True)
            same = (given == "") | (given == shown)
            if name != "random_seed":  # which a float cannot hold
                same |= _numbers(given) == _numbers(shown)
            if not same.all():
                raise file.refusal(f"holds the results of a different experiment: it has other values of {name}.")


def _covering(design: Design, finished: int, spare: int) -> np.ndarray:
    """Finished runs of each structure, at both ends of each number in it.

    Of too many structures, a sample, and runs that between them have every rule, activation, task and extreme.
    """
    chance, seeds = np.random.default_rng(0), len(design.seeds)
    structures = []
    for start in range(0, finished, 100_000 * seeds):
        firsts = chance.permutation(np.arange(start, min(start + 100_000 * seeds, finished), seeds))
        for group in design.groups(np.minimum(firsts + chance.integers(seeds, size=len(firsts)), finished - 1)):
            ends = [end(values) for values in group.data.values() for end in (np.argmin, np.argmax)]
            structures.append(group.runs[ends] if ends else group.runs[:1])
    runs = np.concatenate(structures)
    if len(structures) <= MOST_STRUCTURES:
        return np.append(runs, chance.choice(finished, min(spare, finished), replace=False))
    chosen = [structures[i] for i in chance.choice(len(structures), MOST_STRUCTURES, replace=False)]
    settings = design.table(runs).drop(columns="random_seed")
    for name, values in settings.items():
        if name in _named(design):
            chosen.append(runs[values.drop_duplicates().index])
        elif (numbers := _numbers(values)).notna().any():
            chosen.append(runs[[numbers.idxmin(), numbers.idxmax()]])
    return np.concatenate(chosen)


def _notable(file: ResultsFile) -> np.ndarray:
    """The longest run, and the first to end in each way. They reach code that the others may not."""
    kept = pd.DataFrame()
    for rows in file.blocks(["step", "status"]):
        rows = pd.concat([kept, rows], ignore_index=True)
        kept = pd.concat([rows.drop_duplicates("status").head(10), rows.loc[[rows["step"].astype(int).idxmax()]]])
    return kept["run"].astype(int).to_numpy()


def _named(design: Design) -> list[str]:
    """The parameters whose values are code or data."""
    return [name for name in design.names if any(label(value) is not value for value in design.values[name])]


def _beyond_rounding(
    file: ResultsFile, design: Design, run: MakeRuns, again: pd.DataFrame, differing: pd.DataFrame, is_ours: bool
) -> pd.DataFrame:
    """The differences that other last bits do not explain.

    At high rates learning is chaotic, and a last bit grows into another run. Such a run also changes, as early, when
    its rate is nudged. It is no evidence either way, so other rows of users' code have to agree.
    """

    def nudged(runs: np.ndarray) -> list[AlikeRuns]:
        return [_nudged(design, group, file.version) for group in design.groups(runs)]

    moved = as_text(run(np.sort(differing["run"].astype(int)), nudged)).drop(columns="learning_rate", errors="ignore")
    chaotic_from = differences(again[again["run"].isin(differing["run"])], moved).set_index("run")["step"]
    unexplained = differing[~(differing["run"].map(chaotic_from) <= differing["step"])]
    if unexplained.empty and not is_ours:
        steps, differs_from = again["step"].astype(int), again["run"].map(differing.set_index("run")["step"])
        agrees = ((steps > 0) & ~(steps >= differs_from)).to_numpy()
        code = design.table(again["run"].astype(int).to_numpy())[_named(design)].assign(any=0)
        if len(code[agrees].drop_duplicates()) < len(code[differs_from.notna().to_numpy() | agrees].drop_duplicates()):
            raise file.refusal(
                "cannot be checked. Its runs now come out differently, but they are so sensitive that the rounding "
                "of another machine or release would be enough for that."
            )
    return unexplained


def _nudged(design: Design, group: AlikeRuns, version: int) -> AlikeRuns:
    if "learning_rate" in group.data:
        return replace(group, data=group.data | {"learning_rate": group.data["learning_rate"] * _NUDGE})
    declared = design.model_class.declared({name: v for name, v in group.settings.items() if v is not None})
    given = {name: v for name, v in group.settings.items() if name in declared}
    settings = design.model_class.resolve(without_batches(given) if version == 1 else given)
    return replace(group, settings=group.settings | {"learning_rate": settings["learning_rate"] * _NUDGE})


def _numbers(cells: pd.Series) -> pd.Series:
    return pd.to_numeric(cells, errors="coerce").astype(float)
