"""Every question of the Design page on degenerate tables, with no browser."""

import queue

import numpy as np
import pytest
from bokeh.document import Document

from ridge_explorer.data.writing import csv_text
from ridge_explorer.state.session import Session
from ridge_explorer.study.bench import Bench
from ridge_explorer.study.sources import from_files
from ridge_explorer.study.study import Aim, Record
from ridge_explorer.ui.design.page import QUESTIONS, DesignPage

TABLES = {
    "one input": (20, 1, lambda x: x[:, 0] ** 2),
    "three runs": (3, 2, lambda x: x[:, 0]),
    "fewer runs than inputs": (6, 70, lambda x: x[:, 0]),
    "constant": (12, 3, lambda x: np.full(len(x), 0.1)),
    "huge": (20, 3, lambda x: 1e150 * (x[:, 0] + x[:, 1] ** 2)),
    "tiny": (20, 3, lambda x: 1e-150 * (x[:, 0] + x[:, 1] ** 2)),
}


def study_of(n_runs, n_inputs, function):
    x = np.random.default_rng(0).random((n_runs, n_inputs))
    header = [*(f"x{k}" for k in range(n_inputs)), "g", "f"]
    text = csv_text(header, np.column_stack([x, x[:, -1], function(x)]).tolist())
    return from_files([("runs.csv", text.encode())], inputs="x*", output="f")


@pytest.mark.parametrize("name", TABLES)
def test_every_question_is_answered(name, caplog):
    calls = queue.Queue()
    session = Session(Record(study_of(*TABLES[name])), calls.put)
    session.page = "design"

    def settle():
        while session.jobs.active:
            calls.get(timeout=60)()

    page = DesignPage(session)
    page.layout.get_root(Document())
    settle()
    page._review.aim = Aim(limits=(("g", True, 0.3),))
    for question in QUESTIONS:
        session.param.update(question=question.key, selection=(1,))
        for action in ("_for_value", "_optimise", "_propose"):
            getattr(page._views[question.key], action, settle)()
            settle()
    assert {design.question for design in session.designs} == {"target", "best", "next"}
    assert not session.notice
    assert not caplog.records


def test_a_logged_output_is_asked_and_answered_in_its_own_units():
    study = study_of(30, 2, lambda x: np.exp(3 * x[:, 0])).changed(logged=("f",))
    bench = Bench(study)
    point = bench.domain.normalise(np.array([0.5, 0.5]))
    assert bench.design("", point).predictions["f"][0] == pytest.approx(np.exp(1.5))
    assert bench.goal(Aim(limits=(("f", True, np.e),))).limits[0].value == pytest.approx(1)
