from nnagents import MultilayerModel, classic, summarise, sweep
from nnagents.library import interference


def test_ac_wipes_out_ab_unless_they_are_interleaved():
    finding = interference.study(seeds=4)
    recall = finding.table.set_index(["protocol", "stage"])
    assert recall["AB_accuracy"]["blocked", 1] > 0.95 and recall["AB_accuracy"]["blocked", 2] < 0.1
    assert recall["AB_accuracy"]["interleaved", 2] > 0.9 and recall["AC_accuracy"][:, 2].min() > 0.9
    assert list(finding.shares.values()) == [1, 1, 1]


def test_it_is_so_in_small_and_large_networks():
    grid = interference.SETTINGS | {"protocol": [interference.BLOCKED, interference.INTERLEAVED], "hidden": [8, 64]}
    ends = summarise(sweep(MultilayerModel, grid, seeds=3, progress=False)).set_index("protocol")
    assert ends["AB_accuracy"]["blocked"].max() < 0.1 and ends["AB_accuracy"]["interleaved"].min() > 0.8
    assert ends["AC_accuracy"].min() > 0.8


def test_the_model_is_the_blocked_group():
    model = classic("interference", random_seed=0, engine="auto")
    model.run_model()
    assert (model.epoch, model.AB_accuracy, model.AC_accuracy) == (400, 0, 1)
