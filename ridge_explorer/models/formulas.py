"""Test functions of points (runs, m). Each is analytic, so a complex step gives its gradient."""

import numpy as np

from ridge_explorer.numerics.arrays import Array

PLANTED_BASIS = (
    np.array([[6, -5, 4, 3, -3, 2, 1, 0, 0, 0], [1, 2, -3, 5, -1, 0, -2, 6, -4, 2]]).T / 10
)
"""(10, 2), orthonormal."""
RINGING_TIMES = np.arange(101) / 10


def planted(points: Array) -> Array:
    """A cubic of two linear combinations of ten inputs."""
    u, v = (points @ PLANTED_BASIS).T
    return 2 * u + 0.5 * u**3 + v**2 + 0.6 * u * v


def sphere(points: Array) -> Array:
    """‖x‖², which looks the same in every direction."""
    return np.sum(points**2, axis=1)


def borehole(points: Array) -> Array:
    """Water flow between two aquifers, in m³ per year."""
    radius, influence, upper_flow, upper_head, lower_flow, lower_head, length, soil = points.T
    log_ratio = np.log(influence / radius)
    resistance = (
        1 + 2 * length * upper_flow / (log_ratio * radius**2 * soil) + upper_flow / lower_flow
    )
    return 2 * np.pi * upper_flow * (upper_head - lower_head) / (log_ratio * resistance)


def piston(points: Array) -> Array:
    """A piston's cycle time, in seconds."""
    mass, area, initial_volume, spring, pressure, ambient, filling = points.T
    force = pressure * area + 19.62 * mass - spring * initial_volume / area
    gas = pressure * initial_volume * ambient / filling
    volume = area / (2 * spring) * (np.sqrt(force**2 + 4 * spring * gas) - force)
    return 2 * np.pi * np.sqrt(mass / (spring + area**2 * gas / volume**2))


def wing_weight(points: Array) -> Array:
    """A light aircraft's wing weight, in pounds. The sweep is in degrees."""
    area, fuel, aspect, sweep, pressure, taper, thickness, load, gross, paint = points.T
    cosine = np.cos(sweep * (np.pi / 180))
    shape = (aspect / cosine**2) ** 0.6 * taper**0.04 * (100 * thickness / cosine) ** -0.3
    loading = fuel**0.0035 * pressure**0.006 * (load * gross) ** 0.49
    return 0.036 * area**0.758 * shape * loading + area * paint


def ringing(points: Array) -> Array:
    """A decaying oscillation on a drift, at `RINGING_TIMES`. The last two inputs do nothing.

    It is a product of one-input factors plus one more term, so its Sobol indices are known exactly.
    """
    amplitude, decay, frequency, drift = points.T[:4, :, None]
    t = RINGING_TIMES
    return amplitude * np.exp(-decay * t) * np.cos(frequency * t) + drift * t
