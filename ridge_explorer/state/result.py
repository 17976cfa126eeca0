"""A result that a view awaits. An outdated one is never shown."""

from collections.abc import Callable
from typing import Any

import param

from ridge_explorer.state.jobs import STOPPED, Job, Jobs


class Result(param.Parameterized):
    """`value` answers `request`, or is None. While a stream is under way, it is the latest item."""

    request = param.Parameter(doc="Everything that the value depends on, compared with ==.")
    status = param.Selector(objects=["idle", "waiting", "done", "stopped", "failed"])
    value = param.Parameter()
    error = param.String()

    def __init__(self, jobs: Jobs, label: str) -> None:
        super().__init__()
        self.label, self._jobs = label, jobs
        self._job: Job | None = None
        jobs.param.watch(self._jobs_changed, "active")

    @property
    def message(self) -> str:
        """Why there is no value, or why it is incomplete."""
        waiting = self.status == "waiting" and self.value is None
        return f"{self.label}…" if waiting else self.error

    def watch(self, callback: Callable[[], None]) -> None:
        """Call back now, and whenever the value or the reason for having none changes."""

        def changed(*events: param.parameterized.Event) -> None:
            if self.value is None or self.error or any(e.name == "value" for e in events):
                callback()

        self.param.watch(changed, ["status", "value", "error"])
        callback()

    def ask(
        self, request: object, work: Callable[[], Any], *, cached: bool = True, keep: bool = False
    ) -> None:
        """Run `work` unless this request is already answered or under way.

        With `keep`, the last value stays until the next is known, so that a drag does not flicker.
        """
        if request != self.request or self.status == "idle":
            self.request, self._work = request, work
            self._start(cached, keep)

    def clear(self) -> None:
        self._drop()
        self.param.update(request=None, status="idle", value=None, error="")

    def stop(self) -> None:
        if self._job:
            self._jobs.stop(self._job)

    def resume(self) -> None:
        if self.status == "stopped":
            self._start(cached=False, keep=True)

    def _start(self, cached: bool, keep: bool) -> None:
        self._drop()
        if job := self._jobs.start(self.label, self._work, self._take, self._fail, cached=cached):
            self._job = job
            self.param.update(status="waiting", error="", **({} if keep else {"value": None}))

    def _drop(self) -> None:
        job, self._job = self._job, None
        self._jobs.drop(job)

    def _take(self, value: object) -> None:
        under_way = self._job and not self._job.finished
        self.param.update(status="waiting" if under_way else "done", value=value, error="")

    def _fail(self, sentence: str) -> None:
        """What a stopped stream has drawn stays, to be looked at."""
        self._job = None
        if sentence == STOPPED:
            self.param.update(status="stopped", error=f"{STOPPED} Press Resume to carry on.")
        else:
            self.param.update(status="failed", value=None, error=sentence)

    def _jobs_changed(self, _: object) -> None:
        if self._job and self._job.finished:
            self._job, self.status = None, "done"
