"""What every rule gets: batches, momentum, decay, order, freezing and lesions."""

import numpy as np
import pytest
from scipy import stats

from nnagents import Link, MultilayerModel, Rule, Task
from nnagents.core.chance import example_rows, splitmix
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
    rows = np.asarray(example_rows(keys, 0, 6000, 6, order))[0]
    assert np.asarray(example_rows(keys, 13, 40, 6, order))[0].tolist() == rows[13:53].tolist()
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


def test_a_lesioned_link_carries_nothing_back():
    model = MultilayerModel(random_seed=1)
    model.link("h1", "out1").lesion()
    model.learn([1, 1], [1])
    assert model.node("h1").gradient == 0 != model.node("h2").gradient


def test_an_agents_noise_has_the_stated_distribution():
    link = MultilayerModel(random_seed=1).links[0]
    assert stats.kstest([link.normal(3) for _ in range(5000)], stats.norm(0, 3).cdf).pvalue > 0.01
    assert stats.kstest([link.uniform(2, 5) for _ in range(5000)], stats.uniform(2, 3).cdf).pvalue > 0.01


def test_fan_in_weights_fill_their_range():
    model = MultilayerModel(hidden="12-50", weight_range="fan-in", random_seed=1)
    assert 0.49 < max(abs(link.weight) for link in model.links if link.fan_in == 12) < 0.5


def test_a_weight_that_overflows_on_an_epochs_last_example_is_rolled_back(engine):
    class Bursting(Link):
        def weight_change(self):
            return 1e308 + 1e308 * (self.weight + 2)

    rule = Rule("bursting", link=Bursting, pure=True)
    model = MultilayerModel(
        rule=rule, target_function=Task("one", "bits", 1, [[1, 1]]), examples_per_epoch=1, engine=engine
    )
    model.step()
    assert model.diverged and np.isfinite([link.weight for link in model.links]).all()


def test_a_look_in_mid_example_leaves_its_error_alone():
    model, unwatched = (MultilayerModel(random_seed=1) for _ in range(2))
    model.step_phase()
    model.predict([9, 9])
    model.evaluate("or")
    model.step()
    unwatched.step()
    assert model.epoch_error == unwatched.epoch_error


def test_a_switch_to_another_kind_of_task_is_scored_as_that_kind(engine):
    model = MultilayerModel(target_function=lambda a, b: (a, b), weight_range=0, engine=engine)
    model.link("bias", "out1").weight, model.link("bias", "out2").weight = 2, 1
    model.target_function = "encoder-2"
    assert model.accuracy == 0.5  # both outputs are on, so as bits it would be 0
