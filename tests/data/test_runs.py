import numpy as np
import pandas as pd
import pytest

from ridge_explorer.data.domain import Density
from ridge_explorer.data.findings import findings
from ridge_explorer.data.guessing import guess_roles
from ridge_explorer.data.runs import identifiers, prepare_runs
from ridge_explorer.data.table import from_frame
from ridge_explorer.errors import InputError

BOUNDS = {"x1": Density("uniform", 10, 30), "x2": Density("uniform", 0, 0.5)}


@pytest.fixture
def frame():
    x1, x2 = np.random.default_rng(0).uniform([10, 0], [30, 0.5], (60, 2)).T
    y = np.exp(x1 / 20 + x2)
    return pd.DataFrame({"x1": x1, "x2": x2, "y2": x1 * x2, "y": y, "dy/dx1": y / 20, "dy/dx2": y})


def prepare(frame, bounds=BOUNDS, output="y", **options):
    table = from_frame(frame)
    return prepare_runs(table, guess_roles(table).roles, bounds, output, **options)


def found(frame, bounds=BOUNDS, **options):
    runs = prepare(frame, bounds, **options)
    return {finding.kind: finding for finding in findings(from_frame(frame), runs)}


def test_logging_an_output_logs_its_gradients(frame):
    runs = prepare(frame, log_output=True)
    assert runs.label == "ln y"
    np.testing.assert_allclose(runs.values, 1.25 + runs.points @ [0.5, 0.25])
    np.testing.assert_allclose(runs.gradients, [[0.5, 0.25]] * 60)
    frame.loc[4, "y"] = 0
    with pytest.raises(InputError, match="row 5 holds 0"):
        prepare(frame, log_output=True)


@pytest.mark.parametrize("size", [1e-140, 1e-9, 1e9, 1e140])
def test_units_do_not_matter(frame, size):
    changed = frame.assign(x1=(frame.x1 + 7) * size, **{"dy/dx1": frame["dy/dx1"] / size})
    runs, same = prepare(frame, {}), prepare(changed, {})
    np.testing.assert_allclose(same.points, runs.points, atol=1e-12)
    np.testing.assert_allclose(same.gradients, runs.gradients)
    assert not found(changed, {})


def test_a_run_fails_for_one_output_only(frame):
    frame.loc[3, "y"], frame.loc[5, "y"], frame.loc[8, "x1"] = np.nan, -1, np.nan
    runs = prepare(frame, {}, failed=-1, excluded=[0])
    assert runs.failed_rows.tolist() == [3, 5, 8]
    assert len(runs.rows) == 56
    other = prepare(frame, {}, "y2", excluded=[0])
    assert (other.failed_rows.tolist(), other.gradients, other.domain) == ([8], None, runs.domain)


def test_a_run_without_its_gradient_keeps_its_value(frame):
    frame.loc[2, "dy/dx2"] = np.nan
    assert np.isnan(prepare(frame).gradients).sum(axis=1).tolist() == [0, 0, 2] + [0] * 57
    assert found(frame)["missing-gradients"].rows == (2,)


def test_inconsistent_gradients_are_used_only_on_request(frame):
    frame[["dy/dx1", "dy/dx2"]] *= -1
    assert prepare(frame).gradients is None
    assert "not used" in found(frame)["inconsistent"].message
    forced = prepare(frame, gradient_units="normalised")
    np.testing.assert_array_equal(forced.gradients, frame[["dy/dx1", "dy/dx2"]])


def test_gradients_alone(frame):
    runs = prepare(frame[["dy/dx1", "dy/dx2"]], output=None)
    assert (runs.points, runs.values, runs.check, runs.domain.names) == (
        None,
        None,
        None,
        ("x1", "x2"),
    )
    np.testing.assert_allclose(runs.gradients, frame[["dy/dx1", "dy/dx2"]] * [10, 0.25])


def test_constant_inputs_are_set_aside_by_name(frame):
    frame.insert(1, "x3", 4.0)
    assert prepare(frame).domain.names == ("x1", "x2")
    assert prepare(frame).gradients.shape == (60, 2)
    assert "x3" in found(frame)["constant"].message


def test_failure_codes(frame):
    frame.loc[[4, 9, 20], "y"] = -999
    finding = found(frame)["failure-code"]
    assert (finding.rows, finding.value) == ((4, 9, 20), -999)
    assert set(found(frame, failed=-999)) == {"failed"}


def test_duplicates_share_a_group(frame):
    frame.loc[30] = frame.loc[6]
    assert prepare(frame).groups[30] == 6
    assert found(frame)["duplicates"].rows == (30,)


def test_strays(frame):
    frame.loc[11, "x1"] = 20_000
    assert found(frame)["outside"].rows == found(frame, {})["outliers"].rows == (11,)
    assert not found(frame, {}, excluded=[11])
    frame.loc[11, "x1"] = -1
    with pytest.raises(InputError, match="Row 12 has x1 = -1"):
        prepare(frame, {"x1": Density("loguniform", 10, 30)})


def test_odd_designs(frame):
    frame = frame[["x1", "x2", "y"]]
    assert "x1 and x2" in found(frame.assign(x2=frame.x1 + frame.x2), {})["correlated"].message
    assert set(found(frame.assign(x2=10 ** (8 * frame.x2)), {})) == {"log-uniform"}


def test_a_dominant_run(frame):
    frame.loc[17, "dy/dx2"] *= 100
    assert found(frame)["dominant"].rows == (17,)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"excluded": range(60)}, "Every run"),
        ({"excluded": range(59)}, "At least 2 runs"),
        ({"excluded": [60]}, "from 1 to 60"),
        ({"output": "x1"}, "not an output"),
    ],
)
def test_refusals(frame, options, message):
    with pytest.raises(InputError, match=message):
        prepare(frame, **options)


def test_identifiers(frame):
    for extra, first in ({}, "1"), ({"case": range(100, 160)}, "100"):
        table = from_frame(frame.assign(**extra))
        assert identifiers(table, guess_roles(table).roles)[0] == first
