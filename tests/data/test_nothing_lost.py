"""Nothing is dropped, overwritten or moved to another column without being named."""

import io
import re
import zipfile

import numpy as np
import pandas as pd
import pytest
from openpyxl import Workbook
from scipy.io import savemat

from ridge_explorer.data.domain import Density
from ridge_explorer.data.domain.bounds import read_bounds
from ridge_explorer.data.reading import read_table, sheet_names
from ridge_explorer.data.table import from_frame, join
from ridge_explorer.errors import InputError
from tests.data.test_formats import FRAME, X, Y, saved, workbook

NAN = np.nan


def read(text):
    return read_table("runs.csv", text.encode())


def as_sheet(text):
    def typed(cell):
        return float(cell) if cell.replace(".", "").isdigit() else cell or None

    rows = [list(map(typed, line.split(","))) for line in text.splitlines()]
    return read_table("runs.xlsx", workbook(Runs=rows))


both_formats = pytest.mark.parametrize("read", [read, as_sheet], ids=["text", "sheet"])


@both_formats
def test_a_later_header_is_matched_by_name(read):
    table = read("a,b,y\nmm,s,N\n1,2,3\n4,5,6\nY,a,z,b\nN,mm,kg,s\n9,7,0.5,8\na,b,y\n1,1,1")
    assert [(c.name, c.unit) for c in table.columns] == [
        *zip("abyz", ["mm", "s", "N", "kg"], strict=True)
    ]
    expected = [[1, 2, 3, NAN], [4, 5, 6, NAN], [7, 8, 9, 0.5], [1, 1, 1, NAN]]
    np.testing.assert_equal(table.matrix(table.names), expected)
    assert "lacks them: z." in table.remarks[-1]


@pytest.mark.parametrize("header", ["# b a y", "#b,a,y", "b a y"])
def test_a_later_header_among_spaces_and_comments(header):
    table = read(f"# a b y\n1 2 3\n# restarted with a finer mesh\n4 5 6\n{header}\n8 7 9\n")
    assert table.matrix("aby").tolist() == [[1, 2, 3], [4, 5, 6], [7, 8, 9]]


@both_formats
@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "a,y [MPa]\n1,2\n3,4\na,y [Pa]\n5,6",
            r"'y \[MPa\]' is in MPa, but from \w+ 4 it is in Pa",
        ),
        ("a,y\nmm,MPa\n1,2\n3,4\na,y\nmm,Pa\n5,6", "'y' is in MPa, but .* in Pa"),
        ("a,y\n1,2\n3,4\nspeed,power\n5,6", "4 begins another table"),
    ],
)
def test_a_later_header_that_cannot_be_matched_is_refused(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@both_formats
@pytest.mark.parametrize("row", range(4))
@pytest.mark.parametrize(
    "blank", ["R9,,,", "R9,,,no licence", "spare,,,no licence", "R9,no mesh,,"]
)
def test_a_run_without_numbers_keeps_its_row(read, row, blank):
    lines = ["R1,1.5,2,", "R2,2.5,3,fine", "R3,3.5,5,"]
    lines.insert(row, blank)
    table = read("\n".join(["Run,x,y,Comment", *lines]))
    assert table.names == ("Run", "x", "y", "Comment")
    assert np.isnan(table["y"].values).tolist() == [k == row for k in range(4)]
    assert not any(column.unit for column in table.columns)


@both_formats
def test_notes_and_summaries_are_named(read):
    table = read("Run,x,y\nR1,1,2\nSecond day\nR2,3,4\nMaximum,3,4\nStd. dev.,1.4,1.4\nCount:,2,2")
    assert table.matrix("xy").tolist() == [[1, 2], [3, 4]]
    assert "5, 6, 7: set aside as a summary" in table.remarks[0]
    assert "3: set aside as text" in table.remarks[1]


@both_formats
def test_each_batch_may_end_in_its_own_summary(read):
    table = read("Run,x,y\nA,1,2\nMean value,1,2\nB,3,4\nMean value,3,4\nSource,our,report")
    assert table["Run"].text == ("A", "B")
    assert "3, 5: set aside as a summary" in table.remarks[0]
    assert "6: set aside as text" in table.remarks[1]


def test_units_are_found_under_a_row_of_dashes():
    assert read("Run,x,y\n-,,\n,mm,N\n1,2.5,3\n2,4.5,5")["y"].unit == "N"


def test_a_header_that_does_not_fit_is_named():
    table = read("% first,second,third,fourth\n1.5,2,3\n4.5,5,6\n")
    assert table.remarks == (
        "runs.csv: Line 1 is not used as a header, as it lacks one name per column.",
    )
    assert read("x,f(x,y),y\n1.5,2,3\n4.5,5,6\n").names == ("x", "f(x,y)", "y")


def test_remarks_are_kept_through_a_join():
    tables = read("a\n1\n2\nend"), read("name,b\np,1\nq,2\nTotal,3")
    assert join(tables).remarks == (*tables[0].remarks, *tables[1].remarks)
    assert len(join(tables).remarks) == 2


@pytest.mark.parametrize("row", range(3))
@pytest.mark.parametrize(
    "written",
    ["c,uniform,1mm,2mm,,", "c,uniform,low,high,,", "c,uniform,,,,", "c,normal,0,9mm,5,1"],
)
def test_a_bounds_row_that_cannot_be_used_is_refused_by_name(row, written):
    lines = ["a,uniform,0,1,,", "b,uniform,2,3,,"]
    lines.insert(row, written)
    table = read("\n".join(["name,density,lower,upper,mean,sd", *lines]))
    with pytest.raises(InputError, match=rf"row {row + 1} \(c\)"):
        read_bounds(table, ["a", "b", "c"])


def test_a_frame_keeps_an_index_that_has_a_name_or_text():
    assert from_frame(FRAME.set_index(["X1", "X2"])).names == ("X1", "X2", "y")
    assert from_frame(FRAME.set_index("X1", drop=False)).names == ("X1", "X2", "y")
    assert read_table("f", saved(FRAME.rename_axis("run").to_parquet)).names[0] == "run"
    bounds = pd.DataFrame({"lower": [2, 0], "upper": [3, 1]}, index=["b", "a"])
    assert read_bounds(from_frame(bounds), ["a", "b"])["a"] == Density("uniform", 0, 1)


def test_frames_are_joined_by_their_index_or_the_user_is_told():
    left, right = FRAME[["X1", "X2"]].iloc[::2], FRAME[["y"]].iloc[::2]
    assert list(join([from_frame(left), from_frame(right[::-1])])["y"].values) == list(right.y)
    renumbered = join([from_frame(left), from_frame(right.reset_index(drop=True))])
    assert "does not match" in renumbered.remarks[0]


def test_nested_columns_are_read_or_named():
    frame = pd.DataFrame(
        {"pair": [[1, 2], None], "ragged": [[1.0], [1.0, 2.0]], "meta": [{"a": 1}] * 2, "y": [3, 4]}
    )
    table = read_table("f", saved(frame.to_parquet))
    np.testing.assert_equal(table.matrix(["pair1", "pair2", "y"]), [[1, 2, 3], [NAN, NAN, 4]])
    assert "'ragged' is not read" in table.remarks[1]
    assert table.remarks[2].endswith(": meta.")


def test_a_table_of_nothing_but_lists_and_complex_numbers():
    table = read('x,y\n"[1.5, 2]",(1.5+2j)\n"[3.5, 4]",(2.5-1e-3j)\n')
    assert table.names == ("x1", "x2", "Re y", "Im y")
    assert table.matrix(table.names).tolist() == [[1.5, 2, 1.5, 2], [3.5, 4, 2.5, -0.001]]


@pytest.mark.parametrize("n_test", [3, 7, 9])
def test_an_archive_of_several_tables_offers_each(n_test):
    arrays = {"X_train": X, "y_train": Y, "X_test": X[:n_test] + 1, "y_test": Y[:n_test] + 1}
    content = saved(np.savez, **arrays, seed=1)
    assert sheet_names("f", content) == ["X_train, y_train", "X_test, y_test"]
    table = read_table("f", content)
    assert table.names == ("X_train1", "X_train2", "y_train")
    assert [remark.rsplit(": ")[-1] for remark in table.remarks] == ["X_test, y_test.", "seed."]
    assert list(read_table("f", content, "X_test, y_test")["y_test"].values) == list(Y[:n_test] + 1)
    with pytest.raises(InputError, match="no array Z"):
        read_table("f", content, "Z")


def test_arrays_of_one_table_stay_together():
    vectors = saved(np.savez, input_a=X[:, 0], input_b=X[:, 1], output_a=Y, output_b=Y * Y)
    assert read_table("f", vectors).names == ("input_a", "input_b", "output_a", "output_b")
    times = np.arange(20.0)
    curves = read_table("f", saved(np.savez, X=X, Y=np.outer(Y, times), t=times))
    assert (curves.n_rows, len(curves.columns)) == (9, 22)
    assert curves.remarks[0].endswith(": t.")


def test_matlab_variables_that_are_not_read_are_named():
    variables = {
        "X": X,
        "y": Y * 1j + 1,
        "title": "wing",
        "cells": np.array([1, "a"], dtype=object),
    }
    table = read_table("f", saved(savemat, variables))
    assert list(table["Im y"].values) == list(Y)
    assert table.remarks[-1] == "f: Not read, as they are not arrays of numbers: title, cells."


def test_octave_structs_and_text():
    table = read(
        "# Created by Octave 8.4.0\n# name: s\n# type: scalar struct\n# ndims: 2\n 1 1\n"
        "# length: 2\n# name: note\n# type: string\n# elements: 1\n# length: 2\n12\n\n"
        "# name: X\n# type: int32 matrix\n# ndims: 2\n 3 2\n 1\n 2\n 3\n 4\n 5\n 6\n\n"
        "# name: y\n# type: matrix\n# rows: 1\n# columns: 3\n 0.5 NA 2\n"
    )
    np.testing.assert_equal(table.matrix(["X1", "X2", "y"]), [[1, 4, 0.5], [2, 5, NAN], [3, 6, 2]])
    assert table.remarks[0].endswith(": note.")


def test_merged_text_fills_downwards_but_a_merged_header_gives_no_unit():
    book = Workbook()
    for row in ["alloy", "x", "y"], [None, "mm", "N"], ["steel", 1, 2], [None, 3, 4], ["tin", 5]:
        book.active.append(row)
    for cells in "A1:A2", "A3:A4", "B5:C5":
        book.active.merge_cells(cells)
    table = read_table("f", saved(book.save))
    assert (table["alloy"].text, table["alloy"].unit) == (("steel", "steel", "tin"), "")
    assert table["y"].values.tolist() == [2, 4, 5]


def edited(content, pattern, replacement):
    def rewrite(file):
        with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(file, "w") as new:
            for name in old.namelist():
                new.writestr(name, re.sub(pattern, replacement, old.read(name)))

    return saved(rewrite)


def with_saved_values(content, value):
    return edited(content, rb"<v ?/>|<v></v>", b"<v>%d</v>" % value)


def test_formulas_need_saved_values_only_in_the_runs():
    inputs = [["Run", "x"], ["p", 1], ["q", 2]]
    content = workbook(Inputs=inputs, Results=[["y"], ["=Inputs!B2"], ["=Inputs!B3"]])
    for unsaved in content, with_saved_values(content, 0):
        with pytest.raises(InputError, match="formulas in y have no saved values"):
            read_table("f", unsaved)
    assert read_table("f", with_saved_values(content, 7))["y"].values.tolist() == [7, 7]
    calculated = edited(with_saved_values(content, 0), rb'fullCalcOnLoad="1"', b"")
    assert read_table("f", calculated)["y"].values.tolist() == [0, 0]
    assert read_table("f", workbook(Runs=[*inputs, ["Average", "=AVERAGE(B2:B3)"]])).n_rows == 2
