"""A surrogate as a workbook whose formulas follow the inputs typed into it."""

from collections.abc import Mapping, Sequence
from io import BytesIO
from itertools import pairwise

import numpy as np
from xlsxwriter import Workbook

from ridge_explorer.data.domain import Domain
from ridge_explorer.data.names import unique
from ridge_explorer.report import sheet_model
from ridge_explorer.report.formulas import Formula, Sheet, call, formula, span
from ridge_explorer.ridge.polynomial import PolynomialRidge
from ridge_explorer.surrogate.model import Surrogate
from ridge_explorer.surrogate.transform import LARGEST_LOGARITHM, Transform
from ridge_explorer.surrogate.variance import PolynomialVariance

FIRST_INPUT_ROW = 7
_YELLOW = {"bg_color": "#FFF2CC", "border": 1, "border_color": "#BBBBBB", "align": "right"}


def spreadsheet(
    model: Surrogate,
    domain: Domain,
    label: str,
    *,
    logged_values: bool = False,
    trust: str = "",
    headings: Mapping[str, str] | None = None,
) -> bytes:
    """An .xlsx file. On its first sheet, B2 is the prediction for the values from B7 down.

    `logged_values` says that the model was given the output's logarithm, which is then undone.
    `headings` has the inputs' names with their units.
    """
    file = BytesIO()
    with Workbook(file, {"in_memory": True}) as book:
        front = Sheet(book, "Predict", 32, 18, 18, 18, 20)
        front.heading("Output", "Prediction", "90% lower", "90% upper")
        described = f"{model.describe()}. Type a design into the yellow cells."
        _paragraphs(book, front, {3: (described, 32), 4: (trust, 64)})
        front.row = FIRST_INPUT_ROW - 3
        typed = _input_cells(book, front, domain, headings or {})
        inputs = _coordinates(book, typed, domain, model.transform)

        sheet, ridge = Sheet(book, "Model"), model.function
        if isinstance(ridge, PolynomialRidge):
            level = sheet_model.polynomial_ridge(sheet, inputs, ridge)
        else:
            level = sheet_model.gaussian_ridge(sheet, inputs, ridge)
        level = sheet.named("Ridge function", level)
        width = _half_width(Sheet(book, "Interval"), inputs, level, model)

        front.row, bold = 1, book.add_format({"bold": True})
        front.put(0, label)
        for column, end in enumerate([level, level - width, level + width], 1):
            front.put(column, _in_units(end, model.transform, logged_values), bold)
        front.worksheet.fit_to_pages(1, 0)
        front.worksheet.freeze_panes(2, 0)
    return file.getvalue()


def _paragraphs(book: Workbook, sheet: Sheet, rows: Mapping[int, tuple[str, int]]) -> None:
    """By row, a text and its height."""
    wrapped = book.add_format({"text_wrap": True, "valign": "top"})
    for row, (text, height) in rows.items():
        sheet.row = row
        sheet.worksheet.merge_range(sheet.row, 0, sheet.row, 4, "", wrapped)
        sheet.worksheet.set_row(sheet.row, height)
        sheet.put(0, text, wrapped)


def _input_cells(
    book: Workbook, sheet: Sheet, domain: Domain, headings: Mapping[str, str]
) -> list[Formula]:
    """The cells to type into, which start at the centre of the bounds."""
    sheet.heading("Input", "Value", "Lower bound", "Upper bound", "Check")
    design = domain.decode(domain.physical(domain.centre))
    ends, cells = domain.physical(np.array(domain.box)).T, []
    number, text = book.add_format(_YELLOW), book.add_format(_YELLOW | {"num_format": "@"})
    red = book.add_format({"font_color": "#B00020", "bold": True, "align": "right"})
    for name, density, (lower, upper) in zip(domain.names, domain.densities, ends, strict=True):
        cells.append(sheet.put(1, design[name], text if density.levels else number))
        if not density.levels:
            x, least, most = cells[-1].text, sheet.put(2, lower).text, sheet.put(3, upper).text
            outside = f'IF(OR({x}<{least},{x}>{most}),"outside the bounds"," ")'
            sheet.put(4, Formula(f'IF(ISNUMBER({x}),{outside},"type a number")', " "), red)
        sheet.append(headings.get(name, name))
    return cells


def _coordinates(
    book: Workbook, typed: Sequence[Formula], domain: Domain, transform: Transform
) -> dict[str, Formula]:
    """The model's inputs. A blank cell or an unknown level gives #N/A, and so no prediction."""
    sheet, levels = Sheet(book, "Inputs"), _levels(book, typed, domain)
    sheet.heading("Input", "Coordinate", "Centre", "Scale")
    parts = [transform.zeros, transform.smallest, transform.scales, transform.offsets]
    logarithms = dict(zip(transform.logged.tolist(), np.transpose(parts).tolist(), strict=True))
    cells = []
    for k, (name, owner) in enumerate(zip(domain.coordinates, domain.owners.tolist(), strict=True)):
        density, x = domain.densities[owner], typed[owner]
        if density.levels:
            level = levels[owner][k - int(domain.firsts[owner]) + (len(density.levels) == 2)]
            known = f'SUMPRODUCT(--({span(levels[owner]).text}={x.text}&""))'
            text = f'IF({known}=0,NA(),IF({x.text}&""={level.text},1,-1))'
            z = Formula(text, 1.0 if x.value == level.value else -1.0)
        else:
            centre, scale = density.centre_and_scale
            z = Formula(f"IF(ISNUMBER({x.text}),{x.text},NA())", x.value)
            z = call("LN", z) if density.logarithmic else z
            z = (z - sheet.put(2, centre)) / sheet.put(3, scale)
        if k in logarithms:
            zero, smallest, scale, offset = logarithms[k]
            z = call("LN", call("MAX", z - zero, smallest)) * scale + offset
        cells.append(sheet.named(name, z))
    return dict(zip(unique(domain.coordinates), cells, strict=True))


def _levels(book: Workbook, typed: Sequence[Formula], domain: Domain) -> dict[int, list[Formula]]:
    """The cells that list each categorical input's levels, for its drop-down list too."""
    if not domain.categorical.any():
        return {}
    sheet, front, listed = Sheet(book, "Levels"), book.worksheets()[0], {}
    for k, (name, density) in enumerate(zip(domain.names, domain.densities, strict=True)):
        if cells := sheet.append(name, *density.levels):
            listed[k], place = cells, typed[k].text.rpartition("!")[2]
            front.data_validation(place, {"validate": "list", "source": f"={span(cells).text}"})
    return listed


def _half_width(
    sheet: Sheet, inputs: sheet_model.Coordinates, level: Formula, model: Surrogate
) -> Formula:
    """Of the 90% interval, on the ridge function's own scale."""
    errors, width = model.error_model, formula(model.quantile(0.9))
    if errors:
        if isinstance(errors.variance, PolynomialVariance):
            variance = sheet_model.polynomial_variance(sheet, inputs, errors.variance)
        else:
            variance = sheet_model.process_variance(sheet, inputs, errors.variance)
        logarithm = formula(errors.log_factors[0])
        for (low, high), rise in zip(
            pairwise(errors.knots), np.diff(errors.log_factors), strict=True
        ):
            logarithm += call("MAX", 0, call("MIN", 1, (level - low) / (high - low))) * rise
        sheet.heading("Result", "Value")
        width *= sheet.named("Factor at this level", call("EXP", logarithm))
        width *= call("SQRT", sheet.named("Relative variance", variance))
    return sheet.named("Half-width", width)


def _in_units(level: Formula, transform: Transform, logged_values: bool) -> Formula:
    if transform.logged_output:
        level = call("EXP", call("MAX", call("MIN", level, LARGEST_LOGARITHM), -LARGEST_LOGARITHM))
    for function, limit in ("MAX", transform.floor), ("MIN", transform.ceiling):
        level = level if limit is None else call(function, level, limit)
    return call("EXP", call("MIN", level, 700)) if logged_values else level
