"""Second-order Sobol indices: what two factors do together beyond their main effects."""

from itertools import combinations

import numpy as np

from ridge_explorer.numerics.arrays import Array
from ridge_explorer.progress import checkpoint
from ridge_explorer.sensitivity.anova import Anova
from ridge_explorer.sensitivity.factors import Factor
from ridge_explorer.sensitivity.result import Pair

_CANDIDATES, _MOST_PAIRS, _TERMS, _LEAST_SHARE = 8, 8, 6, 1e-3


def strongest_pairs(anova: Anova) -> tuple[Pair, ...]:
    """By regressing the interactions on products of two factors' polynomials, strongest first."""
    (first, total), (variance,) = anova.variances()
    if not variance:
        return ()
    factors, parts = anova.draws.factors, (total - first) / variance
    joint, left = 1 - first.sum() / variance, anova.interactions.ravel()
    candidates = [k for k in np.argsort(-parts)[:_CANDIDATES] if parts[k] > _LEAST_SHARE]
    terms = {k: _polynomials(factors[k])[anova.draws.picks[:, k]] for k in candidates}
    pairs = []
    for j, k in combinations(sorted(candidates, key=lambda k: factors[k].inputs[0]), 2):
        checkpoint()
        products = (terms[j][:, :, None] * terms[k][:, None, :]).reshape(len(left), -1)
        index = float(min(joint * _explained(products, left), parts[j], parts[k]))
        if index > _LEAST_SHARE:
            pairs.append(Pair((int(factors[j].inputs[0]), int(factors[k].inputs[0])), index))
    return tuple(sorted(pairs, key=lambda pair: -pair.index)[:_MOST_PAIRS])


def _polynomials(factor: Factor) -> Array:
    """Orthonormal functions of zero mean at the levels, shape (levels, terms)."""
    levels, root = factor.levels / (np.abs(factor.levels).max() or 1.0), np.sqrt(factor.weights)
    powers = np.vstack([levels.T**power for power in range(1, _TERMS + 1)])
    _, sizes, functions = np.linalg.svd(factor.centred(powers) * root, full_matrices=False)
    return (functions[sizes > 1e-9 * sizes[0]][: _TERMS * min(2, levels.shape[1])] / root).T


def _explained(terms: Array, values: Array) -> float:
    """The share of centred `values` that least squares explains, less what it would by chance."""
    moments, chance = values @ terms, terms.shape[1] / len(values)
    gram = terms.T @ terms + 1e-6 * len(values) * np.eye(len(moments))
    share = moments @ np.linalg.solve(gram, moments) / (values @ values or 1.0)
    return float((share - chance) / (1 - chance))
