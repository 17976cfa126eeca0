"""`predict`: a table's rows with a saved study's predictions."""

import argparse
import sys

from ridge_explorer.cli.running import progress_bar
from ridge_explorer.data.names import row_listing
from ridge_explorer.data.reading import read_table
from ridge_explorer.data.writing import csv_text
from ridge_explorer.study.disk import open_study, read_file
from ridge_explorer.study.predictions import predict_table


def run(args: argparse.Namespace) -> None:
    with progress_bar():
        study, table = open_study(args.study).study, read_table(*read_file(args.table))
        results, outside = predict_table(study, table)
    if len(outside):
        print(
            f"{row_listing(outside.tolist())}: outside the study's bounds, where predictions "
            "extrapolate and intervals do not hold.",
            file=sys.stderr,
        )
    columns = [column.text or column.values.tolist() for column in table.columns]
    rows = zip(*columns, *results.T.tolist(), strict=True)
    sys.stdout.write(csv_text([*table.names, "prediction", "lower", "upper"], rows))
