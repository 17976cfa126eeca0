import numpy as np
import pandas as pd
import pytest

import ridge_explorer as rx
from ridge_explorer.numerics.subspaces import subspace_distance
from ridge_explorer.study.decisions import Condition

BASIS = np.linalg.qr(np.random.default_rng(0).normal(size=(6, 2))).Q
NAMES = [f"x{k}" for k in range(6)]


def outputs(x):
    u, v = (x @ BASIS).T
    return {"f": 1e4 * (u + 0.3 * u**2), "g": 1e-3 * (v + 0.5 * u)}


def gradients(x):
    u = x @ BASIS[:, :1]
    return {"f": 1e4 * (1 + 0.6 * u) * BASIS[:, 0], "g": 1e-3 * (0 * u + BASIS @ [0.5, 1])}


def opened(n_runs, with_gradients):
    x = np.random.default_rng(1).uniform(-1, 1, (n_runs, 6))
    frame = pd.DataFrame(x, columns=NAMES).assign(**outputs(x))
    for name, slopes in gradients(x).items() if with_gradients else ():
        frame[[f"d{name}/d{n}" for n in NAMES]] = slopes
    return x, rx.open_frame(frame, bounds=dict.fromkeys(NAMES, (-1, 1)))


def matrix(at, runs):
    return sum(g.T @ g / len(g) / outputs(runs)[n].var() for n, g in gradients(at).items())


def test_with_gradients_it_is_the_sum_of_the_scaled_matrices_and_runs_are_resampled_whole():
    x, study = opened(600, True)
    found = study.subspace(["f", "g"])
    np.testing.assert_allclose(
        found.eigenvalues, np.linalg.eigvalsh(matrix(x, x))[::-1], atol=1e-12
    )
    draws = np.random.default_rng(0).integers(600, size=(500, 600))
    replicates = [np.linalg.eigvalsh(matrix(x[rows], x))[-1] for rows in draws]
    assert np.ptp(found.eigenvalue_range[0]) == pytest.approx(np.ptp(replicates), rel=0.25)
    assert found.n_runs == 600 and not study.analysis("f").fitted


@pytest.mark.parametrize("case", [(600, True), (60, False)])
def test_what_n_directions_explain_is_the_conditional_variance(case):
    x, study = opened(*case)
    found, fresh = study.subspace(["f", "g"]), np.random.default_rng(2).uniform(-1, 1, (40_000, 6))
    assert subspace_distance(found.eigenvectors[:, :2], BASIS) < 1e-3
    np.testing.assert_allclose(
        found.eigenvalues[:2], np.linalg.eigvalsh(matrix(fresh, x))[:3:-1], rtol=0.04
    )
    order, explained = np.argsort(fresh @ found.eigenvectors[:, 0]), study.explained(["f", "g"])
    for name, values in outputs(fresh).items():
        truth = values[order].reshape(200, -1).mean(axis=1).var() / values.var()
        assert explained.loc[1, name] == pytest.approx(truth, abs=0.04)
    assert (explained.loc[2:] > 0.999).all(axis=None)
    assert study.shared(["f", "g"]).suggestion().dimension == 2


def test_the_map_shades_where_the_constraints_hold():
    _, study = opened(600, True)
    shared = study.shared(["f", "g"])
    limits = Condition("f", "<=", 2e3), Condition("g", ">", -1e-4)
    found = shared.map([(limit, study.analysis(limit.output)) for limit in limits])
    grid = np.stack(np.meshgrid(*found.axes), axis=-1).reshape(-1, 2)
    truth, known = (
        outputs(grid @ shared.subspace().eigenvectors[:, :2].T),
        ~np.isnan(found.margin.ravel()),
    )
    feasible = (truth["f"] <= 2e3) & (truth["g"] > -1e-4)
    np.testing.assert_array_equal((found.margin.ravel() >= 0)[known], feasible[known])
    np.testing.assert_allclose(found.surfaces[0].ravel()[known], truth["f"][known], atol=1e-3)
    assert found.agreement == 1 and 0.5 < known.mean() < 1


def test_noise_is_not_explained_and_comes_with_a_warning():
    x, _ = opened(30, False)
    frame = pd.DataFrame(x, columns=NAMES).assign(
        f=x[:, 0], g=np.random.default_rng(5).normal(size=30)
    )
    frame.loc[:2, "f"] = np.nan
    study = rx.open_frame(frame, outputs=["f", "g"])
    with pytest.warns(UserWarning, match="model of g is poor"):
        assert study.explained(["f", "g"]).g.max() < 0.2
    with pytest.raises(rx.InputError, match="two different outputs"):
        study.subspace(["f", "F"])
