"""The inside of a worker process. It reads a solver and then runs, and answers each in turn.

Its input closes when the command dies, even by `kill -9`. It then ends itself and the solver.
"""

import os
import pickle
import sys
import threading
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from queue import SimpleQueue
from typing import IO, Any

from ridge_explorer.errors import InputError
from ridge_explorer.models.outputs import Result, reason
from ridge_explorer.solvers.processes import end_family
from ridge_explorer.solvers.run import LOG, Run, Solve, record, set_aside

_LAST_MOMENT = 0.3
"""How long a run has to finish and be recorded once the command is dead."""
_recording = threading.Lock()


def serve() -> None:
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # Whatever the solver prints must not land in the answers.
    sys.stdout, sys.argv[1:] = sys.stderr, []
    inbox: SimpleQueue[Any] = SimpleQueue()
    threading.Thread(target=_listen, args=(requests, inbox), daemon=True).start()
    solve = None
    while request := inbox.get():
        answer: object = None
        try:
            if solve is None:
                solve = request.load()
            else:
                answer = _finished(solve, request)
        except (InputError, KeyboardInterrupt) as error:
            answer = error
        except OSError as error:
            answer = InputError(f"Could not write {error.filename}: {error.strerror}.")
        with suppress(OSError):
            pickle.dump(answer, answers)
            answers.flush()


def _listen(requests: IO[bytes], inbox: SimpleQueue[Any]) -> None:
    try:
        while request := pickle.load(requests):
            inbox.put(request)
        inbox.put(None)
    except BaseException as error:
        if not isinstance(error, EOFError):
            traceback.print_exc()
        time.sleep(_LAST_MOMENT)
        _recording.acquire()  # For good: a run that is cut short has not failed.
        end_family(os.getpid())
        os._exit(1)


def _finished(solve: Solve, run: Run) -> Result:
    with _logged_in(run.folder):
        try:
            result = Result(run.id, run.inputs, solve(run))
        except (Exception, SystemExit) as error:
            result = Result(run.id, run.inputs, error=reason(error))
            if run.folder:
                told = result.error if isinstance(error, InputError) else traceback.format_exc()
                with _recording, suppress(OSError):
                    print(told, file=sys.stderr)
        with _recording:
            record(result, run.home)
    return result


@contextmanager
def _logged_in(folder: Path | None) -> Iterator[None]:
    """Send all printing to a log in a fresh folder. One that stays empty is removed."""
    if folder is None:
        yield
        return
    set_aside(folder)
    folder.mkdir(parents=True)
    terminal = os.dup(2)
    with (folder / LOG).open("ab") as log:
        _print_to(log.fileno())
        try:
            yield
        finally:
            _print_to(terminal)
            os.close(terminal)
    with suppress(OSError):
        if [path.stat().st_size for path in folder.iterdir()] == [0]:
            (folder / LOG).unlink()
            folder.rmdir()


def _print_to(descriptor: int) -> None:
    with suppress(OSError, ValueError):
        sys.stderr.flush()
    os.dup2(descriptor, 1)
    os.dup2(descriptor, 2)
