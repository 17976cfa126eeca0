import numpy as np
import pytest

from ridge_explorer.numerics.groups import UNCHECKED, find_groups
from ridge_explorer.numerics.slices import chance_variance, variance_along_inputs
from tests.benchmarks import trust_cases as designs

DOMAIN = designs.unit(5)


@pytest.mark.parametrize(
    ("design", "labels", "related"),
    [
        (designs.drawn(30), np.arange(30), False),
        (designs.drawn(10, repeats=3), np.arange(10).repeat(3), False),
        (designs.sweep(8, 6), np.arange(8).repeat(6), True),
        (designs.saltelli(12), np.tile(np.arange(12), 7), True),
        (designs.one_at_a_time, np.r_[5, np.tile(np.arange(5), 4)], True),
    ],
)
def test_runs_that_belong_together_are_found_in_any_order(design, labels, related):
    order = np.random.default_rng(0).permutation(len(labels))
    groups, labels = find_groups(design(DOMAIN, 0)[order]), labels[order]
    assert groups.related == related
    assert (np.equal.outer(groups.labels, groups.labels) == np.equal.outer(labels, labels)).all()


def test_rounded_inputs_are_not_groups():
    groups = find_groups(DOMAIN.sample(200, 0, "random").round(1))
    assert not groups.related and groups.levels is None


@pytest.mark.parametrize(
    ("counts", "unchecked"), [((5, 4, 2), False), ((6, 3, 3), True), ((3, 3, 3), True)]
)
def test_a_grid_has_its_levels_and_says_if_they_are_too_few(counts, unchecked):
    groups = find_groups(designs.grid(*counts)(DOMAIN, 0))
    assert tuple(groups.levels.max(axis=0) + 1) == tuple(count for count in counts if count > 2)
    assert (UNCHECKED in groups.description) == unchecked


def test_slices_give_each_input_the_variance_of_its_main_effect():
    points = DOMAIN.sample(4000, 0, "random")
    values = points[:, 0] + 2 * points[:, 1] ** 2 + points[:, 2] * points[:, 3]
    found = variance_along_inputs(points, values)
    assert found[:2] == pytest.approx([1 / 3, 16 / 45], rel=0.12)
    assert found[4] < chance_variance(values) < 0.01
