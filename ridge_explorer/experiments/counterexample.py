"""Lesson 2: section 4.1, exactly and as the paper's Gauss-Hermite rules see it.

A tensor rule meets f = a·x₁ + sin(ω·x₂) only through E cos(tx) and E x·sin(tx). One formula
therefore gives the exact R and any rule's R, quickly enough to follow a slider.
"""

import numpy as np

from ridge_explorer.experiments.sweep import Sweep
from ridge_explorer.models.counterexample import Counterexample
from ridge_explorer.numerics.arrays import Array
from ridge_explorer.numerics.quadrature import Rule, gauss_hermite, gaussian_trapezoid

PAPER_NODES_FOR_C, PAPER_NODES_FOR_R = 101, 301


def counterexample_sweep(f: Counterexample, *, as_in_paper: bool = False) -> Sweep:
    rule = gauss_hermite(PAPER_NODES_FOR_R) if as_in_paper else None
    diagonal = gradient_energies(f, gauss_hermite(PAPER_NODES_FOR_C) if as_in_paper else None)
    return Sweep(
        f,
        rule or gaussian_trapezoid(np.pi / (f.frequency + 8), 7),
        errors=errors(f, np.linspace(0, np.pi, 721), rule),
        eigenvalues=np.sort(diagonal)[::-1],
        active=90.0 * int(diagonal.argmax()),
    )


def gradient_energies(f: Counterexample, rule: Rule | None = None) -> Array:
    """The diagonal of C, which has no other entries. Without a rule it is exact."""
    wave = f.frequency**2 * (1 + _mean_cosine(np.array(2 * f.frequency), rule)) / 2
    return np.array([f.slope**2, wave])


def errors(f: Counterexample, angles: Array, rule: Rule | None = None) -> Array:
    """R at `angles`, in radians. Without a rule it is exact."""
    along, across = f.frequency * np.sin(angles), f.frequency * np.cos(angles)
    slope, doubled = f.slope * np.sin(angles), _mean_cosine(2 * along, rule)
    wave = 1 - doubled * _mean_cosine(2 * across, rule)
    explained = _mean_cosine(across, rule) ** 2 * (1 - doubled)
    shared = slope * _mean_cosine(along, rule) * _sine_moment(across, rule)
    return slope**2 / 2 + (wave - explained) / 4 - shared


def _mean_cosine(t: Array, rule: Rule | None) -> Array:
    if rule is None:
        return np.exp(-(t**2) / 2)
    return np.cos(t[..., None] * rule.nodes) @ rule.weights


def _sine_moment(t: Array, rule: Rule | None) -> Array:
    if rule is None:
        return t * np.exp(-(t**2) / 2)
    return np.sin(t[..., None] * rule.nodes) @ (rule.nodes * rule.weights)
