"""Runs the peers on each problem and seed that optimisation_peers.csv does not hold yet.

python -m tests.benchmarks.optimisation_peers [PEER...]    (needs botorch and optuna)
"""

import csv
import sys
import time
import warnings
from contextlib import suppress
from functools import partial
from math import ceil
from pathlib import Path

import numpy as np
from scipy.optimize import Bounds, NonlinearConstraint, minimize

from tests.benchmarks.optimisation_problems import BATCH, FURTHER, INITIAL, PROBLEMS, SEEDS

RESULTS = Path(__file__).with_suffix(".csv")


class Runs:
    """The runs so far, in the unit cube."""

    def __init__(self, problem, seed):
        self.problem, designs = problem, problem.initial(seed)
        self.points, self.outputs = problem.unit(designs), problem.run(designs)
        self.scale = np.nanstd(self.outputs, axis=0)

    def add(self, points):
        designs = self.problem.design(points)
        self.points = np.vstack([self.points, self.problem.unit(designs)])
        self.outputs = np.vstack([self.outputs, self.problem.run(designs)])

    @property
    def done(self):
        return len(self.points) >= INITIAL + FURTHER

    @property
    def scaled(self):
        """The objective, and constraints that hold where they are not positive."""
        return (self.outputs - [0, *self.problem.limits]) / self.scale

    @property
    def best(self):
        return self.problem.best(self.outputs)


def cobyqa(runs, seed):
    """One run at a time from the best, with a first radius of a tenth of the range.

    A design that was run before costs nothing. If the method stops early, it starts again.
    """

    def outputs(point):
        place = runs.problem.unit(runs.problem.design(point))
        if not (same := np.abs(runs.points - place).max(axis=1) < 1e-14).any():
            if runs.done:
                raise TimeoutError
            runs.add(point[None])
            return runs.scaled[-1]
        return runs.scaled[same.argmax()]

    with suppress(TimeoutError):
        for _ in range(5):
            minimize(
                lambda point: outputs(point)[0],
                runs.points[runs.best],
                method="COBYQA",
                bounds=Bounds(0 * runs.points[0], 1),
                constraints=NonlinearConstraint(lambda point: outputs(point)[1:], -np.inf, 0),
                options={"initial_tr_radius": 0.1},
            )


def optuna_gp(runs, seed):
    """One run at a time. A failed run is told as the worst so far, and misses every limit."""
    import optuna

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    problem = runs.problem
    sampler = optuna.samplers.GPSampler(
        seed=seed,
        deterministic_objective=True,
        constraints_func=lambda trial: trial.user_attrs["constraints"],
    )
    study = optuna.create_study(sampler=sampler)

    def suggest(trial, k):
        if k in problem.levels:
            return trial.suggest_categorical(str(k), list(range(problem.levels[k])))
        if k in problem.integers:
            return trial.suggest_int(str(k), int(problem.lower[k]), int(problem.upper[k]))
        return trial.suggest_float(str(k), problem.lower[k], problem.upper[k])

    def objective(trial):
        design = np.array([suggest(trial, k) for k in range(len(problem.lower))])
        if trial.number >= INITIAL:
            runs.add(problem.unit(design)[None])
        row = runs.scaled[trial.number]
        row = np.where(np.isnan(row), np.nanmax(runs.scaled, axis=0), row)
        trial.set_user_attr("constraints", row[1:].tolist())
        return row[0]

    for design in problem.initial(seed):
        typed = (int(x) if whole else x for x, whole in zip(design, problem.discrete, strict=True))
        study.enqueue_trial({str(k): x for k, x in enumerate(typed)})
    study.optimize(objective, n_trials=INITIAL + FURTHER)


def fitted(runs, model, together=False):
    """A model for each output, to be maximised for the first, and one of ±1 if any run failed.

    Outputs that are `together` are independent models in one batch, which is quicker. Adam fits
    a model that L-BFGS-B cannot.
    """
    import torch
    from botorch.exceptions import ModelFittingError
    from botorch.fit import fit_gpytorch_mll
    from botorch.optim.fit import fit_gpytorch_mll_torch
    from gpytorch.mlls import ExactMarginalLogLikelihood

    adam, failed = partial(fit_gpytorch_mll_torch, step_limit=100), np.isnan(runs.outputs[:, 0])
    values = np.column_stack([-runs.scaled[:, 0], runs.scaled[:, 1:]])
    columns = [(~failed, y) for y in ([values] if together else values.T[:, :, None])]
    columns += [(slice(None), 2.0 * failed[:, None] - 1)] if failed.any() else []
    models = [model(torch.tensor(runs.points[k]), torch.tensor(y[k])) for k, y in columns]
    for each in models:
        likelihood = ExactMarginalLogLikelihood(each.likelihood, each)
        try:
            fit_gpytorch_mll(likelihood)
        except ModelFittingError:
            fit_gpytorch_mll(likelihood, optimizer=adam)
    return models


def botorch_ei(runs, seed):
    """qLogEI with constraints, on the default SingleTaskGP."""
    import torch
    from botorch.acquisition import qLogExpectedImprovement
    from botorch.acquisition.objective import GenericMCObjective
    from botorch.models import ModelListGP, SingleTaskGP
    from botorch.optim import optimize_acqf
    from botorch.sampling import SobolQMCNormalSampler

    torch.manual_seed(seed)
    size = runs.points.shape[1]

    def noiseless(x, y):
        return SingleTaskGP(x, y, torch.full_like(y, 1e-6) * y.var(dim=0))

    while not runs.done:
        models = fitted(runs, noiseless, together=not np.isnan(runs.outputs).any())
        model = ModelListGP(*models) if len(models) > 1 else models[0]
        feasible = runs.problem.violation(runs.outputs) == 0
        costs = runs.scaled[:, 0]
        acquisition = qLogExpectedImprovement(
            model,
            best_f=-costs[feasible].min(initial=np.nanmax(costs)),
            sampler=SobolQMCNormalSampler(torch.Size([128])),
            objective=GenericMCObjective(lambda samples, X=None: samples[..., 0]),
            constraints=[
                partial(torch.select, dim=-1, index=k) for k in range(1, model.num_outputs)
            ],
        )
        bounds = torch.tensor([[0.0] * size, [1.0] * size], dtype=torch.double)
        points, _ = optimize_acqf(
            acquisition, bounds, BATCH, num_restarts=10, raw_samples=512, options={"maxiter": 200}
        )
        runs.add(points.numpy())


def botorch_scbo(runs, seed):
    """Constrained Thompson sampling in a trust region, with the settings of the SCBO tutorial."""
    import torch
    from botorch.generation.sampling import ConstrainedMaxPosteriorSampling
    from botorch.models import ModelListGP, SingleTaskGP
    from gpytorch import constraints, kernels, likelihoods, settings
    from scipy.stats import qmc

    torch.manual_seed(seed)
    size, rng = runs.points.shape[1], np.random.default_rng(seed)

    def model(x, y):
        lengths = constraints.Interval(0.005, 4.0)
        kernel = kernels.MaternKernel(2.5, ard_num_dims=size, lengthscale_constraint=lengths)
        noise = likelihoods.GaussianLikelihood(noise_constraint=constraints.Interval(1e-8, 1e-3))
        return SingleTaskGP(x, y, covar_module=kernels.ScaleKernel(kernel), likelihood=noise)

    length, successes, failures = 0.8, 0, 0
    while not runs.done:
        before = runs.best
        centre = runs.points[before]
        lower, upper = (centre - length / 2).clip(0, 1), (centre + length / 2).clip(0, 1)
        moved = lower + (upper - lower) * qmc.Sobol(size, rng=rng).random(2048)
        pool = np.where(rng.random(moved.shape) <= 20 / size, moved, centre)
        pool = runs.problem.unit(runs.problem.design(pool))
        with settings.max_cholesky_size(float("inf")):
            objective, *others = fitted(runs, model)
            sampling = ConstrainedMaxPosteriorSampling(
                objective, ModelListGP(*others), replacement=False
            )
            with torch.no_grad():
                runs.add(sampling(torch.tensor(pool), num_samples=BATCH).numpy())
        old, new = runs.outputs[[before, runs.best], 0]
        was_feasible = runs.problem.violation(runs.outputs)[before] == 0
        better = new < old - 1e-3 * abs(old) if was_feasible else runs.best != before
        successes, failures = (successes + 1, 0) if better else (0, failures + 1)
        if successes == 10:
            length, successes = min(2 * length, 1.6), 0
        elif failures == ceil(max(4, size) / BATCH):
            length, failures = length / 2 if length > 0.5**6 else 0.8, 0


PEERS = {
    "COBYQA": cobyqa,
    "Optuna": optuna_gp,
    "BoTorch qLogEI": botorch_ei,
    "BoTorch SCBO": botorch_scbo,
}


def cached():
    """By problem, peer and seed, the gap at the end."""
    with RESULTS.open() as file:
        rows = csv.DictReader(file)
        return {
            (row["problem"], row["peer"], int(row["seed"])): float(row["best"])
            / abs(PROBLEMS[row["problem"]].optimum)
            - np.sign(PROBLEMS[row["problem"]].optimum)
            for row in rows
        }


def main():
    warnings.simplefilter("ignore")
    for seed in SEEDS:
        for name, problem in PROBLEMS.items():
            for peer in sys.argv[1:] or PEERS:
                if (name, peer, seed) in cached():
                    continue
                runs, start = Runs(problem, seed), time.process_time()
                PEERS[peer](runs, seed)
                best = problem.optimum + abs(problem.optimum) * problem.gap(runs.outputs)
                with RESULTS.open("a") as file:
                    seconds = time.process_time() - start
                    print(f"{name},{peer},{seed},{best:.10g},{seconds:.0f}", file=file)


if __name__ == "__main__":
    main()
