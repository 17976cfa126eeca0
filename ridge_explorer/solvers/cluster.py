"""A run as a Dask task. It is made in a worker process of our own, as it is on one machine."""

from collections import defaultdict
from contextlib import suppress
from threading import Timer

from distributed import get_worker

from ridge_explorer.models.outputs import Result
from ridge_explorer.solvers.run import Run, Solver
from ridge_explorer.solvers.worker import Worker

_IDLE_SECONDS = 1.0
_idle: defaultdict[str, dict[Worker, Timer]] = defaultdict(dict)
"""By command. A worker waits a moment for another run, so that a module is not loaded for each."""


def run_on_cluster(command: str, solver: Solver, timeout: float | None, run: Run) -> Result:
    """Dask lets a task run on when its client has gone, so the task looks for that itself."""
    host, idle = get_worker(), _idle[command]
    task = host.state.tasks[host.get_current_task()]
    try:
        worker, timer = idle.popitem()
        timer.cancel()
    except KeyError:
        worker = Worker(solver, timeout)

    def retire() -> None:
        with suppress(KeyError):
            del idle[worker]
            worker.close(0.5)

    try:
        return worker.run(run, lambda: task.state == "cancelled")
    finally:
        idle[worker] = timer = Timer(_IDLE_SECONDS, retire)
        timer.start()
