from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import ridge_explorer as rx
from ridge_explorer.cli.main import main
from ridge_explorer.study import edits
from ridge_explorer.study.decisions import Objective
from ridge_explorer.study.sources import from_files
from tests.samples import csv_file, ridge_frame, study_of, two_outputs

FILES = Path(__file__).parents[1] / "cases" / "files"
MORE = two_outputs(5, seed=1)


def test_columns_match_by_name_and_the_first_study_is_unchanged():
    study = study_of(two_outputs())
    longer = study.add_runs(MORE[["z", "c", "y", "b", "a"]].rename(columns={"y": "Y "}))
    assert (len(study.runs), list(longer.runs.index)) == (40, list(range(1, 46)))
    assert np.array_equal(longer.runs[list(MORE)][40:], MORE)


def test_a_renamed_column_is_found_under_its_old_name():
    study = study_of(two_outputs())
    for names in {"y": "drag"}, {"drag": "cd"}:
        study = study.apply(edits.rename_columns, names)
    assert list(study.add_runs(MORE).runs.cd[40:]) == list(MORE.y)


@pytest.mark.parametrize(
    ("frame", "cause"),
    [
        (MORE.drop(columns="b"), "no column b"),
        (MORE.drop(columns="y"), "no column y"),
        (MORE.assign(a=np.nan), "no values for a"),
        (MORE.assign(Y=1.0), "Both 'y' and 'Y'"),
        (MORE.rename(columns={"z": "z [Pa]"}), "in Pa, but the other runs have it in MPa"),
        (pd.concat([MORE, two_outputs()[3:4]]), "Row 6 .* already among the runs"),
        (two_outputs().map(lambda x: float(f"{x:.15g}")), "already among the runs"),
    ],
)
def test_a_batch_with_anything_amiss_is_refused(frame, cause):
    with pytest.raises(rx.InputError, match=cause):
        rx.open_frame(two_outputs().rename(columns={"z": "z [MPa]"})).add_runs(frame)


def test_a_column_that_is_left_behind_is_named():
    with pytest.warns(UserWarning, match="no column spare"):
        study_of(two_outputs()).add_runs(MORE.assign(spare=1.0))


def test_a_repeat_with_another_result_is_a_new_run():
    assert len(study_of(two_outputs()).add_runs(two_outputs()[:2].assign(y=7.0)).runs) == 42


def test_runs_may_lack_all_their_gradients_but_not_some():
    study, more = study_of(ridge_frame()), ridge_frame(5, seed=1)
    assert len(study.add_runs(more.iloc[:, :6]).analysis().with_gradients()) == 120
    with pytest.raises(rx.InputError, match="no column dy/de"):
        study.add_runs(more.iloc[:, :-1])


def test_a_batch_in_which_every_run_failed_is_recorded_once():
    failed = MORE.assign(y=np.nan, z=np.nan)
    study = study_of(two_outputs()).add_runs(failed)
    assert list(study.runs.status) == ["done"] * 40 + ["failed"] * 5
    with pytest.raises(rx.InputError, match="already"):
        study.add_runs(failed)


def test_a_proposed_run_keeps_its_id_and_is_compared_with_its_prediction():
    study = study_of(two_outputs(), exclude="2")
    study = study.apply(edits.propose, study.search(Objective()).runs_to_improve(3))
    last = study.runs.loc[[43], list("abc")].round(6)
    study = study.add_runs(last.assign(y=0.0, z=last.a - last.c))
    statuses = {1: "done", 2: "left out", 41: "proposed", 42: "proposed", 43: "done"}
    assert study.runs.status[list(statuses)].to_dict() == statuses
    (tested,) = study.document.tested
    assert (tested.id, tested.predictions["z"][0]) == (
        43,
        pytest.approx(study.runs.z[43], abs=1e-6),
    )


def test_files_with_the_same_columns_stack():
    frame = two_outputs()
    files = csv_file(frame[:25], "one.csv"), csv_file(frame[25:].iloc[:, ::-1], "two.csv")
    assert from_files(files).dataset.digest == study_of(frame).dataset.digest


def test_the_command_adds_a_weeks_runs_once_and_in_the_same_units(tmp_path, capsys):
    path = tmp_path / "bracket.ridge"
    study = rx.open_files(FILES / "bracket.xlsx", inputs="@2:7", output="Max stress")
    for output in study.outputs:
        study = study.apply(edits.set_model, output, dimension=1, degree=1)
    study.save(path)
    for name, status, said, n_runs in [
        ("bracket_week2_pascal", 2, "Max stress in Pa, but the other runs have it in MPa", 120),
        ("bracket_week2", 0, "40 runs were added", 160),
        ("bracket_week2", 2, "already among the runs", 160),
    ]:
        assert main(["add", str(path), str(FILES / f"{name}.xlsx")]) == status
        assert said in capsys.readouterr().err
        assert len(rx.open_study(path).runs) == n_runs
    assert rx.open_study(path).document.models == study.document.models


def test_proposals_have_every_input_so_that_their_results_can_be_added():
    study = rx.open_files(FILES / "beam.csv", dimension=1, degree=1)
    batch = study.propose(5)
    assert list(batch) == study.inputs
    longer = study.add_runs(batch.assign(Stress=100.0, Mass=3.0))
    assert len(longer.analysis().runs.rows) == 85
