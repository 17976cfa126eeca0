"""What a sensitivity analysis finds, and its ranking in words."""

from dataclasses import dataclass

import numpy as np

from ridge_explorer.numerics.arrays import Array, Indices

LEVEL = 0.9
"""The share of ranges and bands that are meant to hold the truth."""
NEGLIGIBLE = 0.01
"""An input with a total index below this hardly matters."""

_MOST_NAMED = 4


@dataclass(frozen=True)
class Pair:
    """The positions of two inputs, and their second-order index. A group's first stands for it."""

    inputs: tuple[int, int]
    index: float


@dataclass(frozen=True, eq=False)
class MainEffect:
    """The output's mean, with its band, where one input has the rising physical values `x`.

    `discrete` says that the input was taken only at the runs' own values, and `logarithmic` that
    its density is that of a logarithm. A categorical input's `x` are positions in its `levels`.
    """

    x: Array
    mean: Array
    lower: Array
    upper: Array
    discrete: bool
    logarithmic: bool
    levels: tuple[str, ...] = ()

    @property
    def values(self) -> list[float] | list[str]:
        return [self.levels[int(k)] for k in self.x] if self.levels else self.x.tolist()


@dataclass(frozen=True, eq=False)
class Sensitivity:
    """Sobol indices of a model: shares of its variance over the inputs' distribution.

    Arrays have a row per input, in the order of `names`. Inputs that depend on each other are in
    one of `groups`, and each of them carries the indices of that whole group.
    """

    names: tuple[str, ...]
    groups: tuple[tuple[int, ...], ...]
    first: Array
    """(m,): the share that an input causes on its own."""
    total: Array
    """(m,): the share that it causes on its own and together with others."""
    first_range: Array
    """(m, 2): ends that hold the true index about `LEVEL` of the time."""
    total_range: Array
    activity: Array
    """(m,): each input's own share of the mean squared gradient in normalised inputs."""
    pairs: tuple[Pair, ...]
    effects: tuple[MainEffect, ...]
    poor: bool
    """Whether the model predicts held-out runs poorly."""
    shapley: Array | None = None
    """(m,), if inputs are correlated: shares that sum to one, with none for a derived input."""

    @property
    def ranking(self) -> Indices:
        """Positions by falling total index. A group appears once, as its first input."""
        order = np.argsort(-self.total, kind="stable")
        return order[~np.isin(order, [k for group in self.groups for k in group[1:]])]

    @property
    def ranked(self) -> bool:
        """Whether the runs show that any input matters."""
        return bool((self.total_range[:, 0] > NEGLIGIBLE if self.poor else self.total).any())

    @property
    def warning(self) -> str:
        """A sentence to add to any other about a poor model, with its leading space."""
        return " The model is poor, so take this only as a hint." * self.poor

    @property
    def interaction(self) -> float:
        """The share of the variance that no input causes on its own."""
        return max(0.0, 1 - float(self.first[self.ranking].sum())) if self.total.any() else 0.0

    def group_of(self, position: int) -> tuple[int, ...]:
        """The inputs that move with this one, itself included."""
        return next((group for group in self.groups if position in group), (int(position),))

    def label(self, position: int) -> str:
        """An input's name, or its group's: "x1 + x2 + x3"."""
        names = [self.names[k] for k in self.group_of(position)]
        if len(names) > _MOST_NAMED:
            names[_MOST_NAMED - 1 :] = [f"{len(names) - _MOST_NAMED + 1:,} more"]
        return " + ".join(names)

    def summary(self, count: int = 5) -> str:
        """The `count` inputs that matter most, or why they cannot be ranked."""
        if not self.ranked and self.poor:
            return "The model predicts held-out runs too poorly to rank the inputs."
        if not self.ranked:
            return "No input changes the output."
        ranking = self.ranking
        matter = max(1, int(np.sum(self.total[ranking] >= NEGLIGIBLE)))
        named, rest = ranking[: min(count, matter)], ranking[min(count, matter) :]
        listed = ", ".join(f"{self.label(k)} {share(self.total[k])}" for k in named)
        sentence = f"Inputs by total Sobol index: {listed}"
        if len(rest):
            others = self.label(rest[0]) if len(rest) == 1 else "each of the others"
            most = self.total[rest[0]]
            size = f"under {NEGLIGIBLE:.0%}" if most < NEGLIGIBLE else f"at most {share(most)}"
            sentence += f"; {others} has {size}"
        tied = any(len(self.group_of(k)) > 1 for k in named)
        joined = " Inputs joined by + depend on each other, so they count as one." * tied
        return f"{sentence}.{joined}{self.warning}"

    def shapley_summary(self, count: int = 5) -> str:
        """The ranking that tells correlated inputs apart, or nothing if there are none."""
        if self.shapley is None or not self.ranked:
            return ""
        order = np.argsort(-self.shapley, kind="stable")[:count]
        order = order[self.shapley[order] >= NEGLIGIBLE / 2]
        listed = ", ".join(f"{self.names[k]} {share(self.shapley[k])}" for k in order)
        return (
            f"Inputs by Shapley effect, which allows for their correlation: {listed}.{self.warning}"
        )


def share(index: float) -> str:
    """An index as a percentage that is not rounded to nothing."""
    return f"{index:.1%}" if 0.0005 <= index < 0.0095 else f"{index:.0%}"
