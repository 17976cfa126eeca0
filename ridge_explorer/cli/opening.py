"""From the paths and options of a command to a study."""

import argparse

from ridge_explorer.study.sources import open_files
from ridge_explorer.study.study import Study

_OPTIONS = (
    *("inputs", "output", "outputs", "gradients", "bounds", "sheet", "failed", "exclude", "log"),
    *("gradient_units", "estimator", "dimension", "degree", "seed", "correlation", "curve", "axis"),
)


def opened(args: argparse.Namespace) -> Study:
    """The saved study or the tables that `args` names, with its options applied."""
    return open_files(*args.files, **{name: getattr(args, name) for name in _OPTIONS}).prepared()
