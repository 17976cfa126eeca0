"""One visitor's background work: at most one job per name, and an outdated result is dropped."""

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
from ridge_explorer.state.turns import Turns
from ridge_explorer.study.memo import NotReady, ready_only

Schedule = Callable[[Callable[[], None]], None]
"""Runs a function soon on the thread that owns the page. It may be called from any thread."""

STOPPED = "Stopped. Press Resume to carry on."
_SLICE, _REPAINT, _PATIENCE = 0.025, 0.1, 0.4
_cores = Turns(2)
_running: set["_Job"] = set()


@dataclass(eq=False)
class _Job:
    name: str
    work: Callable[[], Any]
    deliver: Callable[[Any], None]
    fail: Callable[[str], None]
    began: float = field(default_factory=time.monotonic)
    stopped: bool = False
    fraction: float = 0.0
    undelivered: list[Any] = field(default_factory=list)
    posted: float = 0.0
    awaited: bool = False


class Jobs(param.Parameterized):
    """A job's name is also what its progress bar says, such as "Fitting"."""

    progress = param.Dict(default={}, doc="The fraction done of each job that is taking a while.")
    active = param.List(default=[], doc="The names of all unfinished jobs.")
    resumable = param.Boolean(default=False)

    def __init__(self, schedule: Schedule, report: Callable[[str], None]) -> None:
        super().__init__()
        self._schedule, self._report = schedule, report
        self._jobs: dict[str, _Job] = {}
        self._stopped: dict[str, _Job] = {}
        self._own_turn = Turns(1)

    def run(
        self,
        name: str,
        work: Callable[[], Any],
        deliver: Callable[[Any], None],
        fail: Callable[[str], None] | None = None,
        *,
        remembered: bool = False,
    ) -> None:
        """Run `work` on a thread in place of any job of this name, and `deliver` its result.

        If `work` returns an iterator, its latest item is delivered up to ten times a second.
        `deliver` and `fail` run on the page's thread; `fail` gets a sentence, and by default shows
        it in the page's banner. Say `remembered` if all the real work is in a `Memo`: a result
        that is already known is then delivered before this returns.
        """
        self.drop(name)
        job = _Job(name, work, deliver, fail or self._report)
        if remembered and self._deliver_if_known(job):
            return
        if len(_running) >= limits.JOBS:
            job.fail(f"The server is at its limit of {limits.JOBS} jobs. Try again shortly.")
            return
        self._jobs[name] = job
        _running.add(job)
        threading.Thread(target=self._work, args=(job,), daemon=True).start()
        self._publish()

    def drop(self, *names: str) -> None:
        """Forget these jobs, because their results are no longer wanted."""
        for name in names:
            self._stopped.pop(name, None)
            if job := self._jobs.pop(name, None):
                job.stopped = True
        self._publish()

    def stop(self) -> None:
        """Stop everything at the user's wish, and tell each view."""
        stopping = dict(self._jobs)
        self.drop(*stopping)
        self._stopped |= stopping
        for job in stopping.values():
            job.fail(STOPPED)
        self._publish()

    def resume(self) -> None:
        for job in list(self._stopped.values()):
            self.run(job.name, job.work, job.deliver, job.fail)

    def close(self) -> None:
        for job in self._jobs.values():
            job.stopped = True

    def _deliver_if_known(self, job: _Job) -> bool:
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

    def _work(self, job: _Job) -> None:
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

    def _update(self, job: _Job, finished: bool = False, problem: str | None = None) -> None:
        job.awaited = False
        if job.stopped:
            return
        if finished:
            del self._jobs[job.name]
        self._publish()
        if latest := job.undelivered:
            job.deliver(latest.pop())
        if problem:
            job.fail(problem)

    def _publish(self) -> None:
        due = time.monotonic() - _PATIENCE
        self.param.update(
            progress={name: job.fraction for name, job in self._jobs.items() if job.began < due},
            active=list(self._jobs),
            resumable=bool(self._stopped),
        )


class _Share:
    """A job's place in the queues: first among its visitor's jobs, then among the visitors.

    A job only queues once it has used some processor time, so quick ones never wait.
    """

    def __init__(self, queues: list[Turns]) -> None:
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


def _stages(work: Callable[[], Any]) -> Generator[Any, None, None]:
    result = work()
    yield from result if isinstance(result, Iterator) else [result]


def _explain(error: Exception) -> str:
    if isinstance(error, InputError):
        return str(error)
    logging.getLogger(__name__).error("A background job failed", exc_info=error)
    return f"This could not be computed ({type(error).__name__}). Your study is unchanged."
