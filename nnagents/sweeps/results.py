"""A sweep's CSV file. A small record beside it says which experiment it is from and how much of it is complete."""

import json
import os
import zlib
from pathlib import Path
from typing import Self

import pandas as pd
from filelock import FileLock, Timeout

from ..core.files import as_cell, require_writable, write_atomically
from ..models.supervised import WEIGHT_RANGE

VERSION = 1
_TEXT = ("hidden", "target_function", "rule", "activation", "output_activation", "schedule", "status")


def read_results(path: str | os.PathLike[str]) -> pd.DataFrame:
    """The table that `sweep` would have given, to the last bit."""
    table = pd.read_csv(path, dtype=dict.fromkeys(_TEXT, str), keep_default_na=False, na_values=[""])
    for name in table.columns.intersection(_TEXT):
        table[name] = table[name].str.replace(r"^'(?= *[-=+@\t\r])", "", regex=True)
    if "weight_range" in table and not pd.api.types.is_numeric_dtype(table["weight_range"]):  # numbers beside "fan-in"
        table["weight_range"] = table["weight_range"].astype(object).map(WEIGHT_RANGE.parse, na_action="ignore")
    return table


def as_csv(table: pd.DataFrame, header: bool = True) -> str:
    texts = {name: column.map(as_cell) for name, column in table.items() if not pd.api.types.is_numeric_dtype(column)}
    return table.assign(**texts).to_csv(index=False, header=header, lineterminator="\n")


class ResultsFile:
    def __init__(self, path: Path, experiment: str) -> None:
        self.path, self.experiment = path, experiment
        self._record = path.with_name(f"{path.name}.progress")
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
            self._write_record()
        except BaseException:
            self._lock.release()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._lock.release()

    def _resume(self) -> None:
        elsewhere = "Write to another file, or move this one away."
        try:
            record = json.loads(self._record.read_bytes())
            experiment, self.runs, self._size, self._checksum = (
                record[key] for key in ("experiment", "runs", "bytes", "crc32")
            )
        except (OSError, ValueError, LookupError, TypeError):
            raise ValueError(
                f"{self.path} exists, without a readable {self._record.name} to show that it is this sweep's. "
                f"{elsewhere}"
            ) from None
        if record.get("version") != VERSION:
            raise ValueError(f"{self.path} was begun by a newer nnagents. Upgrade to go on with it.")
        if experiment != self.experiment:
            raise ValueError(f"{self.path} holds the results of a different experiment. {elsewhere}")
        with self.path.open("rb") as file:
            checksum = 0
            while block := file.read(min(2**20, self._size - file.tell())):
                checksum = zlib.crc32(block, checksum)
        if checksum != self._checksum or self.path.stat().st_size > self._size + record.get("appending", 0):
            raise ValueError(f"{self.path} has been changed since the sweep wrote it. {elsewhere}")
        os.truncate(self.path, self._size)  # what a kill left of the last chunk

    def append(self, table: pd.DataFrame, runs: int) -> None:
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
            "version": VERSION,
            "experiment": self.experiment,
            "runs": self.runs,
            "bytes": self._size,
            "crc32": self._checksum,
        }
        write_atomically(self._record, json.dumps(record | {"appending": appending}))
