"""`add`: more runs for a saved study."""

import argparse
import sys

from ridge_explorer.cli.running import progress_bar
from ridge_explorer.data.table import join
from ridge_explorer.study.batches import addition
from ridge_explorer.study.disk import read_file
from ridge_explorer.study.sources import open_study, read


def run(args: argparse.Namespace) -> None:
    with progress_bar():
        study = open_study(args.study)
        table = join(read([read_file(path) for path in args.tables], args.sheet))
        study.with_runs(table).save(args.study)
    print(addition(study.dataset, table), file=sys.stderr)
