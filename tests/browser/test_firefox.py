"""A stock Firefox, through Mozilla's own client, since Playwright needs a patched one."""

import os

import pytest

import ridge_explorer as rx
from tests.browser.harness import FRAME, PATIENCE, PIXEL, free_port
from tests.conftest import program

pytestmark = pytest.mark.thorough

_FIND = """
const all = (root) => [...root.querySelectorAll("*")]
  .flatMap((e) => [e, ...e.shadowRoot ? all(e.shadowRoot) : []])
const [selector, text] = arguments
return all(document)
  .findLast((e) => e.matches(selector) && e.textContent.includes(text) && e.checkVisibility())
"""


class Firefox:
    def __init__(self, driver):
        from marionette_driver import Wait

        self.driver, self.until = driver, Wait(driver, timeout=PATIENCE / 1000).until

    def run(self, script, *arguments):
        return self.driver.execute_script(script, arguments, sandbox=None)

    def find(self, selector, text):
        return self.until(lambda _: self.run(_FIND, selector, text), message=f"No {text}")

    def drag(self, locate, start, end):
        start, end = (
            map(round, self.run(f"return ({locate})(arguments[0])", at)) for at in (start, end)
        )
        mouse = self.driver.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        mouse.pointer_move(*start).pointer_down().pointer_move(
            *end, duration=300
        ).pointer_up().perform()


@pytest.fixture
def firefox(tmp_path):
    from marionette_driver.marionette import Marionette

    settings = {
        "network.dns.forceResolve": "127.0.0.1",
        "browser.download.folderList": 2,
        "browser.download.dir": str(tmp_path),
    }
    options = {
        "app": "fxdesktop",
        "headless": True,
        "prefs": settings,
        "gecko_log": str(tmp_path / "gecko.log"),
    }
    driver = Marionette(
        port=free_port(), bin=os.path.realpath(program("firefox-esr", "firefox")), **options
    )
    driver.start_session()
    driver.set_window_rect(width=1440, height=1000)
    yield Firefox(driver)
    driver.quit(in_app=False)
    driver.cleanup()


def test_dragging_uploading_and_downloading(firefox, server, table, tmp_path):
    firefox.driver.navigate(f"{server.url}?data=planted&n=1")
    firefox.find("span", "Predictions are good")
    firefox.find("span", "held-out error")
    firefox.drag(PIXEL, ["spectrum", 1.5, 0.01], ["spectrum", 2.5, 0.01])
    firefox.find("span", "2 directions carry")
    firefox.drag(FRAME, ["shadow-1d", 0.5, 0.95], ["shadow-1d", 0.98, 0.05])
    selected = "return Bokeh.documents[0].get_model_by_name('shadow').selected.indices.length"
    firefox.until(lambda _: firefox.run(selected) > 10)

    firefox.find("[role=tab]", "Data").click()
    button = firefox.find("label", "Upload tables")
    firefox.run("return arguments[0].querySelector('input')", button).send_keys(str(table))
    firefox.find("span", "runs.csv: 120 rows")
    firefox.find("button", "Notes and files").click()
    firefox.find("button", "Save study").click()
    saved = tmp_path / "runs.ridge"
    firefox.until(lambda _: saved.exists() and saved.stat().st_size)
    assert len(rx.open_study(saved).runs) == 120 and not server.new_errors()
