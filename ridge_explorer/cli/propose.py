"""`propose`: the designs to run next, for people who submit the jobs themselves."""

import argparse
import sys

from ridge_explorer import limits
from ridge_explorer.cli.running import progress_bar, say
from ridge_explorer.data.writing import csv_text
from ridge_explorer.solvers.ledger import is_claimed
from ridge_explorer.study import batches
from ridge_explorer.study.named_objective import NamedObjective, stored_search
from ridge_explorer.study.shared_file import SharedFile


def run(args: argparse.Namespace) -> None:
    wanted, file = NamedObjective(args.minimize, args.maximize, args.limit), SharedFile(args.study)
    count = limits.whole_number(args.count, 1, limits.DESIGNS, "The number of designs")
    with file.held() as study:
        if args.replace:
            ids = {run.id for run in study.document.proposed if not is_claimed(run)}
            study = study.apply(batches.discard, ids)
        study = wanted.stored_in(study) if wanted.objectives else study
        with progress_bar():
            search = stored_search(study)
            designs = (search.runs_towards if wanted.objectives else search.runs_to_improve)(count)
        # They are printed first, so that none is pending that the user was not given.
        rows = ([design.inputs[name] for name in study.inputs] for design in designs)
        sys.stdout.write(csv_text(study.inputs, rows))
        file.write(study := study.apply(batches.add_proposals, designs))
    if len(designs) < count:
        say(f"Only {len(designs)} designs are left to try.")
    pending = len(study.document.proposed)
    say(f"{pending:,} run{'s are' if pending != 1 else ' is'} pending in {args.study}.")
