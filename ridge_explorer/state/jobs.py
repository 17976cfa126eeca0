"""One visitor's background work, which shares the cores fairly with everyone else's."""

import logging
import threading
import time
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass, field
from typing import Any

import param

from ridge_explorer import limits
from ridge_explorer.errors import Cancelled, InputError
from ridge_explorer.numerics.parallel import one_blas_thread
from ridge_explorer.progress import watched
from ridge_explorer.state.fair_queue import FairQueue
from ridge_explorer.study.cache import NotReady, ready_only

Schedule = Callable[[Callable[[], None]], None]
"""Runs a function soon on the thread that owns the page. It may be called from any thread."""

STOPPED = "Stopped."
_SLICE, _REPAINT, _PATIENCE = 0.025, 0.1, 0.4
_cores = FairQueue(2)
_running: set[Job] = set()


@dataclass(eq=False)
class Job:
    """`label` is what its progress bar says, such as "Fitting"."""

    label: str
    work: Callable[[], Any]
    deliver: Callable[[Any], None]
    fail: Callable[[str], None]
    began: float = field(default_factory=time.monotonic)
    stopped: bool = False
    finished: bool = False
    fraction: float = 0.0
    undelivered: list[Any] = field(default_factory=list)
    posted: float = 0.0
    awaited: bool = False


class Jobs(param.Parameterized):
    progress = param.Dict(default={}, doc="The fraction done of each job that is taking a while.")
    active = param.List(default=[], doc="All the unfinished jobs.")

    def __init__(self, schedule: Schedule, report: Callable[[str], None]) -> None:
        super().__init__()
        self._schedule, self._report = schedule, report
        self._own_turn = FairQueue(1)

    def start(
        self,
        label: str,
        work: Callable[[], Any],
        deliver: Callable[[Any], None],
        fail: Callable[[str], None] | None = None,
        *,
        cached: bool = False,
    ) -> Job | None:
        """Run `work` on a thread and `deliver` its result.

        If `work` returns an iterator, its latest item is delivered up to ten times a second.
        `deliver` and `fail` run on the page's thread; `fail` gets a sentence, and by default shows
        it in the page's banner. Say `cached` if all the real work is in a `Cache`: a result that
        is already known is then delivered before this returns, and there is no job.
        """
        job = Job(label, work, deliver, fail or self._report)
        if cached and self._deliver_if_known(job):
            return None
        if len(_running) >= limits.JOBS:
            job.fail(f"The server is at its limit of {limits.JOBS} jobs. Try again shortly.")
            return None
        _running.add(job)
        self._publish([*self.active, job])
        threading.Thread(target=self._work, args=(job,), daemon=True).start()
        return job

    def drop(self, job: Job | None) -> None:
        """End a job whose result is no longer wanted."""
        if job in self.active and job:
            job.stopped = True
            self._publish([other for other in self.active if other is not job])

    def stop(self, *jobs: Job) -> None:
        """Stop these jobs, or all, at the user's wish, and tell whoever waits for them."""
        for job in jobs or self.active:
            if job in self.active:
                self.drop(job)
                job.fail(STOPPED)

    def close(self) -> None:
        for job in self.active:
            job.stopped = True

    def _deliver_if_known(self, job: Job) -> bool:
        try:
            with ready_only():
                *_, result = _stages(job.work)
        except NotReady:
            return False
        except Exception as error:
            job.fail(_explain(error))
        else:
            job.deliver(result)
        return True

    def _work(self, job: Job) -> None:
        share = _Share([self._own_turn, _cores])

        def checkpoint(_: str = "", fraction: float | None = None) -> None:
            job.fraction = job.fraction if fraction is None else fraction
            now = time.monotonic()
            news = job.undelivered or now - job.began > _PATIENCE
            # A class's repaints would otherwise take the time that its drags and fits need.
            interval = _REPAINT * max(1, len(_running) / 3)
            if news and not job.awaited and now - job.posted > interval:
                job.posted, job.awaited = now, True
                self._schedule(lambda: self._update(job))
            if not job.stopped:
                share.yield_turn()
            if job.stopped:
                raise Cancelled

        problem, stages = None, _stages(job.work)
        try:
            with watched(checkpoint), one_blas_thread:
                for result in stages:
                    job.undelivered = [result]
                    checkpoint()
        except Cancelled:
            return
        except Exception as error:
            problem = _explain(error)
        finally:
            stages.close()
            share.release()
            _running.discard(job)
        self._schedule(lambda: self._update(job, finished=True, problem=problem))

    def _update(self, job: Job, finished: bool = False, problem: str | None = None) -> None:
        job.awaited = False
        if job.stopped:
            return
        job.finished = finished
        if latest := job.undelivered:
            job.deliver(latest.pop())
        if problem:
            job.fail(problem)
        self._publish([other for other in self.active if not other.finished])

    def _publish(self, active: list[Job]) -> None:
        due = time.monotonic() - _PATIENCE
        slow = {job.label: job.fraction for job in active if job.began < due}
        self.param.update(progress=slow, active=active)


class _Share:
    """A job's place in the queues: first among its visitor's jobs, then among the visitors.

    A job only queues once it has used some processor time, so quick ones never wait.
    """

    def __init__(self, queues: list[FairQueue]) -> None:
        self._queues, self._holding = queues, False
        self._since, self._used = time.monotonic(), time.thread_time()

    def yield_turn(self) -> None:
        if time.monotonic() - self._since < _SLICE:
            return
        self.release()
        if time.thread_time() - self._used > _SLICE / 5:
            for queue in self._queues:
                queue.take()
            self._holding, self._used = True, time.thread_time()
        self._since = time.monotonic()

    def release(self) -> None:
        if self._holding:
            self._holding = False
            for queue in self._queues:
                queue.give()


def _stages(work: Callable[[], Any]) -> Generator[Any]:
    result = work()
    yield from result if isinstance(result, Iterator) else [result]


def _explain(error: Exception) -> str:
    if isinstance(error, InputError):
        return str(error)
    logging.getLogger(__name__).error("A background job failed", exc_info=error)
    return f"This could not be computed ({type(error).__name__}). Your study is unchanged."
