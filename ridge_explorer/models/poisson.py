"""The talk's PDE: −∇·(a∇u) = 1 on the unit square, with log a a 100-term random field.

u is zero on three sides and has no flux through the right one. The output is its mean there.
"""

from functools import lru_cache

import numpy as np
import skfem
from scipy.sparse.linalg import splu
from skfem.helpers import dot, grad
from skfem.models.poisson import unit_load

from ridge_explorer.models.random_field import KarhunenLoeve
from ridge_explorer.numerics.arrays import Array

N_TERMS = 100


@skfem.BilinearForm
def _diffusion(u: skfem.DiscreteField, v: skfem.DiscreteField, w: dict) -> Array:
    return w["a"] * dot(grad(u), grad(v))


class Poisson:
    """Bilinear elements on a grid of `cells` × `cells` squares."""

    def __init__(self, correlation_length: float, cells: int = 48) -> None:
        self.field = KarhunenLoeve(correlation_length, N_TERMS)
        ticks = np.linspace(0, 1, cells + 1)
        mesh, element = skfem.MeshQuad.init_tensor(ticks, ticks), skfem.ElementQuad1()
        right = mesh.facets_satisfying(lambda x: x[0] == 1)
        self._basis = skfem.Basis(mesh, element, intorder=3)
        held = self._basis.get_dofs(np.setdiff1d(mesh.boundary_facets(), right))
        self._free = self._basis.complement_dofs(held)
        self._source = unit_load.assemble(self._basis)
        self._mean = unit_load.assemble(skfem.FacetBasis(mesh, element, facets=right))
        self._modes = self.field.modes(*np.asarray(self._basis.global_coordinates()))
        self._grid = np.lexsort(mesh.p).reshape(cells + 1, cells + 1)

    def solution(self, point: Array) -> Array:
        """u at the grid's nodes, with y along the rows and x along the columns."""
        return self._solve(np.exp(self._modes @ point))[0][self._grid]

    def run(self, point: Array) -> tuple[float, Array]:
        """The output, and its gradient ∂f/∂θᵢ = −∫ a γᵢφᵢ ∇u·∇v, with v the adjoint solution."""
        coefficient = np.exp(self._modes @ point)
        state, adjoint = self._solve(coefficient)
        flow = dot(*(grad(self._basis.interpolate(nodal)) for nodal in (state, adjoint)))
        gradient = -np.tensordot(coefficient * flow * self._basis.dx, self._modes)
        return float(self._mean @ state), gradient

    def evaluate(self, points: Array) -> tuple[Array, Array]:
        values, gradients = zip(*map(self.run, points), strict=True)
        return np.array(values), np.array(gradients)

    def _solve(self, coefficient: Array) -> Array:
        """The state and the adjoint. The matrix is symmetric, so one factorisation gives both."""
        matrix = _diffusion.assemble(self._basis, a=coefficient)[self._free][:, self._free]
        loads = np.column_stack([self._source, self._mean])
        solutions = np.zeros_like(loads)
        solutions[self._free] = splu(matrix.tocsc(), "MMD_AT_PLUS_A").solve(loads[self._free])
        return solutions.T


poisson = lru_cache(maxsize=2)(Poisson)
