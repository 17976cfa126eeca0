"""The report's appendix: the methods, the data, the settings and a glossary."""

from collections.abc import Iterator
from html import escape

from ridge_explorer.data.roles import describe_roles
from ridge_explorer.report.markup import heading, paragraph, table
from ridge_explorer.report.scope import Scope
from ridge_explorer.sensitivity.result import LEVEL, NEGLIGIBLE, share
from ridge_explorer.study import statements
from ridge_explorer.study.analysis import Analysis
from ridge_explorer.study.study import Study
from ridge_explorer.surrogate.validation import THRESHOLDS

_MOST_RANKED = 20
_CHOICE = (
    "The best of the shortlisted designs that are predicted to meet every requirement is compared "
    "with the best real run. If none is shortlisted, the models' optimum takes its place. The run "
    "is recommended unless the design is near the runs and its whole 90% interval is better. No "
    "prediction is recommended if the objective or a constraint has a poor model."
)
_GLOSSARY = {
    "Run": "One simulation or test: a value for each input, and the outputs that it gave.",
    "Model, or surrogate": "A formula fitted to the runs, which predicts an output without a new "
    "run. It is a polynomial or a Gaussian process, which is a smooth blend of nearby runs.",
    "Held-out run": "A run kept back while a model was fitted, and then used to test it.",
    "Typical miss": "The root mean square of the errors on held-out runs.",
    "Variation explained, or R²": "How much of an output's variance the model predicts on held-out "
    "runs. 100% is perfect, and none is no better than guessing the average.",
    "90% interval": "A range that should hold the real value nine times in ten, near the runs.",
    "Sobol index": "The share of an output's variance that an input causes: alone (first-order), "
    "or alone and together with others (total). Shapley effects do this for related inputs.",
    "Fixed input": "One that is locked at a value, or frozen at the middle of its range.",
    "Pareto front": "The designs that no other beats in both of two objectives.",
    "Yield": "The share of manufactured parts that meet every constraint despite their tolerances.",
    "Direction": "A weighted mix of the inputs. Its eigenvalue says how strongly the output "
    "changes along it, and the strongest directions make up the active subspace.",
    "Ridge": "An output that depends on only a few directions, however many inputs there are.",
    "Shadow plot": "The runs drawn against one or two directions. A thin band shows a ridge.",
    "Mode": "One of a few fixed shapes that add up to each run's curve.",
}


def methods(scope: Scope) -> Iterator[str]:
    yield heading("Appendix: methods and data", 1, new_page=True)
    yield paragraph("This part is for the engineer who checks the work. A glossary ends it.")
    yield paragraph(_CHOICE * (len(scope.objectives) == 1))
    yield paragraph(THRESHOLDS * bool(scope.outputs))
    for analysis in scope.analyses.values():
        yield from _model(analysis)
    for curve in map(scope.study.curve, scope.study.curves):
        yield heading(f"The curve {curve.name}")
        yield paragraph(*curve.statements(), curve.sensitivity().summary(5), curve.caution)
    yield from _data(scope)
    yield heading("Settings") + table(["Setting", "Value"], _settings(scope.study), 30)


def glossary() -> Iterator[str]:
    terms = (f"<dt>{escape(term)}</dt><dd>{escape(said)}</dd>" for term, said in _GLOSSARY.items())
    yield f"<section>{heading('Glossary')}<dl>{''.join(terms)}</dl></section>"


def _model(analysis: Analysis) -> Iterator[str]:
    found, runs = analysis.sensitivity(), analysis.runs
    yield heading(f"The model of {analysis.output}")
    yield paragraph(statements.model_sentence(analysis), f"It rests on {len(runs.rows):,} runs.")
    yield paragraph(analysis.validation().summary(runs.label))
    yield paragraph(found.summary(), found.shapley_summary(), analysis.assumption)
    rows = (
        [
            found.label(k),
            share(found.total[k]),
            " to ".join(map(share, found.total_range[k])),
            share(found.first[k]),
            share(found.activity[list(found.group_of(k))].sum()),
        ]
        for k in found.ranking[:_MOST_RANKED]
        if found.total_range[k, 1] >= NEGLIGIBLE
    )
    header = ["Input", "Total index", f"{LEVEL:.0%} range", "First-order index", "Gradient share"]
    yield table(header, rows, 42) if found.ranked else ""
    if runs.check:
        yield paragraph(f"Gradient check: {runs.check.units}.", *runs.check.evidence)


def _data(scope: Scope) -> Iterator[str]:
    data, analyses = scope.dataset, [*scope.analyses.values()] or [scope.study.analysis()]
    yield heading("Data")
    yield paragraph(describe_roles(data.roles))
    findings = (
        f.message for analysis in analyses for f in analysis.findings() if f.kind != "failed"
    )
    warnings = (warning.message for warning in data.warnings)
    yield from map(paragraph, dict.fromkeys([*data.table.remarks, *warnings, *findings]))
    yield paragraph(f"SHA-256 of the table's names and cells: {data.digest}", style="small")
    domain = analyses[0].runs.domain
    rows = (
        [scope.heading(name), density.describe(), "" if density.levels else scope.range_text(name)]
        for name, density in zip(domain.names, domain.densities, strict=True)
    )
    yield table(["Input", "Distribution", "The runs range from"], rows, 42, 32)


def _settings(study: Study) -> list[list[object]]:
    document, view = study.document, study.view
    settings, model = document.settings, document.model(study.output)
    fitter = "Algorithm 2" if view.method == "alternating" else "variable projection"
    fits = f"{fitter} from {view.n_random + 2} starts, at most {view.iterations} iterations"
    rows = {
        "Failure value": settings.failed,
        "Logged outputs": ", ".join(name for name, other in document.models.items() if other.log),
        "Gradient units": settings.gradient_units,
        "Estimator": settings.estimator,
        "Gradient runs used": view.gradient_runs or "all",
        "Bootstrap replicates": settings.n_boot,
        "Seed": settings.seed,
        "Surrogate's directions": model.dimension or "chosen from the runs",
        "Surrogate's degree": model.degree or "chosen from the runs",
        "Shadow plots": f"degree {view.degree}, trained on {view.train_percent}% of the runs",
        "Fits": fits if view.started else None,
    }
    return [[name, "none" if value in (None, "") else value] for name, value in rows.items()]
