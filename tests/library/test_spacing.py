from nnagents import classic
from nnagents.library import spacing


def test_spacing_wins_against_the_familiar_distractor_and_at_a_low_rate_only_by_recency():
    finding = spacing.study(seeds=4)
    errors = finding.table.set_index(["design", "learning_rate"])
    gain = errors["massed"] - errors["blocks of 1"]
    assert gain["pause last", 0.3] > 0.5 and gain["practice last", 0.3] > 0.5
    assert gain["pause last", 0.03] > 0.1 > abs(gain["practice last", 0.03])
    assert errors.loc["new distractor"].min(axis=None) > 1.5
    assert finding.shares["blocks of 1 beat massed (practice last, rate 0.3)"] == 1


def history(**settings):
    model = classic("spacing", random_seed=0, engine="auto", **settings)
    model.run_model()
    return model.datacollector.get_model_vars_dataframe()


def test_the_schedules_differ_in_order_alone_and_only_alternation_learns_both_tasks():
    massed, spaced = (history(protocol=spacing.schedule(block, "practice last")) for block in (48, 1))
    for rows in (massed, spaced):
        assert dict(rows["stage_name"][1:].value_counts()) == {"skill": 48, "pause": 48, "retention": 48}
        assert rows["stage_name"][96] == "skill" and rows["skill_error"][96] < 0.75
    assert spaced["pause_error"][96] < 0.75 and massed["pause_error"][96] > 1.5


def test_the_model_has_the_paper_s_order():
    assert list(history()["stage_name"][95:98]) == ["skill", "pause", "retention"]


def test_no_two_tasks_ask_for_different_answers_to_one_input():
    inputs = [tuple(row[:10]) for task in (spacing.SKILL, spacing.PAUSE, spacing.NEW) for row in task.examples]
    assert len(set(inputs)) == 24
