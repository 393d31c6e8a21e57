"""What every rule gets: batches, momentum, decay, order, freezing and lesions."""

import numpy as np
import pytest

from nnagents import MultilayerModel
from nnagents.chance import example_rows, splitmix
from nnagents.rules import BUILT_IN


def test_the_pdp_handbooks_xor_run(engine):
    """McClelland, Explorations in Parallel Distributed Processing, chapter 5."""
    model = MultilayerModel(batch_size=4, examples_per_epoch=4, order="fixed", momentum=0.9, engine=engine)
    for node, sources, start in [
        ("h1", ("in1", "in2", "bias"), (0.432171, 0.448781, -0.27659)),
        ("h2", ("in1", "in2", "bias"), (-0.038413, 0.036489, -0.40250)),
        ("out1", ("h1", "h2", "bias"), (0.272080, 0.081714, 0.27930)),
    ]:
        for source, weight in zip(sources, start, strict=True):
            model.link(source, node).weight = weight
    errors = []
    for _ in range(300):
        model.step()
        errors.append(4 * model.epoch_error)
    assert round(errors[0], 4) == 1.0507
    assert np.argmax(np.array(errors) < 0.04) == 288  # errors[n] is taken after n updates


def test_weight_decay_takes_its_share_of_the_weight():
    plain, decaying = (MultilayerModel(random_seed=1, weight_decay=decay) for decay in (0, 0.1))
    start = plain.links[0].weight
    for model in (plain, decaying):
        model.learn([1, 0], [1])
    assert decaying.links[0].weight == pytest.approx(plain.links[0].weight - 0.5 * 0.1 * start, abs=1e-15)


def test_the_generator_is_splitmix64():
    """The first outputs for seed 0, as in Vigna's reference implementation."""
    expected = [(bits >> 11) / 2**53 for bits in (0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4, 0x06C45D188009454F)]
    assert [splitmix(0, n) for n in (1, 2, 3)] == expected
    assert splitmix(np.zeros(1, np.uint64), np.arange(1, 4, dtype=np.uint64)).tolist() == expected


@pytest.mark.parametrize("order", ["random", "shuffled", "fixed"])
def test_orders(order):
    keys = np.array([0.25])
    rows = example_rows(keys, 0, 6000, 6, order)[0]
    assert example_rows(keys, 13, 40, 6, order)[0].tolist() == rows[13:53].tolist()
    assert np.bincount(rows) == pytest.approx([1000] * 6, abs=100)
    passes = rows.reshape(-1, 6)
    assert (np.sort(passes) == np.arange(6)).all() == (order != "random")
    assert (passes == np.arange(6)).all() == (order == "fixed")


@pytest.mark.parametrize("rule", BUILT_IN, ids=lambda rule: rule.name)
def test_freezing_lesioning_and_healing(rule, engine):
    model = MultilayerModel(rule=rule, hidden=3, random_seed=1, examples_per_epoch=20, engine=engine)
    frozen, cut = model.link("in1", "h1"), model.link("h2", "out1")
    frozen.freeze()
    cut.lesion()
    model.node("h3").lesion()
    before = (frozen.weight, cut.weight, model.link("h3", "out1").weight, model.link("in1", "h3").weight)
    model.step()
    assert (frozen.weight, cut.weight, model.link("h3", "out1").weight, model.link("in1", "h3").weight) == before
    answer = model.predict([1, 0])
    cut.weight = model.link("h3", "out1").weight = 9
    assert model.predict([1, 0]) == answer
    model.node("h3").heal()
    frozen.unfreeze()
    assert model.predict([1, 0]) != answer
    model.step()
    assert frozen.weight != before[0]


def test_a_healed_bias_is_1_again():
    model = MultilayerModel(random_seed=1, learning_rate=0)
    answer = model.predict([0, 0])
    model.node("bias").lesion()
    model.step()
    model.node("bias").heal()
    assert model.predict([0, 0]) == answer
