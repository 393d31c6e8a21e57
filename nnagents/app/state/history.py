"""Every weight and activation over a run, in bounded memory: the longer the run, the sparser the samples."""

import numpy as np

from ...core.base_agent import Agent
from ...models import BaseModel

MOST_SAMPLES = 200


class History:
    """Of one model's agents."""

    def __init__(self, model: BaseModel) -> None:
        self.model = model
        self.samples: list[tuple[int, np.ndarray]] = []
        self._gap = 1  # in examples
        self.note()

    def _now(self) -> tuple[int, np.ndarray]:
        model = self.model
        return model.progress.shown, np.array(
            [node.activation for node in model.nodes] + [link.weight for link in model.links], float
        )

    def note(self) -> None:
        """Take a sample, if one is due."""
        if self.samples and self.model.progress.shown < self.samples[-1][0] + self._gap:
            return
        self.samples.append(self._now())
        if len(self.samples) > MOST_SAMPLES:
            self._gap = 2 * (self.samples[-1][0] - self.samples[0][0]) // MOST_SAMPLES
            self.samples = list(
                {shown // self._gap: (shown, values) for shown, values in reversed(self.samples)}.values()
            )[::-1]

    def of(self, agent: Agent) -> list[list[float]]:
        """Counts of examples, each with its activation or weight then."""
        place = self.model.network.agents.index(agent)
        return [
            [shown, float(values[place])]
            for shown, values in [*self.samples, self._now()]
            if np.isfinite(values[place])
        ]
