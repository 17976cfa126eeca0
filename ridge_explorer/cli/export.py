"""`export`: a stored study as a study file."""

import argparse

from ridge_explorer.cli.running import progress_bar
from ridge_explorer.errors import InputError
from ridge_explorer.state.library import Library, latest
from ridge_explorer.store.database import Store
from ridge_explorer.study.disk import check_writable


def run(args: argparse.Namespace) -> None:
    check_writable(args.study)
    store = Store()
    if not (entries := store.entries(id=args.id)):
        raise InputError(f"{store.path} has no study '{args.id}'. See ridge-explorer studies.")
    with progress_bar():
        latest(Library(store).owned(entries[0].owner, args.id)).save(args.study)
