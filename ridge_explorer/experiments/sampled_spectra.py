"""Lessons 3 and 4: a quadratic's estimated eigenpairs beside the true ones."""

from dataclasses import dataclass

import numpy as np

from ridge_explorer.models.quadratic import N_INPUTS, Quadratic
from ridge_explorer.numerics.arrays import Array
from ridge_explorer.numerics.differences import forward_differences
from ridge_explorer.numerics.subspaces import principal_directions, subspace_distance
from ridge_explorer.subspace.estimate import SubspaceEstimate
from ridge_explorer.subspace.gradients import active_subspace

SHOWN = 6
TALK_RUNS = 28


@dataclass(frozen=True, eq=False)
class SampledSpectrum:
    quadratic: Quadratic
    estimate: SubspaceEstimate
    distances: Array
    """(SHOWN,): from the true subspace to the estimated one, for n = 1 to `SHOWN`."""
    noise: float
    """The mean squared gradient error, δ²."""
    without_noise: Array
    """(SHOWN,): the eigenvalues that exact gradients give at the same runs."""

    @property
    def shifts(self) -> Array:
        """How far the gradient error moves each √λ̂ₖ. By Weyl's inequality that is at most δ."""
        return np.abs(np.sqrt(self.estimate.eigenvalues[:SHOWN]) - np.sqrt(self.without_noise))

    @property
    def relative_errors(self) -> Array:
        return np.abs(self.estimate.eigenvalues / self.quadratic.eigenvalues - 1)[:SHOWN]

    @property
    def floor(self) -> float:
        """Below this eigenvalue, more than half of √λ̂ may be gradient error."""
        return 4 * self.noise

    @property
    def n_believable(self) -> int:
        return int(np.sum(self.estimate.eigenvalues[:SHOWN] > self.floor))


def sample_spectrum(
    quadratic: Quadratic, n_runs: int, *, seed: int = 0, step: float | None = None
) -> SampledSpectrum:
    """From exact gradients, or from forward differences of size `step`."""
    points = np.random.default_rng(seed).uniform(-1, 1, (n_runs, N_INPUTS))
    exact = quadratic.gradients(points)
    gradients = exact if step is None else forward_differences(quadratic.values, points, step)
    estimate = active_subspace(gradients, n_boot=300, seed=seed, max_dimension=SHOWN)
    distances = [
        subspace_distance(quadratic.eigenvectors[:, :n], estimate.eigenvectors[:, :n])
        for n in range(1, SHOWN + 1)
    ]
    noise = float(np.sum((gradients - exact) ** 2) / n_runs)
    without_noise = principal_directions(exact)[0][:SHOWN]
    return SampledSpectrum(quadratic, estimate, np.array(distances), noise, without_noise)
