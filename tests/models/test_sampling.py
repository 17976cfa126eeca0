from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
import pandas as pd
import pytest

from ridge_explorer.data.domain import Density, Domain
from ridge_explorer.errors import InputError
from ridge_explorer.models.black_box import BlackBox
from ridge_explorer.models.catalogue import MODELS
from ridge_explorer.models.formulas import PLANTED_BASIS
from ridge_explorer.models.inputs import Inputs
from ridge_explorer.models.sampling import run_model, sample_function, sample_model
from ridge_explorer.numerics.subspaces import principal_directions, subspace_distance

DOMAIN = Domain(("a", "b"), (Density("uniform", 0, 2), Density("loguniform", 1e-9, 1e-3)))


@pytest.mark.parametrize("name", [name for name in MODELS if not MODELS[name].columns])
def test_gradients_match_central_differences(name):
    model = MODELS[name]
    z = model.domain.sample(3, 1)
    move = 1e-6 * np.random.default_rng(0).standard_normal(z.shape)
    here, ahead, behind = (model.domain.physical(z + sign * move) for sign in (0, 1, -1))
    rise = model.evaluate(ahead)[0] - model.evaluate(behind)[0]
    expected = np.vecdot(model.evaluate(here)[1], ahead - behind)
    assert np.linalg.norm(rise - expected) < 1e-5 * np.linalg.norm(expected)


@pytest.mark.parametrize(
    ("name", "value"), [("borehole", 70.8729), ("piston", 0.464397), ("wing-weight", 267.6247)]
)
def test_engineering_functions_at_the_centre(name, value):
    domain = MODELS[name].domain
    centre = domain.physical(np.zeros((1, len(domain.names))))
    assert MODELS[name].evaluate(centre)[0] == pytest.approx([value], rel=1e-5)


def test_planted_table_holds_its_ridge():
    table = sample_model("planted", 50)
    assert list(table)[:2] == ["Run", "x1"] and list(table)[11:13] == ["f", "df/dx1"]
    eigenvalues, eigenvectors = principal_directions(table.filter(like="df/").to_numpy())
    assert eigenvalues[2] < 1e-25
    assert subspace_distance(eigenvectors[:, :2], PLANTED_BASIS) < 1e-12


def test_an_executor_gives_the_same_table():
    with ProcessPoolExecutor(1, get_context("spawn")) as executor:
        table = sample_model("piston", 20, seed=3, executor=executor)
    pd.testing.assert_frame_equal(table, sample_model("piston", 20, seed=3))
    assert not table.equals(sample_model("piston", 20, seed=4))


def test_bounds_match_by_name_or_by_position():
    densities = Density("uniform", 0, 1), Density("uniform", 5, 6)
    assert sample_model("counterexample", 5, domain=Domain(("x2", "x1"), densities)).x1.min() > 5
    assert sample_model("counterexample", 5, domain=Domain(("p", "q"), densities)).x1.max() < 1
    with pytest.raises(InputError, match="'x2'"):
        sample_model("counterexample", 5, domain=Domain(("x1", "q"), densities))


@pytest.mark.parametrize("point", [[0, 1e-9], [2, 1e-3], [1, 1e-6]])
def test_differences_are_accurate_and_stay_in_bounds(point):
    def function(x):
        assert 0 <= x[0] <= 2 and 1e-9 <= x[1] <= 1e-3
        return np.exp(x[0]) + np.log(x[1])

    found = BlackBox(function, Inputs.of(DOMAIN), gradients=True)({"a": point[0], "b": point[1]})
    assert [found["df/da"], found["df/db"]] == pytest.approx(
        [np.exp(point[0]), 1 / point[1]], rel=1e-7
    )


def test_a_model_runs_at_given_designs():
    table = sample_model("borehole", 5).drop(columns="Run")
    designs = table.iloc[:, 7::-1].to_dict("records")
    pd.testing.assert_frame_equal(run_model("borehole", designs), table)


def test_each_output_of_a_dict_has_its_gradients():
    def function(x):
        return {"sum": x[0] + x[1], "cp": np.array([x[0] ** 2, 3 * x[1]])}

    table = sample_function(function, DOMAIN, 4, gradients=True)
    assert list(table)[3:8] == ["sum", "cp_0", "cp_1", "dsum/da", "dsum/db"]
    assert table["dcp_0/da"].to_numpy() == pytest.approx(2 * table.a)
    assert table[["dcp_1/da", "dcp_1/db"]].to_numpy() == pytest.approx(np.tile([0, 3], (4, 1)))


def test_a_failing_run_loses_no_other():
    def function(x):
        if x[0] < 0.5:
            raise RuntimeError("no\nmesh")
        return np.nan if x[0] > 1.5 else 3 * x[0]

    table = sample_function(function, DOMAIN, 8, gradients=True, output="y").sort_values("a")
    assert list(table.error[:3]) == ["RuntimeError: no mesh"] * 2 + [""]
    assert "finite" in table.error.iloc[-1]
    assert table["y"].isna().sum() == 4
    assert table["dy/da"].dropna().to_numpy() == pytest.approx([3] * 4)


@pytest.mark.parametrize("result", [None, "1", [1, 2], 1j])
def test_a_result_that_is_not_one_number_is_a_failure(result):
    assert "one real number" in sample_function(lambda x: result, DOMAIN, 1).error[0]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: sample_model("nothing", 5), "borehole"),
        (lambda: sample_model("planted", 0), "number of runs"),
        (lambda: sample_model("poisson-long", 1_000_000), "cells"),
        (lambda: sample_model("planted", 5, domain=DOMAIN), "10 inputs"),
        (lambda: sample_function(sum, DOMAIN, 5, output="a"), "named 'a'"),
    ],
)
def test_bad_requests_name_their_cause(call, cause):
    with pytest.raises(InputError, match=cause):
        call()
