import threading

import numpy as np
import pytest

from ridge_explorer.errors import Cancelled, InputError
from ridge_explorer.progress import watched
from ridge_explorer.study import shadows
from ridge_explorer.study.cache import Cache, NotReady, ready_only
from ridge_explorer.study.diagnostics import start_warning
from ridge_explorer.study.fits import Fits
from ridge_explorer.study.settings import View
from ridge_explorer.study.sources import demo, from_model
from tests.samples import ridge_frame, study_of


@pytest.mark.parametrize("estimator", ["gradients", "quadratic", "auto"])
def test_held_out_runs_touch_neither_the_start_nor_the_fit(estimator):
    frame = ridge_frame().iloc[:, : None if estimator == "gradients" else 6]
    view = View(dimension=1, iterations=2, n_random=1)
    settings = {"estimator": estimator, "n_boot": 0}
    fits = Fits(study_of(frame, **settings).analysis(), view)
    frame.iloc[fits.split[1], 5:] *= 1.05
    other = Fits(study_of(frame, **settings).analysis(), view)
    assert (len(fits.split[0]), len(fits.split[1])) == (96, 24)
    assert np.array_equal(fits.eigenvectors()[:, 0], other.eigenvectors()[:, 0])
    assert np.array_equal(*([*f.multistart()][-1].fits[1].residuals for f in (fits, other)))


@pytest.mark.parametrize(
    ("view", "drawn", "openings"),
    [
        (View(1), (True, True), ("The paper's polynomial on", "Companion fit with n = 2")),
        (View(2), (True, True), ("Companion fit with n = 1", "The paper's polynomial on")),
        (View(3, companions=False), (False, False), ("The paper's polynomial on",) * 2),
        (View(3), (True, True), ("Companion fit",) * 2),
        (
            View(9, 5),
            (False, False),
            ("Runs along the active directions. Degree 5 with n = 9 needs",) * 2,
        ),
    ],
)
def test_each_shadow_says_which_fit_it_shows(view, drawn, openings):
    shown = shadows.before_fitting(Fits(demo("planted").analysis(), view))
    assert (shown.line.surface is not None, shown.plane.surface is not None) == drawn
    assert all(map(str.startswith, shown.captions, openings, strict=True))


def test_the_shadow_sharpens_along_a_curve():
    fits = Fits(study_of(ridge_frame()).analysis(), View(1, 2, method="varpro"))
    *_, multistart = fits.multistart()

    def scatter(iteration):
        shown = shadows.during_fits(fits, multistart, 1, iteration)
        line = shown.line
        return np.std(shown.values - np.interp(line.coordinates[:, 0], line.axes[0], line.surface))

    assert [start.kind for start in multistart.starts] == ["active", "identity"] + ["random"] * 10
    assert scatter(len(multistart.fits[1].steps) - 1) < 1e-3 * scatter(0)


def test_fits_that_would_take_too_much_memory_are_refused():
    with pytest.raises(InputError, match="12 fits of 2,380 terms would take 1,275 MB"):
        next(Fits(demo("airfoil").analysis(), View(13, 4)).multistart())


def test_a_sampled_model_is_analysed_like_any_table():
    analysis = from_model("counterexample", 500, 0, "latin").analysis()
    assert analysis.subspace().eigenvalues == pytest.approx([50 * np.pi**2, 25], rel=0.1)
    assert "beats the active" in start_warning(analysis)


def test_a_result_is_computed_once_for_many_threads():
    cache, calls, results = Cache(), [], []

    def compute():
        calls.append(threading.Event().wait(0.1))
        return "answer"

    threads = [
        threading.Thread(target=lambda: results.append(cache.get("k", compute))) for _ in range(5)
    ]
    for action in (threading.Thread.start, threading.Thread.join):
        for thread in threads:
            action(thread)
    assert (len(calls), results) == (1, ["answer"] * 5)


def test_a_stopped_result_is_not_remembered():
    def stopped():
        yield 1
        raise Cancelled

    cache = Cache()
    with pytest.raises(Cancelled):
        list(cache.stream("k", stopped))
    with ready_only(), pytest.raises(NotReady):
        cache.get("k", int)
    assert list(cache.stream("k", lambda: iter([1, 2]))) == [1, 2]
    assert list(cache.stream("k", stopped)) == [2]


@pytest.mark.parametrize("method", ["alternating", "varpro"])
def test_stopped_fits_carry_on_and_end_as_if_never_stopped(method):
    view = View(dimension=2, method=method, iterations=6, n_random=2)
    whole, stopped = (Fits(study_of(ridge_frame()).analysis(), view) for _ in range(2))
    *_, expected = whole.multistart()
    counts = []

    def interrupt(*_):
        if len(counts) >= 9:
            raise Cancelled

    with pytest.raises(Cancelled), watched(interrupt):
        counts += (sum(len(fit.steps) for fit in state.fits) for state in stopped.multistart())
    first, *_, last = stopped.multistart()
    assert sum(len(fit.steps) for fit in first.fits) == counts[-1] > counts[0]
    for found, fit in zip(last.fits, expected.fits, strict=True):
        np.testing.assert_array_equal(found.residuals, fit.residuals)
    preview = whole.at_the_starts()[1]
    np.testing.assert_allclose(*([fit.residuals[0] for fit in s.fits] for s in (preview, expected)))
