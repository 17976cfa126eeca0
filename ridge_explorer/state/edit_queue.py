"""One tab's edits, made in the order given, each on the latest revision of its study."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from ridge_explorer.state.history import History, Revision
from ridge_explorer.state.jobs import Jobs

Commit = Callable[[], None]


@dataclass(frozen=True)
class Task:
    """`prepare` does the work in a job, and returns what commits it on the page's thread.

    Unless it is `slow`, it is first tried on the spot.
    """

    history: History
    label: str
    prepare: Callable[[], Commit]
    fail: Callable[[str], None]
    slow: bool = False


class EditQueue:
    def __init__(self, jobs: Jobs) -> None:
        self._jobs, self._tasks = jobs, deque[Task]()

    def add(self, task: Task) -> None:
        self._tasks.append(task)
        if len(self._tasks) == 1:
            self._start()

    def _start(self) -> None:
        if not self._tasks:
            return
        task = self._tasks[0]

        def work() -> tuple[Revision, Commit]:
            with task.history.lock:
                base = task.history.current
            return base, task.prepare()

        def deliver(prepared: tuple[Revision, Commit]) -> None:
            base, commit = prepared
            try:
                with task.history.editing:
                    if base is task.history.current:  # Or another tab got there first.
                        self._finish(commit)
            finally:
                self._start()

        def fail(sentence: str) -> None:
            try:
                self._finish(lambda: task.fail(sentence))
            finally:
                self._start()

        self._jobs.start(task.label, work, deliver, fail, cached=not task.slow)

    def _finish(self, last_step: Callable[[], None]) -> None:
        try:
            last_step()
        finally:
            self._tasks.popleft()
