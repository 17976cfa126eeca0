"""The pages without a browser. Bokeh's models are built, so an error in a view shows in the log."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import panel as pn
import pytest
from bokeh.document import Document

from ridge_explorer.state import opening
from ridge_explorer.study import edits
from ridge_explorer.study.decisions import Condition, Design
from ridge_explorer.ui.data.checks import ChecksCard
from ridge_explorer.ui.data.page import DataPage
from ridge_explorer.ui.design.page import QUESTIONS, DesignPage
from ridge_explorer.ui.explore.page import ExplorePage
from ridge_explorer.ui.number_field import NumberField
from ridge_explorer.ui.validate.page import ValidatePage
from tests.brackets import brackets
from tests.samples import degenerate_frames, study_of, two_outputs

ANSWERS = Path(__file__).parents[1] / "cases" / "answers"
TABLES = {
    "one input": (20, 1, lambda x: x[:, 0] ** 2),
    "three runs": (3, 2, lambda x: x[:, 0]),
    "fewer runs than inputs": (6, 70, lambda x: x[:, 0]),
    "constant": (12, 3, lambda x: np.full(len(x), 0.1)),
    "huge": (20, 3, lambda x: 1e150 * (x[:, 0] + x[:, 1] ** 2)),
    "tiny": (20, 3, lambda x: 1e-150 * (x[:, 0] + x[:, 1] ** 2)),
}


def table(n_runs, n_inputs, function):
    x = np.random.default_rng(0).random((n_runs, n_inputs))
    return pd.DataFrame(x).add_prefix("x").assign(g=x[:, -1], f=function(x))


def words(page):
    return " ".join(pane.object for pane in page.layout.select(pn.pane.HTML))


def ask(app, session, page, key):
    session.question = key
    app.settle()
    return page._views[key]


def test_degenerate_tables_on_every_page(app, caplog):
    session = app.open(data="planted")
    kinds = {
        "explore": ExplorePage,
        "data": DataPage,
        "validate": ValidatePage,
        "design": DesignPage,
    }
    pages = {name: kind(session) for name, kind in kinds.items()}
    pages["explore"].last_step()
    for title, frame in degenerate_frames().items():
        app.upload(frame, f"{title}.csv", session)
        assert session.study.title == f"{title}.csv"
        for name, page in pages.items():
            session.page = name
            app.settle()
            session.look(started=name == "explore", iterations=2)
            app.settle()
            assert re.findall(r"[^>]*…<", words(page)) == []
    assert not caplog.records


@pytest.mark.parametrize(
    "titles", [list(TABLES)[:-2], pytest.param(list(TABLES)[-2:], marks=pytest.mark.thorough)]
)
def test_every_question_is_answered_on_degenerate_tables(app, caplog, titles):
    session = app.open(data="planted", page="design")
    page = DesignPage(session)
    page.layout.get_root(Document())
    for shape in map(TABLES.get, titles):
        opening.load(
            session,
            lambda s=shape: opening.begin(session, study_of(table(*s), inputs="x*", output="f")),
        )
        app.settle()
        page._review.set_objective(constraints=(Condition("g", ">=", 0.3),))
        session.selection = (1,)
        for question in QUESTIONS:
            view = ask(app, session, page, question.key)
            for action in ("for_value", "optimise", "propose"):
                getattr(view, action, app.settle)()
                app.settle()
        assert (session.answers.keys(), session.notice) == ({"target", "best"}, "")
        assert session.study.document.proposed
    assert not caplog.records


def every_page(app, frame):
    """What Explore, Validate and each Design tab say of a table."""
    session = app.upload(frame)
    session.edit("Confirm", edits.confirm_roles)
    said = {}
    for name, kind in ("explore", ExplorePage), ("validate", ValidatePage), ("design", DesignPage):
        session.page = name
        getattr(page := kind(session), "last_step", lambda: None)()
        app.settle()
        said[name] = words(page)
    for question in QUESTIONS:
        ask(app, session, page, question.key)
        said[question.key] = words(page)
    return said


def test_an_optimum_on_the_floor_says_so(app):
    x = np.random.default_rng(0).uniform(-1, 1, (60, 3))
    y = np.maximum(x[:, 0] + 0.7 + 0.3 * np.sin(40 * x[:, 2]), 0)
    session = app.showing(study_of(pd.DataFrame(x).add_prefix("x").assign(y=y), inputs="x*"))
    session.page = "design"
    ask(app, session, page := DesignPage(session), "best")
    assert "floor; a real run could give 0." in words(page)


def test_validate_offers_the_suggested_n_before_explore_is_opened(app):
    x = np.random.default_rng(0).uniform(-1, 1, (60, 4))
    session = app.upload(pd.DataFrame(x).add_prefix("x").assign(y=x[:, 0] * x[:, 1]))
    session.edit("Confirm", edits.confirm_roles)
    session.page = "validate"
    page = ValidatePage(session)
    app.settle()
    assert "The best ridge of 2 directions" in words(page)
    assert [field.value for field in page.layout.select(NumberField)] == [2, 3]


@pytest.mark.thorough
def test_validate_does_one_slow_thing_at_a_time_and_gives_each_ridges_miss(app):
    x = np.random.default_rng(0).uniform(-1, 1, (40, 2))
    frame = pd.DataFrame(x).add_prefix("x").assign(z=x[:, 0], y=x[:, 0] + 2 * x[:, 1] ** 2)
    session, running = app.showing(study_of(frame, inputs="x*"), page="validate", n="1"), []
    session.jobs.param.watch(lambda e: running.append({job.label for job in e.new}), "active")
    page = ValidatePage(session)
    app.settle()
    slow = ["Ranking the inputs", "Comparing polynomials", "Trying fewer runs"]
    assert max(len(jobs & {*slow}) for jobs in running) == 1
    assert list(dict.fromkeys(job for jobs in running for job in jobs & {*slow})) == slow
    miss = float(re.search(r"1 direction typically misses by ([\d.]+)\.", words(page))[1])
    explained = session.analysis.validation().r2_by_dimension[0]
    assert 1 - miss**2 / frame.y.var(ddof=0) == pytest.approx(explained, abs=0.005)
    for output in "zy":  # The second is known already.
        session.choose_output(output)
        app.settle()
        assert "The framed polynomial" in words(page) and "computed after" not in words(page)


def test_designs_tabs_answer_unasked_and_leave_the_study_as_it_is(app):
    frame = table(20, 2, lambda x: x[:, 0] - 2 * x[:, 1])
    study = study_of(frame.assign(f=frame.f - frame.f.min() + 0.001), inputs="x*", output="f")
    session = app.showing(study, page="design")
    page, document = DesignPage(session), session.study.document
    assert (len(ask(app, session, page, "target").designs), session.what_if) == (5, None)
    (optimum,) = ask(app, session, page, "best").designs
    assert session.what_if == tuple(optimum.inputs.values())
    assert optimum.predictions["f"][0] < 0 and "No run is below zero" in words(page)
    ask(app, session, page, "tolerances")
    sd = float(re.search(r"f has a standard deviation of ([\d.]+)\.", words(page))[1])
    spans = np.ptp(study.dataset.table.matrix(["x0", "x1"], np.arange(20)), axis=0)
    assert sd == pytest.approx(np.hypot(*spans * [0.01, 0.02]), rel=0.05)
    runs = ask(app, session, page, "next")
    shown = [design.inputs for design in runs._list._designs]
    assert (len(shown), session.study.document, session.stored) == (5, document, False)
    runs.propose()
    app.settle()
    assert [design.inputs for design in session.study.document.proposed] == shown


def test_every_page_has_one_error_and_one_n_and_advises_nothing_worse(app):
    said = every_page(app, pd.read_csv(ANSWERS / "friedman.csv"))
    text = " ".join(said.values())
    stated = r"(?:It typically misses by|held-out error of|error is|in use by) (\d\.\d+)[ ,.]"
    errors = re.findall(stated, text)
    assert len(errors) > 6 and len(set(errors)) == 1
    assert "No. The framed polynomial" in said["validate"]
    assert not re.search(r"R² \d", said["validate"])
    assert set(re.findall(r"Suggested n = (\d+)", text)) == {"4"}
    assert "4 directions carry" in said["explore"] and "ridge of 4 directions" in said["validate"]
    assert re.search(r"safe to freeze: x[678], x[678], x[678]\.", said["freeze"])


def test_on_noise_every_page_says_that_the_model_cannot_support_it(app):
    said = every_page(app, table(60, 4, lambda x: np.sin(1e4 * x.sum(axis=1))).drop(columns="g"))
    assert "too poorly to rank the inputs" in said.pop("validate")
    assert [page for page, text in said.items() if "The model of f is poor" not in text] == []


def test_every_question_is_answered_with_every_kind_of_input(app, caplog):
    session = app.upload(brackets(60))
    session.page, session.selection = "design", (1,)
    session.look(colour_by="Material")
    session.edit("Scatter", edits.set_tolerances, {"Thickness": 0.1, "Ribs": 0.3})
    session.edit("Lock", edits.set_objective, session.output, locked={"Gusset": "yes"})
    page = DesignPage(session)
    page.layout.get_root(Document())
    for question in QUESTIONS:
        view = ask(app, session, page, question.key)
        for action in ("for_value", "optimise", "propose"):
            getattr(view, action, app.settle)()
            app.settle()
        assert re.findall(r"[^>]*(?:…<|could not be computed)", words(page)) == []
    found = [design for answer in session.answers.values() for design in answer.designs]
    assert {d.inputs["Gusset"] for d in (*found, *session.study.document.proposed)} == {"yes"}
    assert (len(found), session.notice, caplog.records) == (6, "", [])
    assert "aluminium" in session.study.apply(edits.pin, found[0]).report_bytes().decode()


def test_frozen_inputs_a_target_and_a_probabilitys_limit_are_kept(app):
    session = app.upload(two_outputs())
    session.page = "design"
    page = DesignPage(session)
    ask(app, session, page, "freeze")._frozen.widget.value = ["b"]
    ask(app, session, page, "probability")._fields._rows[0]._value.widget.value = "0.75"
    ask(app, session, page, "target")._value.widget.value = "0.125"
    app.settle()
    again = app.restart(session)
    page = DesignPage(again)
    target = ask(app, again, page, "target")
    assert target._value.widget.value == "0.125"
    assert target.designs[0].label == "z = 0.125 (1)"
    assert ask(app, again, page, "freeze")._frozen.widget.value == ["b"]
    assert ask(app, again, page, "probability")._fields._rows[0]._value.widget.value == "0.75"


def test_of_many_outputs_only_those_that_a_question_needs_are_fitted(app):
    frame = two_outputs()[list("abc")]
    outputs = {f"y{k}": frame.a + k * frame.b for k in range(60)}
    study = study_of(frame.assign(**outputs), inputs="a,b,c")
    session = app.showing(study, page="design", question="best")
    page = DesignPage(session)
    session.edit("Constrain", edits.set_objective, "y59", constraints=(Condition("y3", "<", 0),))
    ask(app, session, page, "best").optimise()
    app.settle()
    assert (
        session.study.contents().models.keys()
        == session.answers["best"].designs[0].predictions.keys()
        == {"y59", "y3"}
    )


@pytest.mark.thorough
def test_a_pending_or_failed_run_lies_where_a_finished_one_with_its_inputs_does(app):
    frame = two_outputs()
    study = study_of(pd.concat([frame, frame[3:4].assign(z=np.nan)]), inputs="a,b,c", output="z")
    study = study.apply(edits.propose, [Design("", frame.iloc[7][:3].to_dict())])
    session = app.showing(study)
    for name, kind, plots in ("explore", ExplorePage, "shadow"), ("design", DesignPage, "point"):
        session.page = name
        getattr(page := kind(session), "last_step", lambda: None)()
        app.settle()
        session.look(colour_by="a" if name == "design" else "b")
        find = page.layout.get_root(Document()).select_one
        runs = find({"name": plots}).data
        for marks, row in ("failed", 3), ("pending", 7):
            places = find({"name": f"{plots}-{marks}"}).data
            for column in "along", "first", "second":
                assert places[column] == pytest.approx([runs[column][row]], abs=1e-6)


def test_freezing_an_input_drops_the_optimum_and_binds_the_next_one_and_the_best_run(app):
    frame = two_outputs()
    frame.loc[5, ["c", "z"]] = 0.0, frame.a[5]
    study = study_of(frame, inputs="a,b,c", output="z", bounds=dict.fromkeys("abc", (-1, 1)))
    session = app.showing(study, page="design")
    best = ask(app, session, page := DesignPage(session), "best")
    for frozen, run in ((), frame.z.idxmin()), (("c",), 5):
        session.edit("Freeze", replace, frozen=frozen)
        app.settle()
        assert f" is {run + 1}, with {frame.z[run]:.4g}." in words(page)
    assert best.designs[0].inputs["c"] == 0


@pytest.mark.thorough
def test_designs_in_a_narrow_range_have_digits_and_pins_have_names_that_tell_them_apart(app):
    frame = two_outputs().assign(a=lambda f: 101325 + 25 * f.a, z=lambda f: 101325 + f.z)
    session = app.showing(study_of(frame, inputs="a,b,c", output="z"), page="design")
    page = DesignPage(session)
    runs = ask(app, session, page, "point")._table.content
    for name in "az":
        shown = {row[0]: float(row[runs["header"].index(name)]) for row in runs["rows"]}
        assert shown["1"] == pytest.approx(frame[name][0], abs=np.ptp(frame[name]) / 200)
    best = ask(app, session, page, "best")
    for c in 0.25, -0.5:
        page._review.set_objective(locked={"c": c})
        app.settle()
        best.optimise()
        app.settle()
        best._list._pin()
    table = best._list._table.content
    a = float(table["rows"][0][table["header"].index("a")])
    assert a == pytest.approx(best.designs[0].inputs["a"], abs=0.1)

    pinned = ask(app, session, page, "pinned")
    for typed, second in ("Least z, at c = 0.25", "Least z, at c = -0.5"), ("Plan B", "Plan B"):
        pinned._name.widget.value = typed
        app.settle()
        assert [design.label for design in session.study.pinned] == ["Least z, at c = 0.25", second]

    session.choose_output("y")
    best = ask(app, session, page, "best")
    assert list(best._fields._sense.widget.options) == ["Least y", "Most y"]
    assert [design.label for design in best.designs] == ["Least y"]


def test_every_failed_run_is_listed_by_name_and_a_refusal_goes_with_the_next_edit(app):
    frame = two_outputs().assign(case=[f"B-{k}" for k in range(40)])
    frame.loc[3:13, "z"] = np.nan
    session = app.showing(study_of(frame, inputs="a,b,c", output="z"), page="data")
    checks = ChecksCard(session)
    app.settle()
    assert re.findall(r"B-\d+", words(checks))[:11] == [f"B-{k}" for k in range(3, 14)]
    checks._excluded.widget.value = "B-99"
    assert "B-99" in session.notice
    checks._excluded.widget.value = "B-20"
    app.settle()
    assert (session.study.dataset.left_out_rows, session.notice) == ((20,), "")


def test_the_count_of_runs_follows_the_study_when_the_findings_are_alike(app):
    session = app.open(data="planted", page="data")
    checks = ChecksCard(session)
    app.settle()
    app.upload(two_outputs(), session=session)
    assert "40 runs used" in words(checks)
    opening.open_demo(session, "planted")
    app.settle()
    assert "300 runs used" in words(checks)


def test_a_logged_output_is_asked_and_answered_in_its_own_units():
    study = study_of(table(30, 2, lambda x: np.exp(3 * x[:, 0])), inputs="x*", log=True)
    assert study.predict({"x0": 0.5, "x1": 0.5}).f.item() == pytest.approx(np.exp(1.5))
    assert study.optimum(minimize="f", limits=f"f >= {np.e}").x0 == pytest.approx(1 / 3, abs=1e-4)
