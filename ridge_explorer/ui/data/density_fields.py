"""A density from what was typed for it, and as the cells of its row."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from ridge_explorer.data.domain import DENSITY_KINDS, Density, DensityKind
from ridge_explorer.data.domain.bounds import split_levels
from ridge_explorer.data.domain.density import PARAMETERS
from ridge_explorer.data.domain.inferred import fitted_density, levels_in
from ridge_explorer.data.table import Column
from ridge_explorer.errors import InputError
from ridge_explorer.limits import MAGNITUDE
from ridge_explorer.ui.lists import TableCell, select_field, text_field
from ridge_explorer.ui.number_field import parse_number

FROM_THE_RUNS = "from the runs"


def typed_density(
    kind: DensityKind, texts: Mapping[str, str], column: Column, present: Density | None = None
) -> Density:
    """What is not in `texts` stays as in `present`. What is left empty comes from the column."""
    try:
        if kind == "categorical":
            seen = levels_in(column, np.arange(len(column.values)))
            return Density(kind, levels=split_levels(texts.get("levels", "")) or seen)
        own = fitted_density(kind, column.values[np.abs(column.values) <= MAGNITUDE])
        given: dict[str, Any] = {
            name: parse_number(text, name) if text.strip() else getattr(own, name)
            for name, text in texts.items()
            if name in PARAMETERS[kind]
        }
        return replace(present or own, **given)
    except InputError as error:
        raise InputError(f"{column.name}: {error}") from error


def density_cells(name: str, density: Density, stated: bool) -> list[TableCell]:
    """The kind and its parameters. Those that the runs gave are faint."""
    options = [*DENSITY_KINDS, *[FROM_THE_RUNS] * stated]
    values = asdict(density) | {"levels": "; ".join(density.levels)}
    fields = [
        text_field(key, f"{key} of {name}", values[key], hint=key, faint=not stated)
        for key in PARAMETERS[density.kind]
    ]
    return [select_field("kind", f"Density of {name}", density.kind, options), *fields]
