from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import ridge_explorer as rx
from ridge_explorer.study.decisions import Condition, Objective, SecondObjective


@pytest.fixture(scope="module")
def runs():
    rng = np.random.default_rng(0)
    runs = pd.DataFrame({"a": rng.random(80), "n": rng.integers(1, 4, 80), "t": 293.0})
    return runs.assign(y=np.where(runs.a < 0.1, np.nan, runs.a + runs.n), z=rng.random(80))


@pytest.fixture(scope="module")
def study(runs):
    return rx.open_frame(runs, inputs=["a", "n", "t"], outputs=["y", "z"], output="y")


def test_the_best_real_run_meets_the_constraints_and_the_locks_without_a_fit(runs, study):
    objective = Objective(constraints=(Condition("z", ">", 0.5),))
    for locked, allowed in [({}, runs.n > 0), ({"n": 3}, runs.n == 3), ({"t": 293}, runs.n > 0)]:
        search, met = (
            study.search(replace(objective, locked=locked)),
            runs.y[allowed & (runs.z > 0.5)],
        )
        assert search.feasible_runs().tolist() == met.dropna().index.tolist()
        assert search.best_runs().tolist() == [met.idxmin()]
        assert search.best_runs(30).tolist() == [met.loc[:29].idxmin()]
    assert not len(study.search(replace(objective, locked={"t": 300})).best_runs())
    frozen = study.apply(replace, frozen=("n",)).search(objective)
    assert frozen.best_runs().tolist() == [runs.y[(runs.n == 2) & (runs.z > 0.5)].idxmin()]
    assert not study.analysis().fitted


def test_a_run_on_a_strict_limit_does_not_meet_it(runs, study):
    for sign, count in (">=", 1), (">", 0):
        objective = Objective(constraints=(Condition("y", sign, runs.y.max()),))
        assert len(study.search(objective).best_runs()) == count


def test_two_objectives_give_the_runs_that_nothing_beats_in_both(runs, study):
    done = runs.dropna()
    unbeaten = [k for k in done.index if not ((done.y < done.y[k]) & (done.z > done.z[k])).any()]
    front = study.search(Objective(second=SecondObjective("z", maximise=True))).best_runs()
    assert front.tolist() == done.y[unbeaten].sort_values().index.tolist()
