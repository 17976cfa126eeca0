"""Fits from several starts, advanced side by side so that their curves grow together."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ridge_explorer.progress import track
from ridge_explorer.ridge.fit import Method, RidgeFit, ridge_steps
from ridge_explorer.ridge.problem import Problem
from ridge_explorer.ridge.starts import Start


@dataclass(frozen=True, eq=False)
class Race:
    starts: tuple[Start, ...]
    fits: tuple[RidgeFit, ...]

    @property
    def length(self) -> int:
        """The most iterations that any fit has made."""
        return max(len(fit.steps) for fit in self.fits) - 1

    def until(self, iteration: int) -> "Race":
        return Race(self.starts, tuple(RidgeFit(fit.steps[: iteration + 1]) for fit in self.fits))


def race(
    problem: Problem,
    starts: Sequence[Start],
    degree: int,
    method: Method,
    iterations: int,
    descent_steps: int,
) -> Iterator[Race]:
    """The state of all the fits at their starts, then after each step of any of them."""
    fitters = {
        k: ridge_steps(
            problem, problem.standardise(start.basis), degree, method, iterations, descent_steps
        )
        for k, start in enumerate(starts)
    }
    fits = [RidgeFit((next(fitter),)) for fitter in fitters.values()]
    yield Race(tuple(starts), tuple(fits))
    for _ in track(range(iterations), "Fitting"):
        for k, fitter in fitters.items():
            if step := next(fitter, None):
                fits[k] = RidgeFit((*fits[k].steps, step))
                yield Race(tuple(starts), tuple(fits))
