"""Constrained problems with known optima. The peers import them without the package."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from scipy.stats import qmc

INITIAL, FURTHER, BATCH, SEEDS = 30, 70, 5, range(5)


@dataclass(frozen=True)
class Problem:
    """The least first output, with each of the others at most its entry of `limits`.

    `function` gives NaN for a failed run. `levels` counts the levels of each categorical input,
    which `function` takes as 0, 1, 2 and so on.
    """

    function: Callable
    lower: np.ndarray
    upper: np.ndarray
    limits: tuple[float, ...]
    optimum: float
    integers: tuple[int, ...] = ()
    levels: dict[int, int] = field(default_factory=dict)

    @property
    def discrete(self):
        return np.isin(np.arange(len(self.lower)), [*self.integers, *self.levels])

    def design(self, unit):
        """From the unit cube, in which each whole number has an equal share."""
        x = self.lower + unit * (self.upper - self.lower + self.discrete)
        return np.where(self.discrete, np.floor(x), x).clip(self.lower, self.upper)

    def unit(self, x):
        return (x - self.lower + self.discrete / 2) / (self.upper - self.lower + self.discrete)

    def initial(self, seed):
        return self.design(qmc.LatinHypercube(len(self.lower), rng=seed).random(INITIAL))

    def run(self, designs):
        return np.array([self.function(x) for x in designs], dtype=float)

    def violation(self, outputs):
        """The sum of the misses, in standard deviations. It is infinite for a failed run."""
        misses = np.maximum(outputs[:, 1:] - self.limits, 0) / np.nanstd(outputs[:, 1:], axis=0)
        return np.nan_to_num(misses.sum(axis=1), nan=np.inf)

    def best(self, outputs):
        return np.lexsort([outputs[:, 0], self.violation(outputs)])[0]

    def gap(self, outputs):
        """How far the best feasible run is above the optimum, as a share of the optimum."""
        feasible = (outputs[:, 1:] <= self.limits).all(axis=1)
        return (outputs[feasible, 0].min(initial=np.inf) - self.optimum) / abs(self.optimum)


def rotation(size, count, seed):
    return np.linalg.qr(np.random.default_rng(seed).standard_normal((size, count))).Q


def bars(nodes, members, free):
    """Each member's length, and its stretch for a unit move of each degree of freedom."""
    nodes, members = np.array(nodes, dtype=float), np.array(members)
    spans = nodes[members[:, 1]] - nodes[members[:, 0]]
    lengths = np.linalg.norm(spans, axis=1)
    stretch = np.zeros((len(members), *nodes.shape))
    for end, sign in enumerate((-1, 1)):
        stretch[np.arange(len(members)), members[:, end]] = sign * spans / lengths[:, None]
    return lengths, stretch[:, :free].reshape(len(members), -1)


TEN_BARS = bars(
    [(720, 360), (720, 0), (360, 360), (360, 0), (0, 360), (0, 0)],
    [(4, 2), (2, 0), (5, 3), (3, 1), (2, 3), (0, 1), (4, 3), (5, 2), (2, 1), (3, 0)],
    free=4,
)


def truss(areas):
    """The weight in lb, the greatest stress in ksi and the greatest displacement in inches."""
    lengths, stretch = TEN_BARS
    stiffness = stretch.T * (1e4 * areas / lengths) @ stretch
    moves = np.linalg.solve(stiffness, [0, 0, 0, -100, 0, 0, 0, -100])
    return 0.1 * areas @ lengths, np.abs(1e4 * stretch @ moves / lengths).max(), np.abs(moves).max()


def ridges(x):
    """Three outputs of two directions each, out of four that no input is aligned with."""
    a, b, c, d = x @ rotation(20, 4, seed=1)
    cost = 1 + (a - 1.2) ** 2 + 2 * (b - 0.5 * np.sin(2 * a)) ** 2 + 0.3 * np.cos(3 * b)
    return cost, np.exp(0.8 * a) + (c - 0.6) ** 2, np.tanh(b) + 0.5 * (d + 0.8) ** 2


def failing(x):
    """The solver fails past a curved boundary, which cuts off the optimum of the formulas."""
    if x[0] + x[1] + 0.5 * x[2] ** 2 > 0.9:
        return np.nan, np.nan
    centre = np.array([0.7, 0.6, 0.4, -0.3, 0.5, -0.6, 0.2, 0.0])
    cost = 1 + np.linspace(2, 0.5, 8) @ (x - centre) ** 2 + 0.3 * np.sin(2 * x[3] + x[4])
    return cost, np.exp(0.5 * (x[4] - x[5])) + 0.3 * x[6] * x[7] + 0.2 * x[0]


def hock_schittkowski_100(x):
    a, b, c, d, e, f, g = x
    cost = (a - 10) ** 2 + 5 * (b - 12) ** 2 + c**4 + 3 * (d - 11) ** 2 + 10 * e**6
    return (
        cost + 7 * f**2 + g**4 - 4 * f * g - 10 * f - 8 * g,
        2 * a**2 + 3 * b**4 + c + 4 * d**2 + 5 * e,
        7 * a + 3 * b + 10 * c**2 + d - e,
        23 * a + b**2 + 6 * f**2 - 8 * g,
        4 * a**2 + b**2 - 3 * a * b + 2 * c**2 + 5 * f - 11 * g,
    )


def beam(x):
    """A cantilever of four steps, each with a height and a whole-number width, in one material.

    The outputs are its cost, its greatest stress over the strength, its tip's deflection and its
    greatest ratio of height to width.
    """
    heights, widths = x[:4], x[4:8]
    price, modulus, strength = [(1.0, 2e7, 14e3), (0.62, 0.7e7, 11e3), (1.25, 1.1e7, 30e3)][
        int(x[8])
    ]
    stresses = 6 * 5e4 * 125 * np.arange(4, 0, -1) / (widths * heights**2)
    deflection = 4 * 5e4 * 125**3 / modulus * np.sum([37, 19, 7, 1] / (widths * heights**3))
    cost = price * 125 * widths @ heights
    return cost, stresses.max() / strength, deflection, (heights / widths).max()


def wing(x):
    """Nearly ridges of 40 inputs: three directions matter most, and every other one a little."""
    a, b, c = x @ rotation(40, 3, seed=2)
    drag = 1 + 0.5 * np.logaddexp(0, 2 * a + b) + (b + 0.5 * c - 0.5) ** 2 + 0.02 * x @ x
    return drag, 2 - np.tanh(0.6 * a) - 0.4 * c + 0.1 * b**2


def cube(size, lower=-1.0, upper=1.0):
    return np.full(size, lower), np.full(size, upper)


TUNED_ON = {
    "Ten-bar truss": Problem(truss, *cube(10, 0.1, 35), (25, 2), 5060.85),
    "Rotated ridges": Problem(ridges, *cube(20), (1.9, 0.3), 1.410195718),
    "Failing region": Problem(failing, *cube(8), (1.4,), 1.207577188),
}
HELD_OUT = {
    "No ridge": Problem(
        hock_schittkowski_100, *cube(7, -10.0, 10), (127, 282, 196, 0), 680.6300573
    ),
    "Mixed beam": Problem(
        beam,
        np.array([20.0] * 4 + [1] * 4 + [0]),
        np.array([90.0] * 4 + [6] * 4 + [2]),
        (1, 2.7, 20),
        67779.78476,
        integers=(4, 5, 6, 7),
        levels={8: 3},
    ),
    "Forty inputs": Problem(wing, *cube(40), (1.0,), 1.317233399),
}
PROBLEMS = TUNED_ON | HELD_OUT
