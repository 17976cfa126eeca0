"""`predict`: a table's rows with a saved study's predictions."""

import argparse
import sys

import numpy as np

from ridge_explorer.cli.running import progress_bar
from ridge_explorer.data.names import row_listing
from ridge_explorer.data.reading import read_table
from ridge_explorer.data.writing import csv_text
from ridge_explorer.study.disk import read_file
from ridge_explorer.study.frames import curves_frame, physical_in
from ridge_explorer.study.sources import open_study
from ridge_explorer.study.statements import caution


def run(args: argparse.Namespace) -> None:
    with progress_bar():
        study, table = open_study(args.study), read_table(*read_file(args.table))
        analysis, curves = study.analysis(), list(map(study.curve, study.curves))
        physical = physical_in(table, analysis)
        points = analysis.runs.domain.normalise(physical)
        bands = [curves_frame(table, curve, 0.9) for curve in curves]
        results = np.hstack([analysis.predictions(points), *bands])
        warning = " ".join(filter(None, [caution([analysis]), *(c.caution for c in curves)]))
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
    # A curve's own columns may be in the table too, and a prediction must not pass for them.
    parts = "predicted", "lower", "upper"
    along = (f"{name} {part}" for curve in curves for name in curve.curve.columns for part in parts)
    sys.stdout.write(csv_text([*table.names, "prediction", "lower", "upper", *along], rows))
