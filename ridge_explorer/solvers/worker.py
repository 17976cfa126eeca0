"""A worker process, seen from outside. A solver can crash or hang in it and harm no other run."""

import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any

from ridge_explorer.errors import Cancelled, InputError
from ridge_explorer.models.outputs import Result
from ridge_explorer.solvers.command import ending
from ridge_explorer.solvers.processes import end_family
from ridge_explorer.solvers.run import LOG, Run, Solver, record

Stopped = Callable[[], bool]
_GLANCE = 0.05
# It is not a `multiprocessing` child, because a Dask worker may not have those.
_START = (
    "import sys; sys.path[:] = sys.argv[1:]; "
    "from ridge_explorer.solvers.child import serve; serve()"
)


class _Lost(Exception):
    """The worker will not answer. The text says why."""


class Worker:
    """It starts at its first run, and again after a run that ended it.

    It has a session of its own, so Ctrl-C reaches only the command, which then ends it.
    """

    def __init__(self, solver: Solver, timeout: float | None) -> None:
        self._solver, self._timeout = solver, timeout
        self._process: subprocess.Popen[bytes] | None = None
        self._answers: SimpleQueue[Any] = SimpleQueue()

    def run(self, run: Run, stopped: Stopped) -> Result:
        """Raises `Cancelled` once `stopped()` is true, with the solver ended."""
        if self._process is None:
            self._start(stopped)
        try:
            return self._ask(run, stopped, self._timeout)
        except _Lost as lost:
            result = Result(run.id, run.inputs, error=str(lost))
        if run.folder:
            with suppress(OSError), (run.folder / LOG).open("a") as log:
                print(result.error, file=log)
        record(result, run.home)
        return result

    def close(self, patience: float) -> None:
        """Let the user's Python close its files, for `patience` seconds at most."""
        if self._process:
            self._send(None)
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(patience)
        self._end()

    def _start(self, stopped: Stopped) -> None:
        try:
            self._process = subprocess.Popen(
                [sys.executable, "-c", _START, *map(str, sys.path)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                start_new_session=True,
            )
            self._answers = SimpleQueue()
            threading.Thread(target=_read, args=(self._process, self._answers), daemon=True).start()
            self._ask(self._solver, stopped, None)
        except (OSError, _Lost) as error:
            raise InputError(f"A worker process could not start. {error}") from error

    def _send(self, request: object) -> None:
        assert self._process and self._process.stdin
        with suppress(OSError):
            pickle.dump(request, self._process.stdin)
            self._process.stdin.flush()

    def _ask(self, request: object, stopped: Stopped, timeout: float | None) -> Any:
        self._send(request)
        try:
            if isinstance(answer := self._wait(stopped, timeout), BaseException):
                raise Cancelled if isinstance(answer, KeyboardInterrupt) else answer
        except BaseException:
            self._end()
            raise
        return answer

    def _wait(self, stopped: Stopped, timeout: float | None) -> Any:
        assert self._process
        started, status = time.monotonic(), None
        while True:
            with suppress(Empty):
                return self._answers.get(timeout=_GLANCE)
            if stopped():
                raise Cancelled
            if status is not None:
                # SIGHUP, SIGINT and SIGTERM come from outside, and say nothing of the run.
                if self._solver.external or -status in (1, 2, 15):
                    raise InputError(f"A worker process {ending(status)}.")
                raise _Lost(f"Python {ending(status)}.")
            if timeout and time.monotonic() - started > timeout:
                raise _Lost(f"It was stopped at the timeout of {timeout:g} s.")
            status = self._process.poll()

    def _end(self) -> None:
        if process := self._process:
            self._process = None
            end_family(process.pid)
            process.wait()
            assert process.stdin
            with suppress(OSError):
                process.stdin.close()


def _read(process: subprocess.Popen[bytes], answers: SimpleQueue[Any]) -> None:
    assert process.stdout
    with process.stdout, suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            answers.put(pickle.load(process.stdout))
