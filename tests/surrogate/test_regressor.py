import numpy as np
import pytest
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import ridge_explorer as rx


def test_scikit_learn_estimator_checks():
    results = check_estimator(rx.RidgeSurrogate(), on_skip=None)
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
