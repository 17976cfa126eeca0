import itertools
import threading
import time

from ridge_explorer import limits
from ridge_explorer.errors import InputError
from ridge_explorer.progress import checkpoint
from ridge_explorer.state.jobs import STOPPED
from ridge_explorer.state.turns import Turns


def test_an_outdated_result_is_dropped(loop):
    jobs, seen, gate = loop.visit().session.jobs, [], threading.Event()
    jobs.run("work", lambda: gate.wait() and "old", seen.append)
    jobs.run("work", lambda: "new", seen.append)
    gate.set()
    loop.settle()
    assert seen == ["new"]


def test_a_stream_can_be_stopped_and_resumed(loop):
    jobs, seen, said = loop.visit().session.jobs, [], []
    jobs.run("count", itertools.count, seen.append, said.append)
    loop.until(lambda: len(seen) > 1 and "count" in jobs.progress)
    jobs.stop()
    assert (said, jobs.active, jobs.resumable, seen == sorted(seen)) == ([STOPPED], [], True, True)
    jobs.resume()
    assert (jobs.active, jobs.resumable) == (["count"], False)


def test_a_failed_worker_is_reported_and_loses_nothing(loop):
    session = loop.visit().session
    study = session.study

    def refuse():
        raise InputError("Row 3 is short.")

    for work, sentence in ((refuse, "Row 3 is short."), (lambda: 1 / 0, "ZeroDivisionError")):
        session.open(work)
        loop.settle()
        assert sentence in session.notice
        assert session.study is study


def test_jobs_past_the_limit_are_refused(loop, monkeypatch):
    monkeypatch.setattr(limits, "JOBS", 0)
    session = loop.visit().session
    session.jobs.run("work", int, print)
    assert "limit" in session.notice


def test_a_visitor_with_many_endless_jobs_does_not_starve_another(loop):
    def busy(seconds):
        while time.thread_time() < seconds:
            checkpoint()
        return "done"

    greedy, modest, seen = loop.visit().session.jobs, loop.visit().session.jobs, []
    for k in range(6):
        greedy.run(f"endless {k}", lambda: busy(float("inf")), seen.append)
    modest.run("short", lambda: busy(0.2), seen.append)
    loop.until(lambda: seen)
    assert (seen, len(greedy.active)) == (["done"], 6)


def test_turns_go_to_the_longest_waiter():
    turns, order, threads = Turns(0), [], []
    for k in range(4):
        threads.append(
            threading.Thread(target=lambda k=k: (turns.take(), order.append(k), turns.give()))
        )
        threads[-1].start()
        while len(turns._waiting) <= k:
            time.sleep(0.001)
    turns.give()
    for thread in threads:
        thread.join()
    assert order == [0, 1, 2, 3]
