"""Lessons 5 and 6 on awkward tables: each ends in a result or a sentence, never an error."""

import numpy as np
import pandas as pd
import pytest

from tests.learn.opened import Opened
from tests.samples import study_of


def table(n_runs=30, n_inputs=2, scale=1.0, gradients=True):
    points = np.random.default_rng(0).uniform(-1, 1, (n_runs, n_inputs))
    frame = pd.DataFrame(points, columns=[f"x{k}" for k in range(n_inputs)])
    frame["f"] = scale * np.exp(points.sum(axis=1) / 2)
    for k in range(n_inputs * gradients):
        frame[f"df/dx{k}"] = frame["f"] / 2
    return frame


def words(app, frame, lesson):
    session = app.showing(study_of(frame), page="learn", lesson=lesson, random="1", draws="5")
    return Opened(app, session).says()


@pytest.mark.parametrize(
    ("frame", "convergence", "starts"),
    [
        (table(), "only rounding", "of 4 cells"),
        (table(scale=1e150), "final slope", "of 4 cells"),
        (table(scale=1e-150), "final slope", "of 4 cells"),
        (table(gradients=False), "has no gradients. Eigenvalues compared: 18", "of 4 cells"),
        (table(n_inputs=1), "two inputs", "at least 2 inputs"),
        (table(n_runs=3), "Eigenvalues compared: 1", "4 training runs"),
        (table().filter(like="df/"), "final slope", "gradients alone"),
    ],
)
def test_awkward_tables(app, frame, convergence, starts):
    assert convergence in words(app, frame, "convergence")
    assert starts in words(app, frame, "starts")
