import numpy as np
import pytest

from nnagents import DeltaModel
from nnagents.display.thinning import MOST_POINTS, Curves, thinned


@pytest.mark.parametrize("seed", range(10))
def test_a_spike_and_a_dip_outlast_any_amount_of_thinning(seed):
    chance = np.random.default_rng(seed)
    values = chance.random(chance.integers(600, 50_000))
    values[chance.choice(len(values), 2, replace=False)] = 5, -5
    points, kept = np.column_stack([np.arange(len(values)), values]), np.empty((0, 2))
    for piece in np.array_split(points, 40):
        kept = thinned(np.vstack([kept, piece]))
    assert len(kept) <= MOST_POINTS and (np.diff(kept[:, 0]) > 0).all()
    assert {0, values.argmax(), values.argmin(), len(values) - 1} <= set(kept[:, 0])
    assert (values[kept[:, 0].astype(int)] == kept[:, 1]).all()


def test_the_delta_networks_saw_tooth_stays():
    model = DeltaModel(learning_trials=2_000, block=1)
    model.run_model()
    history, (trials, kept) = np.array(model.datacollector.model_vars["w1"]), Curves(model).of("w1").T
    for start in range(0, 3_840, 256):
        within, whole = kept[(trials >= start) & (trials < start + 256)], history[start : start + 256]
        assert (within.min(), within.max()) == (whole.min(), whole.max())
