"""An output's held-out predictions, ready to be drawn."""

from ridge_explorer.study.analysis import Analysis
from ridge_explorer.study.statements import first_power_law
from ridge_explorer.surrogate.held_out import HeldOut


def held_out(analysis: Analysis) -> HeldOut:
    validation, model, runs = analysis.validation(), analysis.surrogate(), analysis.runs
    points, values = (part[validation.rows] for part in analysis.samples)
    return HeldOut(
        validation,
        rows=runs.rows[validation.rows],
        labels=analysis.dataset.labels,
        actual=values,
        along=model.coordinates(points) @ model.basis[:, 0],
        output=runs.label,
        power_law=first_power_law(analysis),
    )
