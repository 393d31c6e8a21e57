import numpy as np
import pytest

from nnagents import Protocol, Train, classic
from nnagents.library import kohonen


def points(model):
    return model.weights().loc[["in1", "in2"]].to_numpy().T.copy()


@pytest.mark.parametrize("weight_range", [1, 0], ids=["random", "all tied"])
@pytest.mark.parametrize("shape", [(3, 4), (1, 5)])
def test_the_map_moves_as_in_numpy(shape, weight_range, engine):
    protocol = Protocol([Train(kohonen.SQUARE, 1, width=1.5, learning_rate=0.3)])
    settings = {"wiring": kohonen.wiring("small", shape), "weight_range": weight_range, "order": "fixed"}
    model = classic("kohonen", protocol=protocol, engine=engine, random_seed=1, **settings)
    w, places = points(model), np.argwhere(np.ones(shape))
    model.run_model()
    for x in kohonen.SQUARE.examples[:100]:
        winner = places[((x - w) ** 2).sum(axis=1).argmin()]
        w += 0.3 * np.exp(-((places - winner) ** 2).sum(axis=1) / (2 * 1.5**2))[:, None] * (x - w)
    np.testing.assert_allclose(points(model), w, rtol=0, atol=1e-12)


def placed(corners):
    model = classic("kohonen", wiring=kohonen.wiring("four", (2, 2)))
    for number, corner in enumerate(corners, 1):
        model.link("in1", f"map{number}").weight, model.link("in2", f"map{number}").weight = corner
    return model


def test_a_tie_across_rows_and_columns_has_one_of_the_tied_as_its_winner():
    assert placed([(1, 1), (0, 0), (0, 0), (1, 1)]).predict([0, 0]) == [0, 1, 0, 0]


def test_a_twist_is_one_crossing():
    assert kohonen.crossings(placed([(0, 0), (0, 1), (1, 0), (1, 1)])) == 0
    assert kohonen.crossings(placed([(0, 0), (0, 1), (1, 1), (1, 0)])) == 1


def test_order_needs_the_neighbourhood():
    finding = kohonen.study(seeds=4)
    assert min(finding.shares.values()) >= 0.75
    assert finding.table.query("protocol == 'winner alone'")["crossings"].min() > 20
