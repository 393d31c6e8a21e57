"""Tells the author of a rule how it behaves."""

import contextlib
import math
import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..core.agents import Link
from ..core.network import Network
from ..core.parameters import Number
from ..core.rule import Rule
from ..engines.interface import NotCompilable
from . import MultilayerModel, NetworkModel


@dataclass(frozen=True)
class RuleReport:
    """What `check_rule` found."""

    rule: str
    task: str
    epochs: int
    solved_at: list[int | None]  # for each seed; empty if the task has no targets
    reproducible: bool
    order_independent: bool
    engines_agree: bool | None  # None if it does not compile
    why_not_compiled: str | None
    angles: tuple[float, float]  # between its mean update and steepest descent: at the start, and after training

    @property
    def learns(self) -> bool | None:
        """Whether most seeds solved the task, or None if it is not one that can be solved."""
        if not self.solved_at:
            return None
        return 2 * sum(epoch is not None for epoch in self.solved_at) > len(self.solved_at)

    @property
    def ok(self) -> bool:
        """Whether it failed no check."""
        return False not in (self.learns, self.reproducible, self.order_independent, self.engines_agree)

    def __str__(self) -> str:
        def verdict(passed: bool | None, otherwise: str) -> str:
            return "yes" if passed else f"NO: {otherwise}"

        solved = [epoch for epoch in self.solved_at if epoch is not None]
        when = f", at epoch {min(solved)} to {max(solved)}" if solved else ""
        tally = f"{self.task} solved in {len(solved)} of {len(self.solved_at)} seeds within {self.epochs} epochs{when}"
        before, after = ("none" if math.isnan(angle) else f"{angle:.1f}°" for angle in self.angles)
        lines = {
            "learns": f"{'yes' if self.learns else 'NO'}: {tally}" if self.solved_at else "not judged without targets",
            "reproducible": verdict(
                self.reproducible, "one seed gave two runs. Draw with self.uniform() or self.normal()"
            ),
            "independent of order": verdict(
                self.order_independent,
                "shuffling the agents within groups changed the run. Do they read each other, or share self.random?",
            ),
            "engines agree": f"not compiled. {self.why_not_compiled}"
            if self.why_not_compiled
            else verdict(self.engines_agree, "it is not pure, so take pure=True away"),
            "angle to the gradient": f"{before} at the start, {after} after training (below 90° is downhill)",
        }
        if all(map(math.isnan, self.angles)):  # there are no targets, or no weight would move
            del lines["angle to the gradient"]
        return "\n".join([f"Rule {self.rule!r}", *(f"  {name:<22}{text}" for name, text in lines.items())])

    __repr__ = __str__


def check_rule(rule: Rule | str, *, seeds: int = 5, epochs: int = 200, **settings: Any) -> RuleReport:
    """Try a rule on xor with eight hidden nodes, or with any other `settings` of a model, such as a `wiring`."""
    seeds = Number("seeds", None, low=1, whole=True).check(seeds)
    epochs = Number("epochs", None, low=0, whole=True).check(epochs)
    model_class, usual = (NetworkModel, {}) if "wiring" in settings else (MultilayerModel, {"hidden": 8})

    def model(**more: Any) -> NetworkModel:
        keywords: dict[str, Any] = usual | settings | {"rule": rule, "random_seed": 0, "engine": "agents"} | more
        return model_class(**keywords)

    reference, why_not = _briefly(model()), None
    try:
        engines_agree: bool | None = _briefly(model(engine="compiled")) == reference
    except NotCompilable as reason:
        engines_agree, why_not = None, str(reason)
    shuffled, first = _briefly(_shuffled(model())), model()
    seeds_to_judge = range(seeds if first.task.outputs else 0)
    runs = [model(random_seed=seed, engine="auto" if engines_agree else "agents") for seed in seeds_to_judge]
    for run in runs:
        while run.solved_at is None and run.epoch < epochs and not run.stopped:
            run.step()
    return RuleReport(
        first.rule,
        first.target_function,
        epochs,
        [run.solved_at for run in runs],
        _briefly(model()) == reference,
        all(
            math.isclose(shuffled.get(name, math.nan), w, rel_tol=1e-7, abs_tol=1e-10) for name, w in reference.items()
        ),
        engines_agree,
        why_not,
        (gradient_angle(first), gradient_angle(runs[0])) if runs else (math.nan, math.nan),
    )


def _briefly(model: NetworkModel) -> dict[str, float]:
    """The weights after a few short epochs, in which rounding has no time to grow."""
    model.examples_per_epoch = 20
    for _ in range(3):
        model.step()
    return {link.name: link.weight for link in model.links}


def _shuffled(model: NetworkModel) -> NetworkModel:
    """Nodes that feed others of their own group keep their order, on which the wiring then depends."""
    nodes, chance = [], random.Random(0)
    for name, group in model.network.groups.items():
        in_turn = any(link.source.group == name and not link.delay for node in group for link in node.incoming)
        nodes += group if in_turn else chance.sample(group, len(group))
    for node in nodes:
        node.incoming, node.outgoing = node.incoming[::-1], node.outgoing[::-1]
    model.network.take_agents([*nodes, *reversed(model.links)])
    return model


def gradient_angle(model: NetworkModel, repeats: int = 100, links: Sequence[Link] | None = None) -> float:
    """In degrees, between the rule's update for an example (averaged over its noise) and the true way down for it.

    The mean over some examples. Their summed gradient would be a poor guide: on a plateau it all but vanishes.
    """
    counted = [link for link in links or model.links if not link.frozen]
    examples = model.task.training_sample.table[:16]
    updates = np.array([_total_update(model, counted, example, repeats) for example in examples.tolist()])
    downhill = np.array(
        [_losses(model, examples, link, -1e-5) - _losses(model, examples, link, 1e-5) for link in counted]
    ).T
    sizes = np.linalg.norm(updates, axis=1) * np.linalg.norm(downhill, axis=1) if counted else np.zeros(0)
    if not sizes.any():
        return math.nan
    cosines = (updates * downhill).sum(axis=1)[sizes > 0] / sizes[sizes > 0]
    return float(np.degrees(np.arccos(cosines.clip(-1, 1))).mean())


def _total_update(model: NetworkModel, links: list[Link], example: list[float], repeats: int) -> np.ndarray:
    start, total = {link: link.weight for link in model.links}, np.zeros(len(links))

    def learn_again_and_again() -> None:
        for _ in range(repeats):
            model.runner.activity.work(model.network, example)
            total[:] += [link.weight - start[link] for link in links]
            for link, weight in start.items():
                link.weight = weight

    with contextlib.suppress(ArithmeticError):
        model.network.look(learn_again_and_again)
    return total


def _losses(model: NetworkModel, examples: np.ndarray, link: Link, nudge: float) -> np.ndarray:
    def nudged_loss(network: Network, example: Sequence[float]) -> list[float]:
        link.weight += nudge
        model.runner.activity.work.present(network, example)
        network.respond()
        return [network.loss()]

    return model.engines.agents.each(nudged_loss, examples)[0, :, 0]
