"""What is said about an output's model, in the same words on every page and in every file."""

from collections.abc import Iterable, Sequence

import numpy as np

from ridge_explorer.data.names import listing
from ridge_explorer.errors import TooFewRuns
from ridge_explorer.sensitivity.analysis import activity
from ridge_explorer.sensitivity.result import share
from ridge_explorer.study.analysis import Analysis
from ridge_explorer.study.dataset import Dataset
from ridge_explorer.surrogate.power_law import power_law

_NEGLIGIBLE = 0.02


def logged(analysis: Analysis) -> list[str]:
    """The inputs, and then the output, that the model takes in logarithms."""
    model, domain = analysis.surrogate(), analysis.runs.domain
    inputs = [domain.names[k] for k in domain.owners[model.logged_inputs | domain.logarithmic]]
    return inputs + [str(analysis.output)] * (model.logged_output or analysis.model.log)


def first_power_law(analysis: Analysis) -> str | None:
    """The model's first direction as a product of powers of the inputs, if it is one."""
    domain, model = analysis.runs.domain, analysis.surrogate()
    weights, points = model.basis[:, 0], analysis.samples[0]
    numeric = weights * ~domain.categorical
    if not numeric.any():
        return None
    law = power_law(model, domain.coordinates, points, numeric, log_scales=domain.log_scales)
    matters = domain.categorical & (np.abs(weights) > _NEGLIGIBLE * np.abs(weights).max())
    factors = [domain.names[k] for k in np.unique(domain.owners[matters])]
    return f"{law}, times a factor for each {' and '.join(factors)}" if law and factors else law


def guess_sentence(dataset: Dataset) -> str:
    """What goes with a verdict while some of the columns' roles are unsure."""
    unsure = "This rests on a guess of the columns' roles, so check those first."
    return unsure * bool(dataset.warnings)


def logarithms_sentence(analysis: Analysis) -> str:
    """Which inputs the model's directions take in logarithms, if any."""
    if law := first_power_law(analysis):
        return f"The model's first direction is the power law {law}."
    inputs = [name for name in logged(analysis) if name != analysis.output]
    return f"The model's directions take the logarithm of {listing(inputs)}." if inputs else ""


def model_sentence(analysis: Analysis) -> str:
    """What the model is, and how its runs were held out."""
    chosen = "as you set it" if analysis.model.degree else "chosen from the runs"
    sentences = (
        f"Surrogate in use: {analysis.surrogate().describe()}, {chosen}.",
        logarithms_sentence(analysis),
        f"To validate it, {analysis.validation().grouping}.",
    )
    return " ".join(filter(None, sentences))


def activity_sentence(analysis: Analysis) -> str:
    """The ranking where there are gradients alone, and so no model to take Sobol indices of."""
    shares, names = activity(analysis.runs.gradients), analysis.runs.domain.names
    ranked = (f"{names[k]} {share(shares[k])}" for k in np.argsort(-shares, kind="stable")[:8])
    return f"Inputs by share of the mean squared gradient: {', '.join(ranked)}."


def caution(analyses: Iterable[Analysis]) -> str:
    """A sentence for any answer that rests on these outputs' models, if one of them is poor."""
    return poor_sentence([str(analysis.output) for analysis in analyses if _is_poor(analysis)])


def poor_sentence(poor: Sequence[str]) -> str:
    if len(poor) > 1:
        return (
            f"The models of {listing(poor)} are poor: they predict held-out runs too badly to "
            "support this answer."
        )
    return "".join(
        f"The model of {name} is poor: it predicts held-out runs too badly to support this answer."
        for name in poor
    )


def _is_poor(analysis: Analysis) -> bool:
    try:
        return analysis.validation().trust == "poor" and bool(np.ptp(analysis.samples[1]))
    except TooFewRuns:
        return True
