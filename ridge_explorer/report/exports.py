"""A record's surrogate as a file that works without this product."""

from ridge_explorer.report.export_python import python_source
from ridge_explorer.study.study import Record


def python_file(record: Record) -> bytes:
    runs = record.study.analysis().runs
    return python_source(record.study.surrogate(), runs.domain, runs.label).encode()


def workbook(record: Record) -> bytes:
    from ridge_explorer.report.export_spreadsheet import spreadsheet  # openpyxl loads slowly.

    runs = record.study.analysis().runs
    return spreadsheet(record.study.surrogate(), runs.domain, runs.label)
