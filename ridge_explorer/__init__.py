"""Active subspaces and ridge approximation for tables of simulation runs."""

# Each name loads on first use, so the command line starts at once.
lazy from ridge_explorer.errors import InputError
lazy from ridge_explorer.report.figures import figures
lazy from ridge_explorer.ridge.fit import fit_ridge
lazy from ridge_explorer.study.sources import open_files, open_frame, open_study
lazy from ridge_explorer.study.study import Study
lazy from ridge_explorer.study.summary import analyze
lazy from ridge_explorer.subspace.gradients import active_subspace
lazy from ridge_explorer.surrogate.regressor import RidgeSurrogate
lazy from ridge_explorer.theory.ridge_error import ridge_error

__version__ = "0.3.0"

__all__ = [
    "InputError",
    "RidgeSurrogate",
    "Study",
    "active_subspace",
    "analyze",
    "figures",
    "fit_ridge",
    "open_files",
    "open_frame",
    "open_study",
    "ridge_error",
]
