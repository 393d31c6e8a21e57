import numpy as np
from scipy.special import expit

from nnagents import Protocol, Train, classic
from nnagents.library import elman


def test_every_third_target_is_the_xor_and_the_input_is_the_bit_before():
    for stream in (elman.TRAINED, elman.FRESH):
        inputs, bits = stream.examples.T
        assert np.array_equal(bits[2::3], bits[0::3] != bits[1::3]) and np.array_equal(inputs[1:], bits[:-1])
    assert 0.45 < np.mean(elman.TRAINED.examples == elman.FRESH.examples) < 0.55


def test_it_learns_as_a_network_with_a_copied_context():
    model = classic("elman", protocol=Protocol([Train(elman.TRAINED, 1)]), examples_per_epoch=60, random_seed=1)
    hidden = [f"h{n}" for n in range(1, 9)]

    def layers():
        weights = model.weights()
        return weights.loc[["bias", "in1", *hidden], hidden].values, weights.loc[["bias", *hidden], "out1"].values

    (first, second), context = layers(), np.zeros(8)
    for bit, target in elman.TRAINED.examples[:60]:
        heard = np.r_[1, bit, context]
        context = np.tanh(heard @ first)
        answer = expit(np.r_[1, context] @ second)
        delta = (target - answer) * answer * (1 - answer)
        first = first + 0.5 * np.outer(heard, delta * second[1:] * (1 - context**2))
        second = second + 0.5 * delta * np.r_[1, context]
    model.run_model()
    for ours, expected in zip(layers(), (first, second), strict=True):
        np.testing.assert_allclose(ours, expected, rtol=0, atol=1e-12)


def test_the_error_dips_at_the_xor_bit_alone():
    finding = elman.study(seeds=4)
    dips, only_there = finding.shares.values()
    assert dips >= 0.75 and only_there == 1
    assert finding.table.set_index("bit")["mean"]["xor"] < 0.2
