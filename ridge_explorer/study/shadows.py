"""Which fit each of the two shadow plots shows, and what is said about it."""

from dataclasses import dataclass

import numpy as np

from ridge_explorer.errors import InputError
from ridge_explorer.numerics.arrays import Array, Indices, Mask, r_squared, standard_deviation
from ridge_explorer.ridge.multistart import Multistart
from ridge_explorer.ridge.polynomial import PolynomialRidge
from ridge_explorer.ridge.shadow import Shadow, project, thin
from ridge_explorer.study.fits import Fits, signed_like

_Panel = tuple[Array, PolynomialRidge | None, str]
"""The directions of one plot, the ridge drawn on it if any, and its sentence."""


@dataclass(frozen=True, eq=False)
class Shadows:
    """The runs that are drawn, as table rows, and a shadow with its sentence for 1-D and 2-D."""

    rows: Indices
    values: Array
    held_out: Mask
    line: Shadow
    plane: Shadow | None
    captions: tuple[str, str]


def provisional(fits: Fits) -> Shadows:
    """The bare runs along the directions of a quick fit."""
    vectors = fits.analysis.provisional_subspace().eigenvectors
    caption = "Provisional: the runs along the directions of a quick first fit."
    panels: list[_Panel] = [(vectors[:, :k], None, caption) for k in (1, 2)[: len(vectors)]]
    return _drawn(fits, None, panels, vectors)


def before_fitting(fits: Fits) -> Shadows:
    """The first polynomial, or the bare runs if there are too few for it."""

    def compute() -> Shadows:
        try:
            ridge = fits.first(fits.dimension)
        except InputError as error:
            return _shadows(fits, None, str(error), fitted=False)
        name, active = "The paper's polynomial", fits.companion(fits.dimension, fitted=False)
        if ridge is active:
            return _shadows(fits, ridge, f"{name} on the active subspace", fitted=False)
        name = f"{name} along the linear trend" if ridge.degree > 1 else "A linear fit"
        other = f" The active subspace does worse: {_error(fits, active)}."
        return _shadows(fits, ridge, name, fitted=False, note=other)

    return fits.analysis.cache.get(("shadows", fits.key, fits.view.companions), compute)


def during_fits(fits: Fits, multistart: Multistart, start: int, iteration: int) -> Shadows:
    """One start's fit at one iteration."""
    steps = multistart.fits[start].steps
    name = f"The paper's fit from the {multistart.starts[start].label} start, iteration {iteration}"
    return fits.analysis.cache.get(
        ("shadows", fits.multistart_key, fits.view.companions, start, iteration),
        lambda: _shadows(fits, steps[iteration].ridge, name, fitted=True),
    )


def _shadows(
    fits: Fits, ridge: PolynomialRidge | None, name: str, fitted: bool, note: str = ""
) -> Shadows:
    active = fits.eigenvectors()
    panels = [_panel(fits, k, ridge, name, fitted) for k in (1, 2)[: len(active)]]
    basis, drawn, caption = panels[own := min(fits.dimension, len(panels)) - 1]
    panels[own] = basis, drawn, caption + note
    return _drawn(fits, ridge, panels, active)


def _drawn(
    fits: Fits, ridge: PolynomialRidge | None, panels: list[_Panel], active: Array
) -> Shadows:
    points, values = fits.analysis.samples
    bases = [signed_like(basis, active) for basis, _, _ in panels]
    misfit = values - ridge.predict(points) if ridge else values
    shown = thin(values, misfit, *(points @ np.hstack(bases)).T)
    shadows = [
        project(points[shown], basis, drawn.predict if drawn else None)
        for basis, (_, drawn, _) in zip(bases, panels, strict=True)
    ]
    note = ""
    if len(shown) < len(values):
        note = f" {len(shown):,} of {len(values):,} runs drawn, outliers kept."
    captions = [caption + note for *_, caption in panels] + ["One input has no second direction."]
    held_out = np.isin(shown, fits.split[1])
    rows, plane = fits.analysis.runs.rows[shown], shadows[1] if len(shadows) > 1 else None
    return Shadows(rows, values[shown], held_out, shadows[0], plane, (captions[0], captions[1]))


def _panel(fits: Fits, k: int, ridge: PolynomialRidge | None, name: str, fitted: bool) -> _Panel:
    active, n = fits.eigenvectors()[:, :k], fits.dimension
    if ridge is None:
        return active, None, f"Runs along the active directions. {name}"
    if n == k:
        return ridge.basis, ridge, f"{name}: {_error(fits, ridge)}."
    if n > 2 and not fits.view.companions:
        leading = "first direction" if k == 1 else "first two directions"
        return ridge.basis[:, :k], None, f"{name}, {leading} of {n}: {_error(fits, ridge)}."
    try:
        if n > 2:
            other = fits.on(ridge.basis[:, :k])
        else:
            other = fits.companion(k, fitted) if fitted else fits.first(k)
    except InputError as error:
        return active, None, f"Runs along the active directions. {error}"
    basis = ridge.basis[:, :k] if n > 2 else other.basis
    whole = f" {name}, n = {n}: {_error(fits, ridge)}." if n > k == 2 else ""
    return basis, other, f"Companion fit with n = {k}: {_error(fits, other)}.{whole}"


def _error(fits: Fits, ridge: PolynomialRidge) -> str:
    (points, values), held_out = fits.analysis.samples, fits.split[1]
    if len(held_out) < 2:
        return "too few runs are held out to judge it"
    actual, predicted = values[held_out], ridge.predict(points[held_out])
    scale = float(standard_deviation(values))
    rmse = scale * np.sqrt(np.mean(((actual - predicted) / scale) ** 2))
    return f"held-out error {rmse:.3g} (R² {r_squared(actual, predicted):.3f})"
