"""A polynomial surrogate as a workbook whose formulas follow the inputs typed into it."""

from io import BytesIO
from itertools import pairwise

import numpy as np
from openpyxl import Workbook
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, Cell
from openpyxl.styles import Font, PatternFill
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.worksheet import Worksheet

from ridge_explorer.data.domain import Density, Domain
from ridge_explorer.errors import InputError
from ridge_explorer.numerics.polynomials import hermite_basis
from ridge_explorer.ridge.polynomial import PolynomialRidge
from ridge_explorer.surrogate.model import Surrogate
from ridge_explorer.surrogate.transform import LARGEST_LOGARITHM, Transform
from ridge_explorer.surrogate.variance import PolynomialVariance

FIRST_INPUT_ROW = 7


def spreadsheet(
    model: Surrogate, domain: Domain, label: str, *, logged_values: bool = False, trust: str = ""
) -> bytes:
    """An .xlsx file. On its first sheet, B2 is the prediction for the values from B7 down.

    `logged_values` says that the model was given the output's logarithm, which is then undone.
    """
    ridge = model.function
    if not isinstance(ridge, PolynomialRidge):
        raise InputError(
            "Only a polynomial surrogate can be a spreadsheet. "
            "Set its dimension and degree, or export it as Python."
        )
    book = Workbook()
    book.active.title = "Predict"
    _front(book.active, model, domain, label, logged_values, trust)
    _inputs(book.create_sheet("Inputs"), ridge, model.transform, domain)
    _hermite(book.create_sheet("Hermite"), ridge)
    _terms(book.create_sheet("Terms"), ridge)
    _interval(book.create_sheet("Interval"), model)
    if domain.categorical.any():
        _list_levels(book.create_sheet("Levels"), domain)
    file = BytesIO()
    book.save(file)
    return file.getvalue()


def _front(
    sheet: Worksheet, model: Surrogate, domain: Domain, label: str, logged_values: bool, trust: str
) -> None:
    levels = "Interval!B1", "Interval!B1-Interval!B2", "Interval!B1+Interval!B2"
    _heading(sheet, "Output", "Prediction", "90% lower", "90% upper")
    sheet.append(
        [_text(sheet, label), *(_in_units(v, model.transform, logged_values) for v in levels)]
    )
    sheet.append([])
    sheet.append([f"{model.describe()}. Type a design into the yellow cells."])
    sheet.append([_text(sheet, trust)])
    _heading(sheet, "Input", "Value", "Lower bound", "Upper bound", "Check")
    design, ends = (
        domain.decode(domain.physical(domain.centre)),
        domain.physical(np.array(domain.box)),
    )
    for k, (name, density) in enumerate(zip(domain.names, domain.densities, strict=True)):
        row, value = FIRST_INPUT_ROW + k, design[name]
        if density.levels:
            sheet.append([_text(sheet, name), _text(sheet, str(value))])
            choices = DataValidation("list", formula1=_levels(k, density), showErrorMessage=True)
            sheet.add_data_validation(choices)
            choices.add(f"B{row}")
        else:
            check = f'=IF(OR(B{row}<C{row},B{row}>D{row}),"outside the bounds","")'
            sheet.append([_text(sheet, name), value, *ends[:, k].tolist(), check])
        sheet.cell(row, 2).fill = PatternFill("solid", fgColor="FFF2CC")


def _levels(position: int, density: Density) -> str:
    """Where an input's levels are listed."""
    return f"Levels!$B${position + 1}:${get_column_letter(len(density.levels) + 1)}${position + 1}"


def _list_levels(sheet: Worksheet, domain: Domain) -> None:
    for name, density in zip(domain.names, domain.densities, strict=True):
        sheet.append([_text(sheet, text) for text in (name, *density.levels)])


def _in_units(level: str, transform: Transform, logged_values: bool) -> str:
    if transform.logged_output:
        level = f"EXP(MIN({level},{LARGEST_LOGARITHM}))"
    for function, limit in (("MAX", transform.floor), ("MIN", transform.ceiling)):
        level = level if limit is None else f"{function}({level},{limit!r})"
    return f"=EXP({level})" if logged_values else f"={level}"


def _inputs(sheet: Worksheet, ridge: PolynomialRidge, transform: Transform, domain: Domain) -> None:
    weights = (f"Weight {j + 1}" for j in range(ridge.dimension))
    _heading(sheet, "Input", "Coordinate less mean", "Centre", "Scale", "Mean", *weights)
    parts = [transform.zeros, transform.smallest, transform.scales, transform.offsets]
    logarithms = dict(zip(transform.logged.tolist(), np.transpose(parts).tolist(), strict=True))
    for k, (name, owner) in enumerate(zip(domain.coordinates, domain.owners.tolist(), strict=True)):
        density, row = domain.densities[owner], k + 2
        value = f"Predict!B{FIRST_INPUT_ROW + owner}"
        coordinate = f"({f'LN({value})' if density.logarithmic else value}-C{row})/D{row}"
        if density.levels:
            level = get_column_letter(
                k - int(domain.firsts[owner]) + 2 + (len(density.levels) == 2)
            )
            known = f'SUMPRODUCT(--({_levels(owner, density)}={value}&""))'
            coordinate = f'IF({known}=0,NA(),IF({value}&""=Levels!{level}{owner + 1},1,-1))'
        if k in logarithms:
            zero, smallest, scale, offset = logarithms[k]
            coordinate = f"{offset!r}+{scale!r}*LN(MAX({coordinate}-({zero!r}),{smallest!r}))"
        numbers = [*density.centre_and_scale, ridge.centre[k], *ridge.weights[k]]
        sheet.append([_text(sheet, name), f"={coordinate}-E{row}", *map(float, numbers)])


def _interval(sheet: Worksheet, model: Surrogate) -> None:
    """B1 is the polynomial's value, and B2 the half-width of the 90% interval on that scale."""
    errors, quantile = model.error_model, model.quantile(0.9)
    sheet.column_dimensions["A"].width = 22
    sheet.append(["Polynomial", "=SUM(Terms!A:A)"])
    if errors is None or not isinstance(errors.variance, PolynomialVariance):
        sheet.append(["Half-width", quantile])
        return
    variance, knots, logs = errors.variance, errors.knots.tolist(), errors.log_factors.tolist()
    ramps = (
        f"+({end - start!r})*MAX(0,MIN(1,(B1-({low!r}))/{high - low!r}))"
        for (low, high), (start, end) in zip(pairwise(knots), pairwise(logs), strict=True)
    )
    (m, n), first = variance.along.shape, 7
    columns = [get_column_letter(j + 3) for j in range(n)]
    offsets, across, *along = (f"{c}{first}:{c}{first + m - 1}" for c in ("A", "B", *columns))
    squares = "+".join(f"SUMPRODUCT({offsets},{weights})^2" for weights in along)
    leverage = f"({squares})^{variance.degree}+SUMPRODUCT(({offsets}*{across})^2)"
    sheet.append(["Half-width", f"={quantile!r}*B3*SQRT(B4)"])
    sheet.append(["Factor at this level", f"=EXP({logs[0]!r}{''.join(ramps)})"])
    sheet.append(["One plus leverage", f"=1+{leverage}"])
    sheet.append([])
    _heading(sheet, "Offset from the runs", "Across", *(f"Along {j + 1}" for j in range(n)))
    for k in range(m):
        offset = f"=Inputs!B{k + 2}+Inputs!E{k + 2}-({float(variance.centre[k])!r})"
        sheet.append([offset, float(variance.across[k]), *variance.along[k].tolist()])


def _hermite(sheet: Worksheet, ridge: PolynomialRidge) -> None:
    """Row k + 2 holds the orthonormal Hermite polynomial of degree k of each ridge coordinate."""
    directions, last = range(ridge.dimension), len(ridge.centre) + 1
    _heading(sheet, "Degree", *(f"Direction {j + 1}" for j in directions))
    sheet.append([0, *(1 for _ in directions)])
    weights = (get_column_letter(j + 6) for j in directions)
    sheet.append([1, *(f"=SUMPRODUCT(Inputs!B2:B{last},Inputs!{w}2:{w}{last})" for w in weights)])
    for k in range(2, ridge.degree + 1):
        columns = (get_column_letter(j + 2) for j in directions)
        sheet.append([k, *(f"=({c}3*{c}{k + 1}-SQRT({k - 1})*{c}{k})/SQRT({k})" for c in columns)])


def _terms(sheet: Worksheet, ridge: PolynomialRidge) -> None:
    _heading(sheet, "Term", "Coefficient")
    powers = hermite_basis(ridge.dimension, ridge.degree).powers
    for row, (alpha, coefficient) in enumerate(zip(powers, ridge.coefficients, strict=True), 2):
        factors = (f"*Hermite!{get_column_letter(j + 2)}{k + 2}" for j, k in enumerate(alpha) if k)
        sheet.append([f"=B{row}{''.join(factors)}", float(coefficient)])


def _heading(sheet: Worksheet, *titles: str) -> None:
    cells = [_text(sheet, title) for title in titles]
    for column, cell in enumerate(cells, start=1):
        cell.font = Font(bold=True)
        sheet.column_dimensions[get_column_letter(column)].width = 22
    sheet.append(cells)


def _text(sheet: Worksheet, text: str) -> Cell:
    """A cell that holds `text` as it is, even if it looks like a formula."""
    cell = Cell(sheet, value=ILLEGAL_CHARACTERS_RE.sub("\ufffd", text))
    cell.data_type, cell.quotePrefix = "s", True
    return cell
