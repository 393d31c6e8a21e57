"""Digits on a grid: draw one, and see what the network takes it for.

Things to try. `nnagents --load examples/digits.py` puts it in the dashboard's library. Train it, and then draw.
"""

import numpy as np
import pandas as pd

from nnagents import Connect, Group, NetworkModel, Patterns, Wiring

ROWS = [
    "### .#. ### ### #.# ### ### ### ### ###",
    "#.# .#. ..# ..# #.# #.. #.. ..# #.# #.#",
    "#.# .#. ### ### ### ### ### ..# ### ###",
    "#.# .#. #.. ..# ..# ..# #.# ..# #.# ..#",
    "### .#. ### ### ..# ### ### ..# ### ###",
]
SHAPES = np.array([[[dot == "#" for dot in digit] for digit in row.split()] for row in ROWS]).swapaxes(0, 1)
RANDOM = np.random.default_rng(0)


def written(digit):
    """Stretched by chance, somewhere on a grid of 8 x 8."""
    rows = [0, *[1] * RANDOM.integers(1, 3), 2, *[3] * RANDOM.integers(1, 3), 4]
    columns = [0, *[1] * (1 if digit == 1 else RANDOM.integers(1, 4)), 2]
    top, left = RANDOM.integers(9 - len(rows)), RANDOM.integers(1, 8 - len(columns))
    grid = np.zeros((8, 8))
    grid[top : top + len(rows), left : left + len(columns)] = SHAPES[digit][np.ix_(rows, columns)]
    return grid


DIGITS = np.arange(1000) % 10
TASK = Patterns([written(digit) for digit in DIGITS], pd.get_dummies(DIGITS.astype(str)), name="digits")
WIRING = Wiring(
    [Group("pixel", (8, 8), role="input"), Group("h", 32), Group("digit", 10, role="output")],
    [Connect("pixel", "h"), Connect("h", "digit")],
)


def model(**settings):
    return NetworkModel(**{"wiring": WIRING, "target_function": TASK, "loss": "cross-entropy"} | settings)


if __name__ == "__main__":
    network = model(random_seed=1)
    for _ in range(40):
        network.step()
    print(f"{network.accuracy:.0%} of the digits are read rightly.")
