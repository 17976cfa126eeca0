"""Lessons 5 and 6 on awkward tables: each ends in a result or a sentence, never an error."""

import queue

import numpy as np
import pandas as pd
import panel as pn
import pytest

from ridge_explorer.state.session import Session
from ridge_explorer.study.sources import from_files
from ridge_explorer.study.study import Record
from ridge_explorer.ui.learn.page import LearnPage


def table(n_runs=30, n_inputs=2, scale=1.0, gradients=True):
    points = np.random.default_rng(0).uniform(-1, 1, (n_runs, n_inputs))
    frame = pd.DataFrame(points, columns=[f"x{k}" for k in range(n_inputs)])
    frame["f"] = scale * np.exp(points.sum(axis=1) / 2)
    for k in range(n_inputs * gradients):
        frame[f"df/dx{k}"] = frame["f"] / 2
    return frame


def words(frame, lesson):
    waiting = queue.Queue()
    study = from_files([("runs.csv", frame.to_csv(index=False).encode())])
    session = Session(Record(study), waiting.put)
    session.param.update(page="learn", lesson=lesson)
    page = LearnPage(session)
    while session.jobs.active:
        waiting.get(timeout=60)()
    return " ".join(pane.object for pane in page.layout.select(pn.pane.HTML))


@pytest.mark.parametrize(
    ("frame", "convergence", "starts"),
    [
        (table(), "only rounding", "of 4 cells"),
        (table(scale=1e150), "final slope", "of 4 cells"),
        (table(scale=1e-150), "final slope", "of 4 cells"),
        (table(gradients=False), "uses no gradients", "of 4 cells"),
        (table(n_inputs=1), "two inputs", "at least 2 inputs"),
        (table(n_runs=3), "Eigenvalues compared: 1", "4 runs"),
        (table().filter(like="df/"), "final slope", "gradients alone"),
    ],
)
def test_awkward_tables(frame, convergence, starts):
    assert convergence in words(frame, "convergence")
    assert starts in words(frame, "starts")
