import numpy as np
import pandas as pd
import pytest
from sklearn import datasets

from nnagents import Dataset, MultilayerModel, Patterns, PerceptronModel, plane, target_function
from nnagents.tasks import TWO_INPUT, named_task


def answers(name):
    return "".join(str(int(row[-1])) for row in named_task(name).examples)


def trained(epochs, task, **settings):
    model = MultilayerModel(target_function=task, random_seed=0, engine="compiled", **settings)
    for _ in range(epochs):
        model.step()
    return model


def test_functions_of_bits():
    assert len({answers(name) for name in TWO_INPUT}) == 16
    assert [answers(name) for name in ("and", "or", "nand", "nor", "xor", "xnor", "a-implies-b")] == [
        "0001",
        "0111",
        "1110",
        "1000",
        "0110",
        "1001",
        "1101",
    ]
    assert (answers("parity-3"), answers("symmetry-3")) == ("01101001", "10100101")
    assert named_task("encoder-3").examples[1].tolist() == [0, 1, 0, 0, 1, 0]
    assert target_function(lambda a, b: (a ^ b, a and b)).examples[3].tolist() == [1, 1, 0, 1]


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda a, b: a + b, r"\(1, 1\) gives 2"),
        (lambda *bits: 0, "Say how many"),
        (lambda bits: bits[0], "one argument for each bit"),
    ],
)
def test_a_bad_function_is_named(function, message):
    with pytest.raises(ValueError, match=message):
        MultilayerModel(target_function=function)


def test_noise_jitters_the_points():
    assert np.std(named_task("moons-0.2").examples[:, :2] - plane("moons").examples[:, :2]) == pytest.approx(
        0.2, rel=0.1
    )


@pytest.mark.parametrize(("shape", "epochs"), [("circle", 20), ("moons", 40), ("spiral", 400)])
def test_shapes_are_learnt(shape, epochs):
    assert trained(epochs, shape, hidden="8-8").test_accuracy >= 0.9


@pytest.mark.parametrize("name", ["iris", "digits"])
def test_classes_are_learnt_from_csv(name, tmp_path):
    frame = getattr(datasets, f"load_{name}")(as_frame=True).frame
    frame.to_csv(tmp_path / "data.csv", index=False)
    model = trained(20, tmp_path / "data.csv")
    assert model.test_accuracy >= 0.9
    assert np.mean(model.predict(frame[::10]) == frame["target"][::10]) >= 0.9


def test_a_regression_answers_in_the_users_units(tmp_path):
    frame = datasets.load_diabetes(as_frame=True, scaled=False).frame
    frame.to_csv(tmp_path / "data.csv", index=False)
    model = trained(20, str(tmp_path / "data.csv"))
    assert not model.diverged and model.accuracy is None and model.test_error < 0.7
    assert np.mean((model.predict(frame) - frame["target"]) ** 2) < 0.6 * frame["target"].var()


def test_scaling_comes_from_the_training_rows_alone():
    x = np.column_stack([np.arange(100.0) ** 2, np.full(100, 7)])
    for seed in range(20):
        data = Dataset(x, np.arange(100) / 3, split_seed=seed, held_out=0.5)
        assert (data.examples[:, 0].mean(), data.examples[:, 0].std(), len(data.held_out)) == pytest.approx((0, 1, 50))
        assert (data.in_range().examples[:, 0].min(), data.in_range().examples[:, 0].max()) == (0, 1)
        assert (data.examples[:, 2].mean(), data.examples[:, 2].std()) == pytest.approx((0, 1))
        assert not data.examples[:, 1].any()


def test_a_truth_table_is_not_split_and_is_the_named_task():
    data = Dataset([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0])
    assert trained(3, data).epoch_error == trained(3, "xor").epoch_error
    rows = named_task("parity-6").examples
    assert not len(Dataset(rows[:, :-1], rows[:, -1]).held_out)


def test_text_is_one_hot_coded_and_unknown_labels_are_named():
    data = Dataset(pd.DataFrame({"sky": ["sun", "rain", "fog"], "wind": [0, 5, 10]}), ["go", "stay", "stay"])
    assert (data.input_names, data.encode(["sun", 5])) == (["sky=fog", "sky=rain", "sky=sun", "wind"], [0, 0, 1, 0])
    for row, message in [
        (["snu", 5], "Did you mean 'sun'"),
        (["sun", None], "wind is"),
        ({"sky": "sun"}, "lack 'wind'"),
    ]:
        with pytest.raises(ValueError, match=message):
            data.encode(row)


def pairs(data):
    return sorted((int(data.describe_inputs(row[:1])[0]), data.decode(row[1:])) for row in data.examples)


@pytest.mark.parametrize("index", [[0, 1, 2, 3], [7, 3, 9, 5], list("wxyz"), [(0, 1), (0, 2), (1, 1), (1, 2)]], ids=str)
def test_pandas_objects_are_paired_by_their_index(index):
    frame = pd.DataFrame({"legs": [2, 4, 6, 8], "animal": ["hen", "cat", "ant", "spider"]}, index=pd.Index(index))
    right = list(zip(frame["legs"], frame["animal"], strict=True))
    assert pairs(Dataset(frame[["legs"]], frame["animal"].sort_values())) == right
    assert pairs(Dataset(frame["legs"][::-1], frame[["animal"]])) == right


def test_an_index_that_cannot_pair_rows():
    legs, animals = pd.Series([2, 4, 6], index=[5, 1, 9]), pd.Series(["hen", "cat", "ant"], index=[5, 1, 9])
    right = [(2, "hen"), (4, "cat"), (6, "ant")]
    assert pairs(Dataset(legs.reset_index(drop=True), animals)) == right  # as after scikit-learn's scalers
    assert pairs(Dataset(legs.set_axis([0, 0, 1]), animals.set_axis([0, 0, 1]))) == right
    for first, second in [([5, 1, 9], [1, 9, 4]), ([0, 0, 1], [1, 0, 0])]:
        with pytest.raises(ValueError, match="cannot be paired by their index"):
            Dataset(legs.set_axis(first), animals.set_axis(second))


def test_two_columns_of_one_name_are_named():
    twice = pd.DataFrame([[0, 1], [1, 0]], columns=["a", "a"])
    for inputs, targets in [(twice, [0, 1]), ([0, 1], twice)]:
        with pytest.raises(ValueError, match="Two columns are called 'a'"):
            Dataset(inputs, targets)


@pytest.mark.parametrize("kind", [int, float, bool])
def test_a_constant_bit_keeps_its_value(kind):
    for rows in ([[1, 0, 1, 0], [0, 1, 1, 0]], [[1, 0, 0, 1], [0, 1, 0, 1]]):
        data = Dataset(np.array(rows, dtype=kind), [0, 1])
        assert data.examples[:, :4].tolist() == rows and data.encode([0, 0, 0, 0]) == [0, 0, 0, 0]


def test_a_truth_table_with_a_context_is_not_split():
    rows = named_task("parity-6").examples
    assert len(Dataset(np.column_stack([rows[:, :-1], np.ones(64)]), rows[:, -1]).examples) == 64


def test_a_tables_name_does_not_choose_its_layers():
    table = Dataset(np.arange(40).reshape(10, 4), [0, 1] * 5, name="encoder-readings.csv")
    assert MultilayerModel(target_function=table).hidden == "8"


def test_the_perceptron_knows_the_names_of_patterns_columns():
    rows = pd.DataFrame({"a": [0, 0, 1, 1], "b": [0, 1, 0, 1]})
    model = PerceptronModel(target_function=Patterns(rows, [0, 0, 1, 1]), random_seed=1)
    model.step()
    assert model.predict(rows[["b", "a"]]) == [[-1], [-1], [1], [1]]
