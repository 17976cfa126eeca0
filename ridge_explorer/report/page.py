"""A record as one HTML file that works offline."""

from collections.abc import Iterator
from datetime import date
from html import escape
from importlib.metadata import version

from bokeh.embed import components
from bokeh.resources import Resources

from ridge_explorer.data.roles import describe_roles
from ridge_explorer.data.writing import format_rows
from ridge_explorer.plots.tables import table_html
from ridge_explorer.report import designs
from ridge_explorer.report.figures import captioned, sized
from ridge_explorer.study.bench import Bench
from ridge_explorer.study.study import Record, Study
from ridge_explorer.subspace.dimension import top_inputs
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
_CAUTION = (
    "Predictions with 90% intervals. An optimiser seeks out a surrogate's errors, so a predicted "
    "optimum is optimistic: simulate it before relying on it."
)


def report(record: Record) -> bytes:
    bench = designs.bench_for(record)
    parts = _HEAD, *_conclusions(record, bench), *_plots(record, bench), *_provenance(record)
    return "\n".join(parts).encode(errors="replace")


def _plots(record: Record, bench: Bench | None) -> Iterator[str]:
    """Bokeh's `file_html` would also link to the scripts of every Panel model that is loaded."""
    trade_off = designs.trade_off_plots(record, bench)
    plots = list(sized([*trade_off, *captioned(record.study, record.view)]))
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


def _conclusions(record: Record, bench: Bench | None) -> Iterator[str]:
    study, runs = record.study, record.study.analysis().runs
    yield f"<h1>{escape(study.dataset.title)}: {escape(runs.label)}</h1>"
    yield _text(f"Written on {date.today()} by Ridge Explorer {version('ridge-explorer')}.")
    yield "<h2>Verdict</h2>"
    if runs.values is None:
        yield _text("These are gradients alone, so there is a spectrum but no fit to judge.")
    else:
        yield f"<strong>{_text(study.validation().summary(runs.label))}</strong>"
        yield _text(f"Surrogate: {study.surrogate().describe()}. {THRESHOLDS}")
    shares = top_inputs(study.analysis().subspace(), runs.domain.names, 10)
    yield _text(f"The inputs that matter most, by share of the mean squared gradient: {shares}.")
    if record.notes:
        yield f"<h2>Notes</h2>{_text(record.notes)}"
    if record.pinned:
        yield f"<h2>Designs</h2>{_text(_CAUTION)}"
        yield designs.predictions_table(record.pinned, study, bench)
        yield from map(_text, designs.other_verdicts(record))


def _provenance(record: Record) -> Iterator[str]:
    study, analysis = record.study, record.study.analysis()
    runs, table = analysis.runs, study.dataset.table
    if record.pinned:
        yield "<h2>The designs' inputs</h2>" + designs.inputs_table(record.pinned, study)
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
