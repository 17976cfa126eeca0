"""Explore's other tabs without a browser."""

import re

import numpy as np
import pandas as pd
import pytest
from bokeh.document import Document

from ridge_explorer.ui.data.page import DataPage
from ridge_explorer.ui.explore.page import ExplorePage
from tests.brackets import brackets
from tests.samples import degenerate_frames
from tests.ui.test_pages import words

TIMES = np.linspace(0, 1, 15)


def with_curve(frame, heights):
    curves = pd.DataFrame(np.outer(heights, np.sin(3 * TIMES)), frame.index)
    return frame.join(curves.set_axis([f"T at time={t:.3f}" for t in TIMES], axis=1))


def awkward_frames():
    x = pd.DataFrame(np.random.default_rng(0).random((12, 3)), columns=["a", "b", "$$c<i>"])
    mixed = brackets(40)
    yield "one input", with_curve(x[["a"]], x.a**2 + 1)
    yield "five runs", with_curve(x[:5], x.a[:5] ** 2 + x.b[:5])
    yield "huge", with_curve(x.assign(f=1e150 * x.a * x.b, g=1e-150 * x.b**2), 1e150 * x.a**2)
    yield "gaps", with_curve(x.assign(f=x.b**2), (x.a + x.b**2).where(x.a > 0.2))
    yield "mixed", with_curve(mixed, mixed.iloc[:, -1] ** 0.5)


def visit_every_tab(app, frames):
    session = app.open(data="planted")
    explore, data = ExplorePage(session), DataPage(session)
    explore.last_step()
    explore.layout.get_root(Document())
    for title, frame in frames:
        app.upload(frame, f"{title}.csv", session)
        assert session.study.title == f"{title}.csv"
        for tab in "several", "overview", "curves":
            session.page = "explore"
            session.look(tab=tab)
            app.settle()
            assert re.findall(r"[^>]*…<|could not be computed", words(explore)) == []
        session.page = "data"
        app.settle()
        yield session, words(explore) + words(data)


@pytest.mark.thorough
def test_awkward_curves_and_degenerate_tables_on_every_tab(app, caplog):
    for session, _ in visit_every_tab(app, awkward_frames()):
        assert session.study.curves == ["T"]
    assert len(list(visit_every_tab(app, degenerate_frames().items()))) > 3
    assert not caplog.records


def test_the_chosen_outputs_are_in_the_address(app):
    session = app.open(data="planted")
    session.look(tab="several", together=("a, b", "null"), shared_dimension=3, curve="7")
    assert app.reload(session).view == session.view
    assert "together=[" in app.open(data="planted", together="[").notice
