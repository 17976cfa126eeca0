import pytest

from ridge_explorer.state import opening
from ridge_explorer.state.address import address_of
from ridge_explorer.state.explore import Exploration
from ridge_explorer.study import edits
from tests.samples import ridge_frame, two_outputs


def exploring(session):
    exploration = Exploration(session)
    watched = ["analysis", "view", "start", "iteration"]
    session.param.watch(lambda *_: exploration.refresh(), watched)
    exploration.refresh()
    return exploration


def test_explore_follows_the_session(app):
    session = app.open(data="planted")
    exploration = exploring(session)
    app.settle()
    assert session.view.dimension == 2
    exploration.restart()
    app.settle()
    assert len(exploration.multistart.value.fits) == 12
    session.param.update(start=1, iteration=3)
    app.settle()
    caption = exploration.shadows.value.captions[1]
    assert caption.startswith("The paper's fit from the identity start, iteration 3")
    session.look(dimension=1, gradient_runs=10)
    app.settle()
    assert (exploration.multistart.value, exploration.estimate.value.n_runs) == (None, 10)


def test_switching_data_in_mid_fit_shows_nothing_of_the_old(app):
    session = app.open(data="planted", iterations="1000")
    exploration = exploring(session)
    app.until(lambda: session.view.dimension)
    exploration.restart()
    app.until(lambda: exploration.multistart.value)
    app.upload(ridge_frame(), session=session)
    assert exploration.multistart.value is None
    assert len(exploration.shadows.value.rows) == exploration.estimate.value.n_runs == 120


def test_work_on_old_data_ends_while_explore_is_hidden(app):
    session = app.upload(ridge_frame())
    exploration = Exploration(session)
    exploration.refresh()
    opening.open_demo(session, "planted")
    app.settle()
    assert (exploration.estimate.value, session.view.dimension) == (None, None)


def test_quick_edits_add_up_and_are_undone_one_by_one(app):
    session = app.upload(two_outputs())
    for row in 3, 5:
        session.edit("Leave out", edits.leave_out, [row])
    app.settle()
    assert len(session.analysis.runs.rows) == 38
    for step, left_out in (session.undo, (3,)), (session.undo, ()), (session.redo, (3,)):
        step()
        app.settle()
        assert session.study.dataset.left_out_rows == left_out


def test_the_output_stays_chosen_through_a_rename_and_its_undo(app):
    session = app.upload(two_outputs())
    session.choose_output("y")
    app.settle()
    model = session.analysis.surrogate()
    session.edit("Rename", edits.rename_columns, {"y": "drag"})
    app.settle()
    assert (session.output, session.analysis.fitted) == ("drag", model)
    session.undo()
    app.settle()
    assert session.output == "y"
    session.edit("Rename", edits.rename_columns, {"b": "a"})
    assert "same name" in session.notice


def test_an_output_with_no_runs_is_refused(app):
    session = app.upload(two_outputs().assign(y=lambda f: f.y.where(f.index < 1)))
    opening.edit_columns(session, "Set roles", edits.set_roles, ["y"], "output")
    app.settle()
    session.choose_output("y")
    app.settle()
    assert (session.output, "At least 2 runs" in session.notice) == ("z", True)


def test_roles_that_make_no_study_wait_as_a_draft(app):
    session = app.upload(two_outputs())
    study = session.study
    opening.edit_columns(session, "Set roles", edits.set_roles, list("abc"), "ignored")
    app.settle()
    assert (session.study, session.draft.inputs, bool(session.notice)) == (study, [], True)
    opening.edit_columns(session, "Set roles", edits.set_roles, ["b"], "input")
    app.settle()
    assert (session.study.inputs, session.draft, session.notice) == (["b"], None, "")


@pytest.mark.parametrize(
    "query",
    [
        *({"n": "0"}, {"n": "-1"}, {"degree": "99"}, {"degree": "2.5"}, {"method": "x"}),
        *({"data": "../x"}, {"page": "x"}, {"output": "x"}, {"study": "x"}, {"follow": ""}),
    ],
)
def test_the_address_meets_the_same_checks_as_the_widgets(app, query):
    session = app.open(**query)
    assert session.notice
    assert (session.view.degree, session.view.dimension, session.page) == (3, None, "explore")


def test_looking_at_a_demo_stores_nothing_and_its_address_has_the_view(app, home):
    query = {"data": "airfoil", "output": "Lift", "page": "validate", "n": "3", "degree": "2"}
    session = app.open(**query, method="varpro")
    session.param.update(selection=(4, 5), what_if=(0.0,) * 18)
    assert address_of(session) == query | {"method": "varpro"}
    session.choose_output("Drag")
    app.settle()
    assert (app.library.entries("me"), home.exists()) == ([], False)
