import numpy as np
import pytest
from scipy import stats

from ridge_explorer.numerics.rare_events import LEAST, event_probability


def found(margin, dimensions=5, seed=0):
    rng = np.random.default_rng(seed)
    scores = rng.standard_normal((8000, dimensions))
    return event_probability(margin, scores, margin(scores), rng)


@pytest.mark.parametrize("right", [0.3, 1e-3, 1e-5, 1e-7])
@pytest.mark.parametrize("dimensions", [2, 60])
def test_a_plane_and_a_sphere_have_their_exact_probabilities(right, dimensions):
    plane, radius = stats.norm.isf(right) * np.sqrt(dimensions), stats.chi2.isf(right, dimensions)
    for margin in lambda u: u.sum(axis=1) - plane, lambda u: np.vecdot(u, u) - radius:
        assert 1 / 1.6 < found(margin, dimensions)[0] / right < 1.6


def test_a_nearly_certain_event_is_resolved_through_its_complement():
    assert 1 - found(lambda u: u[:, 0] - stats.norm.ppf(1e-5))[0] == pytest.approx(1e-5, rel=0.4)


def test_the_range_holds_the_truth_about_as_often_as_it_says():
    ranges = [found(lambda u: u[:, 0] - stats.norm.isf(1e-4), 2, seed)[1:] for seed in range(40)]
    assert 32 <= sum(low <= 1e-4 <= high for low, high in ranges) <= 40
    assert max(high / low for low, high in ranges) < 1.7


def test_an_event_far_out_of_sight_costs_few_evaluations():
    counts = []
    assert found(lambda u: counts.append(len(u)) or u[:, 0] - 9)[0] == 0
    assert sum(counts) < 4 * 8000


def test_an_event_just_in_sight_is_never_given_up():
    edge = stats.norm.isf(3 * LEAST)
    assert all(found(lambda u: u[:, 0] - edge, 3, seed)[0] > 0 for seed in range(15))


def test_a_shallower_way_to_a_far_rarer_event_does_not_hide_one_in_sight():
    def margin(u):
        return np.maximum(u[:, 0] - stats.norm.isf(1e-7), (u[:, 1] - 8) / 3)

    assert all(found(margin, 3, seed)[0] > 0 for seed in range(20))


def test_an_impossible_event_ends_with_a_bound():
    estimate, _, upper = found(lambda u: np.tanh(u[:, 0]) - 2)
    assert estimate == 0 and upper < LEAST
