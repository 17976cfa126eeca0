"""Everything that a solver is given: inputs that vary, and constants. Plans of runs over them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ridge_explorer import limits
from ridge_explorer.data.domain import Density, Domain, PlanKind, Value
from ridge_explorer.data.domain.bounds import (
    bounded_names,
    bounds_columns,
    read_bounds,
    split_levels,
)
from ridge_explorer.data.names import level_key
from ridge_explorer.data.table import Table
from ridge_explorer.errors import InputError


@dataclass(frozen=True)
class Inputs:
    """`names` has them all, in the order of a function's point. `domain` has those that vary."""

    names: tuple[str, ...]
    domain: Domain
    constants: dict[str, Value] = field(default_factory=dict)

    @classmethod
    def of(cls, domain: Domain) -> Inputs:
        return cls(domain.names, domain)

    @cached_property
    def bounds(self) -> dict[str, Density]:
        return dict(zip(self.domain.names, self.domain.densities, strict=True))

    def renamed(self, names: Mapping[str, str]) -> Inputs:
        domain = Domain(tuple(names[name] for name in self.domain.names), self.domain.densities)
        constants = {names[name]: value for name, value in self.constants.items()}
        return Inputs(tuple(names[name] for name in self.names), domain, constants)

    def plan(
        self, n_runs: int, seed: int, design: PlanKind, after: int = 0
    ) -> dict[str, np.ndarray]:
        """A column of `n_runs` values for each input, to follow `after` earlier runs.

        A random or Sobol plan carries on its sequence. A Latin hypercube starts afresh.
        """
        limits.whole_number(seed, 0, limits.SEED, "The seed")
        limits.whole_number(len(self.names), 1, limits.INPUTS, "The number of inputs")
        if design == "latin" and after:
            seed, after = int(np.random.default_rng([seed, after]).integers(limits.SEED)), 0
        domain = self.domain
        points = domain.physical(domain.sample(after + n_runs, seed, design)[after:])
        points = points.clip(*np.transpose([density.support for density in domain.densities]))
        columns = {name: np.full(n_runs, value) for name, value in self.constants.items()}
        for name, density, x in zip(domain.names, domain.densities, points.T, strict=True):
            columns[name] = np.array(density.levels)[x.astype(int)] if density.levels else x
        return {name: columns[name] for name in self.names}

    def designs(self, n_runs: int, seed: int, design: PlanKind, after: int = 0) -> list[dict]:
        """The same plan with a dict for each run."""
        columns = (column.tolist() for column in self.plan(n_runs, seed, design, after).values())
        return [dict(zip(self.names, row, strict=True)) for row in zip(*columns, strict=True)]

    def typed(self, design: Mapping[str, Value]) -> dict[str, Value]:
        """A design as a solver expects it: in order, and with an integer input as an int."""
        values = {**design, **self.constants}
        for name, density in self.bounds.items():
            if density.kind == "integer":
                values[name] = round(float(values[name]))
        return {name: values[name] for name in self.names}

    def outside(self, design: Mapping[str, Value]) -> set[str]:
        """The inputs whose values in `design` are not allowed. A missing value is not judged."""

        def allowed(name: str, value: Value) -> bool:
            if name in self.constants:
                return level_key(value) == level_key(self.constants[name])
            density = self.bounds[name]
            if density.levels or isinstance(value, str):
                return level_key(value) in map(level_key, density.levels)
            lower, upper = density.support
            return max(lower - value, value - upper) <= 1e-12 * abs(value)

        return {n for n in self.names if level_key(design[n]) and not allowed(n, design[n])}


def read_inputs(bounds: Table) -> Inputs:
    """From a bounds table, in which a constant has equal bounds or a single level."""
    names = bounded_names(bounds) or tuple(f"x{k + 1}" for k in range(bounds.n_rows))
    columns, source = bounds_columns(bounds), bounds.columns[0].source
    if "" in names:
        raise InputError(f"{source}: Row {names.index('') + 1} has no name.")
    constants: dict[str, Value] = {}
    for row, name in enumerate(names):
        cells = {heading: column.cells()[row] for heading, column in columns.items()}
        if len(levels := split_levels(cells.get("levels", ""))) == 1:
            constants[name] = levels[0]
        elif "lower" in cells and "upper" in cells:
            value = float(columns["lower"].values[row])
            if value == columns["upper"].values[row]:
                whole = value.is_integer() and cells.get("density", "").lower().startswith("int")
                constants[name] = int(value) if whole else value
    if len({*names}) < len(names):
        twice = next(name for name in names if names.count(name) > 1)
        raise InputError(f"{source} has two rows for {twice}.")
    worded = {name for name, value in constants.items() if isinstance(value, str)}
    if not (densities := read_bounds(bounds, [name for name in names if name not in worded])):
        raise InputError(f"{source}: No input varies. A lower bound must be below its upper.")
    return Inputs(names, Domain(tuple(densities), tuple(densities.values())), constants)
