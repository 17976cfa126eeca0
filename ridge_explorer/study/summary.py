"""A study's main results as plain data, for the command line and for scripts."""

from concurrent.futures import Executor
from typing import Any

import pandas as pd

from ridge_explorer.numerics.arrays import r_squared
from ridge_explorer.study.sources import open_frame
from ridge_explorer.study.study import Study

_MODEL_KEYS = ("profile", "dimension", "degree", "basis", "r2_train", "r2_heldout", "verdict")


def summarise(study: Study, executor: Executor | None = None) -> dict[str, Any]:
    """The object that `analyze --json` prints."""
    analysis = study.analysis()
    runs, estimate = analysis.runs, analysis.subspace()
    summary = {
        "runs_used": len(runs.rows),
        "runs_dropped": study.dataset.table.n_rows - len(runs.rows),
        "inputs": list(runs.domain.names),
        "output": runs.output,
        "estimator": estimate.estimator,
        "gradient_units": _gradient_units(study),
        "eigenvalues": estimate.eigenvalues.tolist(),
        "eigenvectors": estimate.eigenvectors.T.tolist(),
    }
    if runs.points is None or runs.values is None:
        return summary | dict.fromkeys(_MODEL_KEYS)
    model, validation = study.surrogate(), analysis.validation(executor)
    return summary | {
        "profile": model.profile,
        "dimension": model.dimension,
        "degree": model.degree,
        "basis": model.basis.T.tolist(),
        "r2_train": r_squared(runs.values, model.predict(runs.points)),
        "r2_heldout": validation.r2,
        "verdict": validation.verdict,
    }


def _gradient_units(study: Study) -> str | None:
    """Gradients that cannot be checked against values are read as physical."""
    runs = study.analysis().runs
    if runs.check:
        return runs.check.units
    return None if runs.gradients is None else "physical"


def analyze(
    frame: pd.DataFrame, *, executor: Executor | None = None, **options: Any
) -> dict[str, Any]:
    """What `ridge-explorer analyze --json` prints, for a DataFrame. Options as in `open_frame`."""
    return summarise(open_frame(frame, **options), executor)
