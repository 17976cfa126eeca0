"""`designs`: in-bounds designs that a saved study says hit a target."""

import argparse
import sys

from ridge_explorer.cli.running import progress_bar
from ridge_explorer.data.writing import csv_text
from ridge_explorer.study.decisions import Objective
from ridge_explorer.study.sources import open_study
from ridge_explorer.study.statements import caution


def run(args: argparse.Namespace) -> None:
    with progress_bar():
        study = open_study(args.study)
        designs = study.search(Objective()).for_target(args.target, args.count)
        warning = caution([study.analysis()])
    if warning:
        print(warning, file=sys.stderr)
    if len(designs) < args.count:
        print(f"Only {len(designs)} clearly different designs hit the target.", file=sys.stderr)
    sys.stdout.write(csv_text(study.inputs, ([*design.inputs.values()] for design in designs)))
