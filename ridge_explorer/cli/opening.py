"""From the paths and options of a command to a study."""

import argparse
from dataclasses import replace
from pathlib import Path

from ridge_explorer.data.reading import read_table
from ridge_explorer.data.roles import parse_rows, select_output
from ridge_explorer.errors import InputError
from ridge_explorer.study.disk import open_study, read_file
from ridge_explorer.study.file import is_study
from ridge_explorer.study.settings import View
from ridge_explorer.study.sources import from_files
from ridge_explorer.study.study import Record

_SETTINGS = ("failed", "gradient_units", "estimator", "dimension", "degree", "seed")


def open_record(args: argparse.Namespace) -> Record:
    """The saved study or the tables that `args` names, with its options applied."""
    paths: list[Path] = args.files
    files = [read_file(path) for path in paths]
    changes = {name: getattr(args, name) for name in _SETTINGS if getattr(args, name) is not None}
    if any(is_study(*file) for file in files):
        if len(files) > 1 or args.inputs or args.gradients or args.bounds or args.sheet:
            raise InputError("A saved study has its own tables, roles and bounds. Give it alone.")
        record = open_study(paths[0])
        if args.output:
            changes["output"] = select_output(record.study.dataset.table, args.output)
    else:
        bounds = read_table(*read_file(args.bounds)) if args.bounds else None
        columns = {name: getattr(args, name) for name in ("inputs", "output", "gradients")}
        view = View(dimension=args.dimension, degree=args.degree or View.degree)
        record = Record(from_files(files, bounds=bounds, sheet=args.sheet, **columns), view)
    study = record.study
    if args.exclude:
        changes["excluded"] = parse_rows(args.exclude, study.dataset.table.n_rows)
    if args.log:
        if study.settings.output is None:
            raise InputError("These are gradients alone, so there is no output for --log.")
        changes["logged"] = (changes.get("output", study.settings.output),)
    return replace(record, study=study.changed(**changes))
