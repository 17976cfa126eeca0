import ast
import csv
import runpy
import subprocess
from dataclasses import replace
from io import BytesIO, StringIO

import numpy as np
import openpyxl
import pytest

from ridge_explorer.data.domain import Density, Domain
from ridge_explorer.report.export_python import python_source
from ridge_explorer.report.export_spreadsheet import FIRST_INPUT_ROW, spreadsheet
from ridge_explorer.surrogate.model import Surrogate
from ridge_explorer.surrogate.selection import fit_surrogate

LABEL = '=2+2 """\nraise SystemExit'
DOMAIN = Domain(
    ("=1+1", "<img src=x onerror=alert(1)>", "a\"b'\nc\\", "<r>#DIV/0! & </r>"),
    (
        Density("uniform", 100, 101),
        Density("loguniform", 1e-11, 1e-6),
        Density("normal", mean=-3, sd=0.1),
        Density("lognormal", mean=1, sd=0.5),
    ),
)
POINTS = DOMAIN.sample(120, 0)


@pytest.fixture(scope="module")
def polynomial():
    values = np.exp(POINTS @ [0.5, 0.4, 0.2, 0.1]) + POINTS[:, 1] ** 2
    return fit_surrogate(POINTS, values, dimension=2, degree=4, compare=False)


@pytest.fixture(scope="module")
def process():
    squares = np.sum(POINTS[:, :2] ** 2, axis=1)
    model = fit_surrogate(POINTS, 1 / (1 + 4 * squares))
    assert model.profile == "gaussian-process"
    return model


@pytest.fixture(scope="module")
def logged():
    """A polynomial in the logarithms of the output and of an input."""
    noise = 0.003 * np.random.default_rng(0).standard_normal(120)
    values = (POINTS[:, 0] + 1.2) ** 1.5 * np.exp(0.3 * POINTS[:, 2] + noise)
    model = fit_surrogate(
        POINTS, values, zeros=[-1.2, np.nan, np.nan, np.nan], degree=1, compare=False
    )
    assert model.logged_output and model.logged_inputs[0]
    return model


@pytest.fixture(scope="module")
def floored():
    model = fit_surrogate(
        POINTS, np.maximum(POINTS[:, 0] + POINTS[:, 1], -0.5), degree=2, compare=False
    )
    assert model.transform.floor == -0.5 == model.interval(POINTS)[0].min()
    return model


@pytest.fixture(scope="module")
def elaborate(process, logged):
    """A Gaussian process with gradients at some runs, a warp, logarithms and a ceiling."""
    rng, function = np.random.default_rng(0), process.function
    slope_weights = 0.01 * rng.standard_normal((30, function.dimension))
    anchors = np.vecdot(slope_weights, function.sites[:30])
    function = replace(function, slope_weights=slope_weights, anchors=anchors, warp=-0.3)
    return replace(process, function=function, transform=replace(logged.transform, ceiling=2.0))


@pytest.fixture(scope="module")
def saved(polynomial):
    return Surrogate(polynomial.function, polynomial.errors)


def expected(model, points, logged_values):
    """Rows of the prediction and the interval's ends."""
    results = np.array([model.predict(points), *model.interval(points)])
    return np.exp(results) if logged_values else results


KINDS = [
    ("polynomial", True),
    *((kind, False) for kind in ("logged", "floored", "saved", "process", "elaborate")),
]


@pytest.mark.parametrize(("kind", "logged_values"), KINDS)
def test_the_python_file_predicts_alike_with_numpy_alone(kind, logged_values, request, tmp_path):
    model = request.getfixturevalue(kind)
    source = python_source(model, DOMAIN, LABEL, logged_values=logged_values)
    (tmp_path / "surrogate.py").write_text(source)
    module = runpy.run_path(tmp_path / "surrogate.py")
    points = np.vstack([POINTS, DOMAIN.sample(50, 1)])
    designs, (predicted, *ends) = DOMAIN.physical(points), expected(model, points, logged_values)
    np.testing.assert_allclose(module["predict"](designs), predicted, rtol=1e-9)
    np.testing.assert_allclose(module["interval"](designs), ends, rtol=1e-6)
    assert module["predict"](designs[0].tolist()) == pytest.approx(predicted[0], rel=1e-9)
    assert (module["OUTPUT"], tuple(module["INPUTS"])) == (LABEL, DOMAIN.names)
    imports = (n for n in ast.walk(ast.parse(source)) if isinstance(n, ast.Import | ast.ImportFrom))
    assert [ast.unparse(node) for node in imports] == ["import numpy as np"]


def workbook(model, logged_values=False, **options):
    file = spreadsheet(model, DOMAIN, LABEL, logged_values=logged_values)
    return openpyxl.load_workbook(BytesIO(file), **options)


def test_names_in_the_spreadsheet_are_text(polynomial):
    sheet = workbook(polynomial)["Predict"]
    cells = [sheet["A2"], *sheet["A"][FIRST_INPUT_ROW - 1 :]]
    assert [cell.value for cell in cells] == [LABEL, *DOMAIN.names]
    assert {cell.data_type for cell in cells} == {"s"}


@pytest.mark.parametrize(("kind", "logged_values"), KINDS)
def test_the_spreadsheet_is_saved_with_its_values(kind, logged_values, request):
    model = request.getfixturevalue(kind)
    sheet = workbook(model, logged_values, data_only=True, read_only=True)["Predict"]
    results = expected(model, DOMAIN.centre[None], logged_values)[:, 0]
    assert [cell.value for cell in sheet[2][1:4]] == pytest.approx(results, rel=1e-7)


def test_the_recalculated_spreadsheets_predict_alike(request, libreoffice, polynomial, tmp_path):
    """openpyxl saves no values, so LibreOffice has to compute every one."""
    near = POINTS[np.argmin(np.abs(POINTS[:, 0] + POINTS[:, 1] + 0.7))]
    cases = [(*kind, near + 0.01) for kind in KINDS] + [("process", False, near + 40)]
    for k, (kind, logged_values, point) in enumerate(cases):
        book = workbook(request.getfixturevalue(kind), logged_values)
        for row, value in enumerate(DOMAIN.physical(point), FIRST_INPUT_ROW):
            book["Predict"].cell(row, 2).value = float(value)
        book.save(tmp_path / f"{k}.xlsx")
    (book := workbook(polynomial))["Predict"].cell(FIRST_INPUT_ROW, 2).value = None
    book.save(tmp_path / "blank.xlsx")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = [libreoffice, profile, "--convert-to", "csv", *tmp_path.glob("*.xlsx")]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)

    def rows(name):
        return list(csv.reader(StringIO((tmp_path / f"{name}.csv").read_text())))

    for k, (kind, logged_values, point) in enumerate(cases):
        results = expected(request.getfixturevalue(kind), point, logged_values)[:, 0]
        tolerance = 1e-7 if kind in {"process", "elaborate"} else 1e-9
        assert [*map(float, rows(k)[1][1:4])] == pytest.approx(results, rel=tolerance), kind
        assert rows(k)[FIRST_INPUT_ROW - 1][0] == "=1+1"
    assert rows("blank")[1][1:4] == ["#N/A"] * 3
    assert rows("blank")[FIRST_INPUT_ROW - 1][4] == "type a number"
