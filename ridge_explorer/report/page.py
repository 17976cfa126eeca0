"""A record as one HTML file that works offline."""

from collections.abc import Iterator
from html import escape

from bokeh.embed import components
from bokeh.resources import Resources

from ridge_explorer.data.roles import describe_roles
from ridge_explorer.data.writing import format_rows
from ridge_explorer.plots.tables import table_html
from ridge_explorer.report.figures import captioned
from ridge_explorer.study.bench import Bench
from ridge_explorer.study.study import Design, Record, Study
from ridge_explorer.subspace.dimension import ranked_inputs
from ridge_explorer.surrogate.validation import THRESHOLDS

_HEAD = """<!DOCTYPE html><html lang="en"><meta charset="utf-8"><title>Ridge Explorer report</title>
<link rel="icon" href="data:,"><style>
body { font: 15px/1.45 system-ui, sans-serif; max-width: 1150px; margin: auto; padding: 16px; }
.plots { display: grid; gap: 8px 28px;
  grid-template-columns: repeat(auto-fit, minmax(min(440px, 100%), 1fr)); }
section { min-width: 0; break-inside: avoid; }
section p { min-height: 4.4em; margin: 0; }
h3 { margin-bottom: 2px; }
.text { white-space: pre-wrap; overflow-wrap: anywhere; }
table { border-collapse: collapse; display: block; overflow-x: auto; }
th, td { padding: 2px 14px 2px 0; text-align: left; }
th { border-bottom: 1px solid #999; }
</style>"""


def report(record: Record) -> bytes:
    parts = _HEAD, *_conclusions(record), *_plots(record), *_provenance(record)
    return "\n".join(parts).encode(errors="replace")


def _plots(record: Record) -> Iterator[str]:
    """Bokeh's `file_html` would also link to the scripts of every Panel model that is loaded."""
    plots = list(captioned(record.study, record.view))
    script, places = components([figure for *_, figure in plots])
    yield '<h2>Plots</h2><div class="plots">'
    for (title, sentence, _), place in zip(plots, places, strict=True):
        yield f"<section><h3>{title}</h3><p>{escape(sentence)}</p>{place}</section>"
    yield "</div>"
    yield from (
        f"<script>{code}</script>" for code in Resources("inline", components=["bokeh"]).js_raw
    )
    yield script


def _text(sentence: str) -> str:
    return f'<p class="text">{escape(sentence)}</p>'


def _conclusions(record: Record) -> Iterator[str]:
    study, runs = record.study, record.study.analysis().runs
    yield f"<h1>{escape(study.dataset.title)}: {escape(runs.label)}</h1><h2>Verdict</h2>"
    if runs.values is None:
        yield _text("These are gradients alone, so there is a spectrum but no fit to judge.")
    else:
        yield f"<strong>{_text(study.validation().summary(runs.label))}</strong>"
        yield _text(f"Surrogate: {study.surrogate().describe()}. {THRESHOLDS}")
    ranking = ranked_inputs(study.analysis().subspace(), runs.domain.names)[:10]
    shares = ", ".join(f"{name} {share:.0%}" for name, share in ranking)
    yield _text(f"The inputs that matter most, by share of the mean squared gradient: {shares}.")
    if record.notes:
        yield f"<h2>Notes</h2>{_text(record.notes)}"
    if record.pinned:
        yield f"<h2>Designs</h2>{_text('Predictions with 90% intervals, then the inputs.')}"
        yield _designs(record.pinned, study)


def _designs(designs: tuple[Design, ...], study: Study) -> str:
    def span(name: str) -> str:
        """What the real runs reached, to judge a design against."""
        table = study.dataset.table
        rows = study.analysis(name if name in study.dataset.outputs else None).runs.rows
        values = table[name].values[rows] if name in table.names else None
        return "" if values is None else f"{values.min():.4g} to {values.max():.4g}"

    def prediction(design: Design, output: str) -> str:
        known = design.predictions.get(output)
        return "{:.4g} ({:.4g} to {:.4g})".format(*known) if known else ""

    outputs = dict.fromkeys(name for design in designs for name in design.predictions)
    inputs = dict.fromkeys(name for design in designs for name in design.inputs)
    rows: list[list[object]] = [[name, *(prediction(d, name) for d in designs)] for name in outputs]
    rows.append(["Extrapolates", *_doubts(designs, study)])
    rows += [[name, *(design.inputs.get(name, "") for design in designs)] for name in inputs]
    header = ["", *(design.label for design in designs), "The runs span"]
    return table_html(header, ([*row, span(str(row[0]))] for row in rows))


def _doubts(designs: tuple[Design, ...], study: Study) -> list[str]:
    """Whether each design is away from the runs. Blank if the study no longer has its inputs."""
    if study.analysis().runs.values is None:
        return [""] * len(designs)
    return Bench(study).doubts(designs)


def _provenance(record: Record) -> Iterator[str]:
    study, analysis = record.study, record.study.analysis()
    runs, table = analysis.runs, study.dataset.table
    yield "<h2>Data</h2>"
    yield _text(
        f"{len(runs.rows):,} of {table.n_rows:,} runs used.\n{describe_roles(study.dataset.roles)}"
    )
    yield from (_text(finding.message) for finding in analysis.findings())
    if runs.check:
        yield _text(f"Gradient check: {runs.check.units}. {' '.join(runs.check.evidence)}")
    yield _text(f"SHA-256 of the table's names and cells: {study.dataset.digest}")
    yield "<h2>Settings</h2>" + table_html(["Setting", "Value"], _settings(study, record))
    densities = zip(runs.domain.names, runs.domain.densities, strict=True)
    yield "<h2>Inputs</h2>" + table_html(
        ["Input", "Density", "Lower or mean", "Upper or sd"],
        (
            [n, d.kind, *((d.mean, d.sd) if d.gaussian else (d.lower, d.upper))]
            for n, d in densities
        ),
    )


def _settings(study: Study, record: Record) -> list[list[object]]:
    settings, view = study.settings, record.view
    fitter = "Algorithm 2" if view.method == "alternating" else "variable projection"
    fits = f"{fitter} from {view.n_random + 2} starts, at most {view.iterations} iterations"
    rows = {
        "Failure value": settings.failed,
        "Rows left out": format_rows(settings.excluded),
        "Logged outputs": ", ".join(settings.logged),
        "Gradient units": settings.gradient_units,
        "Estimator": settings.estimator,
        "Gradient runs used": view.gradient_runs or "all",
        "Bootstrap replicates": settings.n_boot,
        "Seed": settings.seed,
        "Surrogate's directions": settings.dimension or "chosen from the runs",
        "Surrogate's degree": settings.degree or "chosen from the runs",
        "Shadow plots": f"degree {view.degree}, trained on {view.train_percent}% of the runs",
        "Fits": fits if view.started else None,
    }
    return [[name, "none" if value in (None, "") else value] for name, value in rows.items()]
