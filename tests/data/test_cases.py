"""The small files in tests/cases/files, each of which stands for a way that real files go wrong."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.io import loadmat

from ridge_explorer.data.guessing import guess_roles
from ridge_explorer.data.reading import read_table, sheet_names
from ridge_explorer.data.roles import having
from ridge_explorer.data.table import join
from ridge_explorer.errors import InputError

FILES = Path(__file__).parents[1] / "cases" / "files"
ABCD = ["a", "b", "c", "d"]
X = ["X1", "X2", "X3", "X4"]
CODED = ["P1 - a", "P2 - b", "P3 - c", "P4 - d"]
STRESS_AND_MASS = ["P5 - Stress", "P6 - Mass"]
BRACKET = ["Thickness", "Width", "Length", "Fillet radius", "Load", "Temperature", "Material"]
WEIGHED = ["Mass", "Max stress"]
LEVELS = [f"lev{time}_{well}" for time in (1, 2) for well in range(1, 6)]

# The files, their rows, inputs and outputs, and something that the user is told.
CASES = [
    ("bracket.xlsx", 120, BRACKET, WEIGHED, None),
    ("bracket_blank_runs.xlsx", 120, BRACKET, WEIGHED, None),
    ("bracket_footer.xlsx", 120, BRACKET, WEIGHED, "Rows 126, 127: set aside"),
    ("text_input.csv", 72, ["span", "depth", "alloy", "load"], ["sag"], "Check sag"),
    ("correlated.csv", 100, ["porosity", "permeability", "clay", "sand"], ["flux"], "Check sand"),
    ("ensemble.par.csv ensemble.obs.csv", 40, [f"hk_{k}" for k in range(1, 6)], LEVELS, None),
    ("shuffled_counter.csv", 72, ["advert", "links", "peers"], ["adopters"], "adopters"),
    (
        "tied_inputs_log.csv",
        81,
        ["P1 - rib", "P2 - wall_a", "P4 - reach", "P5 - notch"],
        ["P6 - Mass", "P7 - Peak Stress"],
        "P3 - wall_b equals P2 - wall_a",
    ),
    ("ansys_add.csv", 60, CODED, STRESS_AND_MASS, "lacks them: P6 - Mass."),
    ("ansys_del.csv", 60, CODED, STRESS_AND_MASS, "lacks them: P1 - a."),
    ("ansys_swap.csv", 60, CODED, STRESS_AND_MASS, "lacks them: P5 - Stress, P6 - Mass."),
    ("ansys_inval.csv", 30, CODED, ["P5 - Stress"], "Line 38 says that the model changed"),
    ("concatenated.csv", 60, ABCD, ["y"], "The header changes at line 32"),
    ("inputs.parquet outputs.parquet", 60, ABCD, ["y"], "in order by the index"),
    ("two_structs.mat", 60, [f"train.{name}" for name in X], ["train.y"], "test.X, test.y"),
    ("lift_drag.mat", 60, X, ["drag.f", "lift.f"], None),
    ("value.mat", 60, [f"inputs.{name}.value" for name in ABCD], ["y"], None),
    ("hiddensheet.xlsx", 60, ABCD, ["y"], "from the sheet Sheet. Not read: old (hidden)."),
    ("merged.xlsx", 60, ABCD, ["y"], None),
    ("cplx.mat", 60, X, ["Re y"], "'y' holds complex numbers"),
    ("listgrad.parquet", 60, ABCD, ["y"], "'grad' holds lists"),
    ("bracket_cells.csv", 40, ["twist1", "twist2", "chord", "sweep"], ["drag"], "'twist' holds"),
]


def read(names, sheet=None):
    return join([read_table(name, (FILES / name).read_bytes(), sheet) for name in names.split()])


@pytest.mark.parametrize(
    ("files", "n_rows", "inputs", "outputs", "told"), CASES, ids=[case[0] for case in CASES]
)
def test_rows_and_roles(files, n_rows, inputs, outputs, told):
    table = read(files)
    guess = guess_roles(table)
    found = table.n_rows, having(guess.roles, "input"), having(guess.roles, "output")
    assert found == (n_rows, inputs, outputs)
    said = " ".join(table.remarks + guess.warnings)
    assert told in said if told else not said


def test_units_come_with_the_columns():
    assert read("bracket.xlsx")["Max stress"].unit == "MPa"
    assert read("bracket_week2_pascal.xlsx")["Max stress"].unit == "Pa"
    assert read("tied_inputs_log.csv")["P6 - Mass"].unit == "kg"


def test_runs_with_only_a_name_and_a_comment_are_failed_runs():
    table = read("bracket_blank_runs.xlsx")
    failed = np.array(table["Run"].text)[np.isnan(table["Max stress"].values)]
    assert len(failed) == 5
    assert {"BRK-007", "BRK-058"} < set(failed)


@pytest.mark.parametrize(
    ("name", "skipped"),
    [
        ("ansys_add.csv", 41),
        ("ansys_del.csv", 41),
        ("ansys_swap.csv", 41),
        ("concatenated.csv", 31),
    ],
)
def test_values_under_a_later_header_go_to_the_columns_that_it_names(name, skipped):
    later = pd.read_csv(FILES / name, skiprows=skipped).select_dtypes("number")
    table = read(name)
    numeric = [column for column in table.columns if column.text is None]
    expected = later.reindex(columns=[column.name.split()[0] for column in numeric])
    np.testing.assert_allclose(table.matrix([column.name for column in numeric])[30:], expected)


def test_only_the_runs_after_the_model_changed_are_used():
    assert read("ansys_inval.csv")["Name"].text == tuple(f"DP {k}" for k in range(30, 60))


def test_an_ansys_column_can_be_chosen_by_its_code_or_its_name():
    table = read("ansys_add.csv")
    assert {guess_roles(table, output=name).output for name in ("P5", "stress")} == {"P5 - Stress"}


def test_parquet_files_are_joined_by_their_index():
    expected = pd.read_parquet(FILES / "outputs.parquet").sort_index().y
    assert list(read("inputs.parquet outputs.parquet")["y"].values) == list(expected)


def test_fields_of_one_name_keep_their_own_values():
    saved, table = loadmat(FILES / "lift_drag.mat", simplify_cells=True), read("lift_drag.mat")
    roles = guess_roles(table).roles
    for force in "lift", "drag":
        np.testing.assert_equal(table[f"{force}.f"].values, saved[force]["f"])
        assert roles[f"{force}.grad2"].output == f"{force}.f"


def test_the_other_table_of_a_matlab_file_can_be_chosen():
    titles = sheet_names("two.mat", (FILES / "two_structs.mat").read_bytes())
    assert titles == ["train.X, train.y", "test.X, test.y"]
    saved = loadmat(FILES / "two_structs.mat", simplify_cells=True)["test"]
    np.testing.assert_equal(read("two_structs.mat", titles[1])["test.y"].values, saved["y"])


def test_merged_cells_fill_their_rows():
    values = read("merged.xlsx")["a"].values
    tops = pd.read_excel(FILES / "merged.xlsx").a.dropna()
    np.testing.assert_equal(values, np.repeat(tops.to_numpy(), 5))


def test_formulas_without_values_are_refused():
    with pytest.raises(InputError, match="formulas in y have no saved values"):
        read("formula.xlsx")


def test_complex_cells_are_no_failed_runs():
    table = read("complex_cells.csv")
    cells = pd.read_csv(FILES / "complex_cells.csv", comment="%", header=None)[3]
    real, imaginary = table.matrix(table.names[3:]).T
    assert list(real + 1j * imaginary) == [complex(cell.replace("i", "j")) for cell in cells]
    assert guess_roles(table).output == "Re Eigenfrequency (Hz)"


def test_octave_matrices_stand_side_by_side():
    table = read("oct2.mat")
    stacked = np.loadtxt(FILES / "oct2.mat")
    np.testing.assert_equal(table.matrix(X), stacked[60:])
    np.testing.assert_equal(table.matrix(["G1", "G2", "G3", "G4"]), stacked[:60])


def test_cells_in_brackets_are_numbers():
    table = read("bracket_cells.csv")
    assert table.matrix(table.names)[0].tolist() == [0.9511, 0.74481, 0.65429, 0.09626795, 5.01646]


def test_names_may_hold_unquoted_commas():
    assert read("comma_header.csv").names[:3] == ("x", "y", "T (K) @ t=1, q=5")
