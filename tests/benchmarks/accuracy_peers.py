"""Other libraries' surrogates. Each takes standardised runs and returns a function of points."""

import warnings

import numpy as np


def scikit_learn(points, values, gradients):
    from sklearn.gaussian_process import GaussianProcessRegressor, kernels

    m = points.shape[1]
    kernel = kernels.ConstantKernel() * kernels.RBF(np.full(m, np.sqrt(m)))
    kernel += kernels.WhiteKernel(1e-2, (1e-10, 10))
    return GaussianProcessRegressor(kernel).fit(points, values).predict


def _smt(name, points, values, gradients=None, **options):
    from smt import surrogate_models

    model = getattr(surrogate_models, name)(print_global=False, n_start=1, **options)
    model.set_training_values(points, values)
    for k, column in enumerate([] if gradients is None else gradients.T):
        model.set_training_derivatives(points, column[:, None], k)
    model.train()
    return lambda new: model.predict_values(new).ravel()


def krg(points, values, gradients):
    """Left out past 20 inputs, where SMT offers KPLS instead."""
    return _smt("KRG", points, values, hyper_opt="Cobyla") if points.shape[1] <= 20 else None


def kpls(points, values, gradients):
    return _smt("KPLS", points, values, n_comp=min(3, points.shape[1]), hyper_opt="Cobyla")


def gekpls(points, values, gradients):
    """With two components, which needs more than two inputs."""
    if gradients is None or points.shape[1] <= 2:
        return None
    box = np.column_stack([points.min(0), points.max(0)])
    return _smt("GEKPLS", points, values, gradients, n_comp=2, xlimits=box, hyper_opt="Cobyla")


PEERS = {"scikit-learn": scikit_learn, "KRG": krg, "KPLS": kpls, "GEKPLS": gekpls}


def peer_error(name, case):
    """The median relative error over the case's splits, or None if the peer does not apply."""
    errors = []
    for train, test in case.splits():
        centre, scale = case.points[train].mean(0), case.points[train].std(0)
        points = (case.points - centre) / scale
        values = (case.values - case.values[train].mean()) / case.values[train].std()
        gradients = case.gradients
        if gradients is not None:
            gradients = gradients[train] * scale / case.values[train].std()
        with warnings.catch_warnings(action="ignore"):
            predict = PEERS[name](points[train], values[train], gradients)
            if predict is None:
                return None
            residuals = predict(points[test]) - values[test]
        errors.append(np.sqrt(np.mean(residuals**2)) / values[test].std())
    return float(np.median(errors))
