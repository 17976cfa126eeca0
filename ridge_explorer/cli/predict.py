"""`predict`: a table's rows with a saved study's predictions."""

import argparse
import sys

import numpy as np

from ridge_explorer.cli.running import progress_bar
from ridge_explorer.data.names import row_listing
from ridge_explorer.data.reading import read_table
from ridge_explorer.data.writing import csv_text
from ridge_explorer.study.disk import read_file
from ridge_explorer.study.frames import physical_in
from ridge_explorer.study.sources import open_study
from ridge_explorer.study.statements import caution


def run(args: argparse.Namespace) -> None:
    with progress_bar():
        analysis, table = open_study(args.study).analysis(), read_table(*read_file(args.table))
        physical = physical_in(table, analysis)
        points = analysis.runs.domain.normalise(physical)
        results, warning = analysis.predictions(points), caution([analysis])
    if warning:
        print(warning, file=sys.stderr)
    known = np.isfinite(points).all(axis=1)
    outside = np.flatnonzero(known & analysis.runs.domain.outside(points, 0.01).any(axis=1))
    if not known.all():
        print(
            f"{row_listing(np.flatnonzero(~known).tolist())}: not predicted, because an input is "
            "missing, impossible, or at a level that no run has.",
            file=sys.stderr,
        )
    if len(outside):
        print(
            f"{row_listing(outside.tolist())}: outside the study's bounds, where predictions "
            "extrapolate and intervals do not hold.",
            file=sys.stderr,
        )
    columns = [column.text or column.values.tolist() for column in table.columns]
    rows = zip(*columns, *results.T.tolist(), strict=True)
    sys.stdout.write(csv_text([*table.names, "prediction", "lower", "upper"], rows))
