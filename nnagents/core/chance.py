"""Randomness without state: the n-th number of a stream is a function of the stream's key and n.

So an agent's noise does not depend on who drew before it, a saved run needs only its counters, and a sweep gets any
run's numbers without building its model. The generator is SplitMix64 (Steele, Lea & Flood 2014).
"""

from typing import Any, NamedTuple

import numpy as np

AGENT_STREAM, EXAMPLE_STREAM, SHARE_STREAM = 1, 2, 3
WIRING_STREAM = 1_000  # and on, one for each connection
ORDERS = ("random", "shuffled", "fixed")
UNIT = 2.0**53  # a float holds 53 bits, so keys and counters can be an agent's ordinary state

Position = Any  # in a stream: a whole number for all runs, or an array with one for each

_MASK = 2**64 - 1


def splitmix(key: Any, n: Any) -> Any:
    """A number in [0, 1). Takes Python's integers, arrays of uint64, or stand-ins for them."""
    bits = (key + n * 0x9E3779B97F4A7C15) & _MASK
    bits = ((bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9) & _MASK
    bits = ((bits ^ (bits >> 27)) * 0x94D049BB133111EB) & _MASK
    return ((bits ^ (bits >> 31)) >> 11) / UNIT


def stream_keys(seeds: Any, stream: int) -> np.ndarray:
    """Each seed's key to one of its streams."""
    return splitmix(np.asarray(seeds, np.uint64), np.array([stream], np.uint64))


def draws(keys: np.ndarray, start: Position, count: int) -> np.ndarray:
    """For each key, numbers start to start + count of its stream."""
    places = np.asarray(start, np.uint64).reshape(-1, 1) + np.arange(count, dtype=np.uint64)
    return splitmix((keys * UNIT).astype(np.uint64)[:, None], places)


def random_row(chance: Any, size: Any) -> Any:
    """The row that a random number picks, once its fraction is cut off."""
    return chance * size


class RandomRows(NamedTuple):
    """Rows of a table of some `size`, drawn with replacement. Compiled code draws each as it needs it."""

    keys: np.ndarray
    start: Position
    size: int
    shape: tuple[int, int]  # of their array: so many keys, and so many for each

    def __array__(self, dtype: Any = None, copy: Any = None) -> np.ndarray:
        return random_row(draws(self.keys, self.start, self.shape[1]), self.size).astype(np.int64)


RowNumbers = np.ndarray | RandomRows


def example_rows(
    keys: np.ndarray,
    start: Position,
    count: int,
    size: int,
    order: str,
    sequences: np.ndarray | None = None,
) -> RowNumbers:
    """For each key, which of a task's `size` rows are shown as examples number start to start + count.

    `sequences` numbers each row's sequence from 0. They are shuffled whole, unless the order is fixed.
    """
    if order == "fixed":
        return (np.asarray(start).reshape(-1, 1) + np.arange(count)) % size
    if order == "random" and sequences is None:
        return RandomRows(keys, start, size, (len(keys), count))
    skipped = start % size
    passes = -(-(int(np.max(skipped)) + count) // size)
    ranks = draws(keys, start - skipped, passes * size).reshape(len(keys), passes, size)
    if sequences is not None:
        ranks = ranks[:, :, sequences]
    rows = ranks.argsort(kind="stable").reshape(len(keys), -1)
    if np.ndim(skipped):
        return np.take_along_axis(rows, skipped[:, None] + np.arange(count), axis=1)
    return rows[:, skipped : skipped + count]
