"""Python as a solver: the user's `module:function`, or a built-in model."""

import os
import pkgutil
import sys
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from ridge_explorer.errors import InputError
from ridge_explorer.models.black_box import BlackBox
from ridge_explorer.models.catalogue import MODELS
from ridge_explorer.models.inputs import Inputs
from ridge_explorer.models.outputs import named_numbers, reason
from ridge_explorer.numerics.parallel import one_blas_thread
from ridge_explorer.solvers.run import Run, Solve


@dataclass(frozen=True)
class Function:
    """It is imported from `folder` and runs there, wherever its worker was started."""

    name: str
    inputs: Inputs
    gradients: bool
    folder: Path = field(default_factory=Path.cwd)
    external = False

    def load(self) -> Solve:
        with suppress(OSError):  # On a machine without the folder, the module may be installed.
            os.chdir(self.folder)
        sys.path.insert(0, str(self.folder))
        one_blas_thread.from_now_on()
        try:
            function = pkgutil.resolve_name(self.name.replace(".py:", ":"))
        except (Exception, SystemExit) as error:  # The user's module may raise anything.
            raise InputError(f"Could not load {self.name}: {reason(error)}") from error
        if not callable(function):
            raise InputError(f"{self.name} is not a function.")
        box = BlackBox(function, self.inputs, self.gradients)
        return lambda run: box(run.inputs)


@dataclass(frozen=True)
class BuiltIn:
    """`results` names the model's output and gradients."""

    name: str
    results: list[str]
    external = False

    def load(self) -> Solve:
        one_blas_thread.from_now_on()
        return self._solve

    def _solve(self, run: Run) -> dict[str, float]:
        with np.errstate(all="ignore"):
            found = MODELS[self.name].evaluate(np.array([[*run.inputs.values()]], dtype=float))
        return named_numbers(dict(zip(self.results, np.column_stack(found)[0], strict=True)))
