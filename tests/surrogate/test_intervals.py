import numpy as np
import pytest

from ridge_explorer.errors import TooFewRuns
from ridge_explorer.surrogate.selection import fit_surrogate
from tests.benchmarks.accuracy_honesty import grid, measured, outer_coverage, physical
from tests.benchmarks.trust_cases import sweep, unit
from tests.sensitivity.known import answer, answer_table


def held(model, points, values, level=0.9):
    lower, upper = model.interval(points, level)
    return np.mean((lower <= values) & (values <= upper))


def test_each_fifth_is_held_where_the_error_grows_with_the_output():
    fifths = np.mean([physical("noisy buckling", 150, seed)[3:] for seed in range(3)], axis=0)
    assert ((fifths >= 0.8) & (fifths <= 0.97)).all()


def test_each_fifth_is_held_where_the_noise_grows_without_logarithms():
    rng = np.random.default_rng(0)
    points = rng.uniform(-1, 1, (5400, 3))
    values = points[:, 0] + 0.05 * np.exp(1.5 * points[:, 0]) * rng.standard_normal(5400)
    model = fit_surrogate(points[:400], values[:400], degree=1, compare=False)
    assert all(0.8 <= share <= 0.97 for share in measured(model, points[400:], values[400:])[3:])


def test_an_exact_models_intervals_allow_for_rounding():
    error, _, *shares = physical("buckling", 150, 0)
    assert error < 1e-10 and min(shares) > 0.99


def test_intervals_widen_to_hold_the_outermost_runs(naca):
    assert outer_coverage(*naca[:2], None) >= 0.85


@pytest.mark.parametrize("n_runs", [6000, 9000])
@pytest.mark.parametrize("order", [{"degree": 3}, {"dimension": 1, "degree": 7}])
def test_gradients_in_the_smooth_half_do_not_narrow_the_intervals(n_runs, order):
    points = np.random.default_rng(0).uniform(-1, 1, (n_runs + 4000, 4))
    along, rough = points @ [1, 0.5, 0, 0], points[:, 0] > 0
    values = np.sin(along) + 0.2 * rough * np.sin(200 * points[:, 2])
    gradients = np.where(rough[:, None], np.nan, np.outer(np.cos(along), [1, 0.5, 0, 0]))
    runs = (part[:n_runs] for part in (points, values, gradients))
    model = fit_surrogate(*runs, compare=False, **order)
    assert held(model, points[n_runs:], values[n_runs:]) == pytest.approx(0.9, abs=0.025)


def test_twenty_runs_give_honest_high_levels_and_refuse_higher_ones():
    shares = []
    for seed in range(20):
        rng = np.random.default_rng(seed)
        points = rng.uniform(-1, 1, (2020, 2))
        values = points[:, 0] + 0.2 * rng.standard_normal(2020)
        model = fit_surrogate(points[:20], values[:20], degree=1, compare=False)
        shares.append(held(model, points[20:], values[20:], 0.99))
    assert np.mean(shares) > 0.98
    assert model.quantile(0.99) > 1.3 * model.quantile(0.95)
    with pytest.raises(TooFewRuns, match=r"20 independent.*at most 0\.995"):
        model.interval(points, 0.999)


def test_intervals_hold_between_three_levels_and_the_verdict_says_what_was_checked():
    def function(z):
        return np.exp(z[:, 0]) + np.sqrt(2.2 + z[:, 1] + z[:, 2])

    rng = np.random.default_rng(0)
    points, fresh = grid(rng, 27, 3), rng.uniform(-1, 1, (1000, 3))
    model = fit_surrogate(points, function(points), log_output=False)
    assert held(model, fresh, function(fresh)) > 0.85
    assert "too few levels" in model.validation.trust_sentence("f")


@pytest.mark.parametrize("n_levels", [3, 4])
def test_a_sweep_of_few_levels_is_smooth_between_them(n_levels):
    def function(z):
        return (2 + z[:, 0]) * np.exp(0.8 * z[:, -1]) - np.sin(z[:, 1]) - 3

    points, fresh = sweep(25, n_levels)(unit(3), 0), unit(3).sample(1000, 1)
    model = fit_surrogate(points, function(points), zeros=np.full(3, np.nan))
    error, _, coverage, *_ = measured(model, fresh, function(fresh))
    assert error < 0.07 and coverage > 0.85
    assert "too few levels" in model.validation.trust_sentence("f")


def test_a_polynomial_may_not_swing_between_the_levels_of_a_sweep():
    def function(z):
        return np.sqrt(3.6 + 0.7 * z.sum(axis=1)) + np.cos(2 * z[:, -1])

    points, fresh = sweep(20, 8)(unit(4), 0), unit(4).sample(1000, 1)
    assert measured(fit_surrogate(points, function(points)), fresh, function(fresh))[0] < 0.01


def test_a_central_composite_design_gives_no_wild_model():
    def function(z):
        return np.sin(2 * z[:, 0]) * np.exp(z[:, 1] / 2) + z[:, 3] ** 2

    corners = grid(None, 16, 4)
    points, fresh = np.vstack([corners, np.eye(4), -np.eye(4), np.zeros(4)]), unit(4).sample(500, 1)
    assert measured(fit_surrogate(points, function(points)), fresh, function(fresh))[0] < 0.5


def test_a_count_keeps_the_model_that_is_accurate_at_its_levels():
    points = unit(3).sample(580, 0, "random")
    points[:, 2] = (1.5 * points[:, 2]).round()
    values = np.tanh(2 * points[:, 2] + points[:, 0])
    assert measured(fit_surrogate(points[:80], values[:80]), points[80:], values[80:])[0] < 0.02


def test_nothing_is_below_a_floor_that_the_runs_sit_on():
    model, domain, *_ = answer("non_negative")
    assert model.interval(domain.sample(500, 0))[0].min() == 0


def test_a_saltelli_sample_is_not_good_and_its_intervals_hold():
    (model, domain, *_), fresh = answer("saltelli"), answer_table("saltelli_fresh").to_numpy()
    assert model.validation.trust != "good"
    assert held(model, domain.normalise(fresh[:, :-1]), fresh[:, -1]) >= 0.8
