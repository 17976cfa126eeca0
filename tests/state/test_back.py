"""Back and Forward, and what a stored study's address says."""

import pytest

from ridge_explorer.state.address import address_of, return_to
from tests.samples import study_of, two_outputs


@pytest.mark.parametrize("stored", [False, True])
def test_back_restores_the_output_and_the_tabs(app, stored):
    frame = two_outputs()
    session = app.upload(frame) if stored else app.showing(study_of(frame, inputs="a,b,c"))
    visited = []
    for page, question, tab, output in (
        ("explore", "", "one", "z"),
        ("explore", "", "overview", "y"),
        ("design", "", "overview", "y"),
        ("design", "best", "overview", "z"),
    ):
        session.param.update(page=page, question=question)
        session.look(tab=tab)
        session.choose_output(output)
        app.settle()
        visited.append((address_of(session), session.screen))
    for address, screen in visited[::-1]:
        return_to(session, address)
        app.settle()
        assert (address_of(session), session.screen) == (address, screen)

    bookmarked = app.open(default=session.study, **visited[1][0])
    app.settle()
    assert (bookmarked.output, bookmarked.view.tab) == ("y", "overview")


def test_back_to_another_studys_address_keeps_the_open_study(app):
    session = app.open(data="planted", page="data")
    earlier = address_of(session)
    app.upload(two_outputs(), session=session).page = "design"
    return_to(session, earlier)
    assert (session.study.title, session.page, session.notice) == ("runs.csv", "data", "")
