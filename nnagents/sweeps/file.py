"""Experiments as TOML files."""

import tomllib
from collections.abc import Callable, Iterator
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import Any

from ..core.parameters import Choice, Number, check_names, did_you_mean, refusal
from ..core.spelling import in_toml, spelt
from ..runs.protocols import PROTOCOLS, Protocol
from ..tasks import names_a_table
from .design import MAX_RUNS
from .experiment import Experiment

KEYS = ("model", "seeds", "paired", "max_steps", "every", "stop", "grid", "settings", "protocols")


def read_experiment(path: Path, engine: str = "auto") -> Experiment:
    """The experiment in a file, checked."""
    try:
        written = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        with spelt(in_toml, KEYS):
            return _experiment(written, path.parent, engine)
    except tomllib.TOMLDecodeError as error:
        raise ValueError(f'{path}: {error}. Words, and layers such as "4-2", need quotes.') from None
    except UnicodeDecodeError:
        raise ValueError(f"{path} is not UTF-8 text, as a TOML file must be. Save it as UTF-8.") from None
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None


def _experiment(written: dict[str, Any], folder: Path, engine: str) -> Experiment:
    for name in written:
        if name not in KEYS:
            raise ValueError(
                f"{name!r} cannot stand at the top.{did_you_mean(name, KEYS) or ' Parameters go under [grid].'}"
            )
    grid, settings, sections = written.pop("grid", {}), written.pop("settings", []), written.pop("protocols", {})
    if (
        not isinstance(grid, dict)
        or not (isinstance(settings, list) and all(isinstance(s, dict) for s in settings))
        or bool(grid) == bool(settings)
    ):
        raise ValueError("An experiment needs either a [grid] section or [[settings]] sections.")
    for name in KEYS:
        if any(name in section for section in [grid, *settings]):
            raise ValueError(f"{name} belongs at the top of the file, above the first [section].")
    tables: dict[str, Any] = {}

    protocols: dict[str, Protocol] = {}

    def value(name: str, written: Any) -> Any:
        if isinstance(written, list):
            return [value(name, item) for item in written]
        if name == "target_function" and (isinstance(written, dict) or names_a_table(str(written), folder)):
            return tables.get(repr(written)) or tables.setdefault(repr(written), _table(written, folder))
        if name == "protocol" and isinstance(written, str):
            return Choice(name, None, options=PROTOCOLS | protocols).check(written) if protocols else written
        return _span(name, written) if isinstance(written, dict) else written

    protocols |= _protocols(sections, partial(value, "target_function"))
    if protocols and not any("protocol" in section for section in [grid, *settings]):
        raise ValueError(
            f"No run has a protocol. Name them under [grid], as in {in_toml('protocol', list(protocols))}."
        )
    chosen = [{name: value(name, values) for name, values in section.items()} for section in settings or [grid]]
    options = {name: value(name, option) for name, option in written.items()}
    return Experiment(options.pop("model", "multilayer"), chosen if settings else chosen[0], engine=engine, **options)


def _protocols(sections: Any, task_of: Callable[[Any], Any]) -> Iterator[tuple[str, Protocol]]:
    if not isinstance(sections, dict) or not all(isinstance(section, dict) for section in sections.values()):
        raise ValueError("Each protocol needs a section with its name, as in [protocols.blocked].")
    for name, section in sections.items():
        try:
            check_names(section, ("stages", "tests"), "A protocol")
            yield name, Protocol.from_json({"name": name, "stages": None} | section, task_of)
        except ValueError as error:
            raise ValueError(f"[protocols.{name}]: {error}") from None


def _table(written: Any, folder: Path) -> Any:
    from ..tasks.table import OPTIONS, read_table

    options = dict(written) if isinstance(written, dict) else {"path": written}
    check_names(options, ("path", *OPTIONS), "A table")
    if not isinstance(options.get("path"), str):
        raise refusal(
            "target_function", written, 'a table with a path, as in { path = "iris.csv", target = "species" }'
        )

    def beside_the_path(name: str, value: Any) -> str:
        return name if value is None else f"{{ {in_toml('path', written)}, {in_toml(name, value)} }}"

    with spelt(in_toml if isinstance(written, dict) else beside_the_path, OPTIONS):
        return read_table(folder / Path(options.pop("path")).expanduser(), **options)


def _span(name: str, written: dict[str, Any]) -> Any:
    if not {"from", "to"} <= written.keys() <= {"from", "to", "step"}:
        raise refusal(name, written, "a value, a list, or a range such as { from = 0.1, to = 1, step = 0.1 }")
    if "step" not in written and not all(isinstance(end, int) for end in written.values()):
        raise ValueError(f"The range of {name} needs a step, as in {{ from = 0.1, to = 1, step = 0.1 }}.")
    return span(name, written["from"], written["to"], written.get("step", 1))


def span(name: str, first: Any, last: Any, step: Any, most: int = MAX_RUNS) -> Any:
    """Both ends included, and counted in decimals, so that 0.1 to 0.3 ends on 0.3."""
    for number in (first, last, step):
        Number(f"The range of {name}", None).check(number)
    start, end, stride = (Decimal(str(number)) for number in (first, last, step))
    if stride <= 0 or end < start or (end - start) / stride >= most:
        raise ValueError(f"The range of {name} must rise by a positive step, through at most {most:,} values.")
    if all(isinstance(x, int) for x in (first, last, step)):
        return range(first, last + 1, step)
    return [float(start + i * stride) for i in range(int((end - start) / stride) + 1)]
