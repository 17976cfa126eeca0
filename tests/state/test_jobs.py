import itertools
import threading
import time

from ridge_explorer import limits
from ridge_explorer.errors import InputError
from ridge_explorer.progress import checkpoint
from ridge_explorer.state import opening
from ridge_explorer.state.fair_queue import FairQueue


def test_an_outdated_result_is_dropped(app):
    result, seen, gate = app.open().result("Working"), [], threading.Event()
    result.watch(lambda: seen.append(result.value or result.message))
    result.ask(1, lambda: gate.wait() and "old", cached=False)
    result.ask(2, lambda: "new", cached=False)
    result.ask(2, lambda: "asked already", cached=False)
    gate.set()
    app.settle()
    assert (seen, result.status) == (["", "Working…", "new"], "done")


def test_a_stream_can_be_stopped_and_resumed_and_leaves_other_work_alone(app):
    session = app.open()
    counting, other = session.result("Counting"), session.result("Counting")
    for result in counting, other:
        result.ask(1, lambda: itertools.count(1), cached=False)
    app.until(lambda: counting.value and session.jobs.progress)
    counting.stop()
    assert (counting.status, other.status, session.stopped) == ("stopped", "waiting", [counting])
    assert counting.value > 0
    counting.resume()
    assert (counting.status, len(session.jobs.active), session.stopped) == ("waiting", 2, [])


def test_a_failed_worker_is_reported_and_loses_nothing(app):
    session = app.open()
    study = session.study

    def refuse():
        raise InputError("Row 3 is short.")

    for work, sentence in ((refuse, "Row 3 is short."), (lambda: 1 / 0, "ZeroDivisionError")):
        opening.load(session, work)
        app.settle()
        assert sentence in session.notice
        assert session.study is study


def test_jobs_past_the_limit_are_refused(app, monkeypatch):
    session = app.open()
    monkeypatch.setattr(limits, "JOBS", 0)
    session.jobs.start("work", int, print)
    assert "limit" in session.notice


def test_a_visitor_with_many_endless_jobs_does_not_starve_another(app):
    def busy(seconds):
        while time.thread_time() < seconds:
            checkpoint()
        return "done"

    greedy, modest, seen = app.open().jobs, app.open().jobs, []
    for k in range(6):
        greedy.start(f"endless {k}", lambda: busy(float("inf")), seen.append)
    modest.start("short", lambda: busy(0.2), seen.append)
    app.until(lambda: seen)
    assert (seen, len(greedy.active)) == (["done"], 6)


def test_turns_go_to_the_longest_waiter():
    turns, order, threads = FairQueue(0), [], []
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
