"""Functions and designs for the trust benchmark. docs/trust.md says which shaped the product."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product

import numpy as np

from ridge_explorer.data.domain import Density, Domain


def box(*bounds, kind="uniform"):
    return _domain(Density(kind, *ends) for ends in bounds)


def unit(m):
    return box(*[(0, 1)] * m)


def gaussian(m, kind="normal", sd=1.0):
    return _domain([Density(kind, mean=0.0, sd=sd)] * m)


def _domain(densities):
    densities = tuple(densities)
    return Domain(tuple(f"x{k + 1}" for k in range(len(densities))), densities)


def drawn(n_runs, design="random", repeats=1):
    return lambda domain, seed: np.repeat(domain.sample(n_runs, seed, design), repeats, axis=0)


def grid(*levels):
    return lambda domain, seed: np.array(list(product(*(np.linspace(-1, 1, n) for n in levels))))


def sweep(n_designs, n_steps):
    """The last input takes the same few values for every design."""

    def points(domain, seed):
        swept = np.repeat(domain.sample(n_designs, seed, "latin"), n_steps, axis=0)
        swept[:, -1] = np.tile(np.linspace(-1, 1, n_steps), n_designs)
        return swept

    return points


def saltelli(n_blocks):
    def points(domain, seed):
        a, b = np.split(domain.sample(2 * n_blocks, seed), 2)
        return np.vstack([a, b, *(np.where(mask, b, a) for mask in np.eye(a.shape[1], dtype=bool))])

    return points


def one_at_a_time(domain, seed):
    m = len(domain.names)
    return np.vstack([np.zeros(m), *(step * np.eye(m) for step in (-1, -0.5, 0.5, 1))])


@dataclass(frozen=True)
class Case:
    """`function` takes physical inputs as columns, x[0], x[1], …; `design` gives normalised rows.

    `noise` is the standard deviation of added noise over that of the function. `derived` makes one
    more column of the table from the first two. `switches` are inputs that are only ever 0 or 1.
    """

    name: str
    function: Callable
    domain: Domain
    design: Callable
    noise: float = 0.0
    derived: Callable | None = None
    switches: tuple[int, ...] = ()


def _circuit(x):
    bias, gain = 12 * x[1] / (x[0] + x[1]), x[5] * (x[4] + 9)
    return ((bias + 0.74) * gain + 11.35 * x[2] + 0.74 * x[2] * gain / x[3]) / (gain + x[2])


def _arm(x):
    angles = np.cumsum(x[:3], axis=0)
    return np.hypot((x[3:] * np.cos(angles)).sum(axis=0), (x[3:] * np.sin(angles)).sum(axis=0))


def _oscillator(x):
    return x[3] / np.hypot(x[0] - x[1] * x[4] ** 2, x[2] * x[4])


def _decaying(x):
    weights = 0.8 ** np.arange(len(x))
    return np.log1p(np.exp(weights @ (2 * x - 1))) + 0.5 * x[3] * x[7]


_CIRCUIT = box((50, 150), (25, 70), (0.5, 3), (1.2, 2.5), (0.25, 1.2), (50, 300))
_OSCILLATOR = box((8, 12), (0.8, 1.2), (1, 2), (1, 3), (1, 5))
_OFF_RESONANCE = (8, 12), (0.8, 1.2), (1, 2), (1, 3), (0.5, 2)

CASES = (
    Case("transformerless circuit", _circuit, _CIRCUIT, drawn(50, "latin")),
    Case("robot arm", _arm, box(*[(0, 2 * np.pi)] * 3, *[(0, 1)] * 3), drawn(250)),
    Case(
        "product peak", lambda x: np.prod(1 / (0.3 + (x - 0.4) ** 2), axis=0), unit(4), drawn(120)
    ),
    Case("alternating products", lambda x: np.cumprod(-x, axis=0).sum(axis=0), unit(8), drawn(90)),
    Case(
        "grid of 6 × 6 × 4",
        lambda x: np.exp(-2 * x[0]) * np.cos(4 * x[1]) + 0.4 * x[2] ** 2,
        unit(3),
        grid(6, 6, 4),
    ),
    Case(
        "grid of 3⁴",
        lambda x: np.sqrt(1 + 4 * x[0] * x[1]) + 0.6 * np.sin(2 * x[2]) + 0.1 * x[3],
        unit(4),
        grid(3, 3, 3, 3),
    ),
    Case(
        "grid of 12 × 3 × 2, with a switch",
        lambda x: np.tanh(6 * x[0] - 3) * (1 + 0.5 * x[2]) + x[1],
        unit(3),
        grid(12, 3, 2),
        switches=(2,),
    ),
    Case(
        "grid of 5 × 5 × 3",
        lambda x: np.log(1 + 2 * x[0] + x[1]) * np.exp(x[2]) + np.sin(2.5 * x[1]),
        unit(3),
        grid(5, 5, 3),
    ),
    Case("grid of 3⁵", _oscillator, box(*_OFF_RESONANCE), grid(3, 3, 3, 3, 3)),
    Case("frequency sweep, 20 designs", _oscillator, _OSCILLATOR, sweep(20, 12)),
    Case(
        "time sweep, 10 designs",
        lambda x: (1 + x[0]) * (1 - np.exp(-(1 + 3 * x[1]) * x[3])) + 0.2 * x[2],
        unit(4),
        sweep(10, 15),
    ),
    Case(
        "Saltelli sample",
        lambda x: x[0] * np.exp(x[1]) + np.sin(3 * x[2]) + 0.3 * x[3],
        unit(5),
        saltelli(24),
    ),
    Case(
        "one at a time",
        lambda x: 2 * x[0] + x[1] ** 2 + 4 * (x[2] - 0.5) * (x[3] - 0.5) + 0.3 * x[4],
        unit(5),
        one_at_a_time,
    ),
    Case(
        "heavy tail: lognormal loads",
        lambda x: x[0] * x[1] / np.sqrt(x[2]) + x[3],
        gaussian(5, "lognormal", 0.5),
        drawn(120),
    ),
    Case(
        "heavy tail: near a pole",
        lambda x: (1 + x[2]) / (0.05 + x[0] + 0.5 * x[1]),
        unit(5),
        drawn(150),
    ),
    Case(
        "heavy tail: three decades",
        lambda x: x[0] * x[1] / (x[0] + x[2]) + 0.1 * x[3],
        box(*[(0.01, 10)] * 4, kind="loguniform"),
        drawn(100),
    ),
    Case(
        "kink: worst of three",
        lambda x: np.max([2 * x[0] + x[1], 3 * x[2] - x[1], 1 + 0.5 * x[3]], axis=0),
        unit(6),
        drawn(150),
    ),
    Case(
        "kink: contact",
        lambda x: np.maximum(x[0] + 0.6 * x[1] - 0.3 * x[2] - 0.5, 0) * (2 + 0.3 * x[3]),
        gaussian(5),
        drawn(120),
    ),
    Case(
        "jump",
        lambda x: 1.5 * (x[0] + x[1] > 1.1) + x[2] + 0.5 * x[3] ** 2,
        unit(5),
        drawn(160),
    ),
    Case("noise of 20%", _circuit, _CIRCUIT, drawn(100), noise=0.2),
    Case(
        "noise of 50%, four repeats",
        lambda x: np.sin(3 * x[0]) + 1.5 * x[1] * x[2],
        unit(5),
        drawn(50, repeats=4),
        noise=0.5,
    ),
    Case("noise of 300%", lambda x: x[0] + x[1] ** 2, unit(6), drawn(80), noise=3.0),
    Case(
        "27 idle inputs of 30",
        lambda x: np.cos(3 * x[4] * x[17]) + 0.8 * x[25],
        unit(30),
        drawn(150),
    ),
    Case("decaying weights, 40 inputs", _decaying, unit(40), drawn(200, "latin")),
    Case("too few runs", _decaying, unit(20), drawn(15)),
    Case("no ridge", lambda x: np.cos(np.pi * (2 * x - 1) / 1.5).sum(axis=0), unit(6), drawn(200)),
    Case(
        "derived input",
        lambda x: x[0] * x[1] + 1.2 * x[2] ** 2 + 0.2 * x[3],
        box((1, 2), (1, 2), (0, 1), (0, 1)),
        drawn(100),
        derived=lambda a, b: a / b,
    ),
    Case(
        "three switches",
        lambda x: np.exp(x[0]) * (1 + 0.4 * x[2]) + x[1] * x[3] - 0.2 * x[4],
        unit(5),
        drawn(70),
        switches=(2, 3, 4),
    ),
    Case("2,000 runs", _oscillator, _OSCILLATOR, drawn(2000), noise=0.05),
)
