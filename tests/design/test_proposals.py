from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist, pdist
from scipy.special import ndtr

import ridge_explorer as rx
from ridge_explorer.design.trust_region import radius
from ridge_explorer.study import edits
from ridge_explorer.study.decisions import Condition, Objective, SecondObjective
from ridge_explorer.study.designs import designs_csv
from ridge_explorer.study.study import Study
from tests.benchmarks import optimisation
from tests.benchmarks.optimisation_problems import PROBLEMS

KEYWORDS = {"minimize": "y", "limits": "g >= 0.8"}
OBJECTIVE = Objective(constraints=(Condition("g", ">=", 0.8),))


def bowl(x):
    """Under `KEYWORDS`, the least y is 0.32, at a = b = 0.4 and c = 0."""
    return x.assign(y=x.a**2 + x.b**2 + x.c**2, g=x.a + x.b)


def failing(x):
    runs = bowl(x)
    runs.loc[x.a > 0.2, ["y", "g"]] = np.nan
    return runs


def plan(count=12, names="abc", lower=-1, upper=1):
    points = np.random.default_rng(0).uniform(lower, upper, (count, len(names)))
    return pd.DataFrame(points, columns=list(names))


def opened(runs, names="abc", **options):
    bounds = dict.fromkeys(names, (-1, 1))
    return rx.open_frame(runs, inputs=list(names), outputs=["g", "y"], bounds=bounds, **options)


def loop(study, solver, rounds, count=5, **objective):
    for _ in range(rounds):
        study = study.add_runs(solver(study.propose(count, **objective)))
    return study


def least(study):
    return study.runs.y[study.runs.g >= 0.8].min()


@pytest.fixture(scope="module")
def study():
    return opened(bowl(plan()))


def test_from_no_feasible_run_it_reaches_the_optimum_and_then_says_to_stop():
    start = opened(bowl(plan(upper=0.2)))
    first = start.search(OBJECTIVE).outlook()
    assert first.probability > 0.5 and "finds a feasible run" in first.describe()
    end = loop(start, bowl, 4, **KEYWORDS)
    assert least(end) == pytest.approx(0.32, abs=1e-3)
    assert end.search(OBJECTIVE).outlook().describe().endswith("is under 1 in 10.")
    assert not any(end.analysis(name).fitted for name in end.outputs)


@pytest.mark.filterwarnings("ignore:The model of y is poor")
def test_a_saved_study_gives_the_same_batch(study, tmp_path):
    longer = loop(study.apply(edits.set_model, "y", dimension=1, degree=1), bowl, 1, **KEYWORDS)
    longer.apply(edits.set_model, "g", dimension=1, degree=1).save(tmp_path / "a.ridge")
    assert (
        rx.open_study(tmp_path / "a.ridge")
        .propose(3, **KEYWORDS)
        .equals(longer.propose(3, **KEYWORDS))
    )


def test_most_of_the_negative_in_other_units_gives_the_same_design(study):
    runs = bowl(plan())
    other = opened(runs.assign(y=-1e-9 * runs.y, g=-1e12 * runs.g))
    found = other.propose(1, maximize="y", limits="g <= -0.8e12")
    assert found.to_numpy() == pytest.approx(study.propose(1, **KEYWORDS).to_numpy(), abs=1e-3)


def test_the_failing_region_is_learned_and_no_failure_is_repeated():
    end = loop(opened(failing(plan(20))), failing, 5, **KEYWORDS)
    assert end.runs.y[20:].isna().mean() < 0.4
    assert pdist(end.runs[end.inputs]).min() > 1e-4
    assert least(end) == pytest.approx(0.2**2 + 0.6**2, rel=0.1)


def test_gaps_are_filled_where_runs_succeed_with_frozen_inputs_held():
    start = opened(failing(plan(40)), dimension=1, degree=1).apply(replace, frozen=("c",))
    end = loop(start, failing, 2, count=6)
    assert end.runs.y[40:].isna().sum() <= 1 and set(end.runs.c[40:]) == {0}
    assert pdist(end.runs[end.inputs][40:]).min() > 0.1


def test_gaps_are_filled_along_the_direction_that_matters():
    x = plan(200)
    x = x[x.a.abs() > 0.6]
    batch = opened(x.assign(y=x.a, g=x.b), dimension=1, degree=1).propose(3)
    assert batch.a.abs().max() < 0.5
    assert min(pdist(batch).min(), cdist(batch, x).min()) > 0.2


@pytest.mark.parametrize("successes", [0, 1, 2])
def test_with_hardly_any_success_it_still_proposes_new_runs(study, successes):
    data = study.dataset
    kept = np.where(np.arange(12) < successes, 1.0, np.nan)
    columns = (
        replace(c, values=c.values * kept) if c.name in "gy" else c for c in data.table.columns
    )
    table = replace(data.table, columns=tuple(columns))
    bare = Study(replace(study.document, dataset=replace(data, table=table)), "y")
    for batch in bare.propose(3, **KEYWORDS), bare.propose(3):
        assert len(batch) == 3 and cdist(batch, plan()).min() > 1e-3
    assert ("No run has succeeded" in bare.search(OBJECTIVE).outlook(3).describe()) == (
        not successes
    )


@pytest.mark.parametrize("objective", [{"minimize": "y"}, {}])
def test_a_discrete_space_is_used_up_without_repeating_any_kind_of_run(objective):
    grid = pd.DataFrame(product([1, 2, 3, 4], "pqr"), columns=["n", "m"])
    runs = grid[:8].assign(y=[1.0, 2, np.nan, 4, 5, np.nan, 7, 8])
    bounds = pd.DataFrame({"name": ["n"], "lower": [1], "upper": [4], "density": ["integer"]})
    options = {"bounds": bounds, "exclude": "1", "dimension": 1, "degree": 1}
    study = rx.open_frame(runs, inputs=["n", "m"], output="y", **options)
    study = study.apply(edits.propose, study.search(Objective()).runs_towards(1))
    rest = study.propose(10, **objective)
    every = pd.concat([study.runs[["n", "m"]], rest]).itertuples(index=False)
    assert sorted(every) == sorted(grid.itertuples(index=False))
    assert study.add_runs(rest.assign(y=9.0)).propose(2, **objective).empty


def test_locked_frozen_and_constant_inputs_stay_put():
    runs = bowl(plan()).assign(t=293.0, u=1.0)
    study = rx.open_frame(runs, inputs=[*"abctu"], outputs=["g", "y"], bounds={"c": (-1, 2)})
    batch = study.apply(replace, frozen=("b", "c")).propose(
        3, **KEYWORDS, locked={"b": 0.5, "u": 2}
    )
    assert batch[[*"bctu"]].drop_duplicates().to_numpy().tolist() == [[0.5, 0.5, 293, 2]]
    assert batch.a.nunique() == 3


def test_the_trust_region_follows_the_batches(study):
    def size(study):
        return radius(study.search(Objective(), "y").history)

    (row,) = study.search(Objective(), "y").best_runs()
    near = plan(5, lower=-0.2, upper=0.2) + plan().iloc[row]
    worse, better = near.assign(y=9.0, g=0.0), near.assign(y=[-1.0, 9, 9, 9, 9], g=0.0)
    assert size(study.add_runs(worse)) == pytest.approx(0.7 * size(study))
    assert size(study.add_runs(worse[:2]).add_runs(worse[2:])) == pytest.approx(0.7 * size(study))
    assert size(study.add_runs(better)) > size(study.add_runs(worse))


def test_a_proposed_run_is_written_with_the_predictions_that_it_was_proposed_with(study):
    flat = study.apply(edits.set_model, "y", dimension=1, degree=1)
    (run,) = flat.apply(
        edits.propose, flat.search(OBJECTIVE, "y").runs_towards(1)
    ).document.proposed
    row = designs_csv([run], [flat.analysis("y")]).decode().splitlines()[1].split(",")
    assert float(row[3]) == pytest.approx(sum(x**2 for x in run.inputs.values()), abs=1e-3)


def test_two_objectives_spread_along_the_exact_front():
    end = loop(opened(bowl(plan())), bowl, 6, minimize="y", maximize="g")
    rows = end.search(Objective(second=SecondObjective("g", maximise=True)), "y").best_runs()
    front = end.runs.iloc[rows]
    assert len(front) > 20 and np.median(front.y - front.g**2 / 2) < 0.005
    assert np.diff([0, *front.g, 2]).max() < 0.25


@pytest.mark.thorough
def test_a_yield_moves_the_limit_in_by_the_scatter(study):
    study = study.apply(replace, tolerances={"a": 0.03, "b": 0.04})
    for _ in range(4):
        designs = study.search(replace(OBJECTIVE, min_yield=0.99), "y").runs_towards(5)
        study = study.add_runs(bowl(pd.DataFrame(design.inputs for design in designs)))
    assert ndtr((study.runs.g[-10:].median() - 0.8) / 0.05) == pytest.approx(0.99, abs=0.002)


@pytest.mark.thorough
@pytest.mark.parametrize("size", [25, 150])
def test_gradients_reach_the_optimum_of_more_inputs_than_runs(size):
    names = [f"x{k:03}" for k in range(size)]
    weights = 0.9 ** np.arange(size)

    def solver(x):
        slopes = (2 * weights * (x - 0.3)).add_prefix("dy/d")
        return pd.concat([x.assign(y=(x - 0.3) ** 2 @ weights), slopes], axis=1)

    runs = solver(plan(10, names))
    start = rx.open_frame(runs, output="y", bounds=dict.fromkeys(names, (-1, 1)))
    assert loop(start, solver, 5, minimize="y").runs.y.min() < 0.01 * runs.y.min()


@pytest.mark.thorough
def test_the_ten_bar_truss_ends_within_three_percent():
    record = optimisation.optimised(PROBLEMS["Ten-bar truss"], seed=0)[1]
    assert 0 <= record.gap.iloc[-1] < 0.03
