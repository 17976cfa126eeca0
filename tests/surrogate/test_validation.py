from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from ridge_explorer.errors import TooFewRuns
from ridge_explorer.models.catalogue import MODELS
from ridge_explorer.numerics.arrays import rms
from ridge_explorer.surrogate.diagnostics import (
    CurvePoint,
    error_grid,
    learning_curve,
    more_runs_advice,
    simplest_adequate,
    start_warning,
)
from ridge_explorer.surrogate.model import Surrogate
from ridge_explorer.surrogate.selection import fit_surrogate
from ridge_explorer.surrogate.validation import validate, validate_model
from tests.benchmarks.accuracy_honesty import CASES, grid, synthetic


def cube(n_runs, m=10):
    return np.random.default_rng(0).uniform(-1, 1, (n_runs, m))


def noise(n_runs):
    return np.random.default_rng(1).standard_normal(n_runs)


def test_noise_has_no_ridge():
    result = validate(cube(80), noise(80))
    assert (result.trust, result.verdict) == ("poor", "no ridge") and result.r2 < 0.1
    assert result.rmse <= 1.03 * result.rmse_mean
    assert result.ridge_sentence("<f>").startswith("No ridge") and "<f>" in result.summary("<f>")


def test_the_sphere_is_predictable_but_has_no_ridge():
    points = cube(800)
    result = validate(points, np.sum(points**2, axis=1))
    assert result.r2 > 0.999 and (result.trust, result.verdict) == ("good", "no ridge")
    assert result.r2_by_dimension[4] == pytest.approx(0.5, abs=0.1)
    assert result.suggested_dimension == 10


def test_the_curve_gives_each_direction_its_share_of_the_variance():
    points = cube(300, 6)
    parts = [np.sin(2 * points[:, 0]), 1.2 * points[:, 1] ** 2, 0.2 * points[:, 2] ** 2]
    result = validate(points, np.sum(parts, axis=0))
    shares = np.cumsum(np.var(parts, axis=1)) / np.var(parts, axis=1).sum()
    assert result.r2_by_dimension[:3] == pytest.approx(shares, abs=0.04)
    assert (result.verdict, result.suggested_dimension) == ("good", 3)


def test_a_fixed_polynomial_is_judged_as_itself_beside_the_best_ridges():
    points = cube(150)
    values, gradients = MODELS["planted"].evaluate(points)
    result = validate(points, values, gradients, dimension=1, degree=1)
    assert result.r2 < 0.9 and "good" not in {result.trust, result.verdict}
    assert result.r2_by_dimension[1] > 0.999 and result.suggested_dimension == 2
    assert result.rows.tolist() == list(range(150))
    assert result.rmse == pytest.approx(np.sqrt(np.mean((values - result.predicted) ** 2)))
    assert result.rmse == pytest.approx(result.rmse_linear) and result.rmse < result.rmse_mean


def test_the_model_its_errors_and_its_folds_give_one_figure():
    points = cube(50, 3) + 2
    values = np.exp(np.sin(points.sum(axis=1)))
    model = fit_surrogate(points, values)
    result = model.validation
    assert rms(model.errors) == result.rmse == validate(points, values).rmse
    assert sorted(np.concatenate([fold.held for fold in result.folds])) == list(range(50))
    for fold in result.folds:
        predicted = fold.model.predict(points[fold.held])
        assert predicted == pytest.approx(result.predicted[fold.held], rel=1e-6)


@pytest.mark.parametrize("order", [{}, {"dimension": 1, "degree": 2}])
def test_a_model_saved_without_a_validation_can_be_given_one(order):
    points = cube(40, 3)
    values = np.sin(2 * points.sum(axis=1))
    model = fit_surrogate(points, values, compare=False, **order)
    old = Surrogate(model.function, model.errors)
    assert validate_model(old, points, values).rmse == pytest.approx(model.validation.rmse)


def test_too_few_runs_are_said_as_that():
    result = validate(cube(12), np.sin(3 * cube(12)).sum(axis=1))
    assert result.too_few_runs and "too few" in result.trust_sentence("f")
    assert result.ridge_sentence("f").startswith("Too few runs")


@pytest.mark.parametrize("case", ["sweeps of noise", "Saltelli", "repeats", "pure noise"])
def test_the_reported_error_is_that_of_fresh_runs(case):
    function, size, design, n_runs, m = CASES[case]
    _, ratio, coverage, *_ = synthetic(function, size, design, min(n_runs, 120), m, seed=11)
    assert 0.5 < ratio < 2 and coverage > 0.8


def test_a_grid_is_judged_between_its_levels():
    ratio = synthetic(lambda z: np.sin(3 * z[:, 0]) + np.exp(z[:, 1]), 0, grid, 125, 3, 0)[1]
    assert 0.5 < ratio < 3


def test_a_noisy_ridge_is_rough():
    points = cube(100, 4)
    assert validate(points, points.sum(axis=1) + 0.6 * noise(100)).verdict == "rough"


def test_a_run_does_not_influence_its_own_prediction_on_any_executor():
    points, order = cube(40, 3), {"dimension": 1, "degree": 3}
    values = np.sin(points.sum(axis=1))
    with ThreadPoolExecutor(2) as executor:
        changed = validate(points, values + 5 * (np.arange(40) == 7), executor=executor, **order)
        chosen = validate(points, values + 5 * (np.arange(40) == 7), executor=executor)
    assert changed.predicted[7] == pytest.approx(validate(points, values, **order).predicted[7])
    # The automatic order is chosen on all the runs, so there the run has a slight say.
    assert chosen.predicted[7] == pytest.approx(values[7], abs=0.5)


@pytest.mark.parametrize("m", [1, 5])
@pytest.mark.parametrize("values", [[0.1, 0.1, 0.1], [1e150, -1e150, 0], [0, 1e-150, 3e-150]])
def test_three_runs_are_enough(m, values):
    points = cube(3, m)
    result = validate(points, values)
    assert np.isfinite([result.r2, result.rmse, result.rmse_linear]).all() and result.summary("f")
    assert np.isfinite(simplest_adequate(error_grid(points, values)).error)
    assert more_runs_advice(learning_curve(points, values))
    assert start_warning(points, values, np.eye(m), dimension=1, degree=1) is None
    with pytest.raises(TooFewRuns, match="3 different runs"):
        validate(points[[0, 0, 1]], values)


def test_the_grid_marks_the_planted_order_and_leaves_out_what_cannot_be_fitted():
    points = cube(60, 4)
    values = (points[:, 0] + points[:, 1]) ** 3 + points[:, 2] ** 2
    cells = list(error_grid(points, values))
    best = simplest_adequate(cells)
    assert (best.dimension, best.degree) == (2, 3)
    assert max(cell.degree for cell in cells if cell.dimension == 4) == 3


def test_the_learning_curve_falls_for_a_smooth_function():
    points = cube(50, 2)
    curve = list(learning_curve(points, np.sin(4 * points[:, 0]) * np.cos(3 * points[:, 1])))
    assert [point.n_runs for point in curve] == [5, 10, 20, 40]
    assert more_runs_advice(curve).startswith("More runs would help")


@pytest.mark.parametrize(
    ("errors", "words"),
    [
        ([0.4, 0.2, 0.1], "about 50%"),
        ([0.3, 0.3, 0.3], "hardly help"),
        ([1.1, 1.0, 1.0], "mostly noise"),
        ([0.1, 0.0, 0.0], "not needed"),
    ],
)
def test_advice_follows_the_trend(errors, words):
    assert words in more_runs_advice(CurvePoint(50 << k, e) for k, e in enumerate(errors))


def test_only_the_misleading_start_is_flagged():
    points = np.random.default_rng(0).standard_normal((500, 2))
    values, _ = MODELS["counterexample"].evaluate(points)
    order = {"dimension": 1, "degree": 3}
    assert "clearly beats" in start_warning(points, values, np.eye(2)[::-1], **order)
    assert start_warning(points, values, np.eye(2), **order) is None
    assert start_warning(cube(40), noise(40), np.eye(10), **order) is None
