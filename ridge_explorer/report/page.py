"""A study as one HTML file that works offline."""

from collections.abc import Iterator
from datetime import date
from html import escape

from bokeh.embed import components
from bokeh.resources import Resources

from ridge_explorer import __version__
from ridge_explorer.data.roles import describe_roles
from ridge_explorer.plots.tables import table_html
from ridge_explorer.report import designs
from ridge_explorer.report.figures import captioned, sized
from ridge_explorer.sensitivity.result import LEVEL, share
from ridge_explorer.study import statements
from ridge_explorer.study.analysis import Analysis
from ridge_explorer.study.dataset import Dataset
from ridge_explorer.study.study import Study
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
_MOST_RANKED = 20
_CAUTION = (
    "Predictions with 90% intervals. An optimiser seeks out a surrogate's errors, so a predicted "
    "optimum is optimistic: simulate it before relying on it."
)


def report(study: Study) -> bytes:
    parts = _HEAD, *_conclusions(study), *_plots(study), *_provenance(study)
    return "\n".join(parts).encode(errors="replace")


def _plots(study: Study) -> Iterator[str]:
    """Bokeh's `file_html` would also link to the scripts of every Panel model that is loaded."""
    plots = list(sized([*designs.trade_off_plots(study), *captioned(study, study.view)]))
    script, places = components([figure for *_, figure in plots])
    yield '<h2>Plots</h2><div class="plots">'
    for (title, sentence, _), place in zip(plots, places, strict=True):
        yield f"<section><h3>{escape(title)}</h3><p>{escape(sentence)}</p>{place}</section>"
    yield "</div>"
    yield from (
        f"<script>{code}</script>" for code in Resources("inline", components=["bokeh"]).js_raw
    )
    yield script


def _text(sentence: str) -> str:
    return f'<p class="text">{escape(sentence)}</p>'


def _conclusions(study: Study) -> Iterator[str]:
    runs = study.analysis().runs
    yield f"<h1>{escape(study.title)}: {escape(runs.label)}</h1>"
    yield _text(f"Written on {date.today()} by Ridge Explorer {__version__}.")
    if runs.values is None:
        yield _text("These are gradients alone, so there is a spectrum but no fit to judge.")
        yield _text(statements.activity_sentence(study.analysis()))
    else:
        yield from _verdict(study.analysis(), study.dataset)
    for curve in map(study.curve, study.curves):
        yield f"<h2>The curve {escape(curve.name)}</h2>"
        yield _text(" ".join([*curve.statements(), curve.sensitivity().summary(5)]))
    yield from map(_text, designs.event_sentences(study))
    if study.notes:
        yield f"<h2>Notes</h2>{_text(study.notes)}"
    if study.pinned:
        yield f"<h2>Designs</h2>{_text(_CAUTION)}"
        analyses = designs.reported(study)
        if caution := statements.caution(analyses):
            yield f"<strong>{_text(caution)}</strong>"
        yield designs.predictions_table(study, analyses)
        yield from map(_text, designs.yield_sentences(study))
        yield from (_text(a.validation().summary(a.runs.label)) for a in analyses[1:])


def _verdict(analysis: Analysis, dataset: Dataset) -> Iterator[str]:
    validation, label, found = analysis.validation(), analysis.runs.label, analysis.sensitivity()
    yield "<h2>Can I trust the predictions?</h2>"
    trust = f"{validation.trust_sentence(label)} {statements.guess_sentence(dataset)}"
    yield f"<strong>{_text(trust.strip())}</strong>"
    yield _text(f"{statements.model_sentence(analysis)} {THRESHOLDS}")
    yield "<h2>Is there a ridge?</h2>"
    yield f"<strong>{_text(validation.ridge_sentence(label))}</strong>"
    yield f"<h2>Which inputs matter?</h2>{_text(found.summary())}"
    yield from map(_text, filter(None, [found.shapley_summary(), analysis.assumption]))
    rows = (
        [
            found.label(k),
            share(found.total[k]),
            " to ".join(map(share, found.total_range[k])),
            share(found.first[k]),
            share(found.activity[list(found.group_of(k))].sum()),
        ]
        for k in found.ranking[:_MOST_RANKED]
    )
    if found.ranked:
        yield table_html(["Input", "Total", f"{LEVEL:.0%} range", "First-order", "Activity"], rows)


def _provenance(study: Study) -> Iterator[str]:
    analysis = study.analysis()
    runs, table = analysis.runs, study.dataset.table
    if study.pinned:
        yield "<h2>The designs' inputs</h2>" + designs.inputs_table(study)
    yield "<h2>Data</h2>"
    yield _text(
        f"{len(runs.rows):,} of {table.n_rows:,} runs used.\n{describe_roles(study.dataset.roles)}"
    )
    yield from map(_text, table.remarks)
    yield from (_text(finding.message) for finding in analysis.findings())
    if runs.check:
        yield _text(f"Gradient check: {runs.check.units}. {' '.join(runs.check.evidence)}")
    yield _text(f"SHA-256 of the table's names and cells: {study.dataset.digest}")
    yield "<h2>Settings</h2>" + table_html(["Setting", "Value"], _settings(study))
    densities = zip(runs.domain.names, (d.describe() for d in runs.domain.densities), strict=True)
    yield "<h2>Inputs</h2>" + table_html(["Input", "Density"], densities)


def _settings(study: Study) -> list[list[object]]:
    document, view = study.document, study.view
    settings, model = document.settings, document.model(study.output)
    fitter = "Algorithm 2" if view.method == "alternating" else "variable projection"
    fits = f"{fitter} from {view.n_random + 2} starts, at most {view.iterations} iterations"
    rows = {
        "Failure value": settings.failed,
        "Runs left out": study.dataset.named_runs(study.dataset.left_out_rows),
        "Logged outputs": ", ".join(name for name, other in document.models.items() if other.log),
        "Frozen inputs": ", ".join(document.frozen),
        "Tolerances (sd)": ", ".join(f"{n} {sd:.6g}" for n, sd in document.tolerances.items()),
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
