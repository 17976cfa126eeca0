"""What the held-out runs say: whether to trust the predictions, and whether there is a ridge."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ridge_explorer.numerics.arrays import Array, Indices
from ridge_explorer.numerics.groups import UNCHECKED
from ridge_explorer.surrogate.transform import TransformedRidge

Trust = Literal["good", "rough", "poor"]
Verdict = Literal["good", "rough", "no ridge"]

GOOD, ROUGH = 0.9, 0.7
THRESHOLDS = (
    f"Predictions are good if their held-out R² is at least {GOOD}, rough if at least {ROUGH}, and "
    "poor below that. A ridge is judged by the same figures, with at most half as many directions "
    "as inputs. Where repeats show noise, R² is measured against the most that the noise allows."
)
_ENOUGH, _COMPLETE, _LEAST_EXPLAINED = 0.95, 0.1, 0.1
_FEWEST_GROUPS, _LEAST_SIGNAL = 10, 0.25
_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")


@dataclass(frozen=True, eq=False)
class Fold:
    """The surrogate refitted without the runs at positions `held`."""

    model: TransformedRidge
    held: Indices


@dataclass(frozen=True, eq=False)
class Validation:
    """The surrogate's predictions for the runs at positions `rows`, each from its fold's model.

    `rmse_mean` and `rmse_linear` are the errors of the mean and of a linear fit on the same folds.
    `r2_by_dimension[n - 1]` is the held-out R² of the best ridge of n directions; the curve ends
    once it has levelled off. `noise` is the standard deviation among repeats of one point, and
    `noise_r2` the most R² that it allows. The runs form `n_groups` groups, as `grouping` says.
    """

    rows: Indices
    predicted: Array
    r2: float
    rmse: float
    rmse_mean: float
    rmse_linear: float
    r2_by_dimension: Array
    noise: float | None
    noise_r2: float | None
    grouping: str
    n_groups: int
    n_inputs: int
    folds: tuple[Fold, ...]

    @property
    def trust(self) -> Trust:
        """How well the model in use predicts. Under ten groups of runs cannot show it is good."""
        return trust_in(self._share(self.r2), self.n_groups)

    @property
    def verdict(self) -> Verdict:
        """Whether few directions are enough. It is never better than `trust`."""
        grades = self.trust, self._grade(self.reduced_r2)
        return "no ridge" if "poor" in grades else "rough" if "rough" in grades else "good"

    @property
    def too_few_runs(self) -> bool:
        """Whether a grade short of good may only mean that there are too few independent runs."""
        few = self.n_groups < max(_FEWEST_GROUPS, 2 * self.n_inputs + 2)
        return few and self.trust != "good" and bool(self.rmse_mean)

    @property
    def reduced_r2(self) -> float:
        """The best held-out R² with at most half as many directions as inputs.

        Half the directions of a function with no ridge, such as ‖x‖², explain half its variance.
        """
        return float(self.r2_by_dimension[: self._half].max())

    @property
    def suggested_dimension(self) -> int:
        """The fewest directions that explain 95% of what any number of them do.

        A few more are taken if the last of them removes nine tenths of the remaining error.
        """
        curve = self.r2_by_dimension
        if curve.max() < _LEAST_EXPLAINED:
            return 1
        n = 1 + int(np.argmax(curve >= _ENOUGH * curve.max()))
        left = np.maximum(1 - curve, 1e-4)
        steps = range(n + 1, min(n + 2, self._half, len(curve)) + 1)
        return max((k for k in steps if left[k - 1] < _COMPLETE * left[k - 2]), default=n)

    def trust_sentence(self, label: str) -> str:
        """Whether to trust the predictions of an output called `label`, in plain words."""
        if not self.rmse_mean:
            return f"{label} is the same in every run, so there is nothing to predict."
        sentence = (
            f"Predictions are {self.trust}: the model explains {floored_percent(self.r2)} of the "
            f"variation in {label} on held-out runs. It typically misses by {self.rmse:.3g}, "
            f"against {self.rmse_linear:.3g} for a linear fit and {self.rmse_mean:.3g} for "
            "the mean."
        )
        if self.noise and self.noise_r2 is not None:
            sentence += (
                f" Repeats differ by {self.noise:.3g}, so the most that any model can explain "
                f"is {floored_percent(self.noise_r2)}."
            )
        if self.too_few_runs:
            inputs = f"{self.n_inputs} input{'s' * (self.n_inputs > 1)}"
            sentence += f" There are too few independent runs: {self.n_groups} for {inputs}."
        if UNCHECKED in self.grouping:
            sentence += f" That holds at the levels that were run: some inputs have {UNCHECKED}."
        return sentence

    def ridge_sentence(self, label: str) -> str:
        """Whether an output called `label` has a ridge, in plain words."""
        if not self.rmse_mean:
            return f"No ridge: {label} is the same in every run, so there is nothing to explain."
        curve, suggested = self.r2_by_dimension, self.suggested_dimension
        more = sorted({2, suggested} - {1}) if suggested > 1 else []
        shares = "".join(f", {_number(n)} {floored_percent(curve[n - 1])}" for n in more)
        return (
            f"{self._ridge_opening()}: one direction explains {floored_percent(curve[0])}{shares} "
            f"of the variation in {label} on held-out runs."
        )

    def summary(self, label: str) -> str:
        """Both sentences."""
        if not self.rmse_mean:
            return self.ridge_sentence(label)
        return f"{self.trust_sentence(label)} {self.ridge_sentence(label)}"

    def _ridge_opening(self) -> str:
        if self.verdict != "no ridge":
            return "There is a ridge" if self.verdict == "good" else "There is a rough ridge"
        if self.too_few_runs:
            return "Too few runs to tell whether there is a ridge"
        if self._grade(self.reduced_r2) != "poor":
            return "The model in use misses a ridge"
        return "No ridge was found" if self.trust == "poor" else "No ridge"

    @property
    def _half(self) -> int:
        return max(1, self.n_inputs // 2)

    def _grade(self, r2: float) -> Trust:
        return trust_in(self._share(r2))

    def _share(self, r2: float) -> float:
        return r2 / (1.0 if self.noise_r2 is None else max(self.noise_r2, _LEAST_SIGNAL))


def trust_in(r2: float, n_groups: int = _FEWEST_GROUPS) -> Trust:
    """The grade of a held-out R² from so many independent groups of runs."""
    good = r2 >= GOOD and n_groups >= _FEWEST_GROUPS
    return "good" if good else "rough" if r2 >= ROUGH else "poor"


def _number(count: int) -> str:
    return _NUMBERS[count - 1] if count <= len(_NUMBERS) else str(count)


def floored_percent(share: float) -> str:
    """Rounded down, so that the figure never seems to pass a threshold that it missed."""
    if share < 0.001:
        return "none"
    return f"{np.floor(1000 * share) / 10:g}%" if share < 0.999 else "over 99.9%"
