"""Many runs at once, on this machine's workers or on a Dask cluster."""

import secrets
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from functools import partial
from queue import LifoQueue

from ridge_explorer.errors import Cancelled, InputError
from ridge_explorer.models.outputs import Result, reason
from ridge_explorer.progress import track
from ridge_explorer.solvers.run import Run, Solver
from ridge_explorer.solvers.worker import Worker
lazy from ridge_explorer.solvers.cluster import run_on_cluster


class Pool:
    """`finished` only grows, in other threads, so an interruption cannot lose a result.

    `tell` hears of each result. Leaving the `with` block ends every run in flight.
    """

    def __init__(
        self,
        solver: Solver,
        timeout: float | None,
        workers: int,
        cluster: Executor | None,
        tell: Callable[[Result], None],
    ) -> None:
        self.finished, self._tell = list[Result](), tell
        self._workers = [Worker(solver, timeout) for _ in range(workers)]
        self._free, self._threads = LifoQueue[Worker](), ThreadPoolExecutor(workers)
        for worker in self._workers:
            self._free.put(worker)
        self._stop, self._news = threading.Event(), threading.Event()
        self._faults: list[BaseException] = []
        self._executor: Executor = cluster or self._threads
        self._task: Callable[[Run], Result] = self._run_here
        if cluster:
            self._task = partial(run_on_cluster, secrets.token_hex(), solver, timeout)

    def __enter__(self) -> Pool:
        return self

    def __exit__(self, kind: object, *_: object) -> None:
        self._stop.set()
        self._threads.shutdown(cancel_futures=True)
        with ThreadPoolExecutor(len(self._workers)) as closing:
            for worker in self._workers:
                closing.submit(worker.close, 0.5 if kind else 10.0)

    def run(self, runs: Sequence[Run]) -> Iterator[None]:
        """Make these runs, and yield whenever `finished` has grown.

        Runs go on meanwhile. If they are cheap, several come at once, so that the caller's work on
        them takes no more than a quarter of the time.
        """
        seen = len(self.finished)
        places = range(seen, seen + len(runs))
        for run in runs:
            (last := self._executor.submit(self._task, run)).add_done_callback(self._arrived)
        for place in track(places, "Running"):
            if place >= seen:
                seen, started = self._wait_beyond(seen), time.monotonic()
                for result in self.finished[place:seen]:
                    self._tell(result)
                yield
                wait([last], 3 * (time.monotonic() - started))

    def _wait_beyond(self, seen: int) -> int:
        while len(self.finished) == seen and not self._faults:
            self._news.wait(0.2)
            self._news.clear()
        if not self._faults:
            return len(self.finished)
        if isinstance(fault := self._faults[0], Cancelled):
            raise KeyboardInterrupt
        raise InputError(str(fault) if isinstance(fault, InputError) else reason(fault)) from fault

    def _arrived(self, future: Future[Result]) -> None:
        if future.cancelled():
            self._faults.append(InputError("The cluster cancelled the runs, or has gone."))
        elif fault := future.exception():
            self._faults.append(fault)
        else:
            self.finished.append(future.result())
        self._news.set()

    def _run_here(self, run: Run) -> Result:
        if self._faults or self._stop.is_set():
            raise Cancelled
        worker = self._free.get()
        try:
            return worker.run(run, self._stop.is_set)
        finally:
            self._free.put(worker)
