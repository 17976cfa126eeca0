"""Which logarithms are worth a search, judged by quick regressions.

Many physical laws are ridge functions of the logarithms of their inputs.
"""

from dataclasses import replace

import numpy as np

from ridge_explorer.numerics.arrays import Array, Indices, Mask, standard_deviation
from ridge_explorer.progress import checkpoint
from ridge_explorer.surrogate.candidate import loss
from ridge_explorer.surrogate.linear import shrunk_linear
from ridge_explorer.surrogate.options import Options
from ridge_explorer.surrogate.process.covariance import Covariance, Observations
from ridge_explorer.surrogate.process.from_values import learn_briefly
from ridge_explorer.surrogate.process.posterior import left_out_errors
from ridge_explorer.surrogate.process.search import MOST_INPUTS
from ridge_explorer.surrogate.process.tuning import Common
from ridge_explorer.surrogate.sample import Sample
from ridge_explorer.surrogate.transform import Transform

_FEWEST_RUNS, _MOST_RUNS, _MOST_TERMS = 6, 400, 70
_MOST_INPUTS_SINGLY, _LEAST_RATIO, _BELOW_THE_RUNS = 30, 1.001, 1e-3
_PROMISING, _DECISIVE, _EXACT = 0.9, 0.5, 1e-9
_RUNS_FOR_TWO_SEARCHES, _RUNS_FOR_PROCESS = 150, 200


def transforms_to_try(sample: Sample, unlogged: Transform, options: Options) -> list[Transform]:
    """`unlogged`, or it with the most promising logarithms, or both with the likelier first."""
    inputs = _positive_inputs(sample.points, options.zeros)
    output = bool(options.log_output and sample.values.min() > 0)
    if len(sample) < _FEWEST_RUNS or not np.ptp(sample.values) or not (inputs.any() or output):
        return [unlogged]
    judge = _Judge(sample, unlogged, options)
    without = judge.loss(inputs & False, False)
    if without <= judge.exact:
        return [unlogged]
    choices = [(chosen, log) for log in {False, output} for chosen in (inputs & False, inputs)]
    chosen, log = min(choices, key=lambda choice: judge.loss(*choice))
    if not options.quick:
        chosen = judge.one_by_one(chosen, inputs, log)
    ratio, logged = judge.loss(chosen, log) / without, judge.transform(chosen, log)
    if ratio > _PROMISING:
        return [unlogged]
    decisive = ratio < _DECISIVE
    if options.quick:
        return [logged if decisive else unlogged]
    if len(sample) <= _RUNS_FOR_TWO_SEARCHES:
        return [logged, unlogged] if decisive else [unlogged, logged]
    return [logged if decisive or judge.process_prefers(logged) else unlogged]


def _positive_inputs(points: Array, zeros: Array) -> Mask:
    """The inputs that are above zero in every run, and whose logarithm is not just a line."""
    least, most = points.min(axis=0) - zeros, points.max(axis=0) - zeros
    return np.asarray((least > 0) & (most > _LEAST_RATIO * least))


class _Judge:
    """The least leave-one-out loss of a linear fit, a curve along it, and a quadratic."""

    def __init__(self, sample: Sample, unlogged: Transform, options: Options) -> None:
        self._unlogged, self._zeros, self._seed = unlogged, options.zeros, options.seed
        self._least, self._most = sample.points.min(axis=0), sample.points.max(axis=0)
        self._runs = sample.take(
            np.random.default_rng(options.seed).permutation(len(sample))[:_MOST_RUNS]
        )
        self.exact = _EXACT * float(standard_deviation(sample.values))
        self._known: dict[tuple[bytes, bool], float] = {}

    def transform(self, inputs: Mask, output: bool) -> Transform:
        """Each logarithm is scaled so that the input's least and greatest values stay in place."""
        logged: Indices = np.flatnonzero(inputs)
        zeros, least, most = self._zeros[logged], self._least[logged], self._most[logged]
        low, high = np.log(least - zeros), np.log(most - zeros)
        scales = (most - least) / (high - low)
        return replace(
            self._unlogged,
            logged=logged,
            zeros=zeros,
            smallest=_BELOW_THE_RUNS * (least - zeros),
            scales=scales,
            offsets=least - scales * low,
            logged_output=output,
        )

    def one_by_one(self, chosen: Mask, allowed: Mask, output: bool) -> Mask:
        """Switch each of the widest-ranging inputs in or out, if that clearly lowers the loss."""
        positions = np.flatnonzero(allowed)
        ratios = (self._most - self._zeros)[positions] / (self._least - self._zeros)[positions]
        clearly = 1 - max(0.03, 4 / len(self._runs))
        count = min(_MOST_INPUTS_SINGLY, 600 // len(allowed))
        for position in positions[np.argsort(-ratios, kind="stable")[:count]]:
            other = chosen ^ (np.arange(len(chosen)) == position)
            if self.loss(other, output) < clearly * self.loss(chosen, output):
                chosen = other
        return chosen

    def process_prefers(self, logged: Transform) -> bool:
        """Whether briefly trained Gaussian processes do clearly better with these logarithms."""
        if self._runs.n_inputs > MOST_INPUTS:
            return False
        return self._process_loss(logged) < _PROMISING * self._process_loss(self._unlogged)

    def loss(self, inputs: Mask, output: bool) -> float:
        key = inputs.tobytes(), output
        if key not in self._known:
            self._known[key] = max(self._loss(self.transform(inputs, output)), self.exact)
        return self._known[key]

    def _process_loss(self, transform: Transform) -> float:
        x, y = self._standardised(transform)
        if not y.min() < 0 < y.max():
            return np.inf
        some = Observations.of_values(x[:_RUNS_FOR_PROCESS], y[:_RUNS_FOR_PROCESS])
        prior = learn_briefly(some, Common.warping(y), self._seed)
        errors = left_out_errors(Covariance(Observations.of_values(x, y), prior))
        return self._loss_in_units(errors, transform)

    def _standardised(self, transform: Transform) -> tuple[Array, Array]:
        points, values = self._runs.points, self._runs.values
        return _standardised(transform.coordinates(points)), _standardised(transform.levels(values))

    def _loss_in_units(self, errors: Array, transform: Transform) -> float:
        levels = transform.levels(self._runs.values)
        return loss(
            self._runs.values - transform.values(levels - standard_deviation(levels) * errors)
        )

    def _loss(self, transform: Transform) -> float:
        checkpoint()
        x, y = self._standardised(transform)
        n_runs, m = x.shape
        line, errors = shrunk_linear(Sample(x, y, None))
        estimates = [errors]
        if n_runs >= 2 * (m + 3):
            along = _standardised(line.predict(x))
            extras = [np.column_stack([along**2, along**3])]
            terms = m * (m + 3) // 2
            rows, columns = np.triu_indices(m)
            full = terms <= min(0.7 * n_runs, _MOST_TERMS)
            extras += [x[:, rows] * x[:, columns] if full else x**2] * (n_runs >= 3 * m)
            for extra in extras:
                runs = Sample(np.hstack([x, _standardised(extra)]), y, None)
                estimates.append(shrunk_linear(runs)[1])
        return min(self._loss_in_units(estimate, transform) for estimate in estimates)


def _standardised(data: Array) -> Array:
    return (data - data.mean(axis=0)) / standard_deviation(data)
