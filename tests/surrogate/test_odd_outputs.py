import numpy as np
import pytest

from ridge_explorer.surrogate.floor_and_ceiling import floor_and_ceiling
from ridge_explorer.surrogate.outliers import wild_outputs
from ridge_explorer.surrogate.selection import fit_surrogate
from tests.sensitivity.known import answer, answer_table

NORMAL = np.random.default_rng(0).standard_normal(200)


def test_diverged_runs_are_named():
    assert (wild_outputs(answer_table("diverged_runs")["cost"]) + 1).tolist() == [8, 32, 61]
    assert wild_outputs(np.r_[np.nan, NORMAL, -1e9]).tolist() == [201]


@pytest.mark.parametrize("values", [NORMAL, np.exp(3 * NORMAL), NORMAL > 1.5, 0 * NORMAL])
def test_heavy_tails_and_flags_are_not_wild(values):
    assert not len(wild_outputs(values))


@pytest.mark.parametrize(
    ("values", "limits"),
    [
        (NORMAL, (None, None)),
        (NORMAL + 9, (None, None)),
        (NORMAL.round(), (None, None)),
        (NORMAL.clip(-1, 0.5), (-1, 0.5)),
        (NORMAL**2, (0, None)),
        (-(NORMAL**2), (None, 0)),
    ],
)
def test_only_clear_floors_and_ceilings_are_found(values, limits):
    assert floor_and_ceiling(values, zero_counts=True) == limits


def test_gradients_tell_an_output_that_flattens_at_zero_from_one_that_heads_through_it():
    x = np.linspace(0, 1, 2000) ** 0.4 + 0.005  # Few runs are near zero.
    crossing = (x + 0.2) ** 2 - 0.04, 2 * (x + 0.2), None
    for values, slopes, floor in [(x**2, 2 * x, 0), (x, 1 + 0 * x, None), crossing]:
        assert floor_and_ceiling(values, zero_counts=True) == (None, None)
        assert floor_and_ceiling(values, zero_counts=True, steepness=slopes) == (floor, None)


def test_a_pole_leaves_the_model_no_worse_than_the_baselines():
    result = answer("steep_ratio")[0].validation
    assert result.rmse <= 1.03 * min(result.rmse_mean, result.rmse_linear)


def test_the_verdict_is_judged_against_the_noise_among_repeats():
    table = answer_table("replicates").drop(columns="rep").to_numpy()
    result = fit_surrogate(table[:, :-1], table[:, -1]).validation
    assert result.noise_r2 == pytest.approx(0.46, abs=0.05)
    assert (result.verdict, result.suggested_dimension) == ("good", 1)
