"""A table of runs together with what its columns mean."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ridge_explorer.data.colouring import Colouring, colouring
from ridge_explorer.data.curves import Curve, curves_in
from ridge_explorer.data.domain import Density
from ridge_explorer.data.domain.correlation import Correlation
from ridge_explorer.data.roles import Role, RoleKind, having
from ridge_explorer.data.runs import identifiers
from ridge_explorer.data.table import Table
from ridge_explorer.data.writing import format_rows
from ridge_explorer.numerics.arrays import Indices


@dataclass(frozen=True, eq=False)
class Batch:
    """Runs that joined the study together: the files that they came in, and their ids."""

    source: str
    ids: Indices


@dataclass(frozen=True)
class RoleWarning:
    """A guessed role that is uncertain. Setting the role of one of `columns` answers it."""

    message: str
    columns: tuple[str, ...]

    @classmethod
    def about(cls, message: str, table: Table) -> RoleWarning:
        """The warning about the columns that `message` names."""
        named = (n for n in table.names if n in message)
        whole = (n for n in named if re.search(rf"(?<!\w){re.escape(n)}(?!\w)", message))
        return cls(message, tuple(whole))


@dataclass(frozen=True, eq=False)
class Dataset:
    """Columns are only ever appended, and so are rows but for the order within the last batch.

    `left_out` holds run ids. `confirmed` names the columns whose roles the user has set, and
    `former_names` gives the present name of a column that was renamed. `demo` is the name of the
    built-in data set that this began as, or `model:` and the name of the built-in model that it
    samples. `correlation` is None unless it was stated.
    """

    table: Table
    roles: dict[str, Role]
    bounds: dict[str, Density]
    batches: tuple[Batch, ...]
    left_out: tuple[int, ...] = ()
    warnings: tuple[RoleWarning, ...] = ()
    confirmed: tuple[str, ...] = ()
    former_names: dict[str, str] = field(default_factory=dict)
    demo: str = ""
    correlation: tuple[Correlation, ...] | None = None

    def named(self, kind: RoleKind) -> list[str]:
        """The columns with this kind of role."""
        return having(self.roles, kind)

    @cached_property
    def inputs(self) -> list[str]:
        return self.named("input")

    @cached_property
    def numeric_inputs(self) -> list[str]:
        return [name for name in self.inputs if not self.table[name].text]

    @cached_property
    def outputs(self) -> list[str]:
        return self.named("output")

    @cached_property
    def curves(self) -> dict[str, Curve]:
        return curves_in(self.roles)

    @cached_property
    def ids(self) -> Indices:
        """Each row's run id."""
        return np.concatenate([batch.ids for batch in self.batches])

    @cached_property
    def left_out_rows(self) -> tuple[int, ...]:
        return tuple(np.flatnonzero(np.isin(self.ids, self.left_out)).tolist())

    @cached_property
    def labels(self) -> list[str]:
        """What each row is called."""
        return identifiers(self.table, self.roles)

    @cached_property
    def digest(self) -> str:
        """SHA-256 of the names and cells, the same whatever file format they came in."""
        digest = hashlib.sha256()
        for column in self.table.columns:
            digest.update(json.dumps([column.name, column.text]).encode())
            digest.update(column.values.astype("<f8").tobytes())
        return digest.hexdigest()

    def heading(self, name: str) -> str:
        """A column's or a curve's name with its unit."""
        unit = self.table[self.curves[name].columns[0] if name in self.curves else name].unit
        return f"{name} [{unit}]" if unit else name

    def named_runs(self, rows: Sequence[int]) -> str:
        """Runs as `parse_rows` reads them when names come first."""
        labels, unique = [self.labels[row] for row in rows], Counter(self.labels if rows else ())
        if labels == [str(row + 1) for row in rows]:
            return format_rows(rows)
        usable = (unique[label] == 1 and "," not in label for label in labels)
        return ", ".join(
            label if named else f"{row + 1}:{row + 1}"
            for row, label, named in zip(rows, labels, usable, strict=True)
        )

    def colouring(self, name: str, rows: Indices) -> Colouring | None:
        """These rows by the column with this name, if there is one."""
        known = name in self.table.names
        return colouring(self.table[name], self.heading(name), rows) if known else None

    def counterpart(self, name: str | None, other: Dataset) -> str | None:
        """What a column of another revision is called here, if this one has it."""
        return dict(zip(other.table.names, self.table.names, strict=False)).get(name or "")
