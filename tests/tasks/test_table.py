import io
import re

import numpy as np
import openpyxl
import pandas as pd
import pytest
from sklearn.preprocessing import StandardScaler

from nnagents import MultilayerModel, read_table
from nnagents.tables.frame import read_frame

CLEAN = """größe,weight,colour,kind
1.5,1200.5,red,café
2.25,800,blue,tea
-0.5,950.25,red,tea
3,1010,green,café
4.75,20,blue,café
0.125,7,green,tea
"""
BODY = CLEAN.partition("\n")[2]
GERMAN = CLEAN.replace(",", ";").replace(".", ",")


def read(text, name="t.csv", **options):
    return read_table(name, data=text if isinstance(text, bytes) else text.encode(), **options)


def workbook(**sheets):
    file = io.BytesIO()
    with pd.ExcelWriter(file) as writer:
        for name, start in sheets.items():
            pd.read_csv(io.StringIO(CLEAN)).to_excel(
                writer, sheet_name=name, index=False, startrow=start, startcol=start
            )
    return file.getvalue()


def edited(edit):
    book, file = openpyxl.load_workbook(io.BytesIO(workbook(only=0))), io.BytesIO()
    edit(book)
    book.save(file)
    return file.getvalue()


def test_the_clean_file():
    table = read(CLEAN)
    assert table.input_names == ["größe", "weight", "colour=blue", "colour=green", "colour=red"]
    numbers = StandardScaler().fit_transform(pd.read_csv(io.StringIO(CLEAN)).iloc[:, :2])
    assert table.examples[0].tolist() == pytest.approx([*numbers[0], 0, 0, 1, 0])
    assert (table.decode([0.1]), table.notes) == ("café", [])


VARIANTS = {
    "semicolons and decimal commas": GERMAN,
    "thousands": GERMAN.replace("1200,5", "1.200,5").replace("1010", "1.010"),
    "quoted thousands": CLEAN.replace("1200.5", '"1,200.5"'),
    "tabs": CLEAN.replace(",", "\t"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "windows": GERMAN.replace("\n", "\r\n").encode("cp1252"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "blank rows": "\n" + CLEAN.replace("\n", "\n,,,\n\n"),
    "title": "Drinks, as of May\n\n" + CLEAN,
    "padded title": "Drinks;;;\n;;;\n" + GERMAN,
    "excel's hint": "sep=;\n" + GERMAN,
    "footnote": CLEAN + "\nSource: our own\n",
    "total": CLEAN + "Total,3987.75,x,y\n",
    "spaces": CLEAN.replace(",", " , "),
    "trailing delimiter": CLEAN.replace("\n", ",\n"),
    "header twice": CLEAN.replace("3,1010", CLEAN.split()[0] + "\n3,1010"),
    "true minus": CLEAN.replace("-", "\u2212"),
    "blanks": CLEAN.replace(",", "   "),
    "blanks and a tab": re.sub(r",(\w+)\n", r'\t"\1"\n', CLEAN).replace(",", "  "),
    "R's row names": "\n".join(
        f'"{n}"\t{row}'[4 * (not n) :] for n, row in enumerate(CLEAN.replace(",", "\t").split("\n")[:-1])
    ),
    "hidden sheet": edited(lambda book: setattr(book.copy_worksheet(book.active), "sheet_state", "hidden")),
    "stray cell": edited(lambda book: book.active.cell(100_000, 16_000, 7)),
    "remark beside it": edited(lambda book: book.active.cell(3, 9, "checked")),
    "index column": pd.read_csv(io.StringIO(CLEAN)).to_csv(),
    "xlsx": workbook(only=2),
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_variant_gives_the_clean_result(variant):
    found, clean = read(VARIANTS[variant]), read(CLEAN)
    assert found.input_columns == clean.input_columns  # which may differ in their notation
    assert found.to_json() | {"notes": [], "input_columns": []} == clean.to_json() | {"input_columns": []}


def test_no_header():
    table = read(BODY)
    assert table.examples.tolist() == read(CLEAN).examples.tolist()
    assert "no header" in table.notes[0]


@pytest.mark.parametrize(
    ("text", "message", "options"),
    [
        ("a;b\n1.234;x\n2.345;y\n", "could be 1.234 or 1234.*decimal=", {"decimal": ","}),
        ('a,b\n"1,234",x\n"2,345",y\n', "could be 1234 or 1.234", {"decimal": "."}),
        ("0,1,2\n5,6,1\n7,8,0\n", "header=True", {"header": True}),
        (CLEAN.replace("800", "unknown"), "Line 3, column 'weight', has 'unknown'.*missing=", {"missing": ["unknown"]}),
        (CLEAN.replace("800", "8oo"), "Line 3.*categorical=", {"inputs": ["größe"]}),
        (workbook(one=0, two=1), "several sheets", {"sheet": "two"}),
        ("a:b\n1:0\n2:1\n", "one column.*delimiter=", {"delimiter": ":"}),
    ],
)
def test_a_doubt_names_the_option_that_settles_it(text, message, options):
    with pytest.raises(ValueError, match=message):
        read(text)
    assert len(read(text, **options).examples) >= 2


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("", {}, "empty"),
        ("a,b\n", {}, "no table of two rows"),
        (CLEAN, {"target": "knd"}, "Did you mean 'kind'"),
        (CLEAN, {"decimel": ","}, "Did you mean 'decimal'"),
        (CLEAN.replace("800", "8,00"), {}, "Line 3 has 5 cells"),
        (CLEAN.replace("weight", "kind"), {}, "Two columns are called 'kind'"),
        (CLEAN.replace("café", "tea"), {}, "no classes to learn"),
        (CLEAN, {"kind": "regression"}, "is text"),
        (edited(lambda book: book.active.cell(3, 2, "=B2*2")), {}, "Cell B3 has a formula, but the file does not hold"),
        (CLEAN.encode("cp1252"), {"encoding": "utf-8"}, "not in the encoding 'utf-8'"),
        ("x,name\n" + "".join(f"{n},car {n % 30}\n" for n in range(40)), {}, "30 different values in 40 rows"),
        ("code,y\n" + "".join(f"c{n % 1000},{n % 2}\n" for n in range(21_000)), {}, "Column 'code' has 1,000 of them"),
        (b"PK\x03\x04 broken", {}, "not a readable xlsx"),
    ],
)
def test_a_bad_table_is_named(text, options, message):
    with pytest.raises(ValueError, match=message):
        read(text, **options)


def test_missing_values_and_ids_are_reported(caplog):
    rows = [f"{100 + 7 * i},person {i},{i + 1},{'NA' if i == 4 else i % 5},{i % 2}" for i in range(30)]
    text = "\n".join(["PatientID,name,n,dose,well", *rows])
    table = read(text)
    assert (table.input_names, len(table.examples) + len(table.held_out)) == (
        ["dose"],
        29,
    )  # that row has no input at all
    for words in ("'PatientID'", "'name'", "'n'", "1 of 30 rows for missing values in 'dose': line 6"):
        assert words in caplog.text
    assert read(text, inputs=["n", "dose"]).input_names == ["n", "dose"]


def test_a_huge_file_is_refused_unread(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(201 * 10**6)
    with pytest.raises(ValueError, match="at most 200 MB"):
        read_table(tmp_path / "huge.csv")


def test_a_sorted_measurement_is_no_row_counter_and_a_short_last_row_no_footnote():
    table = read("\n".join(["height,weight,kind", *(f"{i % 23},{i % 7},{i % 2}" for i in range(100)), "5,,"]))
    assert table.input_names == ["height", "weight"]
    assert "1 of 101 rows for missing values in 'kind'" in table.notes[0]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16-le", "mac_roman"])
def test_a_named_encoding_is_used(encoding):
    assert read(CLEAN.encode(encoding), encoding=encoding).examples.tolist() == read(CLEAN).examples.tolist()


@pytest.mark.parametrize("end", ["", "\n"])
def test_a_short_windows_file_is_not_taken_for_utf_16(end):
    assert read(f"x,y\n1,é\n2,a{end}".encode("cp1252")).decode([1]) == "é"


def test_arff_by_any_route(tmp_path):
    header = "% notes\n@relation t\n@attribute size real\n@attribute 'room no' {1,2,3}\n@attribute y {n,'p q'}\n@data\n"
    (tmp_path / "weka").write_text(header + "0.5,1,n\n% aside\n?,2,'p q'\n2,3,n\n")
    table = MultilayerModel(target_function=str(tmp_path / "weka")).task
    assert table.input_names == ["size", "room no=1", "room no=2", "room no=3"]
    assert (table.describe_inputs(table.examples[1, :4]), table.decode([1])) == (["1.25", "2"], "p q")


def test_missing_inputs_are_filled_in_from_the_training_rows_alone():
    rows = [f"{'' if n % 5 == 0 else n * n},{'' if n % 7 == 0 else 'aab'[n % 3]},{n % 3},{n % 2}" for n in range(50)]
    table = read("\n".join(["size,kind,n,y", *rows]))
    known = [n * n for n in range(50) if n % 5 and not table.is_held_out[n]]
    size, kind, _ = table.describe_inputs(table.all_rows.table[35, : table.inputs])
    assert (len(table.all_rows.table), float(size), kind) == (50, pytest.approx(np.mean(known), 1e-4), "a")
    assert "Filled in 18 missing values in 'size', 'kind'" in table.notes[0]


def test_tickets_and_surnames_are_left_out_and_years_kept():
    rows = [f"{f'XY {n}' if n % 4 == 0 else 7 * n},name {n % 1001},{n % 9},{n % 2}" for n in range(2100)]
    table = read("\n".join(["ticket,surname,age,y", *rows]))
    assert table.column_names == ["age"] and len(table.notes) == 2
    assert read("year,rain,y\n" + "".join(f"{2000 + n},{n % 3},{n / 7}\n" for n in range(12))).notes == []


@pytest.mark.parametrize("spelling", ["%Y-%m-%d", "%Y-%m-%d %H:%M:%S", "%d.%m.%Y", "%m/%d/%Y", "%d/%m/%Y", "%d %B %Y"])
def test_dates_are_numbers(spelling):
    days = pd.date_range("2019-12-01", periods=12, freq="10D")
    table = read("day,y\n" + "".join(f"{day:{spelling}},{n / 7}\n" for n, day in enumerate(days)))
    assert np.diff(table.examples[:, 0]) == pytest.approx(1 / np.arange(12).std())
    assert table.describe_inputs(table.encode(["2021-02-28"])) == ["2021-02-28"]


def test_a_month_s_name_neither_parts_columns_nor_hides_the_dates():
    table = read("day of sale,y\n1 May 2024,0.5\n14 Mar 2024,0.7\n3 Feb 2024,0.1\n")
    assert table.describe_inputs(table.examples[1, :1]) == ["2024-03-14"]


def test_dates_that_could_be_either_are_not_guessed():
    table = read("day,x,y\n" + "".join(f"01/{n:02}/2020,{n % 5},{n / 7}\n" for n in range(1, 13)))
    assert table.column_names == ["x"] and "the day or the month could be first" in table.notes[0]


def prices(delimiter, *cells):
    """A text file or, without a delimiter, a workbook."""
    frame = pd.DataFrame({"price": cells, "rooms": [2, 3, 5, 1], "sold": list("abab")}, dtype=object)
    file = io.BytesIO()
    frame.to_csv(file, sep=delimiter, index=False) if delimiter else frame.to_excel(file, index=False)
    return file.getvalue()


def highest_price(table):
    return table.describe_inputs(table.examples[:, :2].max(axis=0))[0]


@pytest.mark.parametrize("delimiter", ["\t", "|", ",", ";", None])
@pytest.mark.parametrize(("thousands", "decimal"), [".,", ",."])
def test_thousands_are_not_taken_for_decimals(delimiter, thousands, decimal):
    data = prices(delimiter, "950", f"1{thousands}200", f"12{thousands}500", "800")
    with pytest.raises(ValueError, match=r"Line 3, column 'price', has '1.200', which could be"):
        read(data)
    assert highest_price(read(data, decimal=decimal)) == "12500"
    assert highest_price(read(data, decimal=thousands)) == "950"


@pytest.mark.parametrize(
    ("delimiter", "cells"),
    [
        (",", ["1.200", "2.000", "12.125", "3.500"]),
        (",", ["2", "1.375", "12.125", "3"]),
        ("\t", ["0.200", "1.200", "12.125", "3"]),
        (None, [2, 1.375, 12.125, 3]),
    ],
)
def test_three_decimals_are_read_where_the_file_bears_them_out(delimiter, cells):
    assert highest_price(read(prices(delimiter, *cells))) == "12.125"


@pytest.mark.parametrize(
    ("cells", "mark", "expected"),
    [
        (["1.5", "-99.0", "-99", "99"], "-99", [1.5, np.nan, np.nan, 99]),
        (["1,5", "-99,00", "2,5"], "-99", [1.5, np.nan, 2.5]),
        (["1", "-99", "2"], "-99.0", [1, np.nan, 2]),
        (["1,5", "9.999", "9,999", "9999"], "9.999", [1.5, np.nan, 9.999, np.nan]),
    ],
)
def test_a_number_that_stands_for_no_value_does_however_it_is_spelt(cells, mark, expected):
    data = "\n".join(["x;y", *(f"{cell};a" for cell in cells)]).encode()
    np.testing.assert_array_equal(read_frame("t.csv", data, missing=[mark]).frame["x"], expected)
