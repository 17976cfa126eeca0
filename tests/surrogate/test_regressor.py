import doctest
import os

import numpy as np
import pytest
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import ridge_explorer as rx
from ridge_explorer.surrogate import regressor


def test_scikit_learn_estimator_checks():
    order = {} if os.environ.get("THOROUGH") else {"degree": 2, "max_dimension": 1}
    results = check_estimator(rx.RidgeSurrogate(**order), on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 40


def test_in_a_pipeline_with_intervals():
    rng = np.random.default_rng(0)
    points = rng.uniform(0, 50, (1300, 4))
    values = (points @ [1, 2, 0, -1] / 50) ** 2 + 0.1 * rng.standard_normal(1300)
    pipeline = make_pipeline(StandardScaler(), rx.RidgeSurrogate()).fit(points[:300], values[:300])
    assert pipeline.score(points[300:], values[300:]) > 0.99
    model, new = pipeline[-1], pipeline[0].transform(points[300:])
    assert (model.profile_, model.dimension_, model.degree_) == ("polynomial", 1, 2)
    for level in (0.5, 0.9):
        lower, upper = model.predict_interval(new, level)
        covered = np.mean((lower < values[300:]) & (values[300:] < upper))
        assert covered == pytest.approx(level, abs=0.06)
    with pytest.raises(rx.InputError, match="level"):
        model.predict_interval(new, 90)


def test_the_standard_deviation_is_that_of_the_errors():
    rng = np.random.default_rng(0)
    points = rng.uniform(-1, 1, (1200, 2))
    values = points[:, 0] + 0.2 * rng.standard_normal(1200)
    model = rx.RidgeSurrogate(degree=1).fit(points[:200], values[:200])
    mean, sd = model.predict(points[200:], return_std=True)
    assert np.std((values[200:] - mean) / sd) == pytest.approx(1, abs=0.12)


def test_gradients_that_a_scaler_has_left_behind_are_reported():
    points = np.random.default_rng(0).uniform(0, 50, (40, 3))
    along = points @ [0.02, 0.04, -0.02]
    gradients = 2 * np.outer(along, [0.02, 0.04, -0.02])
    pipeline = make_pipeline(StandardScaler(), rx.RidgeSurrogate())
    with pytest.warns(UserWarning, match="gradients contradict"):
        pipeline.fit(points, along**2, ridgesurrogate__gradients=gradients)
    assert pipeline[-1].gradients_rejected_
    pipeline.fit(points, along**2, ridgesurrogate__gradients=gradients * pipeline[0].scale_)
    assert not pipeline[-1].gradients_rejected_


def test_the_docstring_example():
    results = doctest.testmod(regressor)
    assert results.attempted and not results.failed
