"""Which inputs matter to a fitted model, in one call."""

import numpy as np

from ridge_explorer.data.domain import Domain
from ridge_explorer.numerics.arrays import Array, rms, standard_deviation
from ridge_explorer.numerics.parallel import one_blas_thread
from ridge_explorer.numerics.slices import chance_variance, variance_along_inputs
from ridge_explorer.sensitivity.anova import allot, decompose
from ridge_explorer.sensitivity.effects import main_effects
from ridge_explorer.sensitivity.factors import factor_of_each
from ridge_explorer.sensitivity.pairs import strongest_pairs
from ridge_explorer.sensitivity.probes import BLOCKS, Probes, probe
from ridge_explorer.sensitivity.result import Pair, Sensitivity
from ridge_explorer.sensitivity.sampling import draw
from ridge_explorer.sensitivity.shapley import shapley_effects
from ridge_explorer.sensitivity.uncertainty import Misfit, Uncertainty
from ridge_explorer.surrogate.model import Surrogate
from ridge_explorer.surrogate.verdict import ROUGH, Validation

_MOST_FOLDS, _FEWEST_EVALUATIONS, _WORK = 5, 16_000, 7e6
_MOST_ERRORS = 2_000


@one_blas_thread
def sensitivity(
    model: Surrogate,
    domain: Domain,
    points: Array,
    values: Array,
    gradients: Array | None = None,
    *,
    validation: Validation | None = None,
    seed: int = 0,
) -> Sensitivity:
    """Sobol indices, pairs, main effects and activity of a model of these normalised runs.

    `validation` replaces the model's own. With neither, ranges rest on the model's errors alone.
    Activity comes from the runs' `gradients` if any run has one, and otherwise from the model's.
    """
    validation, scale = validation or model.validation, float(standard_deviation(values))
    draws = draw(model.gradient, domain, points, seed)
    own = probe([model] * BLOCKS, draws, scale)
    # A prediction costs about as much as there are runs, so small tables can afford more.
    evaluations = max(_FEWEST_EVALUATIONS, int(_WORK / (len(points) + 2 * points.shape[1])))
    counts = allot(decompose(own), evaluations)
    folds = validation.folds[:_MOST_FOLDS] if validation else ()
    refitted = probe([f.model for f in folds], draws, scale).redrawn(counts) if folds else None
    held = np.array([len(fold.held) for fold in folds]) / len(points)
    misfit = _misfit(model, validation, points, values)
    uncertainty = Uncertainty(own.redrawn(counts), refitted, held, misfit)
    factors = factor_of_each(draws.factors)[domain.firsts]
    groups = (tuple(np.flatnonzero(factors == k).tolist()) for k in np.unique(factors))
    indices, ranges = (part[:, factors] for part in uncertainty.indices())
    poor = validation.trust == "poor" if validation else 1 - misfit.missed < ROUGH
    correlated = bool(domain.joint.correlations)
    return Sensitivity(
        names=domain.names,
        groups=tuple(sorted(group for group in groups if len(group) > 1)),
        first=indices[0],
        total=indices[1],
        first_range=ranges[0],
        total_range=ranges[1],
        activity=np.add.reduceat(activity(gradients, _along_runs(own)), domain.firsts),
        pairs=tuple(_of_inputs(pair, domain) for pair in strongest_pairs(uncertainty.anova)),
        effects=main_effects(uncertainty, domain, scale),
        poor=poor and bool(np.ptp(values)),
        shapley=shapley_effects(model, domain, indices[1], seed) if correlated else None,
    )


def _of_inputs(pair: Pair, domain: Domain) -> Pair:
    first, second = domain.owners[list(pair.inputs)].tolist()
    return Pair((first, second), pair.index)


def _misfit(
    model: Surrogate, validation: Validation | None, points: Array, values: Array
) -> Misfit:
    (n_runs, m), scale = points.shape, float(standard_deviation(values))
    if validation is None:
        return Misfit((rms(model.errors) / scale) ** 2, 0.0, n_runs, n_runs, np.zeros(m))
    error, noise = (validation.rmse / scale) ** 2, ((validation.noise or 0.0) / scale) ** 2
    some = slice(None, None, -(-len(validation.rows) // _MOST_ERRORS))
    rows = validation.rows[some]
    errors = (values[rows] - validation.predicted[some]) / scale
    along = (variance_along_inputs(points[rows], errors) - chance_variance(errors)).clip(0)
    return Misfit(max(error - noise, 0.0), min(noise, error), n_runs, validation.n_groups, along)


def _along_runs(probes: Probes) -> Array:
    """The model's gradients, with each group's weighted by how far its runs spread that way.

    Across a direction in which the runs do not vary, the model's slope is arbitrary.
    """
    gradients = np.concatenate(probes.gradients)
    for factor in probes.draws.factors:
        if len(factor.inputs) > 1:
            levels = factor.centred(factor.levels.T) * np.sqrt(factor.weights)
            levels /= np.linalg.norm(levels, axis=1, keepdims=True).clip(1e-300)
            axes, deviations, _ = np.linalg.svd(levels, full_matrices=False)
            gradients[:, factor.inputs] = gradients[:, factor.inputs] @ axes * deviations @ axes.T
    return gradients


def activity(*sources: Array | None) -> Array:
    """The diagonal of C over its trace, which is Σⱼ λⱼ wᵢⱼ² over Σⱼ λⱼ.

    The gradients are those of the first source that has a complete one.
    """
    known = (rows[np.isfinite(rows).all(axis=1)] for rows in sources if rows is not None)
    gradients = next(rows for rows in known if len(rows))
    gradients = gradients / (max(gradients.max(), -gradients.min()) or 1.0)
    energies = np.einsum("ij,ij->j", gradients, gradients)
    return energies / (energies.sum() or 1.0)
