"""Where a command's tasks run, and the progress bar that shows while they do."""

import argparse
import logging
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor
from contextlib import contextmanager, suppress

from tqdm import tqdm

from ridge_explorer import limits
from ridge_explorer.errors import InputError
from ridge_explorer.progress import watched


@contextmanager
def chosen_executor(args: argparse.Namespace) -> Iterator[Executor | None]:
    if args.scheduler:
        try:
            from distributed import Client

            client = Client(args.scheduler, timeout=10)
        except ImportError as error:
            raise InputError(
                "--scheduler needs Dask: install this project's dask extra."
            ) from error
        except (OSError, ValueError) as error:
            raise InputError(f"Could not reach the Dask scheduler: {error}") from error
        # It would log a long traceback if the cluster went away, which the command reports itself.
        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
        with client:
            yield client.get_executor(pure=False)
    elif args.workers is not None:
        context = multiprocessing.get_context("spawn")
        pool = ProcessPoolExecutor(worker_count(args), context, _follow_parent)
        try:
            yield pool
        except BrokenExecutor as error:
            raise InputError(f"A worker process died: {error}") from error
        finally:
            _shut_down(pool)
    else:
        yield None


def worker_count(args: argparse.Namespace) -> int:
    count = 1 if args.workers is None else args.workers
    return limits.whole_number(count, 1, 1024, "The number of workers")


def _shut_down(pool: ProcessPoolExecutor) -> None:
    """Short tasks get a moment to end, since a worker killed as it answers would hang the pool."""

    def kill() -> None:
        for worker in multiprocessing.active_children():
            worker.kill()

    (timer := threading.Timer(0.5, kill)).start()
    pool.shutdown(cancel_futures=True)
    timer.cancel()


def _follow_parent() -> None:
    """A worker leaves Ctrl-C to the command, and ends when that does, however it ends."""
    parent = multiprocessing.parent_process()
    assert parent

    def watch() -> None:
        parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


def say(text: str) -> None:
    """A line on standard error that leaves the progress bar whole. It never stops the work."""
    with suppress(OSError):
        tqdm.write(text, file=sys.stderr)


@contextmanager
def progress_bar() -> Iterator[None]:
    """On standard error, if that is a terminal and the work takes over half a second."""
    shape = "{desc}{percentage:3.0f}%|{bar}|"
    options = {"delay": 0.5, "leave": False, "disable": None, "miniters": 0}
    with tqdm(total=1.0, bar_format=shape, file=sys.stderr, **options) as bar:

        def draw(label: str, fraction: float) -> None:
            bar.set_description(label or "Working", refresh=False)
            bar.update(fraction - bar.n)

        with watched(draw):
            yield
