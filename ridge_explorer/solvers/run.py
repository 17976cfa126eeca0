"""A run to be made, what makes it, and the record of its result beside its folder."""

import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass
from itertools import count
from pathlib import Path
from typing import Protocol

from ridge_explorer.models.outputs import Result

LOG = "log.txt"


@dataclass(frozen=True)
class Run:
    """`home` holds the folders of all the runs. Without one, a run leaves nothing on disk."""

    id: int
    inputs: dict[str, float | str]
    home: Path | None = None

    @property
    def folder(self) -> Path | None:
        return self.home and run_folder(self.home, self.id)


Solve = Callable[[Run], dict[str, float]]
"""A run's outputs. Any exception makes it a failed run."""


class Solver(Protocol):
    """A description that is sent to a worker process, and loaded there."""

    @property
    def external(self) -> bool:
        """Whether runs are made by another program, which needs a folder to work in."""

    def load(self) -> Solve: ...


def run_folder(home: Path, run_id: int) -> Path:
    return home / f"{run_id:04d}"


def set_aside(folder: Path) -> None:
    """Free a folder's name without losing what it holds."""
    if folder.exists():
        names = (folder.with_name(f"{folder.name}.old{k}") for k in count(1))
        folder.rename(next(name for name in names if not name.exists()))


def record(result: Result, home: Path | None) -> None:
    """Keep a result until the study file has it. A full disk is reported when that is written."""
    if home:
        with suppress(OSError):
            _record_path(home, result.id).write_text(json.dumps(asdict(result)))


def recorded(home: Path) -> Iterator[Result]:
    """A record that was cut short is passed over."""
    for path in sorted(home.glob("*.result")):
        with suppress(OSError, ValueError, TypeError):
            yield Result(**json.loads(path.read_bytes()))


def forget(result: Result, home: Path) -> None:
    _record_path(home, result.id).unlink(missing_ok=True)


def _record_path(home: Path, run_id: int) -> Path:
    return run_folder(home, run_id).with_suffix(".result")
