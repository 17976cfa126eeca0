"""Categorical and integer inputs against other libraries: python -m tests.benchmarks.mixed

It needs `smt`. docs/inputs.md has the method and the current figures.
"""

import warnings

import numpy as np
import pandas as pd
from sklearn.ensemble import GradientBoostingRegressor

import ridge_explorer as rx
from tests.brackets import brackets

SEEDS = 1, 2, 3


def mixed(n_runs, seed, n_numbers, **levels):
    rng = np.random.default_rng(seed)
    x = pd.DataFrame(rng.random((n_runs, n_numbers))).add_prefix("x")
    return x.assign(**{name: rng.choice(list(values), n_runs) for name, values in levels.items()})


def bracket(n_runs, seed):
    return brackets(n_runs, seed).drop(columns="Mass").rename(columns={"Stress": "y"})


def unrelated_curves(n_runs, seed):
    x = mixed(n_runs, seed, 3, kind="abc")
    curves = [np.sin(4 * x.x0) + x.x1, 2 * x.x1 * x.x2, np.exp(x.x2 - x.x0)]
    return x.assign(y=np.select([x.kind == k for k in "abc"], curves))


def eight_phases(n_runs, seed):
    x = mixed(n_runs, seed, 2, kind="abcdefgh")
    phase = x.kind.map(dict(zip("abcdefgh", [0.3, 1.9, 0.8, 2.6, 0, 1.2, 2.2, 0.5], strict=True)))
    return x.assign(y=np.cos(3 * x.x0 + phase) + 0.5 * x.x1 * phase)


def noisy_offsets(n_runs, seed):
    x = mixed(n_runs, seed, 8, kind="abcd", finish=["rough", "smooth"], count=range(2, 9))
    level = x.kind.map({"a": 0, "b": 0.9, "c": -0.5, "d": 0.3}) + 0.4 * (x.finish == "rough")
    noise = 0.05 * np.random.default_rng(seed + 100).standard_normal(n_runs)
    return x.assign(y=np.tanh(x.x0 + x.x1 - x.x2 + level) + 2 / x["count"] + noise)


CASES = {bracket: 100, unrelated_curves: 90, eight_phases: 120, noisy_offsets: 120}


def ours(runs, fresh):
    return rx.open_frame(runs, inputs=list(runs.columns[:-1]), output="y").predict(fresh).y


def boosting(runs, fresh):
    x = pd.get_dummies(pd.concat([runs, fresh]).drop(columns="y"))
    model = GradientBoostingRegressor(
        n_estimators=500, learning_rate=0.05, subsample=0.7, random_state=0
    )
    return model.fit(x[: len(runs)], runs.y).predict(x[len(runs) :])


def smt_kriging(runs, fresh):
    """The better of SMT's Gower and relaxed kernels, judged on the fresh runs."""
    from smt import design_space as space
    from smt.applications.mixed_integer import MixedIntegerKrigingModel
    from smt.surrogate_models import KRG, MixIntKernelType

    x, variables = pd.concat([runs, fresh]).drop(columns="y"), []
    for name, column in x.items():
        if column.dtype.kind not in "if":
            x[name], levels = pd.factorize(column)
            variables.append(space.CategoricalVariable(list(levels)))
        else:
            kind = space.IntegerVariable if column.dtype.kind == "i" else space.FloatVariable
            variables.append(kind(column.min(), column.max()))
    found, x = [], x.to_numpy(float)
    for kernel in MixIntKernelType.GOWER, MixIntKernelType.CONT_RELAX:
        options = {"n_start": 2, "hyper_opt": "Cobyla", "eval_noise": True, "print_global": False}
        model = MixedIntegerKrigingModel(
            KRG(design_space=space.DesignSpace(variables), categorical_kernel=kernel, **options)
        )
        model.set_training_values(x[: len(runs)], runs.y.to_numpy())
        model.train()
        found.append(model.predict_values(x[len(runs) :]).ravel())
    return min(found, key=lambda predicted: np.std(predicted - fresh.y))


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    print("| Case | Runs | Ridge Explorer | SMT | Gradient boosting |")
    for case, n_runs in CASES.items():
        fresh, cells = case(1000, 0), []
        for method in ours, smt_kriging, boosting:
            misses = (np.asarray(method(case(n_runs, s), fresh)) - fresh.y for s in SEEDS)
            cells.append(np.median([np.sqrt(np.mean(m**2)) / fresh.y.std() for m in misses]))
        row = " | ".join(f"{cell:.3g}" for cell in cells)
        print(f"| {case.__name__.replace('_', ' ')} | {n_runs} | {row} |", flush=True)
