"""A table of runs together with what its columns mean."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from ridge_explorer.data.domain import Density
from ridge_explorer.data.domain.bounds import is_bounds, read_bounds
from ridge_explorer.data.guessing import guess_roles
from ridge_explorer.data.roles import Role, RoleKind, having
from ridge_explorer.data.runs import identifiers
from ridge_explorer.data.table import Table, join
from ridge_explorer.errors import InputError


@dataclass(frozen=True, eq=False)
class Dataset:
    title: str
    table: Table
    roles: dict[str, Role]
    bounds: dict[str, Density]
    doubts: tuple[str, ...] = ()
    """Where the guessed roles are uncertain, until the user has confirmed or changed them."""
    demo: str = ""
    """The name of the built-in data set that this began as, if any."""

    def named(self, kind: RoleKind) -> list[str]:
        """The columns with this kind of role."""
        return having(self.roles, kind)

    @property
    def outputs(self) -> list[str]:
        return self.named("output")

    @cached_property
    def labels(self) -> list[str]:
        """What each table row is called."""
        return identifiers(self.table, self.roles)

    @cached_property
    def digest(self) -> str:
        """SHA-256 of the names and cells, the same whatever file format they came in."""
        digest = hashlib.sha256()
        for column in self.table.columns:
            digest.update(json.dumps([column.name, column.text]).encode())
            digest.update(column.values.astype("<f8").tobytes())
        return digest.hexdigest()

    def with_bounds(self, bounds: Table) -> "Dataset":
        return replace(self, bounds=read_bounds(bounds, self.named("input")))


def assemble(
    title: str,
    tables: Sequence[Table],
    *,
    bounds: Table | None = None,
    inputs: str | None = None,
    output: str | None = None,
    gradients: str | None = None,
) -> tuple[Dataset, str | None]:
    """Join tables side by side, guess the roles not given, and name the output to look at.

    A bounds file among the tables is recognised as one.
    """
    if bounds is None:
        bounds = next(filter(is_bounds, tables), None)
    runs = [table for table in tables if table is not bounds]
    if not runs:
        raise InputError("That is a bounds file. Give the table of runs with it.")
    table = join(runs)
    guess = guess_roles(table, inputs=inputs, output=output, gradients=gradients, bounds=bounds)
    dataset = Dataset(title, table, guess.roles, {}, guess.doubts)
    return (dataset if bounds is None else dataset.with_bounds(bounds)), guess.output
