"""Where work runs: one BLAS thread per task, and tasks on any executor."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import AbstractContextManager, ContextDecorator, nullcontext
from functools import cached_property

import scipy.linalg  # noqa: F401  SciPy has a BLAS of its own, which must load before the scan.
from threadpoolctl import ThreadpoolController

from ridge_explorer.progress import track


class _OneBlasThread(ContextDecorator):
    """BLAS threads cost more than they give on small matrices, and change the last digits.

    The setting belongs to the process, so it is restored when the last user leaves.
    """

    def __init__(self) -> None:
        self._lock, self._users = threading.Lock(), 0
        self._limit: AbstractContextManager[object] = nullcontext()

    def from_now_on(self) -> None:
        """For a server, which never wants the threads back."""
        self.__enter__()

    @cached_property
    def _blas(self) -> ThreadpoolController:
        return ThreadpoolController().select(user_api="blas")

    def __enter__(self) -> None:
        with self._lock:
            if not self._users:
                self._limit = self._blas.limit(limits=1)
                # threadpoolctl ignores every thread but the one that set a limit, until that one
                # leaves a `with` block. The last user may be another thread, so leave one now.
                with self._blas.limit(limits=1):
                    pass
            self._users += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                with self._limit:  # Leaving the block restores the original setting.
                    pass


one_blas_thread = _OneBlasThread()


def run_tasks[Task, Result](
    function: Callable[[Task], Result],
    tasks: Sequence[Task],
    label: str,
    executor: Executor | None = None,
) -> Iterator[Result]:
    """`function` of each task, in order, here or on `executor`. Stopping cancels the rest."""
    if executor is None:
        yield from (_run(function, task) for task in track(tasks, label))
        return
    futures = [executor.submit(_run, function, task) for task in tasks]
    try:
        yield from (future.result() for future in track(futures, label))
    finally:
        for future in futures:
            future.cancel()


def _run[Task, Result](function: Callable[[Task], Result], task: Task) -> Result:
    with one_blas_thread:
        return function(task)
