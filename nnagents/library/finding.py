"""What a study found."""

import textwrap
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd


@dataclass(frozen=True)
class Finding:
    """A `text` of the measured result, the `table` behind it, and a matplotlib `figure`.

    `effects` has, for each claim, whether it held in each seed.
    """

    text: str
    table: pd.DataFrame
    effects: Mapping[str, Any]
    figure: Any

    @property
    def shares(self) -> dict[str, float]:
        """Of the seeds in which each effect shows."""
        return {claim: float(np.mean(held)) for claim, held in self.effects.items()}

    def __str__(self) -> str:
        counts = [f"{np.count_nonzero(held)} of {np.size(held)} seeds: {claim}" for claim, held in self.effects.items()]
        table = self.table.to_string(index=False, float_format="{:.4g}".format)
        return "\n\n".join([textwrap.fill(self.text, 100), table, "\n".join(counts)])
