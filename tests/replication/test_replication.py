import re

import numpy as np
import pandas as pd
import pytest

from nnagents import DeltaModel, fit, replicate
from nnagents.cli import main
from nnagents.replication.census import SCHEDULES, census, ordering
from nnagents.replication.claims import with_noise, without_noise
from nnagents.replication.series import RATES, STATISTICS, anovas, noisy_series, series_1, spread

pytestmark = pytest.mark.slow

# The central 95% of F over 500 repeats, from a separate NumPy calculation.
SPREADS = {
    "additive": [(9.7, 21.3), (15.2, 40.7), (1.4, 4.7), (1.6, 4.9)],
    "multiplicative": [(2.8, 13.8), (1.5, 10.8), (2.6, 14.2), (45, 85)],
}
# The readings under which each claim holds, with the default seed. The first four follow from the spreads above.
VERDICTS = {
    "factor × schedule": ["additive"],
    "Series 3, factor:": ["additive"],
    "factor × pause": ["additive", "multiplicative"],
    "pause × retention": ["additive"],
    "p < .001": ["additive"],
    "replicable": ["multiplicative"],
    "improves correct identification under massed practice": ["additive", "multiplicative"],
    "lowers it under distributed practice": ["additive"],
    "lowers incorrect identification": [],
    "generally negative effect": ["additive"],
    "regression effects": ["additive", "multiplicative"],
}


@pytest.mark.parametrize("noise", SPREADS)
def test_the_spreads_of_f_agree_with_the_separate_calculation(noise):
    runs = {number: noisy_series(number, noise, repeats=100, seed=0) for number in (2, 3)}
    assert [set(table["repeat"].value_counts()) for table in runs.values()] == [{720}, {1260}]
    assert pd.concat(runs.values())["random_seed"].is_unique
    tables = pd.concat(anovas(number, table) for number, table in runs.items())
    for statistic, (low, high) in zip(STATISTICS, SPREADS[noise], strict=True):
        rows = spread(tables, statistic, noise)
        residual = tables[(tables["series"] == statistic.series) & (tables["term"] == "Residual")]
        assert (*rows["df"].unique(), *residual["df"].unique()) == statistic.degrees
        # 95 are expected, give or take 2.4 for the sampling of both sides.
        assert rows["F"].between(low, high).sum() >= 88
    verdicts = list(with_noise(runs[2], runs[3], tables, noise))
    for verdict, (claim, holds_under) in zip(verdicts, VERDICTS.items(), strict=True):
        assert claim in verdict.claim and verdict.holds == (noise in holds_under), verdict


def test_verdicts_follow_the_data():
    table = series_1()
    assert all(verdict.holds for verdict in without_noise(table))
    upside_down = table.assign(correct=1 - table["correct"])
    assert sum(verdict.holds for verdict in without_noise(upside_down)) <= 3


def performance(rates, **schedule):
    model = DeltaModel(**dict(zip(RATES, rates, strict=True)), **schedule)
    model.run_model()
    return model.correct


@pytest.mark.parametrize("rates", [(1, 2, 6, 1), (0.4, 0.7, 0.3, 2.5), (2, 0.3, 1, 0.2)])
def test_the_fit_recovers_known_performances(rates):
    targets = {f"B{block}": performance(rates, block=block) for block in (100, 50, 10, 1)}
    found = fit(targets, answers=3)
    assert len(found) == 3 and found["reached"].all()
    assert np.ptp(np.log(found[list(RATES)]), axis=0).max() > 0.2
    for _, answer in found.iterrows():
        assert performance(answer[list(RATES)], block=50) == pytest.approx(targets["B50"], abs=1e-3)


def test_the_fit_reports_a_miss():
    found = fit({"B100": 0.9, "B1": 0.3})
    assert (len(found), found["reached"][0]) == (1, False)
    assert found["miss"][0] == pytest.approx(0.3, abs=0.01)


def test_the_nearest_miss_is_that_of_least_squares():
    # The model cannot put B100 above the others, so the best that it can do is their mean for all three.
    found = fit({"B100": 0.9, "B10": 0.3, "B1": 0.3})
    assert found[["B100", "B10", "B1"]].to_numpy()[0] == pytest.approx(0.5, abs=0.02)


def test_the_fit_takes_a_users_table(tmp_path, capsys):
    (tmp_path / "people.csv").write_text("block;retention_trials;correct\n100;0;0,3\n100;0;0,5\n1;20;0,9\n")
    assert main(["fit", str(tmp_path / "people.csv"), "--answers", "1"]) == 0
    printed = capsys.readouterr().out.splitlines()
    assert printed[0] == "The targets are 0.4 for B100 retention_trials=0, 0.9 for B1 retention_trials=20."
    rates = [float(word) for word in printed[-1].split()[:4]]
    assert performance(rates, block=100, retention_trials=0) == pytest.approx(0.4, abs=2e-3)
    for targets, message in [
        ({"B1": 80}, "from 0 to 1"),
        ({"often": 0.5}, "slip at 'OFTEN'"),
        ({}, "column 'correct'"),
    ]:
        with pytest.raises(ValueError, match=message):
            fit(targets)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("block,retention_trials,correct\n100,20,0.6\n,20,0.7\n1,20,0.8", "block is blank on line 3"),
        ("block,retention_trials,correct\n100,20,0.6\n10,,0.7\n1,20,0.8", "retention_trials is blank on line 3"),
        ("block,pause,correct\n100,20,0.6\n10,NA,0.7\n1,20,0.8", "pause is blank on line 3"),
        ("schedule,retention_trials,correct\nB100,20,0.6\n,20,0.7\nB1,20,0.8", "schedule is blank on line 3"),
        ("schedule,block,correct\nB100,100,0.6\nB25,10,0.7", "On line 3 the schedule is B25, but block is 10"),
    ],
)
def test_the_fit_does_not_guess_a_schedule(table, message, tmp_path, capsys):
    (tmp_path / "people.csv").write_text(table)
    assert main(["fit", str(tmp_path / "people.csv")]) == 1
    assert message in capsys.readouterr().err


def test_the_fit_takes_peoples_data_as_they_keep_it(tmp_path, caplog):
    rows = "Participant;Block;Retention trials;Score\np1;100;20;0,5\np2;100;20;0,7\np3;1;20;#DIV/0!\np4;1;20;0,8\n"
    (tmp_path / "people.csv").write_text(rows)
    found = fit(tmp_path / "people.csv", target="Score", answers=1)
    assert found.filter(like="retention_trials=20").iloc[0].tolist() == pytest.approx([0.6, 0.8], abs=1e-3)
    assert "not used: Participant" in caplog.text and "Left out line 4, without a score" in caplog.text
    with pytest.raises(ValueError, match="If it is 'retention_trials', call it so"):
        fit(pd.DataFrame({"block": [1], "retention": [20], "correct": [0.5]}))


def test_the_fit_takes_blocks_beside_written_schedules():
    table = pd.DataFrame({"block": [100, None, None], "schedule": [None, "B1", "9L 9R"], "correct": [0.6, 0.8, 0.7]})
    assert {"B100", "B1", "9L 9R"} < set(fit(table, answers=1))
    with pytest.raises(ValueError, match="Two columns are called 'block'"):
        fit(pd.concat([table, table["block"]], axis=1))


def test_the_census():
    assert ordering(np.array([0.1, 0.9, 0.5, 0.7, 0.7, 0.7])) == "B50 > B1 = B4 = B10 > B25 > B100"
    first = census(4).iloc[-1]
    assert first[SCHEDULES[2]] == performance(first[list(RATES)], block=25)


def test_the_same_seed_gives_the_same_tables(tmp_path, monkeypatch):
    monkeypatch.setattr("nnagents.replication.study.PATTERNS", {"one": {"B1": 0.5}})
    first = replicate(tmp_path / "a", repeats=2, samples=32, progress=False)
    monkeypatch.setattr("matplotlib.figure.Figure.savefig", lambda figure, path, **_: path.touch())  # the slow part
    second = replicate(tmp_path / "b", repeats=2, samples=32, progress=False)
    tables = [
        {path.name: path.read_bytes() for path in (report.parent / "tables").iterdir()} for report in (first, second)
    ]
    assert tables[0] == tables[1] and tables[0]["series-2-second-additive.csv"].count(b"\n") == 721
    assert {f"figure-{number}.pdf" for number in range(1, 7)} <= {
        path.name for path in (first.parent / "figures").iterdir()
    }
    html = first.read_text(encoding="utf-8")
    assert "Not reproduced" in html and html.count("data:image/png") == 10 and "://" not in html
    assert "Schedule Bn has" in html and "<th>g, l, f</th>" in html
    strict, tied, in_all = map(int, re.search(r"and (\d+) of\s+those occur. In (\d+) more.*makes (\d+)", html).groups())
    assert f"{strict} of 720" in html and f"All {in_all} orderings" in html and strict + tied == in_all
    replicate(tmp_path / "a", seed=1, repeats=2, samples=32, progress=False)
    kept = tmp_path / "a" / "replication.old-1"
    assert (kept / "report.html").read_text(encoding="utf-8") == html != first.read_text(encoding="utf-8")
    assert (kept / "tables" / "anovas.csv").read_bytes() == tables[0]["anovas.csv"]
    first.write_text("my own notes")
    with pytest.raises(ValueError, match="not overwritten"):
        replicate(tmp_path / "a")
