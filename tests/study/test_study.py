"""The study in Python, on outputs whose answers are exact."""

import doctest
import runpy

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ridge_explorer as rx
from ridge_explorer.study.decisions import Condition
from tests.samples import HOSTILE, ridge_frame

BOUNDS = {"width": (10, 20), "height": (100, 300)}


def beams(n_runs=40, seed=0):
    points = np.random.default_rng(seed).uniform([10, 100], [20, 300], (n_runs, 2))
    frame = pd.DataFrame(points, columns=list(BOUNDS))
    return frame.assign(mass=frame.width + frame.height / 10, stress=500 - frame.height)


@pytest.fixture(scope="module")
def study():
    return rx.open_frame(beams(), inputs=list(BOUNDS), output="stress", bounds=BOUNDS)


def test_predictions_are_in_physical_units_on_the_given_index(study):
    new = beams(4, seed=1).set_axis(list("wxyz"))
    found = study.predict(new[["height", "width"]])
    assert list(found) == [
        f"{y}{end}" for y in ("mass", "stress") for end in ("", " lower", " upper")
    ]
    pd.testing.assert_frame_equal(found[["mass", "stress"]], new[["mass", "stress"]], rtol=1e-6)
    assert (found["mass lower"] <= found["mass upper"]).all()
    assert study.predict(new.iloc[0]).mass.item() == pytest.approx(new.mass.iloc[0])
    with pytest.raises(rx.InputError, match="no column for the input 'width'"):
        study.predict(new[["height"]])


@pytest.mark.parametrize(
    ("conditions", "truth"),
    [("stress > 350", 0.25), (["stress<=300", "mass <= 35"], 1 / 16), ("mass > 1e3", 0)],
)
def test_probabilities_match_their_areas(study, conditions, truth):
    found = study.probability(conditions)
    assert found.estimate == pytest.approx(truth, abs=0.005)
    assert found.lower <= truth < found.upper < truth + 0.02


def test_the_optimum_meets_its_constraints(study):
    best = study.optimum(minimize="mass", limits=["stress <= 300"], locked={"width": 12})
    assert dict(best[["width", "height", "mass", "stress"]]) == pytest.approx(
        {"width": 12, "height": 200, "mass": 32, "stress": 300}, rel=1e-4
    )
    assert study.optimum(maximize="stress").height == pytest.approx(100, abs=5)


def test_proposals_are_inside_the_bounds(study):
    for batch in study.propose(3), study.propose(3, minimize="mass", limits="stress <= 300"):
        assert (list(batch), len(batch)) == (list(BOUNDS), 3)
        assert all(batch[name].between(*ends).all() for name, ends in BOUNDS.items())


def test_the_subspace_is_that_of_the_array_function():
    study = rx.open_frame(ridge_frame())
    direct = rx.active_subspace(study.analysis().runs.gradients)
    assert np.array_equal(study.subspace(["y"]).eigenvalues, direct.eigenvalues)


@pytest.mark.parametrize(
    ("ask", "cause"),
    [
        (lambda s: s.probability("stress"), "not a condition"),
        (lambda s: s.probability("__import__('os').getpid() > 1"), "not an output"),
        (lambda s: s.probability("stress > 1e999"), "finite"),
        (lambda s: s.probability([]), "at least one"),
        (lambda s: s.optimum(), "Name the output"),
        (lambda s: s.optimum(minimize="mass", maximize="mass"), "not both"),
        (lambda s: s.optimum(minimize="mass", locked={"mass": 1}), "Only inputs"),
        (lambda s: s.propose(limits="mass < 1"), "need an objective"),
        (lambda s: s.export("model.txt"), ".py or an .xlsx"),
        (lambda _: rx.open_frame(beams(), colour="red"), "no option 'colour'"),
        (lambda _: rx.open_frame(beams(), bounds={"width": 3}), "lower, upper"),
    ],
)
def test_bad_questions_get_a_message(study, ask, cause):
    with pytest.raises(rx.InputError, match=cause):
        ask(study)


@given(
    st.sampled_from([*HOSTILE, "a <b>", "p [kPa]"]),
    st.sampled_from(["<", "<=", ">", ">="]),
    st.floats(-1e9, 1e9),
)
def test_a_condition_reads_back(name, sign, value):
    assert Condition.parse(f" {name} {sign} {value!r} ") == Condition(name, sign, value)


def test_bounds_are_a_dict_a_frame_or_a_path(study, tmp_path):
    frame = pd.DataFrame(
        [(n, *ends) for n, ends in BOUNDS.items()], columns=["name", "lower", "upper"]
    )
    frame.to_csv(path := tmp_path / "bounds.csv", index=False)
    fields = {name: {"lower": a, "upper": b} for name, (a, b) in BOUNDS.items()}
    for bounds in frame, path, str(path), fields:
        assert rx.open_frame(beams(), bounds=bounds).dataset.bounds == study.dataset.bounds


def test_files_are_written(study, tmp_path):
    study.export(tmp_path / "model.py")
    assert runpy.run_path(tmp_path / "model.py")["predict"]([15, 120]) == pytest.approx(380)
    study.export(tmp_path / "model.xlsx", "mass")
    assert (tmp_path / "model.xlsx").read_bytes().startswith(b"PK")
    study.report(tmp_path / "report.html")
    assert "DataFrame: stress" in (tmp_path / "report.html").read_text("utf-8")


def test_a_study_shows_itself_briefly_and_names_stay_text(study):
    assert repr(study) == "<Study 'DataFrame': 40 runs, 2 inputs, outputs mass, stress>"
    hostile = rx.open_frame(ridge_frame(names=HOSTILE, output=f"{HOSTILE[0]}y").iloc[:, :6])
    assert "<img" not in hostile._repr_html_()
    assert "&lt;img" in hostile._repr_html_()


@pytest.mark.parametrize("name", rx.__all__)
def test_every_exported_name_has_an_example_that_runs(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    runner = doctest.DocTestRunner()
    for example in doctest.DocTestFinder().find(getattr(rx, name), name):
        runner.run(example)
    assert (runner.failures, runner.tries > 0) == (0, True)
