"""The demo airfoil's geometry: a NACA0012 of chord 1 with 18 Hicks-Henne bumps."""

import numpy as np

from ridge_explorer.numerics.arrays import Array, Mask

PEAKS = np.linspace(0.1, 0.9, 9)
INPUTS = tuple(f"x{k:02d}" for k in range(1, 2 * len(PEAKS) + 1))
BOUND = 0.01


def half_thickness(x: Array) -> Array:
    """Half the NACA0012's thickness at chord positions `x`, with a closed trailing edge."""
    return 0.6 * (0.2969 * np.sqrt(x) - 0.126 * x - 0.3516 * x**2 + 0.2843 * x**3 - 0.1036 * x**4)


def bumps(x: Array, upper: Mask) -> Array:
    """dy/d(input) at surface points, shape (18, points). Inputs 1 to 9 push the lower side out."""
    heights = np.sin(np.pi * x ** (np.log(0.5) / np.log(PEAKS))[:, None]) ** 3
    return np.vstack([-heights * ~upper, heights * upper])


def outline(design: Array, n_points: int = 81) -> tuple[Array, Array]:
    """The closed outline x, y of one design, from the trailing edge over the top and back."""
    angle = np.linspace(0, 2 * np.pi, 2 * n_points - 1)
    x, upper = (1 + np.cos(angle)) / 2, angle < np.pi
    return x, np.where(upper, 1, -1) * half_thickness(x) + design @ bumps(x, upper)
