"""`designs`: in-bounds designs that a saved study says hit a target."""

import argparse
import sys

from ridge_explorer.cli.running import progress_bar
from ridge_explorer.data.writing import csv_text
from ridge_explorer.study.disk import open_study
from ridge_explorer.study.predictions import designs_for


def run(args: argparse.Namespace) -> None:
    with progress_bar():
        study = open_study(args.study).study
        domain = study.analysis().runs.domain
        designs = domain.physical(designs_for(study, args.target, args.count))
    if len(designs) < args.count:
        print(f"Only {len(designs)} clearly different designs hit the target.", file=sys.stderr)
    sys.stdout.write(csv_text(domain.names, designs.tolist()))
