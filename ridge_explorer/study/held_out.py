"""An output's held-out predictions, ready to be drawn."""

import numpy as np

from ridge_explorer.study.analysis import Analysis
from ridge_explorer.study.statements import first_power_law
from ridge_explorer.surrogate.held_out import HeldOut


def held_out(analysis: Analysis) -> HeldOut:
    """The direction is signed as a power law is, so that the output rises along it."""
    validation, model, runs = analysis.validation(), analysis.surrogate(), analysis.runs
    points, values = (part[validation.rows] for part in analysis.samples)
    along = model.coordinates(points) @ model.basis[:, 0]
    rising = (along - along.mean()) @ np.sign(values - np.median(values)) >= 0
    return HeldOut(
        validation,
        rows=runs.rows[validation.rows],
        labels=analysis.dataset.labels,
        actual=values,
        along=along if rising else -along,
        output=runs.label,
        power_law=first_power_law(analysis),
    )
