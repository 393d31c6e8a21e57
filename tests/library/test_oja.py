import numpy as np

from nnagents import classic
from nnagents.library import oja


def test_the_weights_follow_oja_s_equation(engine):
    model = classic("oja", order="fixed", engine=engine, random_seed=1)
    w = np.array([link.weight for link in model.links])
    model.run_model()
    for rate in (0.01, 0.001):
        for x in oja.POINTS[np.arange(1250) % 500]:
            w += rate * (w @ x) * (x - (w @ x) * w)
    np.testing.assert_allclose([link.weight for link in model.links], w, rtol=0, atol=1e-12)
    assert abs(abs(w @ np.linalg.svd(oja.POINTS, full_matrices=False).Vh[0]) - 1) < 0.01


def test_they_reach_the_first_component_at_length_one():
    finding = oja.study(seeds=5)
    assert list(finding.shares.values()) == [1, 1]
    start = finding.table.iloc[0]
    assert start["angle"] > 10 and start["length"] < 0.75
