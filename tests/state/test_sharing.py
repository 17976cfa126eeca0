import pytest

from ridge_explorer.state import opening
from ridge_explorer.state.address import address_of
from ridge_explorer.state.session import READ_ONLY
from ridge_explorer.study import edits
from tests.samples import two_outputs


@pytest.fixture
def presenter(app):
    session = app.upload(two_outputs(), "shared.csv")
    session.type_notes("", "shown")
    session.share(True)
    return session


def test_followers_see_the_presenter_and_change_nothing(app, presenter):
    follower = app.open("other", follow=presenter.token)
    presenter.choose_output("y")
    app.settle()
    presenter.param.update(page="design", selection=(4,))
    app.settle()
    assert follower.screen == presenter.screen
    follower.look(dimension=3)
    for change in (
        lambda: follower.type_notes("shown", "erased"),
        lambda: follower.edit("Leave out", edits.leave_out, [1]),
        follower.undo,
    ):
        follower.notice = ""
        change()
        assert follower.notice == READ_ONLY
    follower.share(False)
    app.settle()
    assert (presenter.view.dimension, presenter.study.notes) == (None, "shown")
    assert (presenter.study.dataset.left_out, bool(presenter.token)) == ((), True)
    assert (address_of(follower), app.library.entries("other")) == ({"follow": presenter.token}, [])


def test_a_copy_is_the_followers_own(app, presenter):
    follower = app.open("other", follow=presenter.token)
    opening.take_copy(follower)
    follower.type_notes("shown", "mine")
    presenter.page = "data"
    presenter.share(False)
    app.settle()
    assert (follower.page, presenter.study.notes) == ("explore", "shown")
    assert app.restart(follower).study.notes == "mine"


@pytest.mark.parametrize("how", ["stop", "delete"])
def test_the_view_ends_for_everyone(app, presenter, how):
    token, ended = presenter.token, []
    follower = app.open("other", follow=token)
    follower.param.watch(ended.append, "ended")
    if how == "stop":
        presenter.share(False)
        assert app.reload(presenter).token is None
    else:
        app.library.delete("me", presenter.history.id)
    app.settle()
    assert ended
    for again in app.reload(follower), app.restart(follower):
        assert (again.study.title, again.following) == ("Transonic airfoil", False)
        assert "no longer shared" in again.notice


def test_a_link_is_to_one_study(app, presenter):
    follower, second_tab = (
        app.open("other", follow=presenter.token),
        app.open(**address_of(presenter)),
    )
    for session in presenter, second_tab:
        app.upload(two_outputs(9, seed=1), "secret.csv", session)
        assert (follower.study.title, session.token) == ("shared.csv", None)


def test_a_link_outlives_its_tab_and_the_server_and_can_still_be_stopped(app, presenter):
    again = app.restart(presenter)
    assert again.token == presenter.token
    assert app.open("other", follow=again.token).study.notes == "shown"
    again.share(False)
    assert app.restart(again).token is None
