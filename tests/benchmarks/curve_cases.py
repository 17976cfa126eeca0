"""Models whose output is a curve. Each maps points in the unit cube to (runs, positions)."""

import numpy as np
import pandas as pd
from scipy.integrate import solve_ivp
from scipy.stats import qmc

from ridge_explorer.data.demos import demo_path

LINE = np.linspace(0, 1, 200)


def between(unit, *ends):
    return [low + (high - low) * u for u, (low, high) in zip(unit.T, ends, strict=True)]


def oscillator(unit):
    ends = (0.8, 1.2), (0.2, 0.6), (3, 5), (0.5, 1.5), (-1, 1), (0, 1), (0, 1), (0, 1)
    mass, damping, spring, start, speed, *_ = (x[:, None] for x in between(unit, *ends))
    decay, t = damping / (2 * mass), 10 * LINE
    rate = np.sqrt(spring / mass - decay**2)
    wave = start * np.cos(rate * t) + (speed + decay * start) / rate * np.sin(rate * t)
    return np.exp(-decay * t) * wave


def pulse(unit):
    """A pulse whose place, width and height are each a combination of all the inputs."""
    directions = np.linalg.qr(np.random.default_rng(1).normal(size=(unit.shape[1], 3))).Q
    place, width, height = ((2 * unit - 1) @ directions).T[..., None]
    return (1 + 0.3 * height) * np.exp(
        -(((LINE - 0.5 - 0.1 * place) / 0.15) ** 2) / np.exp(width / 2)
    )


def field(unit, size):
    """A log-normal field on `LINE`, whose cosine terms fade slowly."""
    order = np.arange(1, unit.shape[1] + 1)[:, None]
    return np.exp(size * (2 * unit - 1) @ (np.cos(np.pi * order * LINE) / order))


def rod(unit):
    """The steady temperature of an evenly heated rod of random conductivity, cold at both ends."""
    resistance = 1 / field(unit, 1.2)
    middle = (resistance @ LINE / resistance.sum(axis=1))[:, None]
    return np.cumsum((middle - LINE) * resistance, axis=1) / len(LINE)


def integrated(rates, start, duration):
    def flat(t, state):
        return np.ravel(rates(t, *state.reshape(len(start), -1)))

    found = solve_ivp(flat, (0, duration), np.ravel(start), t_eval=duration * LINE, rtol=1e-8)
    return found.y.reshape(len(start), -1, len(LINE))


def epidemic(unit):
    ends = (
        (0.4, 0.9),
        (0.15, 0.4),
        (0.08, 0.2),
        (1e-4, 2e-3),
        (0, 0.5),
        (20, 60),
        (0, 0.3),
        (0, 0.01),
    )
    contact, onset, recovery, seed, care, day, immune, waning = between(unit, *ends)

    def rates(t, s, e, i):
        new = contact * (1 - care / (1 + np.exp((day - t) / 4))) * s * i
        return waning * (1 - s - e - i) - new, new - onset * e, onset * e - recovery * i

    return integrated(rates, [1 - immune - seed, seed, 0 * seed], 150)[2]


def spectrum(unit):
    """The response of the last of four masses on springs, against frequency."""
    masses, springs, damping = 0.85 + 0.3 * unit[:, :4], 0.85 + 0.3 * unit[:, 4:8], unit[:, 8:]
    links, rate = np.eye(4) - np.eye(4, k=-1), 2.2 * LINE[:, None, None, None]
    stiffness = springs + 1j * rate[..., 0] * (0.1 + 0.1 * damping)
    system = links.T @ (stiffness[..., None] * links) - rate**2 * (masses[..., None] * np.eye(4))
    return np.abs(np.linalg.inv(system)[..., 3, 3]).T


def spill(unit):
    """A pollutant downstream of two spills in a channel (Bliznyuk and others, 2008)."""
    ends = (7, 13), (0.02, 0.12), (0.01, 3), (30.01, 30.295), (0, 1), (0, 1)
    mass, diffusion, place, time, *_ = (x[:, None] for x in between(unit, *ends))

    def plume(distance, t):
        spread = 4 * diffusion * np.maximum(t, 1e-9)
        return (t > 0) * mass / np.sqrt(np.pi * spread) * np.exp(-(distance**2) / spread)

    t = 0.3 + 59.7 * LINE
    return plume(4.0, t) + plume(4.0 - place, t - time)


def beam(unit):
    """A cantilever's deflection. Half the inputs shape its stiffness and half its load."""
    stiffness, load = (field(part, 0.8) for part in np.hsplit(unit, 2))
    moment = load[:, ::-1].cumsum(axis=1).cumsum(axis=1)[:, ::-1]
    return (moment / stiffness).cumsum(axis=1).cumsum(axis=1) / len(LINE) ** 4


def predators(unit):
    ends = (0.8, 1.2), (0.4, 0.6), (0.6, 0.9), (0.2, 0.3), (3, 5), (1, 2), (15, 30)
    growth, hunt, death, gain, prey, hunters, room = between(unit, *ends)

    def rates(_, x, y):
        return growth * x * (1 - x / room) - hunt * x * y, gain * x * y - death * y

    return integrated(rates, [prey, hunters], 15)[0]


def sampled(function, n_inputs):
    def case(n_runs, seed):
        unit = qmc.LatinHypercube(n_inputs, rng=seed).random(n_runs)
        unit = np.vstack([unit, np.random.default_rng(seed + 100).random((500, n_inputs))])
        return unit, function(unit)

    return case


def airfoil(side):
    def case(n_runs, seed):
        values = pd.read_csv(demo_path("airfoil_pressure.csv")).filter(like=side).to_numpy()
        points = pd.read_csv(demo_path("airfoil.csv")).filter(regex=r"^x\d").to_numpy()
        rows = np.random.default_rng(seed).permutation(len(values))[: n_runs + 500]
        return 0.5 + points[rows] / 0.02, values[rows]

    return case


# Each gives so many runs to fit, followed by 500 to test on.
TUNED_ON = {
    "Airfoil, upper surface": airfoil("upper"),
    "Oscillator": sampled(oscillator, 8),
    "Pulse": sampled(pulse, 50),
    "Rod": sampled(rod, 50),
    "Epidemic": sampled(epidemic, 8),
    "Spectrum": sampled(spectrum, 12),
}
HELD_BACK = {
    "Airfoil, lower surface": airfoil("lower"),
    "Spill": sampled(spill, 6),
    "Beam": sampled(beam, 40),
    "Predators": sampled(predators, 7),
}
