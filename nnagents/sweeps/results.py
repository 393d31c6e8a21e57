"""A sweep's CSV file. A small record beside it says which experiment it is from and how much of it is complete."""

import contextlib
import io
import json
import os
import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from filelock import FileLock, Timeout

from ..core.files import as_cell, require_free, require_writable, write_atomically
from ..core.spelling import option
from ..models import NetworkModel
from ..runs.stopping import DIVERGED, OK

VERSION = 2
# From 3.1 on pandas reads floats to the last bit unasked, and warns of the option.
_EXACT: dict[str, Any] = {"float_precision": "round_trip"} if pd.__version__.startswith(("2.", "3.0")) else {}
_BLOCK_ROWS = 100_000
_NUMBER_OR_TRUTH = re.compile(r"\s*([-+]?([0-9.]+(e[-+]?[0-9]+)?|inf|infinity)|true|false)\s*", re.IGNORECASE)
_ESCAPE = re.compile(rf"^'(?= *[-=+@\t\r]|{_NUMBER_OR_TRUTH.pattern}$)", re.IGNORECASE)
_TEXT = (
    "hidden",
    "wiring",
    "target_function",
    "rule",
    "activation",
    "output_activation",
    "schedule",
    "protocol",
    "stage_name",
    "status",
)


def read_results(path: str | os.PathLike[str]) -> pd.DataFrame:
    """The table that `sweep` would have given, to the last bit."""
    table = pd.read_csv(path, dtype=dict.fromkeys(_TEXT, str), keep_default_na=False, na_values=[""], **_EXACT)
    table.columns = table.columns.str.replace(_ESCAPE, "", regex=True)
    for name in (name for name, column in table.items() if pd.api.types.infer_dtype(column) == "string"):
        table[name] = table[name].str.replace(_ESCAPE, "", regex=True)
    if "weight_range" in table and not pd.api.types.is_numeric_dtype(table["weight_range"]):  # numbers beside "fan-in"
        table["weight_range"] = (
            table["weight_range"].astype(object).map(NetworkModel.weight_range.parse, na_action="ignore")
        )
    return table


def as_csv(table: pd.DataFrame, header: bool = True) -> str:
    """Rows as text that a spreadsheet will not run."""
    texts = {
        name: column.map(as_cell if name in _TEXT else _marked_if_text)
        for name, column in table.items()
        if not pd.api.types.is_numeric_dtype(column)
    }
    names = [str(as_cell(name)) for name in table]
    return table.assign(**texts).to_csv(index=False, header=header and names, lineterminator="\n")


def _marked_if_text(value: object) -> object:
    """Without an apostrophe, a reporter's "0110" would be read as 110."""
    return f"'{value}" if isinstance(value, str) and _NUMBER_OR_TRUTH.fullmatch(value) else as_cell(value)


def require_cells(reported: pd.DataFrame) -> None:
    """Refuse reporters' values that would not come back from a file."""
    for name, column in reported.loc[:, reported.dtypes == np.dtype(object)].items():
        if others := [type(value) for value in column if not pd.api.types.is_scalar(value)]:
            raise ValueError(
                f"The reporter {name!r} gives a {others[0].__name__}, but a cell of a file holds a number or text. "
                "Make it several reporters, or leave out= out."
            )


def as_text(table: pd.DataFrame) -> pd.DataFrame:
    """The cells as `ResultsFile.blocks` would give them back."""
    return pd.concat(_text_blocks(io.StringIO(as_csv(table))))


def _text_blocks(source: Any, columns: list[str] | None = None) -> Iterator[pd.DataFrame]:
    with pd.read_csv(source, dtype=str, na_filter=False, usecols=columns, chunksize=_BLOCK_ROWS) as blocks:
        for block in blocks:
            escaped = [name for name, cells in block.items() if cells.str.startswith("'").any()]
            yield block.assign(**{name: block[name].str.replace(_ESCAPE, "", regex=True) for name in escaped})


def begun_as(path: Path) -> tuple[Any, Any]:
    """The version and the fingerprint in a results file's record, or None for each if it has no runs."""
    with contextlib.suppress(OSError, ValueError, LookupError, TypeError):
        record = json.loads(_record_of(path).read_bytes())
        if record["runs"] and path.stat().st_size:
            return record["version"], record["experiment"]
    return None, None


def _record_of(path: Path) -> Path:
    return path.with_name(f"{path.name}.progress")


def is_failure(status: Any) -> Any:
    """Whether a status, or each of a column of them, is an error that the run raised."""
    return (status != OK) & (status != DIVERGED)


class ResultsFile:
    """Locks the file, and takes up what is in it. `runs` is how many are finished.

    `experiment` is the sweep's fingerprint, and `rounding` that of the maths functions, if it is known. A file keeps
    the `version` that it was begun with. Version 1 had another kind of fingerprint, which is carried along unread.
    """

    def __init__(self, path: Path, experiment: str, rounding: str | None) -> None:
        self.path, self.version = path, VERSION
        self._experiment, self._rounding, self.rounds_alike = experiment, rounding, rounding is not None
        self._record = _record_of(path)
        self._lock = FileLock(path.with_name(f".{path.name}.lock"), timeout=0)
        self.runs = self._size = self._checksum = 0

    def __enter__(self) -> Self:
        require_writable(self.path)
        try:
            self._lock.acquire()
        except Timeout:
            raise ValueError(f"Another sweep is writing to {self.path}.") from None
        try:
            if self.path.exists() and self.path.stat().st_size:
                self._resume()
            else:
                require_free(self._record, unless_it_starts='{"version"', unless_it_holds='"crc32"')
                self._write_record()
        except BaseException:
            self._lock.release()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._lock.release()

    def refusal(self, reason: str) -> ValueError:
        """The error for a file that this sweep may not go on with."""
        return ValueError(f"{self.path} {reason} Write to another file with {option('out')}, or move this one away.")

    @property
    def columns(self) -> list[str]:
        """The file's header."""
        return list(pd.read_csv(self.path, nrows=0))

    def blocks(self, columns: list[str] | None = None) -> Iterator[pd.DataFrame]:
        """The finished rows as text, some at a time: every column, or `run` and these."""
        return _text_blocks(self.path, columns and ["run", *columns])

    def _resume(self) -> None:
        try:
            record = json.loads(self._record.read_bytes())
            version, experiment, self.runs, self._size, self._checksum = (
                record[key] for key in ("version", "experiment", "runs", "bytes", "crc32")
            )
        except (OSError, ValueError, LookupError, TypeError):
            raise self.refusal(
                f"exists, without a readable {self._record.name} to show that it is this sweep's."
            ) from None
        if version not in (1, VERSION):
            raise ValueError(f"{self.path} was begun by a newer nnagents. Upgrade to go on with it.")
        if version == VERSION and experiment != self._experiment:
            raise self.refusal("holds the results of a different experiment.")
        if self.runs:
            self.version, self._experiment = version, experiment
            self.rounds_alike &= record.get("rounding") == self._rounding
        with self.path.open("rb") as file:
            checksum = 0
            while block := file.read(min(2**20, self._size - file.tell())):
                checksum = zlib.crc32(block, checksum)
        if checksum != self._checksum or self.path.stat().st_size > self._size + record.get("appending", 0):
            raise self.refusal("has been changed since the sweep wrote it.")
        os.truncate(self.path, self._size)  # what a kill left of the last chunk

    def append(self, table: pd.DataFrame, runs: int) -> None:
        """Add the rows of so many runs. After a kill, either all of them count or none."""
        data = as_csv(table, header=not self._size).encode()
        self._write_record(appending=len(data))
        with self.path.open("ab") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        self.runs, self._size, self._checksum = (
            self.runs + runs,
            self._size + len(data),
            zlib.crc32(data, self._checksum),
        )
        self._write_record()

    def _write_record(self, appending: int = 0) -> None:
        record = {
            "version": self.version,
            "experiment": self._experiment,
            "rounding": self._rounding if self.rounds_alike else None,
            "runs": self.runs,
            "bytes": self._size,
            "crc32": self._checksum,
        }
        write_atomically(self._record, json.dumps(record | {"appending": appending}))
