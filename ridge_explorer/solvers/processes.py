"""Ending a worker together with everything that it started."""

import os
import signal
import sys
from contextlib import suppress

import psutil

_PATIENCE = 0.7


def end_family(pid: int) -> None:
    """End the leader of a process group, which may be this process, and all its descendants.

    They get a moment to tidy up. Some leave the group, as MPI's ranks do, and some are orphans by
    now, so both the tree and the group are searched.
    """
    family = []
    with suppress(psutil.Error):
        leader = psutil.Process(pid)
        family = leader.children(recursive=True)
        if pid != os.getpid():
            leader.kill()  # First, or it would record the run as failed.
    for process in family:
        with suppress(psutil.Error):
            process.terminate()
    for process in psutil.wait_procs(family, _PATIENCE)[1]:
        with suppress(psutil.Error):
            process.kill()
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(pid, signal.SIGKILL)
