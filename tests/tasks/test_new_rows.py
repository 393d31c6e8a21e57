"""New rows mean what the training rows meant, in whatever kind of file they come."""

import io

import openpyxl
import pandas as pd
import pytest

from nnagents import MultilayerModel, load, read_table
from nnagents.models.predictions import predictions
from nnagents.tables.notation import SHARE, Notation
from nnagents.tables.numerals import typed_number

PERCENTS = [n * 7 % 40 + 5 for n in range(30)]


def text(percents, spelling="{}%"):
    return ("share,rent\n" + "".join(f"{spelling.format(n)},{10.5 * n}\n" for n in percents)).encode()


def workbook(percents, number_format="0%", per=100):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["share", "rent"])
    for n in percents:
        book.active.append([n / per, 10.5 * n])
        book.active.cell(book.active.max_row, 1).number_format = number_format
    book.save(file)
    return file.getvalue()


@pytest.fixture
def trained(tmp_path):
    def train_and_reopen(data, **options):
        model = MultilayerModel(target_function=read_table("t", data=data, **options), random_seed=1, hidden=2)
        model.step_examples(100)
        model.save(tmp_path / "run.json")
        return load(tmp_path / "run.json")

    return train_and_reopen


def predicted(model, data):
    return predictions(model, "new", {}, data)[0]["prediction"].tolist()


@pytest.mark.parametrize(("learnt", "twenty"), [(text, 20), (workbook, 0.2)])
@pytest.mark.parametrize("given", [text, workbook])
def test_a_percentage_is_the_same_in_a_workbook_and_in_text(trained, learnt, twenty, given):
    model = trained(learnt(PERCENTS))
    assert predicted(model, given([20, 20])) == pytest.approx([model.predict([twenty])] * 2)
    assert model.evaluate(read_table("again", data=given(PERCENTS)))["error"] == pytest.approx(
        model.evaluate()["error"]
    )


def test_a_percent_sign_that_is_only_written_after_a_number_changes_nothing(trained):
    model = trained(text(PERCENTS))
    assert predicted(model, workbook([20, 20], '0"%"', per=1)) == [model.predict([20])] * 2


@pytest.mark.parametrize(
    ("learnt", "given", "message"),
    [("{} km", "{} mi", "with 'mi', but the training rows had it in km"), ("{}", "{}%", "had it as plain numbers")],
)
def test_another_unit_is_refused(trained, learnt, given, message):
    with pytest.raises(ValueError, match=message):
        predicted(trained(text(PERCENTS, learnt)), text([20, 20], given))


def test_numbers_beyond_the_training_rows_are_pointed_out(trained):
    notes = predictions(trained(text(PERCENTS)), "new", {}, text([20, 0.2], "{}"))[1]
    assert notes == ["Beyond all that it was trained on: share, on line 3."]


@pytest.mark.parametrize(("spelling", "meant"), [("%d/%m/%Y", "2024-04-03"), ("%m/%d/%Y", "2024-03-04")])
def test_a_doubtful_date_is_read_as_the_training_rows_were(trained, spelling, meant):
    days = pd.date_range("2024-01-01", periods=30, freq="7D")
    model = trained(("day,y\n" + "".join(f"{day:{spelling}},{n / 7}\n" for n, day in enumerate(days))).encode())
    assert predicted(model, b"day,note\n03/04/2024,a\n03/04/2024,b\n") == [model.predict([meant])] * 2


def test_a_doubtful_decimal_mark_is_too_unless_the_delimiter_is_another(trained):
    model = trained(("income;mark\n" + "".join(f"{n % 4 + 1}.{n:02}0;{n},5\n" for n in range(30))).encode())
    assert predicted(model, b"name;income\na;3.500\nb;3.500\n") == [model.predict([3500])] * 2
    with pytest.raises(ValueError, match=r"could be 3\.5 or 3500"):
        predicted(model, b"name\tincome\na\t3.500\nb\t3.500\n")


@pytest.mark.parametrize("dollars", ['"$"#,##0.00', "[$$-409]#,##0"])
def test_a_workbooks_currency_is_a_unit(trained, dollars):
    model = trained(workbook(PERCENTS, "#,##0 [$€-407]", per=1))
    assert predicted(model, text([20, 20], "{} €")) == [model.predict([20])] * 2
    with pytest.raises(ValueError, match=r"is written with '\$', but the training rows had it in €"):
        predicted(model, workbook([20, 20], dollars, per=1))


@pytest.mark.parametrize(
    ("typed", "like", "meant"),
    [
        ("95%", Notation("%"), 95),
        ("50 %", Notation(SHARE), 0.5),
        ("£1,200.50", Notation("£", "."), 1200.5),
        ("1.200,5 €", Notation("€", ","), 1200.5),
        ("1.5", Notation("€", ","), 1.5),
        ("-1e3", Notation(), -1000),
        ("1.200 €", Notation("€", ","), "Type 1.2000 or 1200"),
        ("1,200", Notation(), "a point for decimals"),
        ("$5", Notation("£"), "had it in £"),
        ("1.2k", Notation(), "had it as plain numbers"),
        ("0.15 kg", Notation(), "had it as plain numbers"),
        ("$5", Notation(), 5),
        ("much", Notation(), "must be a number"),
    ],
)
def test_a_typed_number_may_be_written_as_in_its_table(typed, like, meant):
    if isinstance(meant, str):
        with pytest.raises(ValueError, match=meant):
            typed_number("fee", typed, like)
    else:
        assert typed_number("fee", typed, like) == meant
