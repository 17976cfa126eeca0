"""Further checks of one output's runs and model, which take more fits than the model itself."""

from concurrent.futures import Executor

from ridge_explorer.design.freezing import FreezingTest, freezable, freezing_test
from ridge_explorer.numerics.arrays import Array, Indices, standard_deviation
from ridge_explorer.study.analysis import Analysis
from ridge_explorer.surrogate import diagnostics
from ridge_explorer.surrogate.diagnostics import CurvePoint, OrderError


def error_grid(analysis: Analysis, executor: Executor | None = None) -> tuple[OrderError, ...]:
    runs = *analysis.samples, analysis.runs.gradients
    return analysis.cache.get(
        "error grid",
        lambda: tuple(diagnostics.error_grid(*runs, seed=analysis.seed, executor=executor)),
    )


def learning_curve(analysis: Analysis, executor: Executor | None = None) -> tuple[CurvePoint, ...]:
    """If the model in use is the automatic one, its own held-out error ends the curve."""
    (points, values), gradients = analysis.samples, analysis.runs.gradients
    fixed = bool(analysis.model.dimension or analysis.model.degree)

    def compute() -> tuple[CurvePoint, ...]:
        curve = diagnostics.learning_curve(
            points, values, gradients, **analysis.fit_options, whole=fixed, executor=executor
        )
        validation = analysis.validation()
        error = validation.rmse / float(standard_deviation(values[validation.rows]))
        own = CurvePoint(len(values) - len(validation.folds[0].held), error)
        return tuple(curve) if fixed else (*curve, own)

    return analysis.cache.get(("learning curve", fixed), compute)


def start_warning(analysis: Analysis) -> str:
    """A sentence, if another start clearly beats the active one at the suggested dimension."""

    def compare() -> str | None:
        vectors, n = analysis.subspace().eigenvectors, analysis.suggestion().dimension
        return diagnostics.start_warning(
            *analysis.samples, vectors, dimension=n, degree=3, seed=analysis.seed
        )

    return analysis.cache.get(("start warning", analysis.estimator, analysis.model), compare) or ""


def freezing(analysis: Analysis) -> tuple[FreezingTest, Array, Indices]:
    """The test of any choice of frozen inputs, its curve, and the inputs that can be frozen."""

    def compute() -> tuple[FreezingTest, Array, Indices]:
        test = freezing_test(analysis.validation(), analysis.domain, *analysis.samples)
        return test, test.curve(analysis.sensitivity()), freezable(analysis.sensitivity(), test)

    return analysis.cache.get(("freezing", analysis.model), compute)
