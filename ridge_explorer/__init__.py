"""Active subspaces and ridge approximation for tables of simulation runs."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ridge_explorer.errors import InputError as InputError
    from ridge_explorer.report.figures import figures as figures
    from ridge_explorer.ridge.fit import fit_ridge as fit_ridge
    from ridge_explorer.study.sources import open_files as open_files
    from ridge_explorer.study.sources import open_frame as open_frame
    from ridge_explorer.study.sources import open_study as open_study
    from ridge_explorer.study.study import Study as Study
    from ridge_explorer.study.summary import analyze as analyze
    from ridge_explorer.subspace.gradients import active_subspace as active_subspace
    from ridge_explorer.surrogate.regressor import RidgeSurrogate as RidgeSurrogate
    from ridge_explorer.theory.ridge_error import ridge_error as ridge_error

__version__ = "0.3.0"

# Each name loads on first use, so the command line starts at once.
_HOMES = {
    "InputError": "errors",
    "RidgeSurrogate": "surrogate.regressor",
    "Study": "study.study",
    "active_subspace": "subspace.gradients",
    "analyze": "study.summary",
    "figures": "report.figures",
    "fit_ridge": "ridge.fit",
    "open_files": "study.sources",
    "open_frame": "study.sources",
    "open_study": "study.sources",
    "ridge_error": "theory.ridge_error",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return sorted(_HOMES)
