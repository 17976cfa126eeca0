"""An output's model as a file that works without this product."""

from ridge_explorer.errors import InputError
from ridge_explorer.report.export_curve import curve_source
from ridge_explorer.report.export_python import python_source
from ridge_explorer.report.export_spreadsheet import spreadsheet
from ridge_explorer.study.analysis import Analysis
from ridge_explorer.study.curve_analysis import CurveAnalysis


def exported(analysis: Analysis | CurveAnalysis, suffix: str) -> bytes:
    """Python for the suffix .py, and a workbook for .xlsx."""
    if suffix.lower() not in {".py", ".xlsx"}:
        raise InputError(f"A model is exported to a .py or an .xlsx file, not to '{suffix}'.")
    if isinstance(analysis, CurveAnalysis):
        if suffix.lower() != ".py":
            raise InputError(
                f"A curve is exported as Python. For a spreadsheet, choose one number from it, "
                f"such as max({analysis.name})."
            )
        return curve_source(analysis).encode()
    parts = analysis.surrogate(), analysis.runs.domain, analysis.heading
    logged, trust = analysis.model.log, analysis.validation().trust_sentence(analysis.runs.label)
    if suffix.lower() == ".py":
        return python_source(*parts, logged_values=logged, trust=trust).encode()
    headings = {name: analysis.dataset.heading(name) for name in analysis.runs.domain.names}
    return spreadsheet(*parts, logged_values=logged, trust=trust, headings=headings)
