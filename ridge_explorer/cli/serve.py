"""`serve`: the dashboard, on loopback only."""

import argparse

from ridge_explorer import limits
from ridge_explorer.cli.opening import opened
from ridge_explorer.cli.running import chosen_executor, progress_bar
from ridge_explorer.errors import InputError
from ridge_explorer.ui.shell import serve


def run(args: argparse.Namespace) -> None:
    port = limits.whole_number(args.port, 1, 65535, "The port")
    study = None
    if args.files:
        with progress_bar():
            study = opened(args)
            inputs = len(study.analysis().runs.domain.names)
            limits.whole_number(study.view.dimension or 1, 1, inputs, "The dimension")
    with chosen_executor(args) as executor:
        try:
            serve(study, executor, port, show=not args.no_browser)
        except OSError as error:
            raise InputError(
                f"Could not serve on port {port}: {error.strerror}. Try --port."
            ) from error
