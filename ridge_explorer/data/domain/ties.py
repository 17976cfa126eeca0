"""Inputs that are derived from others by a linear, power-law or quadratic formula."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from graphlib import TopologicalSorter
from typing import Literal, get_args

import numpy as np

from ridge_explorer.numerics.arrays import Array, Indices, rms, standard_deviation
from ridge_explorer.progress import checkpoint

Form = Literal["linear", "power", "quadratic"]

_TIED, _CLEARLY_BETTER, _EXACT = 0.02, 0.3, 1e-10
_SPARE_RUNS, _MOST_QUADRATIC, _MOST_PARENTS = 3, 5, 40


@dataclass(frozen=True)
class Tie:
    """The input at position `derived` is a polynomial of its `parents`, or of their logarithms."""

    derived: int
    parents: tuple[int, ...]
    form: Form
    centres: tuple[float, ...]
    scales: tuple[float, ...]
    coefficients: tuple[float, ...] = ()

    def value(self, x: Array) -> Array:
        """At physical points."""
        found = self.terms(x) @ self.coefficients
        return np.exp(found.clip(max=300)) if self.form == "power" else found

    def terms(self, x: Array) -> Array:
        u = (_on_scale(x[..., list(self.parents)], self.form) - self.centres) / self.scales
        first, second = np.triu_indices(len(self.parents) * (self.form == "quadratic"))
        return np.concatenate([np.ones_like(u[..., :1]), u, u[..., first] * u[..., second]], -1)


def find_ties(x: Array, groups: Sequence[Indices], usable: Indices) -> tuple[Tie, ...]:
    """The formulas among the `usable` inputs of each dependent group, from physical runs `x`.

    A derived input correlates with all its parents, so the most correlated is tried first. A tie
    comes after those of its parents.
    """
    ties: dict[int, Tie] = {}
    for group in (np.intersect1d(group, usable) for group in groups):
        if not 1 < len(group) <= _MOST_PARENTS:
            continue
        runs = x[np.unique(x[:, group], axis=0, return_index=True)[1]]
        standard = (runs[:, group] - runs[:, group].mean(axis=0)) / standard_deviation(
            runs[:, group]
        )
        strength = np.sum((standard.T @ standard / len(runs)) ** 2, axis=0).round(6)
        for derived in group[np.argsort(strength, kind="stable")[::-1]].tolist():
            taken = [derived, *(k for k in ties if _rests_on(ties, k, derived))]
            if tie := _best(runs, derived, np.setdiff1d(group, taken), np.setdiff1d(usable, taken)):
                ties[derived] = tie
    order = TopologicalSorter({k: tie.parents for k, tie in ties.items()}).static_order()
    return tuple(ties[k] for k in order if k in ties)


def _rests_on(ties: dict[int, Tie], position: int, other: int) -> bool:
    parents = ties[position].parents if position in ties else ()
    return any(k == other or _rests_on(ties, k, other) for k in parents)


def _best(runs: Array, derived: int, near: Indices, everyone: Indices) -> Tie | None:
    """The simplest formula that holds, unless a later one holds much better."""
    best, least = None, _TIED / _CLEARLY_BETTER
    for tie, error in _candidates(runs, derived, near, everyone):
        if error < _CLEARLY_BETTER * least:
            best, least = tie, error
    if best is None:
        return None
    for parent in best.parents:
        others = [k for k in best.parents if k != parent]
        fewer, error = _fitted(runs, derived, others, best.form)
        if error <= min(2 * least + _EXACT, _TIED):
            best = fewer
    return best


def _candidates(
    runs: Array, derived: int, near: Indices, everyone: Indices
) -> Iterator[tuple[Tie, float]]:
    """A weak parent may be missing from the group, so every input is tried too."""
    for form in get_args(Form):
        for parents in (near, everyone)[: 1 if form == "quadratic" else 2]:
            checkpoint()
            if form == "power":
                parents = parents[(runs[:, parents] > 0).all(axis=0) & (runs[:, derived].min() > 0)]
            if len(parents) <= (_MOST_QUADRATIC if form == "quadratic" else _MOST_PARENTS):
                yield _fitted(runs, derived, parents.tolist(), form)


def _fitted(runs: Array, derived: int, parents: list[int], form: Form) -> tuple[Tie, float]:
    """The least-squares formula, and its error over the derived input's standard deviation."""
    if not parents:
        return Tie(derived, (), form, (), ()), np.inf
    scaled, target = _on_scale(runs[:, parents], form), _on_scale(runs[:, derived], form)
    tie = Tie(
        derived, tuple(parents), form, tuple(scaled.mean(axis=0)), tuple(standard_deviation(scaled))
    )
    terms = tie.terms(runs)
    if (spare := len(runs) - terms.shape[1]) < _SPARE_RUNS:
        return tie, np.inf
    tie = replace(tie, coefficients=tuple(np.linalg.lstsq(terms, target)[0]))
    error = rms(tie.value(runs) - runs[:, derived]) * np.sqrt(len(runs) / spare)
    return tie, max(float(error / standard_deviation(runs[:, derived])), _EXACT)


def _on_scale(x: Array, form: Form) -> Array:
    return np.log(np.maximum(x, 1e-300)) if form == "power" else x
