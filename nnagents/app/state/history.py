"""Every weight and activation over a run, in bounded memory: the longer the run, the sparser the samples."""

from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from ...core.base_agent import Agent
from ...models import BaseModel

MOST_SAMPLES = 200


class Sample(NamedTuple):
    """After so many examples, a value for each of the agents that there then were."""

    shown: int
    agents: list[Agent]
    values: np.ndarray


class History:
    """Of one model's agents."""

    def __init__(self, model: BaseModel) -> None:
        self.model = model
        self.samples: list[Sample] = []
        self._gap = 1  # in examples
        self.note()

    def _now(self) -> Sample:
        model = self.model
        values = [node.activation for node in model.nodes] + [link.weight for link in model.links]
        return Sample(model.progress.shown, model.network.agents, np.array(values, float))

    def note(self) -> None:
        """Take a sample, if one is due."""
        if self.samples and self.model.progress.shown < self.samples[-1].shown + self._gap:
            return
        self.samples.append(self._now())
        if len(self.samples) > MOST_SAMPLES:
            self._gap = 2 * (self.samples[-1].shown - self.samples[0].shown) // MOST_SAMPLES
            self.samples = list({each.shown // self._gap: each for each in reversed(self.samples)}.values())[::-1]

    def for_twin(self, twin: BaseModel) -> "History":
        """The same, for a copy of its model."""
        twins = {agent.name: agent for agent in twin.network.agents}
        rolls: dict[int, Any] = {id(sample.agents): sample.agents for sample in self.samples}
        rolls = {key: [twins.get(agent.name) for agent in agents] for key, agents in rolls.items()}
        history = History(twin)
        history.samples = [sample._replace(agents=rolls[id(sample.agents)]) for sample in self.samples]
        history._gap = self._gap
        return history

    def of(self, agent: Agent) -> list[list[float]]:
        """Counts of examples, each with its activation or weight then, since it was added."""
        points = []
        for _, alike in groupby([*self.samples, self._now()], lambda sample: id(sample.agents)):
            samples = list(alike)
            if agent in samples[0].agents:
                place = samples[0].agents.index(agent)
                points += [[each.shown, float(each.values[place])] for each in samples]
        return points
