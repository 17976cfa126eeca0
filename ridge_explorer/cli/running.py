"""Where a command's tasks run, and the progress bar that shows while they do."""

import argparse
import multiprocessing
import sys
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor
from contextlib import contextmanager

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
        with client:
            yield client.get_executor(pure=False)
    elif args.workers is not None:
        count = limits.whole_number(args.workers, 1, 1024, "The number of workers")
        try:
            with ProcessPoolExecutor(count, multiprocessing.get_context("spawn")) as pool:
                yield pool
        except BrokenExecutor as error:
            raise InputError(f"A worker process died: {error}") from error
    else:
        yield None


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
