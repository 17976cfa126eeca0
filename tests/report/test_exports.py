import ast
import runpy
import subprocess
from io import BytesIO

import numpy as np
import openpyxl
import pytest

from ridge_explorer.data.domain import Density, Domain
from ridge_explorer.errors import InputError
from ridge_explorer.report.export_python import python_source
from ridge_explorer.report.export_spreadsheet import FIRST_INPUT_ROW, spreadsheet
from ridge_explorer.surrogate.selection import fit_surrogate

LABEL = '=2+2 """\nraise SystemExit'
DOMAIN = Domain(
    ("=1+1", "<img src=x onerror=alert(1)>", "a\"b'\nc\\", "#DIV/0!"),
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
    return fit_surrogate(POINTS, values, dimension=2, degree=4)


@pytest.fixture(scope="module")
def process():
    squares = np.sum(POINTS[:, :2] ** 2, axis=1)
    model = fit_surrogate(POINTS, 1 / (1 + 4 * squares))
    assert model.profile == "gaussian-process"
    return model


@pytest.mark.parametrize("kind", ["polynomial", "process"])
def test_the_python_file_predicts_alike_with_numpy_alone(kind, request, tmp_path):
    model = request.getfixturevalue(kind)
    source = python_source(model, DOMAIN, LABEL)
    (tmp_path / "surrogate.py").write_text(source, encoding="utf-8")
    module = runpy.run_path(tmp_path / "surrogate.py")
    designs, expected = DOMAIN.physical(POINTS), model.predict(POINTS)
    np.testing.assert_allclose(module["predict"](designs), expected, rtol=1e-9)
    assert module["predict"](designs[0].tolist()) == pytest.approx(expected[0], rel=1e-9)
    assert (module["OUTPUT"], tuple(module["INPUTS"])) == (LABEL, DOMAIN.names)
    imports = (n for n in ast.walk(ast.parse(source)) if isinstance(n, ast.Import | ast.ImportFrom))
    assert [ast.unparse(node) for node in imports] == ["import numpy as np"]


def test_names_in_the_spreadsheet_are_text(polynomial):
    sheet = openpyxl.load_workbook(BytesIO(spreadsheet(polynomial, DOMAIN, LABEL)))["Predict"]
    cells = [sheet["A2"], *sheet["A"][FIRST_INPUT_ROW - 1 :]]
    assert [cell.value for cell in cells] == [LABEL, *DOMAIN.names]
    assert {cell.data_type for cell in cells} == {"s"}


@pytest.mark.usefixtures("libreoffice")
def test_the_recalculated_spreadsheet_predicts_alike(polynomial, tmp_path):
    book = openpyxl.load_workbook(BytesIO(spreadsheet(polynomial, DOMAIN, LABEL)))
    for row, value in enumerate(DOMAIN.physical(POINTS[0]), FIRST_INPUT_ROW):
        book["Predict"].cell(row, 2).value = float(value)
    book.save(tmp_path / "typed.xlsx")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--convert-to", "xlsx", "--outdir", "done", "typed.xlsx"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    sheet = openpyxl.load_workbook(tmp_path / "done" / "typed.xlsx", data_only=True)["Predict"]
    assert sheet["B2"].value == pytest.approx(polynomial.predict(POINTS[0])[0], rel=1e-9)
    assert sheet.cell(FIRST_INPUT_ROW, 1).value == "=1+1"


def test_a_gaussian_process_is_no_spreadsheet(process):
    with pytest.raises(InputError, match="Only a polynomial"):
        spreadsheet(process, DOMAIN, "f")
