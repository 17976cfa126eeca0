"""`analyze`: the app's analysis, as a summary or as JSON."""

import argparse
import json
import sys
from collections.abc import Iterator
from contextlib import nullcontext

import numpy as np

from ridge_explorer.cli.opening import opened
from ridge_explorer.cli.running import chosen_executor, progress_bar
from ridge_explorer.data.roles import describe_roles
from ridge_explorer.errors import InputError
from ridge_explorer.study import statements
from ridge_explorer.study.disk import check_writable, locked
from ridge_explorer.study.saving.file import is_study
from ridge_explorer.study.study import Study
from ridge_explorer.study.summary import remarks, summarise
from ridge_explorer.subspace.dimension import energy_shares


def run(args: argparse.Namespace) -> None:
    _check_targets(args)
    in_place = args.save and args.save.resolve() in {path.resolve() for path in args.files}
    lock = locked(args.save) if in_place else nullcontext()
    with lock, chosen_executor(args) as executor, progress_bar():
        study = opened(args)
        summary = summarise(study, executor)
        understood = "\n".join(_understood(study))
        results = json.dumps(summary) if args.json else "\n".join(_results(study))
        if args.save:
            study.save(args.save)
        if args.report:
            study.report(args.report)
    print(understood, file=sys.stderr if args.json else sys.stdout)
    print(results)


def _check_targets(args: argparse.Namespace) -> None:
    """The only file that may be both read and replaced is a study, by a study."""
    read = {path.resolve() for path in (*args.files, args.bounds, args.correlation) if path}
    tables = {path for path in read if not is_study(path.name, b"")}
    for target, kept in (args.save, tables), (args.report, read):
        if target and target.resolve() in kept:
            raise InputError(f"{target} is one of the files being read. Write to another name.")
        if target:
            check_writable(target)
    if args.save and args.report and args.save.resolve() == args.report.resolve():
        raise InputError(f"--save and --report both name {args.save}. Give each its own file.")


def _understood(study: Study) -> Iterator[str]:
    """How the table was understood."""
    yield describe_roles(study.dataset.roles)
    yield from remarks(study)
    if check := study.analysis().runs.check:
        yield f"Gradients: {check.units}. " + "\n  ".join(check.evidence)


def _results(study: Study) -> Iterator[str]:
    analysis = study.analysis()
    runs, estimate = analysis.runs, analysis.subspace()
    names, suggestion = runs.domain.coordinates, analysis.suggestion()
    yield ""
    yield (
        f"{runs.label}: {len(runs.rows):,} of {study.dataset.table.n_rows:,} runs, "
        f"{len(runs.domain.names):,} inputs, estimator {estimate.estimator}"
    )
    yield f"\n{'':>3}{'Eigenvalue':>12}{'Bootstrap range':>26}{'Energy':>9}"
    shares = energy_shares(estimate)
    for k, (least, most) in enumerate(estimate.eigenvalue_range[: min(6, estimate.n_meaningful)]):
        span = f"{least:.4g} to {most:.4g}"
        yield f"{k + 1:>3}{estimate.eigenvalues[k]:>12.4g}{span:>26}{shares[k]:>9.1%}"
    yield f"\nSuggested n = {suggestion.dimension}: {suggestion.reason}."
    for k, vector in enumerate(estimate.eigenvectors.T[: min(suggestion.dimension, 4)], start=1):
        largest = np.argsort(-np.abs(vector))[:6]
        terms = " ".join(f"{vector[i]:+.3f} {names[i]}" for i in largest)
        yield f"Direction {k}: {terms}{' ...' * (len(names) > len(largest))}"
    if runs.values is None:
        yield statements.activity_sentence(analysis)
        yield "\nThese are gradients alone, so there is no fit."
        return
    validation = analysis.validation()
    found = analysis.sensitivity()
    yield f"\n{found.summary(8)}"
    yield from filter(None, [found.shapley_summary(8), analysis.assumption])
    yield f"\n{statements.model_sentence(analysis)} Its held-out R2 is {validation.r2:.4f}."
    guess = statements.guess_sentence(study.dataset)
    yield f"{validation.trust_sentence(runs.label)} {guess}".strip()
    yield validation.ridge_sentence(runs.label)
    for curve in map(study.curve, study.curves):
        yield f"\n{curve.name}: {len(curve.points):,} runs of {curve.curve.describe()}"
        yield " ".join(curve.statements())
        yield curve.sensitivity().summary(8)
