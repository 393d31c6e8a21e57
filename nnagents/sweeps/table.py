"""Finds the runs in a sweep's table, also after it has been joined to others, sorted, filtered or added to."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
from pandas.api.types import is_hashable

from ..core.parameters import Choice
from ..models import MODELS, NetworkModel
from ..rules import RULES
from ..runs.course import STAGE_COLUMNS
from ..tables.frame import listed, require_distinct_columns


def parameters(table: pd.DataFrame) -> list[str]:
    """The columns of settings: those that a sweep writes, and any that `pd.concat` has moved to the end."""
    owners = [*(model.declared({}) for model in MODELS.values()), *(rule.parameters for rule in RULES.values())]
    known = set().union(*owners) - {"random_seed", "engine", *_between(table, "step", "status")}
    written = _between(table, "run", "random_seed")
    return [name for name in table if name in written or name in known]


def results(table: pd.DataFrame) -> list[str]:
    """The columns of what was measured."""
    known = set().union(*(model.MEASURES for model in MODELS.values()))
    known |= {*STAGE_COLUMNS, *tests(table)} if has_stages(table) else set()
    written = _between(table, "step", "status")
    return [name for name in table if name in written or name in known]


def has_stages(table: pd.DataFrame) -> bool:
    """Whether its runs followed protocols."""
    return set(STAGE_COLUMNS) <= set(table) and bool(table["stage"].notna().any())


def tests(table: pd.DataFrame) -> list[str]:
    """The columns of a protocol's tests."""
    reported = _between(table, "finished", "status") if "finished" in table else []
    scores = [name for name in table if str(name).endswith(("_error", "_accuracy")) and name not in reported]
    return [name for name in scores if name not in NetworkModel.MEASURES] if has_stages(table) else []


def measures(table: pd.DataFrame) -> list[str]:
    """The results that can be averaged and plotted."""
    numeric = table[results(table)].select_dtypes("number")
    places = ["solved_at", *STAGE_COLUMNS * has_stages(table)]
    return [name for name in numeric if name not in places and numeric[name].notna().any()]


def by_setting(table: pd.DataFrame, names: list[str]) -> Any:
    """The rows grouped by these columns, in the order in which they come."""
    return table.groupby(names or (lambda _: 0), sort=False, dropna=False)


def numbered(table: pd.DataFrame, by: str | Sequence[str] | None) -> tuple[pd.DataFrame, list[str]]:
    """The table with no row twice and an index that numbers the runs, and the columns to group it by.

    A run is its settings and its seed: every sweep numbers its runs from 0, so the column `run` cannot tell.
    """
    _require_a_sweep(table)
    table, settings, outcome = table.reset_index(drop=True), parameters(table), [*results(table), "status"]
    if by is None:
        names = [name for name in settings if table[name].nunique(dropna=False) > 1]
    else:
        names = list(dict.fromkeys(map(Choice("by", None, options=list(map(str, table))).check, listed("by", by))))
    labels = [name for name in names if name not in (*settings, "random_seed", "step", *outcome)]
    identity = [*settings, *labels, "random_seed"]
    comparable = [name for name in outcome if table[name].dtype != object or table[name].map(is_hashable).all()]
    table = table.drop_duplicates([*identity, "step", *comparable])
    if by is not None and "run" in table and table.duplicated([*identity, "step"]).any():
        identity.append("run")  # they differ in something that the user has chosen to pool
    clashes = table[table.duplicated([*identity, "step"])]
    if len(clashes):
        others = [name for name in table if name not in (*identity, "run", "step", *outcome)]
        raise ValueError(
            f"Two rows have the same settings, seed ({clashes['random_seed'].iloc[0]}) and step, but other results. "
            + ("" if others else "Label each table before joining them, as in runs.assign(version=1). ")
            + f"Name the column that tells them apart, as in by={[*names, *(others[:1] or ['version'])]}."
        )
    return table.set_index(by_setting(table, identity).ngroup().to_numpy()), names


def _between(table: pd.DataFrame, first: str, last: str) -> list[str]:
    columns = list(table)
    return columns[columns.index(first) + 1 if first in columns else 0 : columns.index(last)]


def _require_a_sweep(table: Any) -> None:
    if not isinstance(table, pd.DataFrame):
        raise ValueError(f"A sweep's table is needed, not {table!r}. For a file, use read_results(path).")
    require_distinct_columns(table)
    for name in ("random_seed", "step", "status"):
        if name not in table:
            raise ValueError(f"A sweep's table is needed, with its column {name!r}.")
    if table.empty:
        raise ValueError("The table has no rows, so there is nothing to summarise or plot.")
