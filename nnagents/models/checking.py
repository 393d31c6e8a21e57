"""Tells the author of a rule how it behaves."""

import contextlib
import math
import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..core.agents import Link
from ..core.rule import Rule
from ..engines.agents import NotCompilable
from . import MultilayerModel


@dataclass(frozen=True)
class RuleReport:
    rule: str
    task: str
    epochs: int
    solved_at: list[int | None]  # for each seed
    reproducible: bool
    order_independent: bool
    engines_agree: bool | None  # None if it does not compile
    why_not_compiled: str | None
    angles: tuple[float, float]  # between its mean update and steepest descent: at the start, and after training

    @property
    def learns(self) -> bool:
        return 2 * sum(epoch is not None for epoch in self.solved_at) > len(self.solved_at)

    @property
    def ok(self) -> bool:
        return self.learns and self.reproducible and self.order_independent and self.engines_agree is not False

    def __str__(self) -> str:
        def verdict(passed: bool | None, otherwise: str) -> str:
            return "yes" if passed else f"NO: {otherwise}"

        solved = [epoch for epoch in self.solved_at if epoch is not None]
        when = f", at epoch {min(solved)} to {max(solved)}" if solved else ""
        tally = f"{self.task} solved in {len(solved)} of {len(self.solved_at)} seeds within {self.epochs} epochs{when}"
        lines = {
            "learns": f"{'yes' if self.learns else 'NO'}: {tally}",
            "reproducible": verdict(
                self.reproducible, "one seed gave two runs. Draw with self.uniform() or self.normal()"
            ),
            "independent of order": verdict(
                self.order_independent,
                "shuffling the agents within layers changed the run. Do they read each other, or share self.random?",
            ),
            "engines agree": f"not compiled. {self.why_not_compiled}"
            if self.why_not_compiled
            else verdict(self.engines_agree, "it is not pure, so take pure=True away"),
            "angle to the gradient": "{:.1f}° at the start, {:.1f}° after training (below 90° is downhill)".format(
                *self.angles
            ),
        }
        return "\n".join([f"Rule {self.rule!r}", *(f"  {name:<22}{text}" for name, text in lines.items())])

    __repr__ = __str__


def check_rule(rule: Rule | str, *, seeds: int = 5, epochs: int = 200, **settings: Any) -> RuleReport:
    """Try a rule on xor with eight hidden nodes, or with any other `settings` of `MultilayerModel`."""
    if seeds < 1:
        raise ValueError(f"seeds is {seeds}, but must be 1 or more.")

    def model(**more: Any) -> Any:
        return MultilayerModel(**({"hidden": 8} | settings | {"rule": rule, "random_seed": 0} | more))

    reference, why_not = _briefly(model()), None
    try:
        engines_agree: bool | None = np.array_equal(_briefly(model(engine="compiled")), reference)
    except NotCompilable as reason:
        engines_agree, why_not = None, str(reason)
    runs = [model(random_seed=seed, engine="compiled" if engines_agree else "agents") for seed in range(seeds)]
    first_angle = gradient_angle(runs[0])
    for run in runs:
        while run.solved_at is None and run.epoch < epochs and not run.diverged:
            run.step()
    return RuleReport(
        runs[0].rule,
        runs[0].target_function,
        epochs,
        [run.solved_at for run in runs],
        np.array_equal(_briefly(model()), reference),
        np.allclose(_briefly(_shuffled(model())), reference, rtol=1e-7, atol=1e-10),
        engines_agree,
        why_not,
        (first_angle, gradient_angle(runs[0])),
    )


def _briefly(model: Any) -> np.ndarray:
    """The weights after a few short epochs, in which rounding has no time to grow."""
    model.examples_per_epoch = 20
    for _ in range(3):
        model.step()
    return _weights(model)


def _shuffled(model: Any) -> Any:
    network, shuffle = model.network, random.Random(0)
    for layer in network.layers:
        shuffle.shuffle(layer)
    for node in network.nodes:
        node.incoming, node.outgoing = node.incoming[::-1], node.outgoing[::-1]
    network.links = network.links[::-1]  # the model keeps its own list as it was
    network.plan_phases()
    return model


def _weights(model: Any) -> np.ndarray:
    return np.array([link.weight for link in model.links])


def gradient_angle(model: Any, repeats: int = 100, links: Sequence[Link] | None = None) -> float:
    """In degrees, between the rule's update for an example (averaged over its noise) and the true way down for it.

    The mean over some examples. Their summed gradient would be a poor guide: on a plateau it all but vanishes.
    """
    counted = np.array([links is None or link in links for link in model.links])
    examples = model.task.sample[:16]
    updates = np.array([_total_update(model, example, repeats) for example in examples.tolist()])[:, counted]
    downhill = np.array(
        [_errors(model, examples, link, -1e-5) - _errors(model, examples, link, 1e-5) for link in model.links]
    ).T[:, counted]
    sizes = np.linalg.norm(updates, axis=1) * np.linalg.norm(downhill, axis=1)
    cosines = (updates * downhill).sum(axis=1)[sizes > 0] / sizes[sizes > 0]
    return float(np.degrees(np.arccos(cosines.clip(-1, 1))).mean()) if len(cosines) else math.nan


def _total_update(model: Any, example: list[float], repeats: int) -> np.ndarray:
    start, total = _weights(model), np.zeros(len(model.links))
    with model.network.looking(), contextlib.suppress(ArithmeticError):
        for _ in range(repeats):
            model.train_on(example)
            total += _weights(model) - start
            for link, weight in zip(model.links, start.tolist(), strict=True):
                link.weight = weight
    return total


def _errors(model: Any, examples: np.ndarray, link: Link, nudge: float) -> np.ndarray:
    with model.network.looking():
        link.weight += nudge
        return np.array([model.assess(example)[0] for example in examples.tolist()])
