from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import ridge_explorer as rx
from ridge_explorer.cli.main import main
from ridge_explorer.study import batches, edits
from ridge_explorer.study.decisions import Design, Objective
from ridge_explorer.study.saving.file import to_bytes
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
    tested = study.document.tested[-1]
    assert (tested.id, tested.predictions["z"][0]) == (
        43,
        pytest.approx(study.runs.z[43], abs=1e-6),
    )


def proposing(study, frame):
    designs = [
        Design("Next", row[list("abc")].to_dict(), {"y": (k, k - 1.0, k + 1.0)})
        for k, row in frame.iterrows()
    ]
    return study.apply(edits.propose, designs)


def ids_by_batch(study):
    return [sorted(batch.ids.tolist()) for batch in study.dataset.batches[1:]]


@pytest.mark.parametrize("seed", range(4))
def test_a_proposed_batch_stays_one_batch_however_its_results_arrive(seed, tmp_path):
    study, rng = study_of(two_outputs()), np.random.default_rng(seed)
    rounds = [two_outputs(5, seed=k) for k in (1, 2, 3)]
    for frame in rounds:
        study = proposing(study, frame)
        cuts = np.flatnonzero(rng.random(4) < 0.7) + 1
        for part in np.split(rng.permutation(5), cuts):
            study = study.add_runs(frame.iloc[part])
            (tmp_path / "a.ridge").write_bytes(to_bytes(study.contents()))
            study = rx.open_study(tmp_path / "a.ridge")
    assert ids_by_batch(study) == [list(range(k, k + 5)) for k in (41, 46, 51)]
    assert np.array_equal(study.runs.sort_index()[list(MORE)][40:], pd.concat(rounds))
    said = {run.id: run.predictions["y"][0] for run in study.document.tested}
    assert said == {41 + k: k % 5 for k in range(15)}


def test_other_runs_join_a_batch_only_while_it_awaits_results():
    stray = two_outputs(3, seed=2)
    study = proposing(study_of(two_outputs()), MORE[:2]).add_runs(stray[:1])
    for frame in MORE[:1], stray[1:2], MORE[1:2], stray[2:]:
        study = study.add_runs(frame)
    assert ids_by_batch(study) == [[43], [41, 42, 44], [45]]


@pytest.mark.parametrize("discarded", [(), (42, 43, 44, 45)])
def test_new_proposals_begin_a_new_batch_though_the_last_was_left_unfinished(discarded):
    later = two_outputs(2, seed=2)
    study = proposing(study_of(two_outputs()), MORE).add_runs(MORE[:1])
    study = proposing(study.apply(batches.discard, discarded), later).add_runs(later)
    assert ids_by_batch(study) == [[41], [42, 43] if discarded else [46, 47]]
    assert [run.inputs["a"] for run in study.document.tested] == [MORE.a[0], *later.a]


def test_further_proposals_leave_the_pending_ones_as_they_are():
    study = proposing(study_of(two_outputs()), MORE[:2])
    more = study.apply(batches.add_proposals, [Design("More", MORE.iloc[2][:3].to_dict())])
    assert more.document.proposed[:2] == study.document.proposed
    assert more.add_runs(MORE[2:3]).dataset.ids[-1] == 43


def test_a_first_batch_can_await_the_rest_of_its_plan():
    study = proposing(study_of(two_outputs()), MORE).apply(batches.awaiting)
    assert len(study.add_runs(MORE[:2]).add_runs(MORE[2:]).dataset.batches) == 1


def test_a_result_goes_to_the_nearest_of_proposals_that_are_close_together():
    close = MORE.iloc[[0, 0, 0]].reset_index(drop=True)
    close["a"] *= [1, 1 + 1e-5, 1 + 2e-5]
    study = proposing(study_of(two_outputs()), close).add_runs(close[2:]).add_runs(close[:1])
    assert study.dataset.ids[40:].tolist() == [43, 41]


def test_a_run_in_a_narrow_range_is_not_taken_for_another_that_was_proposed():
    first, more = (frame.assign(**(frame[list("abc")] + 1e5)) for frame in (two_outputs(), MORE))
    study = proposing(study_of(first), more[:1]).add_runs(more[1:2])
    assert [run.id for run in study.document.proposed] == [41]


def test_a_level_that_is_a_number_matches_its_proposal():
    levels = {"c": {"density": "categorical", "levels": ["1", "2", "4"]}}
    frame = two_outputs().assign(c=[1, 2, 4, 2] * 10)
    study = rx.open_frame(frame, inputs=list("abc"), bounds=levels | dict.fromkeys("ab", (-1, 1)))
    study = proposing(study, MORE[:2].assign(c="2")).add_runs(MORE[:2].assign(c=[4, 2]))
    assert study.dataset.ids[40:].tolist() == [43, 42]


def test_what_was_predicted_at_the_proposal_outlasts_later_models():
    study = proposing(study_of(two_outputs(), dimension=1, degree=1), MORE).add_runs(MORE[:1])
    later = study.predict(MORE[1:2]).iloc[0]
    second = study.add_runs(MORE[1:2]).document.tested[1].predictions
    assert (second["y"], second["z"][0]) == ((1, 0, 2), pytest.approx(later.z))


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
