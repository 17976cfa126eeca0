"""Fits from several starts, advanced side by side so that their curves grow together."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from ridge_explorer.progress import track
from ridge_explorer.ridge.fit import Method, RidgeFit, ridge_steps
from ridge_explorer.ridge.problem import Problem, Step
from ridge_explorer.ridge.starts import Start


@dataclass(frozen=True, eq=False)
class Multistart:
    starts: tuple[Start, ...]
    fits: tuple[RidgeFit, ...]

    @property
    def length(self) -> int:
        """The most iterations that any fit has made."""
        return max(len(fit.steps) for fit in self.fits) - 1

    def until(self, iteration: int) -> Multistart:
        return Multistart(
            self.starts, tuple(RidgeFit(fit.steps[: iteration + 1]) for fit in self.fits)
        )


class Fitters:
    """The work behind a `Multistart`. If it is interrupted, `stages` carries on from there."""

    def __init__(
        self,
        problem: Problem,
        starts: Sequence[Start],
        degree: int,
        method: Method,
        iterations: int,
        descent_steps: int,
    ) -> None:
        self._starts, self._iterations = tuple(starts), iterations
        self._begin = lambda k: ridge_steps(
            problem, problem.standardise(starts[k].basis), degree, method, iterations, descent_steps
        )
        self._steps: list[tuple[Step, ...]] = [()] * len(starts)
        self._running: dict[int, Iterator[Step]] = {}

    def stages(self) -> Iterator[Multistart]:
        """The state of all the fits so far, then after each further step of any of them."""
        fits = range(len(self._starts))
        for k in fits:
            self._advance(k, 0)
        yield self._state()
        for iteration in track(range(1, self._iterations + 1), "Fitting"):
            yield from (self._state() for k in fits if self._advance(k, iteration))
        self._running.clear()

    def _advance(self, k: int, iteration: int) -> bool:
        """A fitter that was interrupted inside a step is dead, and its steps are made again."""
        if len(self._steps[k]) != iteration:
            return False
        fitter = self._running.pop(k, None) or islice(self._begin(k), iteration, None)
        step, self._running[k] = next(fitter, None), fitter
        self._steps[k] += (step,) if step else ()
        return bool(step)

    def _state(self) -> Multistart:
        return Multistart(self._starts, tuple(map(RidgeFit, self._steps)))
