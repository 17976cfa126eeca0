import asyncio
import re
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from ridge_explorer.store.database import Store
from tests.benchmarks.speed_class import VISITORS, Visitor
from tests.browser.harness import ROOT, free_port, serving, wait_for_port
from tests.conftest import program

pytestmark = pytest.mark.thorough


@contextmanager
def nginx(folder, port, app):
    """With the manual's own `location` block."""
    location = re.search(r"```nginx\n(.*?)```", (ROOT / "docs/serving.md").read_text(), re.DOTALL)[
        1
    ]
    server = f"server {{ listen 127.0.0.1:{port}; {location.replace('5006', str(app))} }}"
    paths = "".join(f"{kind}_temp_path {folder};" for kind in ("client_body", "proxy"))
    settings = f"daemon off; master_process off; pid {folder}/pid; error_log {folder}/errors;"
    (folder / "conf").write_text(
        f"{settings} events {{}} http {{ access_log off; {paths} {server} }}"
    )
    with subprocess.Popen([program("nginx", "/usr/sbin/nginx"), "-c", folder / "conf"]) as process:
        try:
            wait_for_port(port, process, folder / "errors")
            yield f"http://127.0.0.1:{port}/app"
        finally:
            process.terminate()


def test_a_follower_behind_a_password_and_nginx(new_tab, table, tmp_path):
    def log_in(address, name):
        tab = new_tab(url=url)
        tab.page.goto(address)
        tab.page.locator("[name=username]").fill(name)
        tab.page.locator("[name=password]").fill("word")
        tab.page.locator("[name=password]").press("Enter")
        return tab.ready()

    front, back = free_port(), free_port()
    options = (
        *("--basic-auth=word", "--cookie-secret=test"),
        f"--basic-login-template={ROOT}/docs/login.html",
        f"--allow-websocket-origin=127.0.0.1:{front}",
    )
    with (
        serving(tmp_path / "log", options=options, port=back) as server,
        nginx(tmp_path, front, back) as url,
    ):
        teacher = log_in(url, "teacher")
        teacher.go("Data")
        teacher.upload("Upload tables", table)
        teacher.sees("runs.csv: ")
        teacher.press("Share")
        teacher.context.grant_permissions(["clipboard-read", "clipboard-write"])
        teacher.press("Copy")
        teacher.sees("Copied")
        link = teacher.page.evaluate("navigator.clipboard.readText()")
        assert link.startswith(url)
        student = log_in(link, "student")
        student.sees("runs.csv: ")
        teacher.go("Explore")
        teacher.fill("Directions n", 3)
        student.sees("3 directions carry")
        for tab in teacher, student:
            tab.page.close()
        assert not server.new_errors()


def test_thirty_visitors_each_keep_a_study_of_their_own(tmp_path):
    async def visit(url):
        visitors = [await Visitor().join(url, n="1") for _ in range(VISITORS)]
        for k, visitor in enumerate(visitors):
            visitor.write_notes(f"Visitor {k}")
        for n in 2, 3:
            await asyncio.gather(*(visitor.drag(n) for visitor in visitors))
        for visitor in visitors:
            visitor.socket.close()

    with serving(tmp_path / "log") as server, ThreadPoolExecutor() as own_loop:
        own_loop.submit(asyncio.run, visit(server.url)).result()
        time.sleep(2)  # The manual promises that every change is on disk within a second.
        assert not server.new_errors()
    store = Store()
    notes = sorted(store.read(entry).document.notes for entry in store.entries())
    assert notes == sorted(f"Visitor {k}" for k in range(VISITORS))
