import numpy as np
import pytest
from scipy.cluster.hierarchy import cut_tree, linkage

from nnagents import NetworkModel, classic, sweep
from nnagents.library import semantic


def test_broad_kinds_part_before_fine_ones():
    finding = semantic.study(seeds=2)
    broad, middle, fine = finding.table["median epoch"]
    assert 0 < broad < middle < fine and list(finding.shares.values()) == [1, 1]


def test_the_model_learns_the_facts():
    model = classic("semantic", random_seed=0, reporters=None)
    model.run_model()
    question = [int(word in ("owl", "can")) for word in (*semantic.FACTS, *semantic.RELATIONS)]
    answer = model.activations([question]).filter(like="attribute").iloc[0]
    assert set(np.array(semantic.ATTRIBUTES)[answer > 0.5]) == {"move", "fly", "hoot"}


def test_every_branch_has_three_attributes_of_its_own():
    assert len(semantic.ATTRIBUTES) == 3 * (2 + 4 + 8)


def test_a_split_is_measured_at_its_own_level_only():
    model = classic("semantic", weight_range=0)
    for plant in range(1, 5):
        model.link(f"item{plant}", "representation1").weight = 1.0
    assert [split(model) for split in semantic.SPLITS.values()] == pytest.approx([np.tanh(1), 0, 0])


@pytest.mark.slow
def test_the_tree_is_the_true_one_more_often_early_than_at_the_end():
    def is_true(model):
        items = model.activations(np.eye(8, 11)).filter(like="representation")
        return cut_tree(linkage(items, "average"), [2, 4]).T.tolist() == [[0] * 4 + [1] * 4, [0, 0, 1, 1, 2, 2, 3, 3]]

    runs = sweep(NetworkModel, semantic.SETTINGS, seeds=40, every=200, reporters={"true": is_true}, progress=False)
    assert runs.groupby("step")["true"].sum()[[200, 600]].tolist() == [30, 13]
