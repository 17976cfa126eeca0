"""Other people's files, with no options, against answers computed with plain NumPy."""

import numpy as np
import pytest

from ridge_explorer.data.domain.bounds import read_bounds
from ridge_explorer.data.findings import findings
from ridge_explorer.data.guessing import guess_roles
from ridge_explorer.data.reading import read_table
from ridge_explorer.data.roles import having
from ridge_explorer.data.runs import prepare_runs
from ridge_explorer.data.table import join

FOLDERS = {
    "naca0012": ("*.txt", 18, "Drag"),
    "onera_m6": ("*.txt", 50, "Drag"),
    "single_diode_pv": ("*.txt", 5, "Pmax"),
    "hyshot2": ("*35.txt", 7, "Exit press 0.35"),
    "hydrology": ("*.txt", 19, "column 24"),
    "dakota_cantilever": ("*.dat", 7, "displacement"),
    "probes": ("*.npz", 7, "y2"),
}
NAMELESS = {"latent": "column 20", "sensible": "column 21", "ground": "column 22"}


def load(folder, pattern):
    return join([read_table(path.name, path.read_bytes()) for path in sorted(folder.glob(pattern))])


def slope(runs):
    design = np.column_stack([np.ones(len(runs.rows)), runs.points])
    return np.linalg.lstsq(design, runs.values)[0][1:]


def assert_parallel(vector, expected):
    unit = vector / np.linalg.norm(vector) * np.sign(vector @ expected)
    np.testing.assert_allclose(unit, expected, atol=1e-6)


def spectrum(runs):
    _, singular, right = np.linalg.svd(runs.gradients, full_matrices=False)
    return singular[:5] ** 2 / len(runs.rows), right[0]


@pytest.mark.parametrize("name", FOLDERS)
def test_roles_and_answers(shared, expected, name):
    pattern, n_inputs, default = FOLDERS[name]
    table = load(shared / name, pattern)
    guess = guess_roles(table)
    inputs, bounds = having(guess.roles, "input"), {}
    assert (len(inputs), guess.output) == (n_inputs, default)
    if name != "probes":
        bounds_table = load(shared / name, "bounds.csv")
        assert guess_roles(table, bounds=bounds_table).roles == guess.roles
        bounds = read_bounds(bounds_table, inputs)
    excluded = (14, 15) if name == "hyshot2" else ()
    for output, answers in expected[name]["outputs"].items():
        output = NAMELESS.get(output, output)
        assert guess_roles(table, output=output).roles == guess.roles
        runs = prepare_runs(table, guess.roles, bounds, output, excluded=excluded)
        assert len(runs.rows) == expected[name]["runs"]
        assert_parallel(slope(runs), answers["linear_direction"])
        for check in runs.check, prepare_runs(table, guess.roles, {}, output).check:
            assert (check and check.units) == expected[name]["gradient_units"]
        if runs.gradients is not None:
            eigenvalues, first = spectrum(runs)
            np.testing.assert_allclose(eigenvalues, answers["eigenvalues"], rtol=1e-6)
            assert_parallel(first, answers["first_eigenvector"])


def test_scramjet_without_a_header(shared, expected):
    table = load(shared / "hyshot2", "*30.txt")
    guess = guess_roles(table)
    bounds = read_bounds(read_table("bounds", b"-1 1\n" * 7), having(guess.roles, "input"))
    runs = prepare_runs(table, guess.roles, bounds, guess.output, excluded=(50, 51))
    assert_parallel(slope(runs), expected["hyshot2"]["HyShotII30_first_50_rows_linear_direction"])


def test_scramjet_runs_in_the_wrong_units_are_flagged(shared):
    table = load(shared / "hyshot2", "*35.txt")
    guess = guess_roles(table)
    bounds = read_bounds(load(shared / "hyshot2", "bounds.csv"), having(guess.roles, "input"))
    for given, kind in (bounds, "outside"), ({}, "outliers"):
        runs = prepare_runs(table, guess.roles, given, guess.output)
        assert [(f.kind, f.rows) for f in findings(table, runs)] == [(kind, (14, 15))]


def test_lm104x_gradients_are_not_trusted(shared):
    table = load(shared / "lm104x", "*.txt")
    roles = guess_roles(table).roles
    assert [len(having(roles, kind)) for kind in ("input", "output", "gradient")] == [105, 3, 315]
    for output in having(roles, "output"):
        runs = prepare_runs(table, roles, {}, output)
        assert (runs.check.units, runs.gradients) == ("inconsistent", None)


def test_gradients_alone(shared, expected):
    table = load(shared / "mcmc_gradients", "*.mat")
    guess = guess_roles(table)
    assert guess.warnings
    eigenvalues, _ = spectrum(prepare_runs(table, guess.roles, {}, guess.output))
    np.testing.assert_allclose(eigenvalues, expected["mcmc_gradients"]["eigenvalues"], rtol=1e-6)
