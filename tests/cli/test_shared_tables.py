import os

import pytest

import ridge_explorer as rx
from tests.cli.test_commands import KEYS
from tests.shared_tables import CASES, assert_same_direction

PLAIN = "--dimension", 1, "--degree", 1


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.folder)
def test_every_output_gives_the_expected_answers(case, analyze, shared, expected):
    answers = expected[case.folder]
    files = [shared / case.folder / name for name in case.files]
    if files[-1].name == "bounds.csv":
        files.insert(-1, "--bounds")
    for output, right in zip(
        case.outputs or answers["outputs"], answers["outputs"].values(), strict=True
    ):
        tables = [file for file in files if file != "--bounds"]
        study = rx.open_files(*tables, output=output, exclude=case.exclude)
        if "eigenvalues" in right:
            assert study.subspace().eigenvalues[:5] == pytest.approx(right["eigenvalues"], rel=1e-6)
            assert_same_direction(study.subspace().eigenvectors[:, 0], right["first_eigenvector"])
        if answers["runs"] > 5_000 and not os.environ.get("THOROUGH"):
            continue  # The command would spend a quarter of a minute on its verdict.
        words = *files, "--output", output, "--exclude", case.exclude, *PLAIN
        linear = analyze(*words, "--estimator", "linear")
        assert_same_direction(linear["eigenvectors"][0], right["linear_direction"])
        assert linear["r2_train"] == pytest.approx(right["linear_r2"], abs=1e-6)
        assert linear["runs_used"] == answers["runs"]
        assert linear["gradient_units"] == answers["gradient_units"]


def test_the_headerless_scramjet_file(analyze, shared, expected, tmp_path):
    (bounds := tmp_path / "bounds.csv").write_text("lower,upper\n" + "-1,1\n" * 7)
    table = shared / "hyshot2" / "HyShotII30.txt"
    result = analyze(table, "--bounds", bounds, "--exclude", "51:52", "--estimator", "linear")
    right = expected["hyshot2"]["HyShotII30_first_50_rows_linear_direction"]
    assert_same_direction(result["eigenvectors"][0], right)
    assert (result["runs_used"], result["runs_dropped"]) == (50, 2)


def test_inconsistent_gradients_are_not_trusted(analyze, shared):
    files = (shared / "lm104x" / f"{name}.txt" for name in ("inputs", "outputs", "gradients"))
    result = analyze(*files, "--output", "@106", *PLAIN)
    assert result["gradient_units"] == "inconsistent"
    assert result["estimator"] != "gradients"
    assert len(result["inputs"]) == 105


def test_gradients_alone_give_a_spectrum(analyze, shared, expected):
    result = analyze(shared / "mcmc_gradients" / "Gradient_Samples.mat")
    assert result["eigenvalues"][:5] == pytest.approx(
        expected["mcmc_gradients"]["eigenvalues"], rel=1e-6
    )
    assert result.keys() == set(KEYS.split())
    assert sum(s["activity"] for s in result["sensitivity"].values()) == pytest.approx(1)
    assert result["profile"] is result["verdict"] is result["r2_heldout"] is None


def test_the_airfoil_needs_no_flag_but_its_output(run, shared):
    status, out, _ = run("analyze", shared / "naca0012" / "NACA0012.txt", "--output", "Drag")
    assert status == 0
    assert all(text in out for text in ("Gradients: physical", "Suggested n = ", "are good: "))
