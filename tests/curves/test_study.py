import runpy

import numpy as np
import pytest

import ridge_explorer as rx
from ridge_explorer.models.formulas import ringing
from ridge_explorer.numerics.subspaces import subspace_distance
from ridge_explorer.study import sources
from tests.ringing import BOUNDS, DOMAIN, INPUTS, designs, exact_indices, wide

FRESH = designs(5, seed=9)


@pytest.fixture(scope="module")
def study():
    return rx.open_frame(wide(60), bounds=BOUNDS)


def test_sensitivity_along_time_is_the_exact_one(study):
    first, total = exact_indices()
    np.testing.assert_allclose(study.sensitivity_along(), total, atol=0.03)
    np.testing.assert_allclose(study.sensitivity_along("y", first=True), first, atol=0.03)
    variance = ringing(designs(20_000).to_numpy()).var(axis=0)
    np.testing.assert_allclose(
        study.sensitivity("y").total, variance @ total / variance.sum(), atol=0.01
    )


def test_the_curves_subspace_is_that_of_its_true_gradients(study):
    z = DOMAIN.sample(4_000, 0, "sobol")
    steps = [
        ringing(DOMAIN.physical(z + h)) - ringing(DOMAIN.physical(z - h)) for h in 1e-5 * np.eye(6)
    ]
    jacobians = np.reshape(steps, (6, -1)) / 2e-5
    matrix = jacobians @ jacobians.T / len(z) / study.curve().values.var(axis=0).sum()
    values, vectors = np.linalg.eigh(matrix)
    found = study.subspace("y")
    np.testing.assert_allclose(found.eigenvalues[:4], values[:1:-1], rtol=0.05)
    assert subspace_distance(found.eigenvectors[:, :4], vectors[:, 2:]) < 0.01
    assert found.n_boot and (found.eigenvalue_range[:4, 1] > found.eigenvalues[:4]).all()


def test_the_saved_and_the_exported_model_predict_the_same_curves(study, tmp_path):
    predicted, columns = study.predict(FRESH), list(study.curve().curve.columns)
    np.testing.assert_allclose(predicted[columns], ringing(FRESH.to_numpy()), atol=0.02)
    study.save(tmp_path / "a.ridge")
    again = rx.open_study(tmp_path / "a.ridge")
    assert again.curve().fitted and again.predict(FRESH).equals(predicted)
    study.export(tmp_path / "model.py", "y")
    module, x = runpy.run_path(tmp_path / "model.py"), FRESH[INPUTS].to_numpy()
    np.testing.assert_allclose(module["predict"](x), predicted[columns], atol=1e-6)
    np.testing.assert_allclose(
        module["interval"](x[0])[1], predicted[[f"{c} upper" for c in columns]].iloc[0], atol=1e-4
    )
    assert module["POSITIONS"][-1] == 10


def test_a_summary_is_an_objective_or_a_constraint(study):
    best = study.optimum(maximize="y(3)", limits=["max(y) <= 1"])
    (curve,) = ringing(best[INPUTS].to_numpy(float)[None])
    assert curve.max() < 1.001 and curve[30] == pytest.approx(best["y(3)"], abs=0.01)
    assert curve[30] > 0.7  # The most is 0.80, in a corner of the bounds.
    assert study.outputs == ["mean(y)"]


def test_the_airfoil_and_the_built_in_model_have_curves():
    airfoil = sources.demo("airfoil")
    assert (airfoil.curves, airfoil.outputs) == (["Cp upper", "Cp lower"], ["Lift", "Drag"])
    upper, lower = map(airfoil.curve, airfoil.curves)
    lift = np.trapezoid(lower.values - upper.values, upper.curve.positions)
    np.testing.assert_allclose(lift, airfoil.runs.Lift[:1000], atol=0.005)
    sampled = sources.from_model("ringing", 10, 0, "latin")
    assert (sampled.curves, sampled.inputs, sampled.view.tab) == (["signal"], INPUTS, "curves")
