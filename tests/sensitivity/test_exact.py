"""The analysis of variance, on functions that stand in for a model."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ridge_explorer.data.domain import Density, Domain
from ridge_explorer.sensitivity.analysis import sensitivity
from tests.sensitivity.known import (
    ISHIGAMI_FIRST,
    ISHIGAMI_TOTAL,
    NORMAL,
    UNIFORM,
    Exact,
    alike,
    exactly,
    ishigami,
)


def test_ishigamis_indices_pair_activity_and_main_effects():
    found = exactly(ishigami, alike(5, Density("uniform", 10, 30)))
    assert found.first == pytest.approx(ISHIGAMI_FIRST, abs=0.004)
    assert found.total == pytest.approx(ISHIGAMI_TOTAL, abs=0.004)
    assert found.activity == pytest.approx([0.179, 0.567, 0.254, 0, 0], abs=0.01)
    (pair,) = found.pairs
    assert (pair.inputs, pair.index) == ((0, 2), pytest.approx(0.2437, abs=0.01))
    effect = found.effects[1]
    assert effect.mean == pytest.approx(7 * np.sin(np.pi * (effect.x - 20) / 10) ** 2, abs=0.02)
    assert found.summary() == (
        "Inputs by total Sobol index: x1 56%, x2 44%, x3 24%; each of the others has under 1%."
    )


def test_sobols_function_with_kinks():
    a = np.array([0, 1, 4.5, 9, 99])
    found = exactly(lambda z: np.prod((2 * np.abs(z) + a) / (1 + a), axis=1), alike(5))
    own = 1 / (3 * (1 + a) ** 2)
    variance = np.prod(1 + own) - 1
    assert found.first == pytest.approx(own / variance, abs=0.005)
    assert found.total == pytest.approx(own / (1 + own) * (1 + variance) / variance, abs=0.005)
    assert found.pairs[0].index == pytest.approx(own[0] * own[1] / variance, abs=0.005)


def test_three_inputs_that_act_only_together_form_no_pair():
    found = exactly(lambda z: z[:, :3].prod(axis=1), alike(4))
    assert found.total == pytest.approx([1, 1, 1, 0], abs=0.02)
    assert found.interaction > 0.98
    assert all(pair.index < 0.01 for pair in found.pairs)


def test_each_density_has_its_own_variance_and_units():
    domain = Domain(("a", "b", "c"), (NORMAL, UNIFORM, Density("loguniform", 1, 100)))
    found = exactly(lambda z: z[:, 0] ** 2 + 3 * z[:, 1] + z[:, 2], domain)
    assert found.total == pytest.approx(np.array([2, 3, 1 / 3]) / (16 / 3), abs=0.002)
    assert found.effects[2].mean == pytest.approx(np.log10(found.effects[2].x), abs=0.02)
    assert np.abs(found.effects[0].x).max() <= 3


def test_switches_and_counts_keep_their_levels_and_other_grids_do_not():
    densities = Density("uniform", 0, 1), Density("integer", 2, 4), Density("uniform", 0, 1)
    domain = Domain(("switch", "count", "grid"), densities)
    points = np.array(np.meshgrid([-1.0, 1], [-1, 0, 1], [-1, 0, 1])).reshape(3, -1).T
    found = exactly(lambda z: z.sum(axis=1), domain, points)
    assert found.total == pytest.approx([1 / 2, 1 / 3, 1 / 6])
    assert [effect.discrete for effect in found.effects] == [True, True, False]
    assert found.effects[1].x == pytest.approx([2, 3, 4])


@pytest.mark.parametrize(("n_on", "share"), [(44, 0.5), (10, 0.1)])
def test_a_switch_is_even_unless_the_runs_plainly_are_not(n_on, share):
    domain = Domain(("switch", "x"), (Density("uniform", 0, 1),) * 2)
    points = domain.sample(100, 0, "random")
    points[:, 0] = np.where(np.arange(100) < n_on, 1, -1)
    variance = 4 * share * (1 - share)
    found = exactly(lambda z: z.sum(axis=1), domain, points)
    assert found.total[0] == pytest.approx(variance / (variance + 1 / 3), abs=0.002)


def test_dependent_inputs_are_never_moved_apart():
    points = alike(4).sample(500, 0)
    points[:, 2] = -points[:, 0]

    def on_the_runs(z):
        assert (z[:, 0] == -z[:, 2]).all()
        return 2 * z[:, 0] + z[:, 1]

    arbitrary = Exact(on_the_runs, lambda z: np.tile([51.0, 1, 49, 0], (len(z), 1)))
    found = sensitivity(arbitrary, alike(4), points, on_the_runs(points))
    assert found.groups == ((0, 2),)
    assert found.total == pytest.approx([0.8, 0.2, 0.8, 0], abs=0.02)
    assert found.activity == pytest.approx([0.4, 0.2, 0.4, 0], abs=1e-6)
    assert found.effects[2].mean == pytest.approx(-2 * found.effects[2].x, abs=0.01)
    assert [found.label(k) for k in found.ranking] == ["x1 + x3", "x2", "x4"]


def test_activity_comes_from_the_runs_that_have_gradients():
    gradients = np.tile([3.0, 4.0], (200, 1))
    gradients[::2, 0] = np.nan
    found = exactly(lambda z: z[:, 0], alike(2), gradients=gradients)
    assert found.activity == pytest.approx([0.36, 0.64])
    assert exactly(lambda z: z[:, 0], alike(2), gradients=gradients * np.nan).activity[0] == 1


def test_hundreds_of_inputs_with_fewer_runs():
    slope = 1 / np.arange(1, 301)
    model = Exact(lambda z: z @ slope, lambda z: np.tile(slope, (len(z), 1)))
    points = alike(300).sample(50, 0)
    found = sensitivity(model, alike(300), points, points @ slope)
    assert not found.groups
    assert found.total == pytest.approx(slope**2 / (slope @ slope))


def test_a_constant_has_no_input_that_matters():
    found = exactly(lambda z: np.full(len(z), 0.1), alike(3))
    assert not (found.total_range.any() or found.activity.any() or found.pairs)
    assert found.summary() == "No input changes the output."


@settings(max_examples=12)
@given(st.integers(1, 5), st.integers(0, 99), st.sampled_from([1e-140, -3.0, 1e140]))
def test_indices_are_consistent_and_ignore_units_and_column_order(n_inputs, seed, scale):
    rng, domain = np.random.default_rng(seed), alike(n_inputs)
    weights, order = rng.normal(size=(2, n_inputs)), rng.permutation(n_inputs)

    def function(z):
        return np.sin(z @ weights[0]) * np.exp(z @ weights[1] / 2)

    found = exactly(function, domain, seed=seed)
    assert (found.first <= found.total).all()
    assert found.first.sum() - 1e-9 <= 1 <= found.total.sum() + 1e-9
    assert (found.total_range[:, 0] <= found.total).all()
    assert (found.total <= found.total_range[:, 1]).all()
    scaled = exactly(lambda z: (function(z) + 7) * scale, domain, seed=seed)
    assert scaled.total_range == pytest.approx(found.total_range, abs=1e-5)
    moved = exactly(lambda z: function(z[:, order]), domain, seed=seed)
    assert moved.total[order] == pytest.approx(found.total, abs=0.03)


def test_many_inputs_that_mostly_interact():
    w = np.linspace(2, 0.2, 10)
    found = exactly(lambda z: np.cos(z @ w), alike(10))
    once, twice = np.sinc(w / np.pi), np.sinc(2 * w / np.pi)
    variance = (1 + twice.prod()) / 2 - once.prod() ** 2
    total = (1 + twice.prod() - once**2 * (1 + twice.prod() / twice)) / (2 * variance)
    assert found.total == pytest.approx(total, abs=0.03)
