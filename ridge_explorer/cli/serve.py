"""`serve`: the dashboard, on loopback only."""

import argparse
from functools import partial

from ridge_explorer import limits
from ridge_explorer.cli.opening import opened
from ridge_explorer.cli.running import chosen_executor, progress_bar
from ridge_explorer.errors import InputError
from ridge_explorer.state.study_file import StudyFile
from ridge_explorer.study.disk import read_file
from ridge_explorer.study.saving.file import is_study
from ridge_explorer.ui.shell import Opening, serve


def run(args: argparse.Namespace) -> None:
    port = limits.whole_number(args.port, 1, 65535, "The port")
    opening: Opening = None
    if args.files:
        with progress_bar():
            opening = (
                StudyFile(args.files[0], partial(opened, args)) if _saved(args) else opened(args)
            )
            study = opening.latest if isinstance(opening, StudyFile) else opening
            inputs = len(study.analysis().runs.domain.names)
            limits.whole_number(study.view.dimension or 1, 1, inputs, "The dimension")
    with chosen_executor(args) as executor:
        try:
            serve(opening, executor, port, show=not args.no_browser)
        except OSError as error:
            raise InputError(
                f"Could not serve on port {port}: {error.strerror}. Try --port."
            ) from error


def _saved(args: argparse.Namespace) -> bool:
    """A study file is followed as it changes, and tables are read once."""
    return len(args.files) == 1 and is_study(*read_file(args.files[0]))
