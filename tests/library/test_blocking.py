import numpy as np

from nnagents import classic
from nnagents.library import blocking


def test_both_strengths_follow_the_closed_form():
    model = classic("blocking")
    model.run_model()
    history, trial = model.datacollector.get_model_vars_dataframe(), np.arange(41)
    gain = 0.8**20 * (1 - 0.6 ** np.maximum(trial - 20, 0)) / 2
    np.testing.assert_allclose(history["cue B"], gain, rtol=0, atol=1e-12)
    np.testing.assert_allclose(history["cue A"], 1 - 0.8 ** np.minimum(trial, 20) + gain, rtol=0, atol=1e-12)


def test_b_is_blocked_beside_the_control_group():
    finding = blocking.study()
    strength = finding.table.set_index("protocol")["cue B"]
    assert strength["blocked"] < 0.01 and abs(strength["control"] - (1 - 0.6**20) / 2) < 1e-12
    assert list(finding.shares.values()) == [1, 1]
