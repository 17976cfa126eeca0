"""Work outlives the tab, the connection and the server, and is its owner's alone."""

import re
import socket
import threading
from contextlib import suppress

import pytest
from playwright.sync_api import expect

from tests.browser.harness import ROOT, free_port, serving


def upload(tab, table):
    tab.open("page=data&data=planted").upload("Upload tables", table)
    tab.sees("120 runs used")
    return tab


def write_notes(tab, text):
    tab.press("Notes and files")
    tab.field("Notes").fill(text)
    tab.page.wait_for_function("localStorage.length == 0")  # The draft goes once it is on disk.


def forgive_lost_connection(tab):
    lost = re.compile("ERR_CONNECTION|ERR_EMPTY_RESPONSE|ERR_SOCKET|websocket|not connected", re.I)
    tab.errors[:] = [error for error in tab.errors if not lost.search(error)]


@pytest.mark.thorough
def test_a_killed_server_comes_back_with_the_study_its_undo_and_the_typed_notes(
    new_tab, table, tmp_path
):
    with serving(tmp_path / "log", port=(port := free_port())) as server:
        tab = upload(new_tab(url=server.url), table)
        tab.fill("Runs left out", "1:3")
        tab.sees("117 runs used")
        write_notes(tab, "Before.")
        address = tab.page.url
    tab.sees("Offline")
    tab.field("Notes").press("End")
    tab.field("Notes").press_sequentially(" During.")
    with serving(tmp_path / "log", port=port) as server:
        expect(tab.page.get_by_text("Offline")).to_have_count(0)
        tab.ready().sees("117 runs used")
        expect(tab.field("Notes")).to_have_value("Before. During.")
        tab.press("Close")
        tab.press("Undo")
        tab.sees("120 runs used")
        assert (tab.page.url, server.new_errors()) == (address, "")
        tab.page.close()
    forgive_lost_connection(tab)


class Cable:
    """A port on loopback that leads to the server's, and can be cut."""

    def __init__(self, port, to):
        self.plugged, self._to, self._ends = True, to, []
        self._listener = socket.create_server(("127.0.0.1", port))
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self):
        with suppress(OSError):
            while near := self._listener.accept()[0]:
                if not self.plugged:
                    near.close()
                    continue
                self._ends += [near, far := socket.create_connection(("127.0.0.1", self._to))]
                for pair in (near, far), (far, near):
                    threading.Thread(target=self._carry, args=pair, daemon=True).start()

    def _carry(self, source, sink):
        with suppress(OSError):
            while data := source.recv(65536):
                sink.sendall(data)

    def cut(self):
        self.plugged = False
        for end in self._ends:
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)

    def close(self):
        self.cut()
        self._listener.close()


@pytest.mark.thorough
def test_a_cut_connection_shows_comes_back_and_keeps_what_was_typed(new_tab, tmp_path):
    near, far = free_port(), free_port()
    origin = [f"--allow-websocket-origin=127.0.0.1:{near}"]
    with serving(tmp_path / "log", port=far, options=origin) as server:
        cable = Cable(near, far)
        tab = new_tab(url=server.url.replace(str(far), str(near))).open("page=data&data=planted")
        tab.press("Notes and files")
        expect(tab.field("Notes")).to_be_visible()
        cable.cut()
        tab.sees("Offline")
        tab.field("Notes").fill("Typed while offline")
        cable.plugged = True
        tab.sees("Every change is stored")
        expect(tab.field("Notes")).to_have_value("Typed while offline")
        tab.page.close()
        cable.close()
        assert not server.new_errors()
    forgive_lost_connection(tab)


@pytest.mark.thorough
def test_the_list_opens_renames_copies_downloads_and_deletes(tab, new_tab, table, tmp_path):
    write_notes(upload(tab, table), "First study")
    address = tab.page.url.split("?")[1]
    tab.press("Studies")
    tab.sees("runs.csv (open)")
    tab.field("Name").fill("Wing <b>")
    tab.page.get_by_role("button", name="Rename").last.click()
    tab.sees("Wing <b> (open)")
    tab.press("Copy")
    tab.page.get_by_text("Wing <b> (copy)").click()
    expect(tab.field("Name")).to_have_value("Wing <b> (copy)")
    with tab.page.expect_download() as download:
        tab.press("Download")
    assert download.value.suggested_filename.startswith("Wing")
    tab.press("Open")
    tab.sees("Wing <b> (copy): 120 rows")

    stranger = new_tab().open(address)
    stranger.sees("Transonic airfoil")
    stranger.press("Studies")
    stranger.sees("You have none yet")

    tab.press("Studies")
    tab.page.get_by_role("cell", name="Wing <b>", exact=True).click()
    expect(tab.field("Name")).to_have_value("Wing <b>")
    tab.press("Delete")
    tab.press("Delete for good")
    expect(tab.page.get_by_role("cell", name="Wing <b>")).to_have_count(1)


def test_sharing_says_what_followers_get_and_ends_for_them(tab, new_tab, table):
    write_notes(upload(tab, table), "Secret")
    tab.press("Share")
    assert "its notes" in tab.sees("Anyone with this link")
    tab.sees("works only on this computer")
    tab.context.grant_permissions(["clipboard-read", "clipboard-write"])
    tab.press("Copy")
    tab.sees("Copied")
    follower = new_tab().open(tab.page.evaluate("navigator.clipboard.readText()").split("?")[1])
    follower.sees("120 runs used")
    follower.press("Notes and files")
    expect(follower.field("Notes")).to_have_value("Secret")
    expect(follower.field("Notes")).not_to_be_editable()
    tab.press("Stop sharing")
    follower.sees("Transonic airfoil")
    assert "Secret" not in follower.page.content()


@pytest.mark.thorough
def test_studies_belong_to_the_login(new_tab, table, tmp_path):
    def log_in(tab, name):
        tab.page.goto(tab.url)
        tab.page.locator("[name=username]").fill(name)
        tab.page.locator("[name=password]").fill("word")
        tab.page.locator("[name=password]").press("Enter")
        return tab.ready()

    options = (
        "--basic-auth=word",
        "--cookie-secret=test",
        f"--basic-login-template={ROOT}/docs/login.html",
    )
    with serving(tmp_path / "log", options=options) as server:
        tabs = [new_tab(url=server.url) for _ in range(2)]
        upload(log_in(tabs[0], "first"), table)
        for name, listed in ("first", "runs.csv"), ("second", "You have none yet"):
            tabs[1].context.clear_cookies()
            log_in(tabs[1], name).press("Studies")
            tabs[1].sees(listed)
        for tab in tabs:
            tab.page.close()
        assert not server.new_errors()
