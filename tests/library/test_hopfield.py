import numpy as np
import pytest

from nnagents import Patterns, classic
from nnagents.library import hopfield

pytestmark = pytest.mark.slow


def test_damaged_and_half_blank_letters_are_recalled():
    model = classic("hopfield")
    model.run_model()
    flipped = hopfield.PICTURES * np.random.default_rng(0).choice([-1, 1], (3, 100), p=[0.15, 0.85])
    for cues in (flipped, hopfield.PICTURES * (np.arange(100) < 50)):
        assert np.array_equal(model.predict(cues), hopfield.PICTURES)


def test_nodes_decide_one_at_a_time_as_in_numpy():
    rng = np.random.default_rng(0)
    patterns, cues = rng.choice([-1, 1], (14, 100)), rng.choice([-1, 1], (3, 100))
    model = classic("hopfield", target_function=Patterns(patterns, patterns), examples_per_epoch=14)
    model.step()
    weights, ties = patterns.T @ patterns - 14 * np.eye(100), 0
    for cue in cues:
        state, energies = cue.copy(), [-cue @ weights @ cue / 2]
        for node in list(range(100)) * hopfield.PASSES:
            ties += weights[node] @ state == 0
            state[node] = np.sign(weights[node] @ state) or state[node]
            energies.append(-state @ weights @ state / 2)
        assert np.array_equal(model.predict(cue), state)
        assert np.array_equal(hopfield.energies(model, cue), energies) and energies[-1] < energies[0]
    assert ties


def test_energy_never_rises_and_recall_fails_near_the_limit():
    finding = hopfield.study(seeds=2)
    never_rises, mended, _ = finding.shares.values()
    assert never_rises == mended == 1
    exactly = finding.table.set_index("load")["exactly"]
    assert exactly[0.1] > 0.9 and exactly[0.2] < 0.5
