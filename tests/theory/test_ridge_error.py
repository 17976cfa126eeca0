import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ridge_explorer as rx

ANGLES = np.linspace(0, np.pi, 500)


def closed_form(a, w, angles):
    c, s = np.cos(angles), np.sin(angles)
    wave = (1 - np.exp(-2 * w**2)) / 2 - np.exp(-((w * c) ** 2)) * (
        1 - np.exp(-2 * (w * s) ** 2)
    ) / 2
    return ((a * s) ** 2 + wave - 2 * a * w * s * c * np.exp(-(w**2) / 2)) / 2


def test_the_papers_example_at_500_angles():
    errors = rx.ridge_error(lambda x1, x2: 5 * x1 + np.sin(10 * np.pi * x2), ANGLES)
    assert errors == pytest.approx(closed_form(5, 10 * np.pi, ANGLES), abs=1e-8)


@given(st.floats(0, 20), st.floats(0.1, 100))
def test_any_slope_and_frequency(a, w):
    angles = np.radians([0, 1, 40, 88.5, 90, 150])
    errors = rx.ridge_error(lambda x1, x2: a * x1 + np.sin(w * x2), angles)
    assert errors == pytest.approx(closed_form(a, w, angles), abs=1e-6)


@pytest.mark.parametrize("rate", [0.5, 3.0])
def test_growth_far_out_in_the_tails(rate):
    angles = ANGLES[50::50]
    exact = (np.exp(2 * rate**2) - np.exp(rate**2 * (1 + np.cos(angles) ** 2))) / 2
    assert rx.ridge_error(lambda x1, x2: np.exp(rate * x1), angles) == pytest.approx(exact, 1e-8)


@pytest.mark.parametrize(("scale", "shift"), [(1e-100, 0), (1e100, 0), (1, 1e8)])
def test_units_do_not_matter(scale, shift):
    errors = rx.ridge_error(lambda x1, x2: scale * x1 * x2 + shift, [0, np.pi / 4])
    assert errors / scale**2 == pytest.approx([0.5, 0.25], rel=1e-6)


def test_shapes_follow_the_angles():
    assert rx.ridge_error(lambda x1, x2: 3.0, 0.5) == 0
    assert rx.ridge_error(np.add, np.zeros((2, 3))).shape == (2, 3)
    assert rx.ridge_error(np.add, []).shape == (0,)


@pytest.mark.parametrize(
    ("f", "angles", "cause"),
    [
        (np.add, [np.nan], "angles"),
        (lambda x1, x2: x1 * np.nan, [0], "finite"),
        (lambda x1, x2: x1[0], [0], "one value per point"),
        (lambda x1, x2: np.sign(x1 - 0.3), [1], "smooth"),
        (lambda x1, x2: np.exp((x1**2 + x2**2).clip(max=1300) / 4), [0], "grows too fast"),
    ],
)
def test_bad_input_names_its_cause(f, angles, cause):
    with pytest.raises(rx.InputError, match=cause):
        rx.ridge_error(f, angles)
