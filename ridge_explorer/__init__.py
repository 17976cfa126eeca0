"""Active subspaces and ridge approximation for tables of simulation runs."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ridge_explorer.errors import InputError
    from ridge_explorer.ridge.fit import fit_ridge
    from ridge_explorer.subspace.gradients import active_subspace

# Each name loads on first use, so the command line starts at once.
_HOMES = {
    "InputError": "errors",
    "RidgeSurrogate": "surrogate.regressor",
    "active_subspace": "subspace.gradients",
    "fit_ridge": "ridge.fit",
    "ridge_error": "theory.ridge_error",
}
__all__ = ["InputError", "active_subspace", "fit_ridge"]


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return sorted(_HOMES)
