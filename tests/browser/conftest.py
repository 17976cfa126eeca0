"""Every browser test fails on an error in the browser, an outside request or a server traceback."""

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.harness import Tab, launch, serving


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("server") / "log") as running:
        yield running


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture
def new_tab(server, browser):
    """Makes tabs, each as a different visitor. Call `.open(query)` on one."""
    tabs = []

    def make(size=(1440, 900), url=None):
        tabs.append(Tab(browser, url or server.url, size))
        return tabs[-1]

    yield make
    errors = [error for tab in tabs for error in tab.errors]
    for tab in tabs:
        tab.context.close()
    assert not errors
    assert not server.new_errors()


@pytest.fixture
def tab(new_tab):
    return new_tab()
