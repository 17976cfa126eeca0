import numpy as np
import pandas as pd
import pytest

from ridge_explorer.data.domain.bounds import read_bounds
from ridge_explorer.data.guessing import guess_roles
from ridge_explorer.data.reading import read_table
from ridge_explorer.data.roles import having
from ridge_explorer.data.table import join
from ridge_explorer.errors import InputError

INPUTS = pd.DataFrame(np.random.default_rng(0).uniform(size=(30, 2)), columns=["x1", "x2"])
RUNS = INPUTS.assign(Run=range(1, 31), drag=INPUTS.x1 + INPUTS.x2**2)
LEFT, SORTED = RUNS[["Run", "x1", "x2"]], RUNS.sort_values("drag")


def joined(*frames, index=False):
    texts = (frame.to_csv(index=index).encode() for frame in frames)
    return join([read_table(f"{k}.csv", text) for k, text in enumerate(texts)])


@pytest.mark.parametrize("name", ["Run", "run", "RUN "])
def test_rows_are_matched_by_an_identifier_however_it_is_capitalised(name):
    table = joined(LEFT, SORTED[["Run", "drag"]].rename(columns={"Run": name}))
    assert list(table["drag"].values) == list(RUNS.drag)
    assert not guess_roles(table).warnings


def test_labels_that_disagree_are_pointed_out():
    right = RUNS[["Run", "drag"]].assign(Run=[1, 2, *range(4, 32)])
    assert "Row 3 is '3' in 0.csv but '4' in 1.csv" in guess_roles(joined(LEFT, right)).warnings[0]
    by_index = joined(INPUTS, SORTED[["drag"]], index=True)
    assert "same order?" in guess_roles(by_index).warnings[0]


def test_inputs_that_the_results_file_repeats_count_once():
    table = joined(LEFT, SORTED)
    roles = guess_roles(table).roles
    assert (having(roles, "input"), having(roles, "output")) == (["x1", "x2"], ["drag"])
    assert having(guess_roles(table, inputs="@4:5").roles, "output") == ["drag"]


def test_a_single_column_beside_row_labels_keeps_its_name():
    assert joined(INPUTS, RUNS.drag, index=True).names[-1] == "drag"


def test_a_blank_row_is_named_as_a_cause_of_unequal_lengths():
    with pytest.raises(InputError, match="write NaN"):
        joined(INPUTS, RUNS.drag.mask(RUNS.Run == 4))


def test_bounds_with_no_names_filled_in_go_by_position():
    bounds = read_table("bounds.csv", b"name,lower,upper\n,0,1\n,2,3\n")
    assert read_bounds(bounds, ["a", "b"])["b"].lower == 2
