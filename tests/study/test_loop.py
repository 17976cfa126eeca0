"""The numbers behind the views of an optimisation, against loops over the table."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import ridge_explorer as rx
from ridge_explorer.models.catalogue import MODELS
from ridge_explorer.study import batches, built_in, edits, sources
from ridge_explorer.study.curve_edits import summaries
from ridge_explorer.study.decisions import Condition, Design, Objective, SecondObjective
from ridge_explorer.study.front import predicted_front
from ridge_explorer.study.outcomes import outcomes
from ridge_explorer.study.standing import best_sentence, standing
from ridge_explorer.study.unfinished import unfinished
from tests.samples import two_outputs

BOUNDS = dict.fromkeys("abc", (-1, 1))


def awkward(seed):
    """Ties, gaps, a failure value, runs left out, and c often at its centre or at one half."""
    rng = np.random.default_rng(seed)
    frame = two_outputs(60, seed).assign(w=rng.random(60), c=rng.choice([0, 0.5, -0.7], 60))
    frame[["y", "z"]] = frame[["y", "z"]].round(1)
    for name, value in ("y", np.nan), ("y", -99), ("z", np.nan), ("w", -99), ("a", np.nan):
        frame.loc[rng.choice(60, 3), name] = value
    study = rx.open_frame(
        frame[:40], inputs=list("abc"), output="y", bounds=BOUNDS, failed=-99, exclude="3,7"
    )
    return study.add_runs(frame[40:50]).add_runs(frame[50:]), frame.replace(-99, np.nan)


@pytest.mark.parametrize("seed", range(8))
def test_the_best_so_far_and_the_front_match_a_loop_over_the_runs(seed):
    (study, frame), (most, most_z) = awkward(seed), (seed % 2 == 1, seed % 4 > 1)
    locked, frozen, c = [({}, (), None), ({"c": 0.5}, (), 0.5), ({}, ("c",), 0)][seed % 3]
    study = study.apply(replace, frozen=frozen)
    objective = Objective(most, (Condition("w", "<=", 0.6),), locked)
    usable = frame[["a", "y", "w"]].notna().all(axis=1) & ~frame.index.isin([2, 6])
    feasible = usable & (frame.w <= 0.6) & (c is None or frame.c == c)

    found = standing(study.search(objective))
    expected = [
        frame.y[: k + 1][feasible[: k + 1]].agg("max" if most else "min") for k in range(60)
    ]
    assert np.array_equal(found.best_so_far, expected, equal_nan=True)
    assert list(found.feasible) == list(feasible)
    assert list(found.failed) == list(~usable & ~frame.index.isin([2, 6]))
    assert found.batch_ends.tolist() == [40, 50, 60]
    gain = abs(expected[59] - expected[49])
    assert f"with {expected[59]:.4g}. Batch 3 " in found.sentence
    assert found.sentence.endswith(f"improved it by {gain:.3g}." if gain else "not improved on it.")

    found = standing(study.search(replace(objective, second=SecondObjective("z", most_z))))
    signs = np.where([most, most_z], -1, 1)
    costs = {tuple(pair * signs) for pair in frame[feasible][["y", "z"]].dropna().to_numpy()}
    front = [p for p in costs if not any(q != p and q[0] <= p[0] and q[1] <= p[1] for q in costs)]
    assert [*map(tuple, found.values[found.best] * signs)] == sorted(front)


def test_the_sentence_says_what_no_run_meets():
    study = rx.open_frame(two_outputs(), output="y", bounds=BOUNDS).apply(replace, frozen=("a",))
    search = study.search(Objective(constraints=(Condition("z", ">", 9),)))
    assert best_sentence(search) == "No real run meets the constraints and the frozen inputs."
    assert np.isnan(standing(search).best_so_far).all()


def test_each_batch_is_set_against_what_was_predicted_when_it_was_proposed():
    study = rx.open_frame(two_outputs(), output="y", bounds=BOUNDS)
    for seed, misses in (1, [0.5, -3, np.nan]), (2, [0.25, 0.25]):
        frame = two_outputs(len(misses), seed)
        designs = [
            Design("Next", run[:3].to_dict(), {"y": (run.y, run.y - 1, run.y + 1)})
            for _, run in frame.iterrows()
        ]
        study = study.apply(batches.add_proposals, designs)
        for k in reversed(range(len(misses))):
            study = study.add_runs(frame.assign(y=frame.y + misses)[k : k + 1])
    found = outcomes(study.document, ["y"])
    assert (found.rows.tolist(), found.batches.tolist()) == ([40, 41, 42, 43, 44], [2, 2, 2, 3, 3])
    actual, predicted = found.numbers["y"].T[:2]
    assert actual - predicted == pytest.approx([np.nan, -3, 0.5, 0.25, 0.25], nan_ok=True)
    assert [found.of_batch(k).describe("y") for k in (2, 3, None)] == [
        "1 of 2 added runs fell inside their 90% intervals, with a typical miss of 2.15. 1 failed.",
        "2 of 2 added runs fell inside their 90% intervals, with a typical miss of 0.25.",
        "3 of 4 added runs fell inside their 90% intervals, with a typical miss of 1.53. 1 failed.",
    ]


def test_failed_and_pending_runs_are_placed_by_their_inputs():
    study, frame = awkward(0)
    pending = [Design("", {"a": 0.25, "b": -1, "c": 0.5}, id=61), Design("", {"a": 0.0}, id=62)]
    failed, waiting = unfinished(study.analysis(), pending)
    lacking = frame[frame[["a", "y"]].isna().any(axis=1)].drop([2, 6], errors="ignore")
    placed = lacking.dropna(subset="a")
    assert (failed.total, failed.names) == (len(lacking), [str(k + 1) for k in placed.index])
    assert failed.points == pytest.approx(placed[list("abc")].to_numpy())
    assert (waiting.names, waiting.points.tolist(), waiting.total) == (["61"], [[0.25, -1, 0.5]], 2)


@pytest.mark.thorough
@pytest.mark.parametrize("sign", [1, -1])
def test_the_predicted_front_is_the_line_between_two_bowls(sign):
    """With b ≥ 0.2 the front is b = 0.2, −0.5 ≤ a ≤ 0.5, and c is where it is locked."""
    x = two_outputs(80)[list("abc")]
    y, z = (((x - [a, 0, 0]) ** 2).sum(axis=1) for a in (-0.5, 0.5))
    frame = x.assign(y=y, z=sign * z, w=x.b)
    study = rx.open_frame(frame, inputs=list("abc"), output="y", bounds=BOUNDS)
    second = SecondObjective("z", maximise=sign < 0)
    objective = Objective(False, (Condition("w", ">=", 0.2),), {"c": 0.1}, second=second)
    found = pd.DataFrame(d.inputs for d in predicted_front(study, objective, second))
    levels = np.linspace(1, 0, 7)  # of (a − 0.5)²
    assert found.a.tolist() == pytest.approx(0.5 - np.sqrt(levels), abs=0.01)
    assert found[["b", "c"]].to_numpy() == pytest.approx(np.tile([0.2, 0.1], (7, 1)), abs=0.01)


@pytest.mark.thorough
def test_objectives_that_agree_have_one_design():
    frame = two_outputs().assign(z=lambda f: 3 * f.y)
    study = rx.open_frame(frame, inputs=list("abc"), output="y", bounds=BOUNDS)
    second = SecondObjective("z")
    (design,) = predicted_front(study, Objective(near_runs=False, second=second), second)
    assert design.predictions["y"][0] == pytest.approx(-3)


def centre_of(study):
    return study.analysis().inputs_at(study.analysis().domain.centre)


@pytest.mark.parametrize("name", [name for name in MODELS if "poisson" not in name])
def test_a_built_in_model_runs_its_proposals_whatever_its_columns_are_called(name):
    study = sources.from_model(name, 12, 0, "latin")
    first = study.runs.loc[1].drop(list(summaries(study.dataset)))
    study = study.apply(edits.rename_columns, {study.inputs[0]: "In", study.output: "Out"})
    again = dict(zip(study.inputs, study.dataset.table.cells(study.inputs, 0), strict=True))
    study = study.apply(batches.add_proposals, [Design("", centre_of(study)), Design("", again)])
    results = built_in.run_proposed(study.document)
    assert results.matrix(first.index[2:], 1) == pytest.approx(first[2:].to_numpy(float))
    study = study.apply(batches.discard, [14])
    study = study.with_runs(built_in.run_proposed(study.document))
    assert (study.runs.status.tolist(), study.dataset.labels[-1]) == (["done"] * 13, "13")


@pytest.mark.parametrize("named", ["", "borehole", "model:os:getcwd", "model:"])
def test_only_a_name_from_the_catalogue_is_run(named):
    study = sources.from_model("borehole", 12, 0, "latin").apply(edits.set_dataset, demo=named)
    study = study.apply(batches.add_proposals, [Design("", centre_of(study))])
    with pytest.raises(rx.InputError, match="not of a built-in model"):
        built_in.run_proposed(study.document)
