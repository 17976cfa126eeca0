"""`add`: more runs for a saved study."""

import argparse

from ridge_explorer.cli.running import progress_bar, say
from ridge_explorer.data.table import join
from ridge_explorer.study.batches import addition
from ridge_explorer.study.curve_edits import conformed
from ridge_explorer.study.disk import read_file
from ridge_explorer.study.results import numbered
from ridge_explorer.study.shared_file import SharedFile
from ridge_explorer.study.sources import read


def run(args: argparse.Namespace) -> None:
    with SharedFile(args.study).held() as study, progress_bar():
        table = join(read([read_file(path) for path in args.tables], args.sheet))
        table = conformed(table, study.dataset)
        study.with_runs(table).apply(numbered).save(args.study)
    say(addition(study.dataset, table))
