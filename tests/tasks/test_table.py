import io

import pandas as pd
import pytest

from nnagents import read_table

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


def test_the_clean_file():
    table = read(CLEAN)
    assert table.input_names == ["größe", "weight", "colour=blue", "colour=green", "colour=red"]
    assert table.examples[0].tolist() == [2 / 5.25, 1, 0, 0, 1, 0]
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
    "index column": pd.read_csv(io.StringIO(CLEAN)).to_csv(),
    "xlsx": workbook(only=2),
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_variant_gives_the_clean_result(variant):
    assert read(VARIANTS[variant]).to_json() | {"notes": []} == read(CLEAN).to_json()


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
        ("a b\n1 0\n2 1\n", "delimiter=", {"delimiter": " "}),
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
    assert (table.input_names, len(table.examples) + len(table.held_out)) == (["dose"], 29)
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
    assert "1 of 101 rows for missing values" in table.notes[0]


def prices(delimiter, *cells):
    """A text file or, without a delimiter, a workbook."""
    frame = pd.DataFrame({"price": cells, "rooms": [2, 3, 5, 1], "sold": list("abab")}, dtype=object)
    file = io.BytesIO()
    frame.to_csv(file, sep=delimiter, index=False) if delimiter else frame.to_excel(file, index=False)
    return file.getvalue()


def highest_price(table):
    return table.describe_inputs([1, 1])[0]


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
