import io
import json
import runpy

import numpy as np
import pandas as pd
import pytest

import ridge_explorer as rx
from ridge_explorer.cli.main import main
from ridge_explorer.models.formulas import ringing
from ridge_explorer.numerics.polylines import crossing
from ridge_explorer.numerics.subspaces import subspace_distance
from ridge_explorer.study import sources
from ridge_explorer.study.curve_edits import rename_curve
from ridge_explorer.study.directions import direction
from ridge_explorer.study.overview import overview
from ridge_explorer.study.summary import summarise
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
    study.export(tmp_path / "model.py")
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


def test_the_commands_and_the_report_cover_a_curve(study, tmp_path, capsys):
    study.save(tmp_path / "a.ridge")
    FRESH.to_csv(tmp_path / "fresh.csv", index=False)
    assert main(["predict", str(tmp_path / "a.ridge"), str(tmp_path / "fresh.csv")]) == 0
    printed = pd.read_csv(io.StringIO(capsys.readouterr().out))
    np.testing.assert_allclose(printed["y_3 predicted"], study.predict(FRESH)["y_3"], atol=1e-9)
    summary = json.loads(json.dumps(summarise(study), allow_nan=False))["curves"]["y"]
    np.testing.assert_allclose(summary["total"]["decay"], exact_indices()[1][:, 1], atol=0.03)
    page = study.apply(rename_curve, "y", "<b>y").report_bytes().decode()
    assert (
        "<h3>&lt;b&gt;y: what drives each part</h3>" in page and "<h2>The curve &lt;b&gt;y" in page
    )


def test_the_overview_has_each_outputs_own_indices(study):
    blank, *_, found = overview([study.analysis(), study.curve()])
    assert np.isnan(blank.totals).all() and found.trusts == ("good", "good")
    np.testing.assert_array_equal(found.totals, [study.sensitivity(n).total for n in found.outputs])


def test_a_design_moves_to_the_place_asked_for_and_stays_in_bounds(study):
    found, start = direction(study.curve(), 1), np.full(6, 0.3)
    for place in np.linspace(found.along.min(), found.along.max(), 7):
        (point,) = found.analysis.normalise([found.moved(start, place)])
        assert (
            point @ found.vector == pytest.approx(place, abs=0.01)
            and np.abs(point).max() < 1 + 1e-9
        )


def test_a_box_selects_the_lines_that_cross_it():
    rng = np.random.default_rng(0)
    positions, heights = np.sort(rng.random(6)), rng.random((200, 6))
    for across, up in rng.random((20, 2, 2)):
        x = np.linspace(*np.sort(across).clip(positions[0], positions[-1]), 2_000)
        fine = np.array([np.interp(x, positions, line) for line in heights])
        overlaps = across.max() >= positions[0] and across.min() <= positions[-1]
        expected = (fine.max(axis=1) >= up.min()) & (fine.min(axis=1) <= up.max()) & overlaps
        assert np.mean(crossing(positions, heights, across, up) != expected) < 0.011
