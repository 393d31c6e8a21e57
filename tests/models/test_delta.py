import mesa
import numpy as np
import pytest

from nnagents import DeltaModel, Link, Node

# From a separate NumPy calculation, with Schmidt's parameters and 100 retention trials.
CORRECT = {100: 0.027397, 50: 0.699774, 25: 0.959771, 10: 0.981049, 4: 0.984700, 1: 0.985983}


def finished(**settings):
    model = DeltaModel(**settings)
    model.run_model()
    return model


def kinds(**settings):
    return "".join("LPR"[kind] for kind in DeltaModel(**settings).trial_kinds)


@pytest.mark.parametrize("block", CORRECT)
def test_noise_free_values(block, engine):
    model = finished(block=block, engine=engine)
    assert (round(model.correct, 6), model.trial, model.finished) == (CORRECT[block], 300, True)
    assert all(isinstance(agent, Node | Link) for agent in model.agents)


def test_batch_run_ends_on_the_last_trial_and_says_if_it_got_there():
    rows = mesa.batch_run(DeltaModel, {"block": list(CORRECT)}, display_progress=False)
    assert {row["block"]: round(row["correct"], 6) for row in rows} == CORRECT
    assert all(row["finished"] and row["trial"] == 300 for row in rows)
    for steps in (299, 300):
        (row,) = mesa.batch_run(DeltaModel, {"block": 1}, max_steps=steps, display_progress=False)
        assert (row["trial"], row["finished"]) == (steps, steps == 300)


def test_each_kind_of_trial_follows_the_papers_equation():
    model = finished(schedule="2L P R", gain=0.7, learning_rate=1.3, interference_rate=2.1, forgetting_rate=0.4)

    def s(x):
        return 1 / (1 + np.exp(-0.7 * x))

    w2 = 1.3 * (1 - s(0))
    w2 += 1.3 * (1 - s(2 * w2))
    w1 = w2 - 2.1 * s(w2)
    w1 -= 0.4 * s(w1)
    assert (model.w1, model.w2, model.correct, model.incorrect) == pytest.approx((w1, w2, s(w1 + w2), s(w1)))


def test_schedules():
    assert kinds(learning_trials=5, block=2, retention_trials=1) == "LLPPLLPPLPR"
    assert kinds(learning_trials=3, block=2, pause=3, retention_trials=0) == "LLPPPLPPP"
    assert kinds(learning_trials=2, block=9, pause=0, retention_trials=2) == "LLRR"
    assert kinds(schedule="2l, 3 x (L 2P) r") == "LLLPPLPPLPPR"


@pytest.mark.parametrize(("noise", "reach"), [("multiplicative", 0.5 * 3), ("additive", 0.5)])
def test_each_active_weight_draws_its_own_noise(noise, reach):
    settings = {"learning_rate": 6, "random_factor": 0.5, "noise": noise}
    noises = (
        np.array([(m.w1, m.w2) for m in (finished(schedule="L", random_seed=i, **settings) for i in range(150))]) - 3
    )
    assert -reach <= noises.min() < -0.9 * reach < 0.9 * reach < noises.max() <= reach
    assert abs(np.corrcoef(noises.T)[0, 1]) < 0.25
    assert finished(schedule="5P 5R", **settings).w2 == 0


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"forgetting_rate": -1}, "forgetting_rate is -1"),
        ({"block": 0}, "block is 0"),
        ({"noise": "aditive"}, "Did you mean 'additive'"),
        ({"schedule": "5Q"}, "schedule has a slip at '5Q'"),
        ({"schedule": "5L 3"}, "schedule has a slip at '3'"),
        ({"schedule": "0L"}, "has 0 trials"),
        ({"schedule": "999999x(999999L)"}, "from 1 to 1,000,000"),
        ({"schedule": "5L", "block": 2}, "both given"),
    ],
)
def test_bad_settings_are_named(settings, message):
    with pytest.raises(ValueError, match=message):
        DeltaModel(**settings)
