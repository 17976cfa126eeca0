"""Every answer about an output comes from one model, and says so if that is poor."""

import io
import runpy

import numpy as np
import openpyxl
import pandas as pd
import pytest

import ridge_explorer as rx
from ridge_explorer.study import edits, shadows
from ridge_explorer.study.cache import ready_only
from ridge_explorer.study.decisions import Design
from ridge_explorer.study.designs import designs_csv
from ridge_explorer.study.fits import Fits
from ridge_explorer.study.settings import View
from ridge_explorer.study.sources import from_files
from ridge_explorer.study.summary import summarise

RANGES = {"P": (1e3, 2e4), "L": (1, 5), "E": (7e10, 2.1e11), "h": (0.02, 0.1)}


def beams(n_runs, seed=0):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame({name: rng.uniform(*ends, n_runs) for name, ends in RANGES.items()})
    return frame.assign(ratio=frame.P * frame.L**2 / (frame.E * frame.h**3))


@pytest.fixture(scope="module")
def beam():
    return rx.open_frame(beams(40), output="ratio", bounds=RANGES)


@pytest.fixture(scope="module")
def noise():
    runs = pd.DataFrame(np.random.default_rng(2).random((60, 4)), columns=[*"abc", "y"])
    return rx.open_frame(runs, output="y")


def test_a_power_law_is_found_in_the_users_names(beam):
    fresh, found = beams(200, 1), summarise(beam)
    assert list(beam.predict(fresh).ratio) == pytest.approx(list(fresh.ratio), rel=1e-6)
    assert (found["power_law"], found["logged"]) == ("P·L²/(E·h³)", [*RANGES, "ratio"])
    assert "power law P·L²/(E·h³)" in beam.report_bytes().decode()


def test_a_fixed_dimension_and_degree_stay_the_least_squares_polynomial():
    found = rx.analyze(beams(40), output="ratio", dimension=1, degree=2)
    assert (found["logged"], found["power_law"], found["degree"]) == ([], None, 2)


def test_a_saved_study_holds_its_validation_too(beam):
    again = from_files([("beam.ridge", beam.to_bytes())])
    with ready_only():
        assert again.analysis().validation().rmse == beam.analysis().validation().rmse
    assert summarise(again) == summarise(beam)


def test_the_spectrum_the_activity_and_the_tables_agree(beam):
    estimate, table = beam.subspace(), beam.sensitivity("ratio")
    shares = estimate.eigenvectors**2 @ estimate.eigenvalues / estimate.eigenvalues.sum()
    assert list(table.activity) == pytest.approx(shares, abs=0.02)
    assert list(table)[:4] == ["first", "total", "total_lower", "total_upper"]
    assert table.total.idxmax() == "h" and "h" in set(beam.interactions().iloc[0, :2])
    along = beam.main_effects().query("input == 'P'")
    right = along.value * (31 / 3) * (np.log(3) / 1.4e11) * 15_000  # The means of L², 1/E and 1/h³.
    assert list(along["mean"]) == pytest.approx(list(right), abs=0.03 * beams(4000).ratio.std())


def test_physical_points_are_refused_by_the_normalised_model(beam):
    designs, model = beams(3, 1)[list(RANGES)], beam.surrogate()
    for given in designs, designs.to_numpy(), designs.iloc[0]:
        for method in model.predict, model.interval, model.gradient:
            with pytest.raises(rx.InputError, match=r"study\.predict"):
                method(given)
    points = beam.analysis().runs.domain.normalise(designs)
    assert model.predict(points) == pytest.approx(beams(3, 1).ratio.to_numpy())


def test_the_export_of_a_logged_output_gives_the_studys_number(tmp_path):
    study, fresh = rx.open_frame(beams(40), output="ratio", log=True), beams(3, 1)
    study.export(tmp_path / "model.py")
    module = runpy.run_path(tmp_path / "model.py")
    assert module["predict"](fresh[list(RANGES)]) == pytest.approx(
        study.predict(fresh).ratio.to_numpy()
    )
    assert module["OUTPUT"] == "ratio"


@pytest.mark.parametrize(
    "ask",
    [
        lambda study: study.predict(study.runs),
        lambda study: study.sensitivity(),
        lambda study: study.interactions(),
        lambda study: study.subspace(),
        lambda study: study.probability("y > 0.5"),
        lambda study: study.optimum(minimize="y"),
        lambda study: study.propose(1, maximize="y"),
    ],
)
def test_every_answer_from_a_poor_model_warns_its_caller(noise, ask):
    with pytest.warns(UserWarning, match="The model of y is poor") as caught:
        ask(noise)
    assert [warning.filename for warning in caught] == [__file__]


def test_every_file_from_a_poor_model_says_so(noise):
    design = Design("centre", dict.fromkeys("abc", 0.5))
    page = noise.apply(edits.pin, design).report_bytes().decode()
    assert "too poorly to rank the inputs" in page and "The model of y is poor" in page
    assert b"The model of y is poor" in designs_csv([design], [noise.analysis()])
    assert b"Predictions are poor" in noise.export_bytes(".py")
    linear = noise.apply(edits.set_model, "y", dimension=1, degree=1)
    sheet = openpyxl.load_workbook(io.BytesIO(linear.export_bytes(".xlsx"))).active
    assert sheet["A5"].value.startswith("Predictions are poor")
    assert "is poor" in summarise(noise)["warnings"][-1]


def test_a_first_picture_comes_before_the_model():
    analysis = rx.open_frame(beams(40), output="ratio").analysis()
    stages = analysis.subspace_stages()
    assert (next(stages).estimator, analysis.fitted) == ("provisional", None)
    assert shadows.provisional(Fits(analysis, View())).captions[0].startswith("Provisional")
    assert [estimate.estimator for estimate in stages] == ["surrogate"]


def test_without_gradients_the_opening_fit_is_never_below_the_linear_one(shared):
    names = "SC_ScatterParameters_grass.txt", "ScatterSummary_grass.txt"
    analysis = rx.open_files(*(shared / "hydrology" / n for n in names), output="@20").analysis()
    (points, values), fits = analysis.samples, Fits(analysis, View())
    training, held = fits.split
    linear = rx.fit_ridge(points[training], values[training], 1, 1)
    for n in 1, analysis.suggestion().dimension:
        errors = [np.mean((values - f.predict(points))[held] ** 2) for f in (fits.first(n), linear)]
        assert errors[0] <= errors[1] * (1 + 1e-6)
