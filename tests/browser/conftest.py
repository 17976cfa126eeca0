"""Every browser test fails on an error in the browser, an outside request or a server traceback."""

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.harness import Tab, launch, serving
from tests.samples import ridge_frame


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("server") / "log") as running:
        yield running


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture(scope="session")
def profiles():
    """Browser profiles that no test is using. They are kept for their cache of the scripts."""
    return []


@pytest.fixture
def new_tab(server, browser, profiles):
    """Makes tabs, each as a new visitor or else `beside` another. Call `.open(query)` on one."""
    tabs, used = [], []

    def make(size=(1440, 900), url=None, beside=None):
        if not beside:
            used.append(profiles.pop() if profiles else browser.new_context())
        tabs.append(Tab(beside.context if beside else used[-1], url or server.url, size))
        return tabs[-1]

    yield make
    errors = [error for tab in tabs for error in tab.errors]
    for tab in tabs:
        tab.page.close()
    for profile in used:
        profile.clear_cookies()
    profiles += used
    assert not errors
    assert not server.new_errors()


@pytest.fixture
def table(tmp_path):
    ridge_frame().to_csv(tmp_path / "runs.csv", index=False)
    return tmp_path / "runs.csv"


@pytest.fixture
def tab(new_tab):
    return new_tab()
