"""A study's main results as plain data, for the command line and for scripts."""

import re
from collections.abc import Iterator
from concurrent.futures import Executor
from typing import Any

import numpy as np
import pandas as pd

from ridge_explorer.data.findings import Finding
from ridge_explorer.data.writing import format_rows, number_text
from ridge_explorer.numerics.arrays import Array, r_squared
from ridge_explorer.sensitivity.analysis import activity
from ridge_explorer.sensitivity.result import Sensitivity
from ridge_explorer.study import statements
from ridge_explorer.study.curve_analysis import CurveAnalysis
from ridge_explorer.study.sources import open_frame
from ridge_explorer.study.study import Study

_MODEL_KEYS = (
    *("profile", "dimension", "degree", "basis", "logged", "power_law", "r2_train", "r2_heldout"),
    *(
        "rmse_heldout",
        "distribution",
        "trust",
        "verdict",
        "r2_by_dimension",
        "interactions",
        "main_effects",
    ),
)
_INDICES = "first", "total", "first_range", "total_range"


def summarise(study: Study, executor: Executor | None = None) -> dict[str, Any]:
    """The object that `analyze --json` prints."""
    analysis = study.analysis()
    runs, suggestion, estimate = analysis.runs, analysis.suggestion(executor), analysis.subspace()
    summary = {
        "runs_used": len(runs.rows),
        "runs_dropped": study.dataset.table.n_rows - len(runs.rows),
        "inputs": list(runs.domain.names),
        "coordinates": list(runs.domain.coordinates),
        "output": runs.output,
        "outputs": study.outputs,
        "curves": {name: _curve(study.curve(name)) for name in study.curves},
        "estimator": estimate.estimator,
        "gradient_units": _gradient_units(study),
        "eigenvalues": estimate.eigenvalues.tolist(),
        "eigenvectors": estimate.eigenvectors.T.tolist(),
        "suggested_dimension": suggestion.dimension,
        "warnings": list(remarks(study)),
    }
    if runs.points is None or runs.values is None:
        shares = zip(runs.domain.names, activity(runs.gradients).tolist(), strict=True)
        ranking = {name: dict.fromkeys(_INDICES) | {"activity": share} for name, share in shares}
        return summary | {"sensitivity": ranking} | dict.fromkeys(_MODEL_KEYS)
    model, validation = analysis.surrogate(), analysis.validation()
    return summary | {
        "profile": model.profile,
        "dimension": model.dimension,
        "degree": model.degree,
        "basis": model.basis.T.tolist(),
        "logged": statements.logged(analysis),
        "power_law": statements.first_power_law(analysis),
        "r2_train": r_squared(runs.values, model.predict(runs.points)),
        "r2_heldout": validation.r2,
        "rmse_heldout": validation.rmse,
        "distribution": analysis.assumption,
        "trust": validation.trust,
        "verdict": validation.verdict,
        "r2_by_dimension": validation.r2_by_dimension.tolist(),
        **_sensitivity(analysis.sensitivity()),
    }


def remarks(study: Study) -> Iterator[str]:
    """What needs a look in the table, in the guess of its roles, in the runs and in the model."""
    analysis = study.analysis()
    yield from (f"Note: {remark}" for remark in study.dataset.table.remarks)
    yield from (f"Unsure: {warning.message}" for warning in study.dataset.warnings)
    yield from (f"Note: {f.message}{_remedy(f, study)}" for f in analysis.findings())
    if analysis.runs.values is not None and (caution := statements.caution([analysis])):
        yield f"Warning: {caution}"
    yield from (f"Warning: {c.caution}" for c in map(study.curve, study.curves) if c.caution)


def _remedy(finding: Finding, study: Study) -> str:
    """The option that acts on a finding, if it is short enough to type."""
    if finding.value is not None:
        return f" If so, give --failed {number_text(finding.value)}."
    if finding.kind in {"outside", "outliers", "wild"} and len(finding.rows) <= 8:
        rows = sorted({*finding.rows, *study.dataset.left_out_rows})
        names = study.dataset.named_runs(rows).replace(", ", ",")
        # On the command line a number is a row, and a name must need no quotes.
        plain = re.fullmatch(r"[A-Za-z][\w.-]*(,[A-Za-z][\w.-]*)*", names)
        return (
            f" For that, give --exclude {names if plain else format_rows(rows).replace(' ', '')}."
        )
    return ""


def _sensitivity(found: Sensitivity) -> dict[str, Any]:
    names = found.names
    return {
        "sensitivity": {
            name: {key: getattr(found, key)[k].tolist() for key in (*_INDICES, "activity")}
            | {"shapley": None if found.shapley is None else float(found.shapley[k])}
            | {"group": [names[other] for other in found.group_of(k)]}
            for k, name in enumerate(names)
        },
        "interactions": [
            {"inputs": [names[k] for k in pair.inputs], "second": float(pair.index)}
            for pair in found.pairs
        ],
        "main_effects": {
            name: {"value": effect.values}
            | {key: getattr(effect, key).tolist() for key in ("mean", "lower", "upper")}
            for name, effect in zip(names, found.effects, strict=True)
        },
    }


def _curve(analysis: CurveAnalysis) -> dict[str, Any]:
    model, found, estimate = analysis.surrogate(), analysis.sensitivity(), analysis.subspace()

    def by_input(indices: Array) -> dict[str, list[float | None]]:
        rows = np.where(np.isnan(indices), None, indices).tolist()  # type: ignore[call-overload]
        return dict(zip(found.names, rows, strict=True))

    return {
        "axis": analysis.curve.axis,
        "runs_used": len(analysis.points),
        "trust": model.trust,
        "r2_heldout": model.r2,
        "rmse_heldout": model.rmse,
        "mode_shares": analysis.modes().shares.tolist(),
        "eigenvalues": estimate.eigenvalues.tolist(),
        "eigenvectors": estimate.eigenvectors.T.tolist(),
        "positions": analysis.curve.positions[found.places].tolist(),
        "first": by_input(found.first),
        "total": by_input(found.total),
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
    """What `ridge-explorer analyze --json` prints, for a DataFrame.

    Parameters
    ----------
    frame : DataFrame
        A row for each run, in the inputs' and outputs' own units.
    executor : concurrent.futures.Executor, optional
        Where the validation's folds are fitted. The result is the same without one.
    **options
        Those of `open_frame`.

    Returns
    -------
    dict
        Plain numbers, text and lists, under the keys that the manual gives for `--json`. Directions
        are in normalised inputs, and errors in the output's units.

    Examples
    --------
    >>> import numpy as np, pandas as pd, ridge_explorer as rx
    >>> runs = pd.DataFrame(np.random.default_rng(0).random((30, 2)), columns=["a", "b"])
    >>> summary = rx.analyze(runs.assign(y=runs.a + 2 * runs.b), output="y")
    >>> summary["trust"], summary["suggested_dimension"]
    ('good', 1)
    """
    return summarise(open_frame(frame, **options), executor)
