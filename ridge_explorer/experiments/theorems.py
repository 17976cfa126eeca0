"""Lesson 7: the theorems' two sides, as a function moves from an exact ridge to none."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ridge_explorer.numerics.arrays import Array
from ridge_explorer.numerics.subspaces import principal_directions, random_basis, subspace_distance
from ridge_explorer.theory.bounds import error_bound, gradient_bound
from ridge_explorer.theory.waves import Waves

N_INPUTS, DIMENSION = 6, 2


@dataclass(frozen=True)
class Claim:
    measured: float
    bound: float


@dataclass(frozen=True, eq=False)
class Theorems:
    eigenvalues: Array
    error: Claim
    """Theorem 2: ‖f − μ‖ on the active subspace."""
    gradient: Claim
    """Theorem 3: the norm of R's Grassmann gradient there."""


def blend(departure: float) -> Waves:
    """(1 − t)·(three waves within a plane) + t·(twelve that point in all directions)."""
    rng = np.random.default_rng(0)
    plane = random_basis(N_INPUTS, DIMENSION, rng)
    inside = np.array([[1.0, 0.0], [0.3, 1.0], [-0.8, 0.7]]) @ plane.T
    around = [random_basis(N_INPUTS, N_INPUTS, rng) * length for length in (1.0, 1.5)]
    amplitudes = np.repeat([1 - departure, departure / 2], [3, 2 * N_INPUTS])
    return Waves(amplitudes, np.vstack([inside, *around]), rng.uniform(0, np.pi, len(amplitudes)))


@lru_cache(maxsize=256)
def check_theorems(departure: float) -> Theorems:
    waves, eigenvalues, basis = _exact(departure)
    error = np.sqrt(2 * waves.ridge_error(basis))
    gradient = np.linalg.norm(waves.grassmann_gradient(basis))
    return Theorems(
        eigenvalues,
        Claim(float(error), error_bound(eigenvalues, DIMENSION)),
        Claim(float(gradient), gradient_bound(eigenvalues, DIMENSION, waves.lipschitz)),
    )


def check_estimated(departure: float, n_runs: int, seed: int = 0) -> tuple[Claim, float]:
    """Slide 27: ‖f − μ‖ on a subspace from `n_runs` gradients; and that subspace's error ε."""
    waves, eigenvalues, basis = _exact(departure)
    points = np.random.default_rng(seed).standard_normal((n_runs, N_INPUTS))
    estimated = principal_directions(waves.gradients(points))[1][:, :DIMENSION]
    distance = subspace_distance(basis, estimated)
    error = float(np.sqrt(2 * waves.ridge_error(estimated)))
    return Claim(error, error_bound(eigenvalues, DIMENSION, distance)), distance


@lru_cache(maxsize=256)
def _exact(departure: float) -> tuple[Waves, Array, Array]:
    """The function, the eigenvalues of its C and its active subspace."""
    waves = blend(departure)
    eigenvalues, eigenvectors = np.linalg.eigh(waves.gradient_matrix())
    return waves, eigenvalues[::-1].clip(0), eigenvectors[:, ::-1][:, :DIMENSION]
