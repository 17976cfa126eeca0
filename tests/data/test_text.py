import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ridge_explorer.data.reading import read_table
from ridge_explorer.data.writing import text_like
from ridge_explorer.errors import InputError

NAMES = ("span", "chord", "drag")
VALUES = [[1.5, -0.25, 1200.5], [2.0, 0.5, 1300.25], [3.25, 0.125, 14.0]]
BODY = "1.5,-0.25,1200.5\n2,0.5,1300.25\n3.25,0.125,14\n"
CSV = "span,chord,drag\n" + BODY
GERMAN = CSV.replace(",", ";").replace(".", ",")
SPACED = BODY.replace(",", " ")


def read(text, encoding="utf-8"):
    return read_table("runs.txt", text.encode(encoding))


def numbers(table):
    return table.matrix(table.names).tolist()


SAME_TABLE = {
    "plain": CSV,
    "windows": CSV.replace("\n", "\r\n"),
    "old mac": CSV.replace("\n", "\r"),
    "tabs": CSV.replace(",", "\t"),
    "ragged tabs": "span\tchord\tdrag\n1.5\t\t-0.25\t1200.5\n2\t0.5\t\t\t1300.25\n3.25\t0.125\t14",
    "aligned": CSV.replace(",", "    ").replace("\n", " \n  "),
    "spaces after commas": CSV.replace(",", ", "),
    "decimal commas": GERMAN,
    "decimal commas and tabs": GERMAN.replace(";", "\t"),
    "decimal commas and spaces": GERMAN.replace(";", " "),
    "quoted decimal commas": '"' + GERMAN.strip().replace(";", '","').replace("\n", '"\n"') + '"',
    "thousands points": GERMAN.replace("1200", "1.200").replace("1300", "1.300"),
    "thousands spaces": GERMAN.replace("1200", "1\u00a0200"),
    "thousands commas": CSV.replace("1200.5", '"1,200.5"'),
    "fortran": CSV.replace("1200.5", "0.12005D+04").replace("-0.25", "-0.2500000+000"),
    "typographic minus": CSV.replace("-", "−"),
    "accountant": CSV.replace("-0.25", "(0.25)"),
    "full width": CSV.replace("1.5", "１．５"),
    "titles": 'Wing study, 3rd "go\nExported,2024\n\n' + CSV,
    "comments": "# made by hand\n" + CSV.replace("\n2,", "\n# restart\n\n  \n2,") + "% end",
    "hash header": "# a note\n# span chord drag\n" + SPACED,
    "percent header": "%span chord drag\n" + SPACED,
    "comma header over spaces": "# span,chord,drag\n" + SPACED,
    "tecplot": 'TITLE = "runs"\nVARIABLES = "span" "chord" "drag"\nZONE I=3, F=POINT\n' + SPACED,
    "remarks": "span chord drag\n" + SPACED.replace("\n", " # fine\n", 1) + "Elapsed time was 12 s",
    "group row": "inputs,,outputs\n" + CSV,
    "units": "span,chord,drag\nm,-,kN\n" + BODY,
    "dashes": "span,chord,drag\n-,-,-\n" + BODY,
    "trailing separators": CSV.replace("\n", ",\n") + ",,,\n,,,\n",
    "repeated header": CSV.replace("\n2,", "\nspan,chord,drag\n2,"),
    "excel hint": "sep=;\n" + GERMAN,
    "markdown": "|span|chord|drag|\n|---|---|---|\n|"
    + BODY.replace(",", "|").replace("\n", "|\n|"),
    "summary row": CSV + "Mean,0.125,838.25\n",
}


@pytest.mark.parametrize("form", SAME_TABLE)
def test_every_way_of_saving_gives_the_same_table(form):
    table = read(SAME_TABLE[form])
    assert table.names == NAMES
    assert numbers(table) == VALUES


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_encodings(encoding):
    table = read("Länge µm,épaisseur,T [°C]\n" + BODY, encoding)
    assert table.names == ("Länge µm", "épaisseur", "T [°C]")
    assert numbers(table) == VALUES


@pytest.mark.parametrize(
    "text",
    [
        BODY,
        SPACED,
        "3\n" + SPACED,
        "\n".join(map(str, VALUES)),
        "0,1,2\n" + BODY,
        "My results\n" + BODY,
    ],
)
def test_nameless_columns_are_called_after_their_position(text):
    table = read(text)
    assert table.names == ("column 1", "column 2", "column 3")
    assert not any(column.named for column in table.columns)
    assert numbers(table) == VALUES


def test_pandas_index_and_numeric_header():
    assert numbers(read(pd.DataFrame(VALUES).to_csv())) == [[k, *VALUES[k]] for k in range(3)]


def test_headers_that_are_partly_numbers_or_failure_words():
    assert read("0,1,y\n" + BODY).names == ("0", "1", "y")
    assert read("lower,upper\n0,1\n0.5,2.5\n").n_rows == read("a,0,1\nb,0.5,2.5").n_rows == 2
    assert read("a,Na,error\n" + BODY).names == ("a", "Na", "error")
    assert numbers(read("0,1\n1,0\n1,1\n")) == [[0, 1], [1, 0], [1, 1]]


def test_a_first_run_that_failed_is_not_the_header():
    table = read("x,y\n0.5,no mesh\n1.5,2.5\n2.5,3.5\n")
    assert (table.names, table.n_rows, table["y"].unit) == (("x", "y"), 3, "")


def test_r_writes_no_name_over_row_labels():
    table = read('"a" "b"\n"1" 0.5 7\n"2" 0.25 8\n')
    assert table.names == ("column 1", "a", "b")
    assert table["b"].values.tolist() == [7, 8]


@pytest.mark.parametrize(
    ("text", "units"),
    [
        ("span,chord,drag\n[m],,(N/m)\n" + BODY, ["m", "", "N/m"]),
        ("# span chord drag\n# [m] [-] [kN]\n" + SPACED, ["m", "", "kN"]),
        ("% span chord drag\nm mm kN\n" + SPACED, ["m", "mm", "kN"]),
        ("span,chord,drag\n1 mm,2 %,3\n2 mm,3 %,4\n", ["mm", "%", ""]),
    ],
)
def test_units(text, units):
    table = read(text)
    assert table.names == NAMES
    assert [column.unit for column in table.columns] == units


def test_names_that_look_like_units_or_hold_spaces():
    assert read("A title\nm,L,t\n" + BODY).names == ("m", "L", "t")
    assert read("wing span   chord   drag force\n" + SPACED).names[0] == "wing span"
    assert read("span [m] chord [m] drag [N]\n" + SPACED).names[2] == "drag [N]"


def test_ansys_design_points():
    table = read(
        "# \n# 1/2/2020 10:00\n# The parameters defined in the project are:\n"
        "#,P1 - width [mm],P2 - Stress Maximum [MPa]\n#\n# The header follows.\n"
        "Name,P1,P2\nDP 0,10,250.5\nDP 1,12,\nDP 2,14,190\n"
    )
    assert table.names == ("Name", "P1 - width", "P2 - Stress Maximum")
    assert table["Name"].text == ("DP 0", "DP 1", "DP 2")
    assert table.columns[2].unit == "MPa"
    np.testing.assert_equal(table.columns[2].values, [250.5, np.nan, 190])


@pytest.mark.parametrize("cell", ["", "NaN", "#DIV/0!", "inf", "n/a", "FAILED", "no mesh", "****"])
@pytest.mark.parametrize("row", range(3))
def test_a_failed_cell_keeps_its_row(cell, row):
    lines = BODY.splitlines()
    lines[row] = f"{cell},{lines[row].split(',', 1)[1]}"
    table = read("\n".join(["span,chord,drag", *lines]))
    assert np.isnan(table["span"].values).tolist() == [k == row for k in range(3)]
    assert table["span"].text is None


def test_a_file_of_outputs_keeps_runs_that_failed_entirely():
    np.testing.assert_equal(
        numbers(read("nan nan\n1 2\nnan nan\n")), [[np.nan] * 2, [1, 2], [np.nan] * 2]
    )
    assert numbers(read("drag\n1,5\n2,25\n")) == [[1.5], [2.25]]


def test_names_stay_text():
    names = ["<img src=x onerror=alert(1)>", "=1+1", "$$", "@{x}", 'a "quote"\nand more', "a,b"]
    assert read(pd.DataFrame([[1.5] * 6] * 2, columns=names).to_csv(index=False)).names == (*names,)
    assert read("x,x,x (2)\n" + BODY).names == ("x", "x (2)", "x (2) (2)")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("span,chord\n", "no rows of numbers"),
        (CSV + "1,2,3,4\n", "Line 5 has 4 values, but the header names 3"),
        (SPACED + "1 2\n" + SPACED, "Line 4 has 2 values, but most lines have 3"),
        ("a,b\n1,5,2,25\n3,5,4,75\n", "Line 2 has 4 values"),
        ('a,b\n"1,234",2\n"2,345",3\n', "column 'a', the comma in 1,234"),
        (CSV + '"1,2,3\n', "quotation mark"),
    ],
)
def test_refusals_name_the_file_and_the_cause(text, message):
    with pytest.raises(InputError, match=f"runs.txt: .*{message}"):
        read(text)


@given(
    st.lists(st.tuples(*[st.floats(-1e150, 1e150)] * 3), min_size=1, max_size=12),
    st.sampled_from([(",", "."), (";", ","), (";", "."), ("\t", "."), (" ", ".")]),
    st.booleans(),
)
def test_what_pandas_writes_is_read_back(rows, dialect, header):
    frame = pd.DataFrame(rows, columns=NAMES)
    text = frame.to_csv(sep=dialect[0], decimal=dialect[1], header=header, index=False)
    np.testing.assert_allclose(numbers(read(text)), rows, rtol=1e-12, atol=1e-300)


def test_a_number_under_a_million_is_written_out():
    column = read_table("runs.csv", b"rpm,y\n900,1\n14961,2\n")["rpm"]
    assert [text_like(x, column) for x in (10530.4, 9.12345, 3e7)] == ["10530", "9.123", "3e+07"]
