"""How far each output's model can be trusted, and which inputs drive it, in plain words."""

from collections.abc import Iterator, Sequence

import numpy as np

from ridge_explorer.data.digits import significant
from ridge_explorer.numerics.arrays import Array, rms
from ridge_explorer.report.markup import counted, joined, paragraph, table, warning
from ridge_explorer.report.scope import Scope
from ridge_explorer.sensitivity.result import NEGLIGIBLE, MainEffect, share
from ridge_explorer.study import statements
from ridge_explorer.study.analysis import Analysis
from ridge_explorer.study.curve_analysis import CurveAnalysis
from ridge_explorer.study.outcomes import outcomes
from ridge_explorer.surrogate.verdict import floored_percent

_MEANINGS = {
    "good": "Good: fit to decide on",
    "rough": "Rough: shows trends only",
    "poor": "⚠ Poor: do not rely on it",
    "constant": "The same in every run",
}
_MOST_DRIVERS, _ROOM_FOR_NAMES, _ONE_WAY = 4, 120, 0.9
_ROUNDING = 1e-13
_HINT = "The model is poor, so this is only a hint: "


def grades(scope: Scope) -> dict[str, str]:
    """By output and curve: good, rough, poor or constant. One without a model is poor."""
    found = dict.fromkeys(scope.outputs, "poor")
    for name, analysis in scope.analyses.items():
        found[name] = analysis.validation().trust if np.ptp(analysis.samples[1]) else "constant"
    for curve in map(scope.study.curve, scope.study.curves):
        found[curve.name] = curve.surrogate().trust if curve.modes().sizes.any() else "constant"
    return found


def trust(scope: Scope) -> Iterator[str]:
    if not (graded := grades(scope)):
        yield paragraph("The table has gradients alone, so there are no predictions to check.")
        return
    yield paragraph(
        "Predictions come from models of the runs. Each was tested on runs it had not seen."
    )
    rows = []
    for name, grade in graded.items():
        title = f"{name} (a curve)" if name in scope.study.curves else name
        if name in scope.unmodelled or grade == "constant":
            rows.append([title, "⚠ No model" if grade == "poor" else _MEANINGS[grade], "", "", ""])
        else:
            rows.append([title, _MEANINGS[grade], *_accuracy(scope, name)])
    header = ["Output", "Its model", "Typical miss", "The runs range from", "Variation explained"]
    yield table(header, rows, 22, 24, 12, 24)
    yield paragraph(*_record(scope))
    wild = [name for name, analysis in scope.analyses.items() if analysis.wild]
    few = [name for name, analysis in scope.analyses.items() if analysis.validation().too_few_runs]
    yield warning(
        *(f"{name} has no model. {why}" for name, why in scope.unmodelled.items()),
        f"There are too few independent runs to predict {joined(few)} well." * bool(few),
        f"Some runs of {joined(wild)} are so extreme that they may have diverged." * bool(wild),
        statements.guess_sentence(scope.dataset),
    )


def _accuracy(scope: Scope, name: str) -> tuple[str, str, str]:
    """The held-out error in the output's own units, the runs' range, and R²."""
    if name in scope.analyses:
        analysis = scope.analyses[name]
        found, values = analysis.validation(), analysis.in_units(analysis.samples[1])
        miss = rms(values[found.rows] - analysis.in_units(found.predicted))
        miss *= miss > _ROUNDING * np.abs(values).max()
        explained = floored_percent(found.r2) + " of its logarithm" * analysis.model.log
        ends = map(scope.digits(name), (values.min(), values.max()))
    else:
        curve = scope.study.curve(name)
        miss, explained = curve.surrogate().rmse, floored_percent(curve.surrogate().r2)
        ends = map(significant, (curve.values.min(), curve.values.max()))
    return significant(miss, 2) + scope.unit(name), " to ".join(ends) + scope.unit(name), explained


def _record(scope: Scope) -> Iterator[str]:
    """What the models do not rest on, and how they did on runs that came after them."""
    data, analyses = scope.dataset, scope.analyses.values()
    failed = {row for analysis in analyses for row in analysis.runs.failed_rows.tolist()}
    lacking = [f"{counted(len(failed), 'run')} failed"] * bool(failed)
    lacking += [f"the review left out {counted(len(data.left_out), 'run')}"] * bool(data.left_out)
    if lacking:
        yield f"{joined(lacking).capitalize()}; “What was left out” names them."
    later = outcomes(scope.document, scope.outputs[:1])
    for name in scope.outputs[:1] if len(later.rows) else ():
        yield f"Predictions of {name} were also checked against later runs: {later.describe(name)}"
    yield "No model can be more right than the runs themselves."


def drivers(scope: Scope) -> Iterator[str]:
    if not scope.outputs:
        yield paragraph(statements.activity_sentence(scope.study.analysis()))
        return
    rows = [[name, _of_output(analysis)] for name, analysis in scope.analyses.items()]
    rows += [
        [f"{name} (a curve)", _of_curve(scope.study.curve(name))] for name in scope.study.curves
    ]
    rows += [[name, "Unknown: it has no model."] for name in scope.unmodelled]
    yield table(["Output", "The inputs that cause most of its variation"], rows, 22)
    yield paragraph(
        "↑ Raising the input raises the output, on average. ↓ It lowers it."
        * any(arrow in text for _, text in rows for arrow in "↑↓"),
        "Inputs that act together each count their joint effect, so shares can sum to over 100%.",
        style="small",
    )


def _of_output(analysis: Analysis) -> str:
    found = analysis.sensitivity()
    if not found.ranked:
        return (
            "Unknown: the runs are predicted too poorly to rank the inputs."
            if np.ptp(analysis.samples[1]) and found.poor
            else "No input changes it."
        )
    if found.shapley is not None:
        return _HINT * found.poor + _ranked(found.names, found.shapley)
    alone = [len(found.group_of(k)) == 1 for k in range(len(found.names))]
    names = [found.label(k) + _arrow(found.effects[k]) * alone[k] for k in found.ranking]
    return _HINT * found.poor + _ranked(names, found.total[found.ranking])


def _of_curve(curve: CurveAnalysis) -> str:
    found = curve.sensitivity()
    shares = found.overall(found.total)[found.ranking]
    if not shares.any():
        return found.summary()
    return _HINT * bool(curve.caution) + _ranked([*map(found.label, found.ranking)], shares)


def _ranked(names: Sequence[str], shares: Array) -> str:
    order = np.argsort(-shares, kind="stable")
    count = min(max(1, int(np.sum(shares >= NEGLIGIBLE))), _MOST_DRIVERS)
    lengths = np.cumsum([len(names[k]) for k in order[:count]])
    count = max(1, int(np.sum(lengths <= _ROOM_FOR_NAMES)))
    text = ", ".join(f"{names[k]}\u00a0{share(shares[k])}" for k in order[:count])
    if len(order) == count:
        return text
    most = shares[order[count]]
    return f"{text}; no other {'reaches 1%' if most < NEGLIGIBLE else f'is over {share(most)}'}"


def _arrow(effect: MainEffect) -> str:
    """Which way the output moves as the input rises, if it moves one way."""
    steps = np.diff(effect.mean)
    if effect.levels or abs(steps.sum()) <= _ONE_WAY * np.abs(steps).sum():
        return ""
    return "\u00a0↑" if steps.sum() > 0 else "\u00a0↓"
