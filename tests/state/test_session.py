from dataclasses import replace

import pytest

from ridge_explorer import limits
from ridge_explorer.data.roles import assign
from ridge_explorer.ridge.race import Race
from ridge_explorer.state.explore import Exploration
from ridge_explorer.study.sources import demo
from ridge_explorer.study.study import Aim, Design
from tests.samples import ridge_frame, study_of


def with_upload(loop):
    visit = loop.visit()
    visit.session.open(lambda: study_of(ridge_frame()))
    loop.settle()
    return visit


def exploring(session):
    exploration = Exploration(session)
    session.param.watch(lambda *_: exploration.refresh(), ["study", "view", "start", "iteration"])
    exploration.refresh()
    return exploration


def test_explore_follows_the_session(loop):
    session = loop.visit(data="planted").session
    exploration = exploring(session)
    loop.settle()
    assert session.view.dimension == 2
    exploration.restart()
    loop.settle()
    assert isinstance(exploration.race, Race)
    session.param.update(start=1, iteration=3)
    loop.settle()
    assert exploration.shadows.captions[1].startswith("Fit from the identity start, iteration 3")
    session.look(dimension=1, gradient_runs=10)
    loop.settle()
    assert (exploration.race, exploration.estimate.n_runs) == (None, 10)


def test_switching_data_in_mid_fit_shows_nothing_of_the_old(loop):
    session = loop.visit().session
    exploration = exploring(session)
    session.look(iterations=1000)
    loop.until(lambda: session.view.dimension)
    exploration.restart()
    loop.until(lambda: exploration.race)
    session.open(lambda: study_of(ridge_frame()))
    loop.settle()
    assert exploration.race is None
    assert len(exploration.shadows.rows) == exploration.estimate.n_runs == 120


def test_work_on_old_data_ends_while_explore_is_hidden(loop):
    session = loop.visit().session
    exploration = Exploration(session)
    session.change(seed=9)
    loop.settle()
    exploration.refresh()
    session.study = demo("planted")
    loop.settle()
    assert (exploration.estimate, session.view.dimension) == (None, None)


def test_quick_changes_add_up_and_can_be_undone(loop):
    session = with_upload(loop).session
    session.exclude((3,))
    session.exclude((5,))
    loop.settle()
    session.notes = "kept"
    assert len(session.study.analysis().runs.rows) == 118
    session.undo()
    assert (session.study.settings.excluded, session.notes) == ((), "kept")
    session.undo()
    assert session.study is demo("airfoil")


def test_undo_and_redo_lose_no_notes(loop):
    session = with_upload(loop).session
    session.notes = "mine"
    assert not session.undoes_exclusion
    session.undo()
    assert (session.study, session.notes) == (demo("airfoil"), "")
    session.change(output="Lift")
    loop.settle()
    session.redo()
    assert (session.study.settings.output, session.notes) == ("y", "mine")


def test_notes_go_with_new_runs_of_the_same_table_only(loop):
    session = with_upload(loop).session
    session.notes = "mine"
    session.open(lambda: study_of(ridge_frame(50)))
    loop.settle()
    assert (session.notes, session.notice) == ("mine", "")
    session.open(lambda: demo("planted"))
    loop.settle()
    assert session.notes == "" and "Undo" in session.notice
    session.undo()
    assert session.notes == "mine"


def test_renaming_changes_names_everywhere_and_no_number(loop):
    session = with_upload(loop).session
    eigenvalues = session.study.analysis().subspace().eigenvalues.tolist()
    session.pinned = (Design("best", {"a": 0.5}, {"y": (2, 1, 3)}),)
    session.aims = {"y": Aim(limits=(("y", True, 0),), locked={"a": 0.5})}
    session.rename({"a": "span", "y": "drag"})
    loop.settle()
    analysis = session.study.analysis()
    assert (analysis.runs.domain.names[0], analysis.output) == ("span", "drag")
    assert analysis.subspace().eigenvalues.tolist() == eigenvalues
    assert session.pinned == (Design("best", {"span": 0.5}, {"drag": (2, 1, 3)}),)
    assert session.aims == {"drag": Aim(limits=(("drag", True, 0),), locked={"span": 0.5})}
    session.rename({"b": "span"})
    loop.settle()
    assert "same name" in session.notice and session.study.analysis() is analysis


def test_roles_that_make_no_study_wait_as_a_draft(loop):
    session = with_upload(loop).session
    study = session.study
    broken = replace(study.dataset, roles=assign(study.dataset.roles, list("abcde"), "ignored"))
    session.change_dataset(broken)
    loop.settle()
    assert (session.study, session.draft, bool(session.notice)) == (study, broken, True)


@pytest.mark.parametrize(
    "query",
    [
        {"n": "0"},
        {"n": "-1"},
        {"degree": "99"},
        {"degree": "2.5"},
        {"data": "../x"},
        {"page": "x"},
        {"output": "x"},
    ],
)
def test_the_url_meets_the_same_checks_as_the_widgets(loop, query):
    session = loop.visit(**query).session
    assert session.notice
    assert (session.view.degree, session.view.dimension, session.page) == (3, None, "explore")


def test_a_demo_link_keeps_nothing_on_the_server(loop):
    query = {"data": "airfoil", "output": "Lift", "page": "validate", "n": "3", "degree": "2"}
    assert loop.visit(**query).query == query


def test_a_reload_returns_to_the_upload_for_its_own_browser_only(loop):
    visit = with_upload(loop)
    visit.session.notes = "private"
    visit.close()
    stranger = loop.visit("two", **visit.query).session
    assert (stranger.study, stranger.notes) == (demo("airfoil"), "")
    again = loop.visit(**visit.query).session
    assert (again.study, again.notes) == (visit.session.study, "private")
    loop.now += 3600 * limits.KEPT_HOURS + 1
    assert "not kept" in loop.visit(**visit.query).session.notice


def test_the_oldest_closed_tabs_make_room(loop, monkeypatch):
    monkeypatch.setattr(limits, "KEPT_STUDIES", 2)
    visits = [loop.visit() for _ in range(3)]
    for visit in visits:
        visit.session.notes, loop.now = "note", loop.now + 1
        visit.close()
    assert [bool(loop.keeper.find("one", v.query["tab"])) for v in visits] == [False, True, True]


def test_followers_see_the_presenter_and_change_nothing(loop):
    presenter = with_upload(loop)
    presenter.share()
    token = presenter.sharing.token
    follower = loop.visit("two", follow=token)
    presenter.session.param.update(page="design", selection=(4,))
    loop.settle()
    assert (follower.session.page, follower.session.selection) == ("design", (4,))
    follower.session.look(dimension=3)
    assert presenter.session.view.dimension is None

    reloaded = loop.visit(**presenter.query)
    reloaded.session.notes = "after a reload"
    loop.settle()
    assert follower.session.notes == "after a reload"
    follower.take_copy()
    reloaded.session.page = "data"
    reloaded.stop_sharing()
    loop.settle()
    assert (follower.session.page, follower.session.study) == ("design", presenter.session.study)
    assert loop.visit("three", follow=token).session.study is demo("airfoil")
