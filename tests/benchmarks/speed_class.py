"""Thirty visitors on one server.

Thirty Chromiums would use up two cores by themselves, so these visitors speak the page's own
websocket protocol: they load the page, drag n and press Start fits.
"""

import asyncio
import json
import random
import re
import tempfile
import time
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import urlopen

import numpy as np
from tornado.httpclient import AsyncHTTPClient
from tornado.websocket import websocket_connect

from tests.benchmarks.speed_library import duration
from tests.browser.harness import serving

VISITORS, SECONDS = 30, 40


def models(node):
    if isinstance(node, dict) and "id" in node and "attributes" in node:
        yield node
    for child in (
        node.values() if isinstance(node, dict) else node if isinstance(node, list) else ()
    ):
        yield from models(child)


class Visitor:
    async def join(self, url, **query):
        page = await AsyncHTTPClient().fetch(url, request_timeout=120)
        token = re.search(r'"token":\s*"([^"]+)"', page.body.decode())[1]
        self.socket = await websocket_connect(
            url.replace("http", "ws") + "/ws",
            subprotocols=["bokeh", token],
            max_message_size=1 << 28,
        )
        await self.hear("ACK")
        self.send("PULL-DOC-REQ", {})
        frame = models(json.loads(await self.hear('"roots"')))
        bridge = next(m for m in frame if m["attributes"].get("class_name") == "Bridge")
        self.bridge = bridge["id"]
        greeting = [str(random.random()), {"type": "map", "entries": [*query.items()]}]
        self.change(bridge["attributes"]["data"]["id"], "greeting", greeting)
        self.event("document_ready", [])
        everything = []
        while not any(m["attributes"].get("name") == "shadow-2d" for m in everything):
            everything += models(json.loads(await self.hear('"events"')))
        spectrum = next(m for m in everything if m["attributes"].get("name") == "spectrum")
        self.divider = next(
            m["id"] for m in everything if m["name"] == "Span" and m["id"] in json.dumps(spectrum)
        )
        self.start = next(
            m["id"]
            for m in everything
            if m["attributes"].get("data", {}) and label_of(m) == "Start fits"
        )
        return self

    def send(self, kind, content):
        for part in ({"msgid": str(random.random()), "msgtype": kind}, {}, content):
            self.socket.write_message(json.dumps(part))

    def event(self, name, entries):
        data = {"type": "event", "name": name, "values": {"type": "map", "entries": entries}}
        self.send(
            "PATCH-DOC",
            {"events": [{"kind": "MessageSent", "msg_type": "bokeh_event", "msg_data": data}]},
        )

    def change(self, model, name, value):
        change = {"kind": "ModelChanged", "model": {"id": model}, "attr": name, "new": value}
        self.send("PATCH-DOC", {"events": [change]})

    def write_notes(self, text):
        self.event("data_event", [["model", {"id": self.bridge}], ["data", ["recover", "", text]]])

    async def hear(self, *phrases):
        """Read until every phrase has been seen."""
        waiting = set(phrases)
        while waiting:
            message = await asyncio.wait_for(self.socket.read_message(), 120)
            assert message is not None, "the server hung up"
            waiting -= {
                phrase for phrase in waiting if isinstance(message, str) and phrase in message
            }
        return message

    async def drag(self, n):
        began = time.perf_counter()
        self.change(self.divider, "location", n + 0.5)
        await self.hear(f"{n}-dimensional", "polynomial on the active subspace")
        return time.perf_counter() - began

    async def fit(self):
        began = time.perf_counter()
        click = {"type": "map", "entries": [["type", "click"]]}
        self.event("dom_event", [["model", {"id": self.start}], ["node", "click"], ["data", click]])
        await self.hear("At iteration 20")
        return time.perf_counter() - began

    async def work(self, rng):
        """A drag every second or two, and after one in five, fits watched to their end."""
        drags, fits, n, end = [], [], 1, time.perf_counter() + SECONDS
        while time.perf_counter() < end:
            await asyncio.sleep(rng.uniform(0.5, 2.5))
            n = rng.choice([other for other in (1, 2, 3, 4) if other != n])
            drags.append(await self.drag(n))
            if rng.random() < 0.2:
                fits.append(await self.fit())
        self.socket.close()
        return drags, fits


def label_of(model):
    return model["attributes"]["data"].get("attributes", {}).get("label")


async def lesson(url, seed):
    visitors = [await Visitor().join(url, n="1") for _ in range(VISITORS)]
    return await asyncio.gather(
        *(v.work(random.Random(f"{seed} {k}")) for k, v in enumerate(visitors))
    )


async def _held_up(url, query):
    """The slowest of one visitor's drags while another opens the page."""
    dragger = await Visitor().join(url, n="1")
    for n in 2, 3:
        await dragger.drag(n)
    await asyncio.sleep(8)
    opening, times = asyncio.ensure_future(Visitor().join(url, **query)), []
    for n in (2, 3) * 20:
        times.append(await dragger.drag(n))
        await asyncio.sleep(0.05)
    for visitor in dragger, await opening:
        visitor.socket.close()
    return max(times)


def neighbours(_):
    with tempfile.TemporaryDirectory() as folder, serving(Path(folder) / "log") as server:
        for query in {"n": "2"}, {"n": "13", "degree": "4", "started": "true"}:
            slowest = asyncio.run(_held_up(server.url, query))
            yield f"A drag while another opens {urlencode(query)}", duration(slowest), "", ""
        stat = Path(f"/proc/{server.process.pid}/stat")
        before = stat.read_text().split()
        for _ in range(60):
            urlopen(server.url).read()
        used = [
            int(b) - int(a)
            for a, b in zip(before[13:15], stat.read_text().split()[13:15], strict=True)
        ]
        grown = int(stat.read_text().split()[23]) - int(before[23])
        yield (
            "A plain GET",
            f"{duration(sum(used) / 6000)} of CPU",
            "",
            f"{grown * 4096 / 60e6:.2f} MB",
        )


def classroom(seed):
    with tempfile.TemporaryDirectory() as folder, serving(Path(folder) / "log") as server:

        def megabytes():
            status = Path(f"/proc/{server.process.pid}/status").read_text()
            return f"{int(status.split('VmRSS:')[1].split()[0]) / 1000:.0f}"

        memory = []
        for name in ("first class", "second class"):
            results = asyncio.run(lesson(server.url, seed))
            drags, fits = (np.concatenate(times) for times in zip(*results, strict=True))
            counts = [len(times) for times, _ in results]
            yield (
                f"{VISITORS} visitors, {name}",
                "drags: median {}, 95% within {}".format(
                    *map(duration, np.quantile(drags, [0.5, 0.95]))
                ),
                f"{len(drags)} drags, {min(counts)} to {max(counts)} each",
                f"{len(fits)} fits, the slowest {duration(fits.max())}",
            )
            memory.append(megabytes())
            time.sleep(45)
            memory.append(megabytes())
        errors = "errors in the log" if server.new_errors() else "no error"
        yield (
            "Server memory",
            "{} MB, then {} MB after they left".format(*memory),
            "second class: {2} MB, then {3} MB".format(*memory),
            errors,
        )
