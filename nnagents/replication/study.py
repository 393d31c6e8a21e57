"""Runs the whole replication, and writes its tables, figures and report."""

import base64
import logging
import os
import shutil
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd
from tqdm.auto import tqdm

from ..core.files import name_for_old, require_free, write_atomically
from ..core.parameters import Number
from ..core.spelling import option
from ..models.delta import READINGS
from . import claims
from .census import census
from .fitting import fit
from .series import NOISY_DESIGNS, STATISTICS, anovas, noisy_series, series_1

log = logging.getLogger("nnagents")

SIGNATURE = "<!doctype html><!-- nnagents replicate -->"
_UNFINISHED = f"{SIGNATURE}This replication has not finished."
PATTERNS = {
    "A large advantage for distributed practice": {"B100": 0.2, "B1": 0.95},
    "A modest advantage, as people might show": {"B100": 0.6, "B1": 0.8},
    "No difference": {"B100": 0.7, "B1": 0.7},
    "An advantage for massed practice": {"B100": 0.8, "B1": 0.6},
    "A best block length in between": {"B100": 0.5, "B25": 0.9, "B1": 0.7},
}


def replicate(
    out: str | os.PathLike[str], *, seed: int = 0, repeats: int = 100, samples: int = 8192, progress: bool = True
) -> Path:
    """Gives the path of the report. The same seed gives the same tables. Another replication in `out` is kept."""
    seed = Number(option("seed"), None, low=0, high=10**9, whole=True).check(seed)
    repeats = Number(option("repeats"), None, low=2, high=5000, whole=True).check(repeats)
    report = _claim_folder(Path(out).expanduser())
    with tqdm(total=4 * repeats + 3, disable=not progress, unit="step") as bar:
        tables = _tables(seed, repeats, samples, bar)
        bar.set_description("fits")
        fits = {name: fit(targets, seed=seed) for name, targets in PATTERNS.items()}
        bar.update()
        bar.set_description("figures and report")
        stamp = f"<!-- seed {seed}, {repeats} repeats, {samples} samples -->"
        _make_way(report, stamp)
        _write_tables(report.parent, tables, fits)
        figures = _draw(report.parent, tables)
        write_atomically(report, _report(tables, fits, figures, seed=seed, repeats=repeats) + stamp)
        bar.update()
    return report


def _claim_folder(folder: Path) -> Path:
    report = folder / "report.html"
    if folder.is_file():
        raise ValueError(f"{folder} is a file, but the replication needs a folder.")
    folder.mkdir(parents=True, exist_ok=True)
    require_free(report, unless_it_starts=SIGNATURE)
    if not (report.exists() and report.stat().st_size):
        if (folder / "tables").exists() or (folder / "figures").exists():
            raise ValueError(f"{folder} already has tables or figures from something else. Choose another folder.")
        write_atomically(report, _UNFINISHED)
    return report


def _make_way(report: Path, stamp: str) -> None:
    """Keeps a copy of a replication with other settings, and leaves no report beside tables that are not its own."""
    earlier = report.read_text(encoding="utf-8")
    if earlier != _UNFINISHED and not earlier.endswith(stamp):
        kept = name_for_old(report.with_name("replication"))
        kept.mkdir()
        shutil.copy2(report, kept)
        for name in ("tables", "figures"):
            if report.with_name(name).is_dir():
                shutil.copytree(report.with_name(name), kept / name)
        log.warning(f"The replication that was there is now in {kept}")
    write_atomically(report, _UNFINISHED)


def _tables(seed: int, repeats: int, samples: int, bar: Any) -> dict[str, pd.DataFrame]:
    bar.set_description("series 1 and the census")
    tables, analyses = {"series-1": series_1(), "census": census(samples, seed)}, []
    bar.update()
    for number in NOISY_DESIGNS:
        bar.set_description(f"series {number} and its ANOVAs")
        readings = []
        for noise in READINGS:
            readings.append(noisy_series(number, noise, repeats, seed))
            analyses.append(anovas(number, readings[-1], bar.update))
        tables[f"series-{number}"] = pd.concat(readings, ignore_index=True)
    return tables | {"anovas": pd.concat(analyses, ignore_index=True)}


def _write_tables(folder: Path, tables: dict[str, pd.DataFrame], fits: dict[str, pd.DataFrame]) -> None:
    """Of the runs, only as many repeats as the paper made; of the ANOVAs, all."""
    files = {name: tables[name] for name in ("series-1", "census", "anovas")}
    files["fits"] = pd.concat(fits, names=["pattern", "answer"]).reset_index()
    for number, repeat, name in [(2, 0, "series-2-first"), (2, 1, "series-2-second"), (3, 0, "series-3")]:
        runs = tables[f"series-{number}"]
        for noise in READINGS:
            files[f"{name}-{noise}"] = runs[(runs["repeat"] == repeat) & (runs["noise"] == noise)]
    (folder / "tables").mkdir(exist_ok=True)
    for name, table in files.items():
        table.to_csv(folder / "tables" / f"{name}.csv", index=False)


def _draw(folder: Path, tables: dict[str, pd.DataFrame]) -> dict[str, dict[str, str]]:
    from .figures import all_figures

    (folder / "figures").mkdir(exist_ok=True)
    drawn = {}
    for name, caption, figure in all_figures(
        tables["series-1"], tables["series-2"], tables["anovas"], tables["census"]
    ):
        picture = folder / "figures" / f"{name}.png"
        figure.savefig(picture, dpi=200)
        figure.savefig(picture.with_suffix(".pdf"), dpi=300, metadata={"CreationDate": None})
        drawn[name] = {"caption": caption, "png": base64.b64encode(picture.read_bytes()).decode()}
    return drawn


def _report(
    tables: dict[str, pd.DataFrame], fits: dict[str, pd.DataFrame], figures: dict[str, Any], **facts: int
) -> str:
    analyses, sampled = tables["anovas"], tables["census"]
    second, third = (dict(list(tables[name].groupby("noise"))) for name in ("series-2", "series-3"))
    noisy = [list(claims.with_noise(second[noise], third[noise], analyses, noise)) for noise in READINGS]
    shown = analyses[analyses["repeat"] < analyses["series"].map({2: 2, 3: 1})]
    template = jinja2.Template(
        Path(__file__).with_name("report.html").read_text(encoding="utf-8"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    return SIGNATURE + template.render(
        without_noise=list(claims.without_noise(tables["series-1"])),
        with_noise=noisy,
        statistics=len(STATISTICS),
        conclusion=list(claims.conclusion(sampled, fits)),
        runs={
            name: len(tables[name]) // (1 if name == "series-1" else 2 * facts["repeats"])
            for name in ("series-1", "series-2", "series-3")
        },
        anovas=shown.groupby(["series", "repeat", "noise"], sort=False),
        orderings=sampled["ordering"].value_counts(),
        patterns=PATTERNS,
        fits=fits,
        figures=figures,
        **facts,
    )
