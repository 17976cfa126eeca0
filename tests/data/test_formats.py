import io
import struct
import zipfile
import zlib

import numpy as np
import pandas as pd
import pytest
from openpyxl import Workbook
from scipy.io import savemat

from ridge_explorer import limits
from ridge_explorer.data.guessing import guess_roles
from ridge_explorer.data.reading import read_table, sheet_names
from ridge_explorer.data.table import from_frame, join
from ridge_explorer.errors import InputError

X = np.random.default_rng(0).random((9, 2))
Y = X.sum(axis=1)
FRAME = pd.DataFrame({"X1": X[:, 0], "X2": X[:, 1], "y": Y})


def saved(write, *args, **options):
    buffer = io.BytesIO()
    write(buffer, *args, **options)
    return buffer.getvalue()


def workbook(**sheets):
    book = Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return saved(book.save)


FILES = {
    "xlsx": lambda: saved(FRAME.to_excel, index=False, startrow=2, startcol=1),
    "parquet": lambda: saved(FRAME.set_axis([3, 1, 4, 1, 5, 9, 2, 6, 5]).to_parquet),
    "records": lambda: saved(np.save, FRAME.to_records(index=False)),
    "npz": lambda: saved(np.savez_compressed, X=X, lb=[0, 0], seed=1, y=Y, code=np.array([{}] * 9)),
    "mat": lambda: saved(savemat, {"X": X, "y": Y, "note": "text"}),
    "mat with runs in columns": lambda: saved(savemat, {"X": X.T, "y": Y}, do_compression=True),
    "mat struct": lambda: saved(savemat, {"study": {"X": X, "y": Y}}),
}


@pytest.mark.parametrize("form", FILES)
def test_every_format_gives_the_same_table(form):
    table = read_table("runs", FILES[form]())
    assert table.names == ("X1", "X2", "y")
    np.testing.assert_allclose(table.matrix(table.names), FRAME, rtol=1e-14)
    assert {column.source for column in table.columns} == {"runs"}


def test_sheets():
    content = workbook(
        notes=[["Made in", 2024]],
        runs=[["Title"], [], ["a", "b"], ["mm", "N"], [1, "2,5"], [], [2, "#DIV/0!"], [3.5, 4]],
        other=[["c"], [7]],
    )
    assert sheet_names("book.xlsx", content) == ["notes", "runs", "other"]
    assert sheet_names("runs.csv", b"a,b") == []
    table = read_table("book.xlsx", content)
    np.testing.assert_equal(table.matrix(["a", "b"]), [[1, 2.5], [2, np.nan], [3.5, 4]])
    assert table["a"].unit == "mm"
    assert read_table("book.xlsx", content, "other").names == ("c",)
    with pytest.raises(InputError, match="The sheets are notes, runs, other"):
        read_table("book.xlsx", content, "gone")


def test_a_sheet_of_results_joins_its_inputs_but_other_sheets_do_not():
    content = workbook(
        Inputs=[["Run", "a", "b"], ["p", 1, 5], ["q", 2, 7], ["r", 3, 6]],
        Results=[["Run", "y"], ["r", 30], ["p", 10], ["q", 20]],
        Rerun=[["Run", "y"], ["p", 11], ["q", 21], ["r", 31]],
        Others=[["Run", "z"], ["s", 1], ["t", 2], ["u", 3]],
        Bounds=[["name", "lower", "upper"], ["a", 0, 4], ["b", 4, 8]],
        Notes=[["Nothing to read"]],
    )
    table = read_table("book.xlsx", content)
    numbers = [column.name for column in table.columns if column.text is None]
    assert numbers == ["a", "b", "y"]
    assert table.matrix(numbers).tolist() == [[1, 5, 10], [2, 7, 20], [3, 6, 30]]
    assert read_table("book.xlsx", content, "Inputs").names == ("Run", "a", "b")


@pytest.mark.parametrize(("labels", "warned"), [("span,chord,drag", True), ("r1,r2,r3", False)])
def test_a_table_on_its_side_is_pointed_out(labels, warned):
    rows = zip(labels.split(","), np.random.default_rng(0).random((3, 20)), strict=True)
    text = "\n".join(",".join([label, *map(str, values)]) for label, values in rows)
    warnings = guess_roles(read_table("runs.csv", text.encode())).warnings
    assert any("transpose" in warning for warning in warnings) == warned


def npy_header(shape):
    return saved(
        np.lib.format.write_array_header_1_0,
        {"descr": "<f8", "fortran_order": False, "shape": shape},
    )


def overstated_archive():
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("[Content_Types].xml", "")
        archive.filelist[0].file_size = limits.UNPACKED_BYTES + 1
    return buffer.getvalue()


def overstated_matlab():
    packed = zlib.compress(struct.pack("<II", 14, limits.UNPACKED_BYTES + 1))
    return saved(savemat, {})[:128] + struct.pack("<II", 15, len(packed)) + packed


REFUSED = {
    "Too many cells": lambda: npy_header((10**6, 10**6)),
    "Too many unpacked bytes: 2,147,483,649": overstated_archive,
    "Too many unpacked bytes": overstated_matlab,
    "Too many columns": lambda: b"1," * 30_000,
    "Too many rows": lambda: b"1\n" * (limits.ROWS + 1),
    "Too many lines": lambda: b"\n" * (2 * limits.ROWS + 1),
    "characters in one line": lambda: b"1" * 3_000_000,
    "never unpickled": lambda: saved(np.save, np.array([{}, {}])),
    "'X' has 9 rows but 'y' has 8": lambda: saved(np.savez, X=X, y=Y[1:]),
    "complex": lambda: saved(np.save, X * 1j),
    "damaged": lambda: FILES["xlsx"]()[:300],
    "Save it as .xlsx": lambda: b"\xd0\xcf\x11\xe0" + bytes(100),
    "-v7": lambda: b"MATLAB 7.3".ljust(126) + b"IM",
}


@pytest.mark.parametrize("message", REFUSED)
def test_refusals(message):
    with pytest.raises(InputError, match=message):
        read_table("runs", REFUSED[message]())


def test_join_numbers_nameless_columns_across_files():
    table = join(
        [from_frame(FRAME), read_table("more.npy", saved(np.save, X)), from_frame(FRAME[["y"]])]
    )
    assert table.names == ("X1", "X2", "y", "column 4", "column 5", "y (2)")


def test_join_refuses_unequal_files_with_both_counts():
    with pytest.raises(InputError, match=r"a\.csv has 2 rows .* b\.csv has 3"):
        join([read_table("a.csv", b"1\n2"), read_table("b.csv", b"1\n2\n3")])


def test_frames_of_every_type():
    frame = pd.DataFrame(
        {
            "count": pd.array([1, None], dtype="Int64"),
            "flag": [True, False],
            "written": ["1.5", None],
            "when": pd.to_datetime(["2020-01-01", "2020-01-02"]),
        }
    )
    table = from_frame(frame)
    np.testing.assert_equal(table.matrix(table.names[:3]), [[1, 1, 1.5], [np.nan, 0, np.nan]])
    assert table["when"].text == ("2020-01-01", "2020-01-02")
