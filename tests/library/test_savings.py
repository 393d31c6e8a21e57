import pytest

from nnagents import Freeze, Protocol, classic
from nnagents.library import savings


@pytest.mark.slow
def test_switches_get_quicker_and_the_interventions_say_why():
    finding = savings.study(seeds=5)
    epochs = finding.table.set_index("switch")
    plain = epochs["plain"]
    assert list(epochs["task"]) == ["xor", *["or", "xor"] * 10]
    assert plain[0] > 10 * plain[2] and plain[2] > 1.5 * plain[20] and plain[1] > 1.5 * plain[19]
    assert plain[2] < epochs["hidden layer frozen"][2] < plain[0] / 2
    assert epochs["shared rows practised"][2] < plain[2] / 2
    assert epochs["hidden layer frozen"][1] < plain[0] / 2
    assert [share for claim, share in finding.shares.items() if "frozen" not in claim] == [1, 1, 1, 1]


def test_the_model_ends_each_stage_at_the_criterion():
    model = classic("savings", random_seed=0, engine="auto")
    model.run_model()
    ends = model.datacollector.get_model_vars_dataframe().groupby("stage").last()[1:]
    assert len(ends) == 21 and all(row[f"{row.stage_name}_error"] < 0.01 for _, row in ends.iterrows())


def test_a_frozen_hidden_layer_does_not_serve_unless_it_was_trained():
    model = classic("savings", protocol=Protocol([Freeze("h"), savings.XOR]), random_seed=0, engine="auto")
    model.run_model()
    assert model.epoch == savings.LIMIT and model.xor_error > 0.1


def test_a_task_has_one_colour_in_all_its_protocols():
    def colours(protocol):
        return {line.get_label(): line.get_color() for line in savings.model(protocol=protocol).plot().axes[0].lines}

    assert colours(savings.PLAIN) == colours(savings.PRACTISED) and len(set(colours(savings.PLAIN).values())) == 3
