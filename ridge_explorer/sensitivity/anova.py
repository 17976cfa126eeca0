"""Split a model's variance among the factors: the functional analysis of variance.

One sample of gradients gives every factor's main effect and interactions, exactly if the model is
a quartic in that factor plus terms that are linear in it. The factors that this leaves in doubt
are then drawn again one at a time, as in Jansen's estimator, with their main effects taken out.

Everything is computed in separate blocks of draws, whose scatter shows the sampling error.
"""

from dataclasses import dataclass

import numpy as np

from ridge_explorer.numerics.arrays import Array, Indices
from ridge_explorer.progress import checkpoint
from ridge_explorer.sensitivity.factors import Factor
from ridge_explorer.sensitivity.probes import BLOCKS, Probes, in_blocks
from ridge_explorer.sensitivity.sampling import N_DRAWS, Draws

_DEGREE, _MOST_REDRAWN, _DRAWS_PER_LEVEL, _NEGLIGIBLE = 4, 20, 4, 1e-3


@dataclass(frozen=True, eq=False)
class Anova:
    draws: Draws
    effects: list[Array]
    """For each factor (blocks, levels): its main effect, of zero mean."""
    parts: Array
    """(blocks, factors): the variance of the interactions that each factor is in."""
    means: Array
    """(blocks,): the model's mean."""
    interactions: Array
    """(blocks, draws in each): what the mean and the main effects leave of the model's values."""

    def variances(self) -> tuple[Array, Array]:
        """First-order and total variances (2, factors), and the model's (1,), of all blocks."""
        pairs = zip(self.draws.factors, self.effects, strict=True)
        first = np.array([factor.variance(effect.mean(axis=0)) for factor, effect in pairs])
        return _consistent(first, self.parts.mean(axis=0), self.interactions.var())

    def block_variances(self) -> tuple[Array, Array]:
        """The same from each block alone: (2, blocks, factors) and (blocks, 1)."""
        pairs = zip(self.draws.factors, self.effects, strict=True)
        first = np.column_stack([factor.variance(effect) for factor, effect in pairs])
        return _consistent(first, self.parts, self.interactions.var(axis=1, keepdims=True))


def decompose(probes: Probes) -> Anova:
    draws, (n_blocks, size, _) = probes.draws, probes.gradients.shape
    effects, columns, moves = [], [], {}
    for k, factor in enumerate(draws.factors):
        checkpoint()
        picks = draws.picks[:, k]
        effect, part = _from_slopes(factor, in_blocks(picks, n_blocks, size), probes.gradients)
        if (changes := probes.changes.get(k)) is not None:
            old = in_blocks(picks, *changes.shape)
            new = factor.pick(in_blocks(draws.spare, *changes.shape))
            effect, part = _from_changes(factor, effect, old, new, changes)
            moves[k] = changes - effect.mean(axis=0)[new] + effect.mean(axis=0)[old]
        effects.append(effect)
        columns.append(part)
    left, parts = probes.values.flatten(), np.column_stack(columns)
    for effect, picks in zip(effects, draws.picks.T, strict=True):
        left -= effect.mean(axis=0)[picks[: len(left)]]
    left -= left.mean()
    interactions = left.reshape(n_blocks, -1)
    for k, move in moves.items():
        # A few draws hold more or less than their share of a heavy tail, which all draws reveal.
        before = in_blocks(left, *move.shape)
        seen = np.mean(before**2 + (before + move) ** 2, axis=1) / 2
        ratio = parts[:, k].mean() / (seen.mean() or 1.0)
        parts[:, k] += ratio * (np.mean(interactions**2, axis=1) - seen)
    return Anova(draws, effects, parts.clip(0), probes.values.mean(axis=1), interactions)


def allot(rough: Anova, evaluations: int) -> dict[int, int]:
    """Draws in each block, by factor, shared out by how much the gradients leave in doubt."""
    factors, ((first, _), (variance,)) = rough.draws.factors, rough.variances()
    variance = max(variance, rough.interactions.var())
    if not variance:
        return {}
    unresolved = rough.parts.mean(axis=0) / variance
    # Slopes say little about the steps between observed levels.
    unresolved += [factor.observed for factor in factors] * (first / variance + 0.01)
    unresolved = unresolved.clip(max=1.0).round(6)
    chosen = [int(k) for k in np.argsort(-unresolved, kind="stable") if unresolved[k] > _NEGLIGIBLE]
    chosen = chosen[:_MOST_REDRAWN]
    shares = unresolved[chosen] ** (2 / 3)
    fewest = [_DRAWS_PER_LEVEL * max(len(factors[k].weights), 16) for k in chosen]
    counts = np.maximum(shares / shares.sum() * evaluations / BLOCKS, fewest)
    return dict(zip(chosen, counts.clip(max=N_DRAWS // BLOCKS).astype(int).tolist(), strict=True))


def _consistent(first: Array, parts: Array, joint: Array | float) -> tuple[Array, Array]:
    """The variance of all interactions is at most half the sum of the parts, and bounds each."""
    joint = np.minimum(joint, parts.sum(axis=-1, keepdims=True) / 2)
    total = first + np.minimum(parts, joint)
    return np.array([first, total]), first.sum(axis=-1, keepdims=True) + joint


def _from_slopes(factor: Factor, picks: Indices, gradients: Array) -> tuple[Array, Array]:
    """The main effect whose slope best fits the gradients, and the variance that the rest means."""
    slopes = gradients[..., factor.inputs]
    if factor.observed:
        rest = slopes.var(axis=1) @ factor.variance(factor.levels.T)
        return factor.centred(slopes.mean(axis=1) @ factor.levels.T), rest
    powers = np.arange(1, _DEGREE + 1)
    terms = (powers * factor.levels ** (powers - 1))[picks]
    coefficients = np.linalg.solve(terms.mT @ terms, terms.mT @ slopes)
    rest = np.mean((slopes - terms @ coefficients) ** 2, axis=(1, 2))
    effect = coefficients[..., 0] @ (factor.levels**powers).T
    return factor.centred(effect), rest * factor.variance(factor.levels[:, 0])


def _from_changes(
    factor: Factor, guess: Array, old: Indices, new: Indices, changes: Array
) -> tuple[Array, Array]:
    """The main effect that best fits the changes between levels, and half the variance left.

    The `guess` is corrected only as far as the correction stands out from its own noise.
    """
    n_levels, count = len(factor.weights), changes.shape[1]
    steps = np.eye(n_levels)[new] - np.eye(n_levels)[old]
    left = changes[..., None] - steps @ guess[..., None]
    correction = np.linalg.solve(steps.mT @ steps + 1e-6 * np.eye(n_levels), steps.mT @ left)
    squares = np.sum((left - steps @ correction) ** 2, axis=(1, 2))
    part, correction = squares / (2 * (count - n_levels + 1)), correction[..., 0]
    fitted = guess + correction
    noise = factor.variance(fitted - fitted.mean(axis=0)).mean() / max(len(fitted) - 1, 1)
    signal = max(float(factor.variance(correction.mean(axis=0))), noise) or 1.0
    return factor.centred(guess + (1 - noise / signal) * correction), part
