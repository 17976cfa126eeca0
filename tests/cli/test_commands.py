import io
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import ridge_explorer as rx
from tests.samples import HOSTILE, degenerate_frames, ridge_frame

KEYS = """runs_used runs_dropped inputs coordinates output outputs curves estimator gradient_units
eigenvalues eigenvectors suggested_dimension warnings profile dimension degree basis logged
power_law r2_train r2_heldout rmse_heldout distribution trust verdict r2_by_dimension sensitivity
interactions main_effects"""


@pytest.fixture
def table(tmp_path):
    ridge_frame().to_csv(tmp_path / "runs.csv", index=False)
    return tmp_path / "runs.csv"


def test_json_is_the_same_every_time_and_from_a_dataframe(analyze, table):
    result = analyze(table)
    assert list(result) == KEYS.split()
    assert result == analyze(table) == rx.analyze(pd.read_csv(table))
    assert [result[key] for key in ("profile", "dimension", "degree", "verdict")] == [
        "polynomial",
        1,
        2,
        "good",
    ]
    assert result["r2_heldout"] == pytest.approx(1)


def test_weights_stay_with_their_names_when_the_output_comes_first(analyze, tmp_path):
    ridge_frame()[["y", "e", "b", "c", "a", "d"]].to_csv(tmp_path / "runs.csv", index=False)
    result = analyze(tmp_path / "runs.csv", "--output", "y")
    weights = dict(zip(result["inputs"], result["eigenvectors"][0], strict=True))
    assert [weights[name] for name in "abcde"] == pytest.approx([0.447, 0.894, 0, 0, 0], abs=0.02)


def test_units_change_neither_the_subspace_nor_the_relative_error():
    frame = ridge_frame().filter(regex="^.$")
    frame["y"] += 0.05 * np.sin(9 * frame.c)
    plain = rx.analyze(frame, dimension=1, degree=2)
    other = rx.analyze(frame.assign(a=1e6 * frame.a + 3e7, y=1e-9 * frame.y), dimension=1, degree=2)
    assert other["eigenvectors"][0] == pytest.approx(plain["eigenvectors"][0], abs=1e-5)
    assert other["r2_heldout"] == pytest.approx(plain["r2_heldout"])


def test_a_failure_value_drops_its_runs(analyze, tmp_path):
    frame = ridge_frame()
    frame.loc[[3, 9], "y"] = -1e30
    frame.to_csv(tmp_path / "runs.csv", index=False)
    result = analyze(tmp_path / "runs.csv", "--failed", "-1e30", "--exclude", "1")
    assert (result["runs_used"], result["runs_dropped"], result["verdict"]) == (117, 3, "good")


def test_saved_study_to_designs_to_predictions(run, table, tmp_path):
    study, designs = tmp_path / "study.ridge", tmp_path / "designs.csv"
    assert run("analyze", table, "--save", study)[0] == 0
    designs.write_text(run("designs", study, "--target", "-0.1", "--count", 4)[1])
    rows = pd.read_csv(io.StringIO(run("predict", study, designs)[1]))
    t = (rows.a + 2 * rows.b) / 3
    assert list(rows) == [*"abcde", "prediction", "lower", "upper"]
    assert [*rows.prediction, *(t + t**2)] == pytest.approx([-0.1] * 8)
    assert rows[list("abcde")].abs().max().max() <= 1
    status, _, err = run("designs", study, "--target", 50)
    assert (status, "not attainable" in err) == (2, True)


def test_levels_go_through_sample_analyze_designs_and_predict(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("levels_solver.py").write_text('def f(x): return x[0] * x[1] + 3 * (x[2] == "oak")')
    rows = "name,density,lower,upper,levels", "a,,1,2,", "n,integer,1,4,", "wood,,,,ash;oak;elm"
    Path("bounds.csv").write_text("\n".join(rows))
    Path("pairs.csv").write_text(",a,n\na,1,0.5\nn,0.5,1\n")
    sample = "sample", "levels_solver:f", "--bounds", "bounds.csv", "--runs", 40
    Path("runs.csv").write_text(run(*sample)[1])
    options = "--bounds", "bounds.csv", "--correlation", "pairs.csv", "--save", "s.ridge"
    said = run("analyze", "runs.csv", *options)[1]
    assert "a with n 0.50" in said and "Inputs by Shapley effect" in said
    Path("designs.csv").write_text(run("designs", "s.ridge", "--target", 6.5, "--count", 3)[1])
    rows = pd.read_csv(io.StringIO(run("predict", "s.ridge", "designs.csv")[1]))
    right = rows.a * rows.n + 3 * (rows.wood == "oak")
    assert [*rows.prediction, *right] == pytest.approx([6.5] * 6, abs=1e-3)
    assert rows.n.dtype.kind == "i"


def test_a_logged_output_is_predicted_in_its_own_units(run, tmp_path):
    frame = ridge_frame().filter(regex="^.$").assign(y=lambda f: np.exp(f.y))
    table, study = tmp_path / "runs.csv", tmp_path / "study.ridge"
    frame.to_csv(table, index=False)
    run("analyze", table, "--log", "--save", study)
    rows = pd.read_csv(io.StringIO(run("predict", study, table)[1]))
    assert list(rows.prediction) == pytest.approx(list(frame.y))


def test_names_stay_text_and_the_products_own_csv_reads_back(run, tmp_path):
    table, study, designs = (
        tmp_path / "runs.csv",
        tmp_path / "study.ridge",
        tmp_path / "designs.csv",
    )
    ridge_frame(names=HOSTILE).iloc[:, :6].to_csv(table, index=False)
    run("analyze", table, "--save", study)
    designs.write_text(run("designs", study, "--target", 0.3)[1])
    assert ",'=1+1," in designs.read_text()
    rows = pd.read_csv(io.StringIO(run("predict", study, designs)[1]))
    assert list(rows.prediction) == pytest.approx([0.3] * 5)


@pytest.mark.parametrize("name", degenerate_frames())
def test_degenerate_tables_give_a_result_and_a_report(run, tmp_path, name):
    degenerate_frames()[name].to_csv(tmp_path / "runs.csv", index=False)
    files = "--save", tmp_path / "s.ridge", "--report", tmp_path / "r.html"
    status, out, err = run("analyze", tmp_path / "runs.csv", "--json", *files)
    assert status == 0, err
    assert "NaN" not in out
    assert json.loads(run("analyze", tmp_path / "s.ridge", "--json")[1]) == json.loads(out)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--output", "z"], "no column 'z'"),
        (["--inputs", "1:5"], "write @1:5"),
        (["--inputs", "a", "b"], "commas between columns"),
        (["--target", 1], "ridge-explorer analyze --help"),
        (["--save", "both", "--report", "both"], "its own file"),
        (["--dimension", 5, "--degree", 9], "2,002 runs"),
        (["--dimension", 6], "from 1 to 5"),
        (["--estimator", "magic"], "estimator"),
        (["--seed", "-1"], "seed"),
        (["--degree", "x"], "--degree"),
        (["--exclude", "500"], "500"),
        (["--bounds", "absent.csv"], "absent.csv"),
        (["--save", "no/such/folder/s.ridge"], "Could not write"),
    ],
)
def test_bad_input_is_one_message_and_status_2(run, table, words, cause):
    status, out, err = run("analyze", table, *words)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err


def test_files_are_aligned_by_a_shared_identifier_and_never_counted_twice(run, analyze, tmp_path):
    frame = ridge_frame().iloc[:, :6].assign(Case=[f"c{k}" for k in range(120)])
    inputs, outputs = tmp_path / "in.csv", tmp_path / "out.csv"
    frame[["Case", *"abcde"]].to_csv(inputs, index=False)
    frame[["Case", "y"]].sort_values("y").to_csv(outputs, index=False)
    assert analyze(inputs, outputs)["r2_heldout"] == pytest.approx(1)
    status, _, err = run("analyze", inputs, inputs)
    assert (status, "already among the runs" in err) == (2, True)


def test_predict_names_the_rows_that_extrapolate(run, table, tmp_path):
    run("analyze", table, "--save", tmp_path / "s.ridge")
    (tmp_path / "new.csv").write_text("a,b,c,d,e\n0,0,0,0,0\n0,7,0,0,0\n")
    assert run("predict", tmp_path / "s.ridge", tmp_path / "new.csv")[2].startswith(
        "Row 2: outside"
    )


def test_a_row_that_cannot_be_predicted_spoils_no_other(run, tmp_path):
    table, bounds, study, new = (tmp_path / name for name in ("t.csv", "b.csv", "s.ridge", "n.csv"))
    a, b = np.random.default_rng(0).uniform(0, 1, (2, 40))
    pd.DataFrame({"a": np.exp(a), "b": b, "y": a + b}).to_csv(table, index=False)
    bounds.write_text("name,lower,upper,density\na,1,3,loguniform\nb,0,1,uniform\n")
    run("analyze", table, "--bounds", bounds, "--save", study)
    new.write_text("a,b\n1,0.5\n0,0.5\n2,\n")
    _, out, err = run("predict", study, new)
    predictions = list(pd.read_csv(io.StringIO(out)).prediction)
    assert predictions == pytest.approx([0.5, np.nan, np.nan], nan_ok=True)
    assert err.startswith("Rows 2, 3: not predicted")


def test_saving_never_overwrites_the_table(run, table):
    before = table.read_bytes()
    assert run("analyze", table, "--save", table)[0] == 2
    assert table.read_bytes() == before


def test_a_saved_study_is_not_misused(run, table, tmp_path):
    study = tmp_path / "s.ridge"
    run("analyze", table, "--save", study)
    before = study.read_bytes()
    assert "being read" in run("analyze", study, "--report", study)[2]
    assert "Give it alone" in run("analyze", table, study)[2]
    assert "one output" in run("analyze", study, "--output", "y,a")[2]
    assert study.read_bytes() == before
    assert run("analyze", study, "--save", study)[0] == 0


def test_gradients_alone_cannot_be_logged(run, tmp_path):
    (tmp_path / "g.csv").write_text("df/da,df/db\n1,2\n3,5\n2,2\n")
    status, _, err = run("analyze", tmp_path / "g.csv", "--log")
    assert (status, "no output for --log" in err) == (2, True)


@pytest.mark.parametrize(
    ("word", "advice"),
    [("analyse", "Did you mean analyze?"), ("fit", "Try serve, analyze"), ("a.csv", "not read")],
)
def test_a_misspelt_command_is_not_taken_for_a_file(run, table, word, advice):
    status, _, err = run(word, table)
    assert (status, advice in err) == (2, True)


def test_the_options_that_notes_suggest_work_as_printed(run, analyze, tmp_path):
    frame = ridge_frame()
    frame.loc[[3, 9], "y"] = -9999999
    frame.loc[[20, 21], "a"] = 1000
    frame.to_csv(tmp_path / "runs.csv", index=False)
    words = tmp_path / "runs.csv", "--output", "y", "--exclude", 1
    notes = run("analyze", *words)[1]
    assert "give --failed -9999999." in notes
    assert "give --exclude 1,21:22." in notes
    assert analyze(*words[:-1], "1,21:22", "--failed", -9999999)["runs_dropped"] == 5


def test_output_is_utf_8_whatever_the_code_page(tmp_path):
    (tmp_path / "b.csv").write_text("name,lower,upper\nα,0,1\nβ,0,1\n")
    words = "sample", "math:fsum", "--runs", "2", "--bounds", tmp_path / "b.csv"
    command = [sys.executable, "-m", "ridge_explorer.cli", *words]
    found = subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert found.decode().startswith("Run,α,β,")


def test_a_users_function_is_sampled_and_its_failures_recorded(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "beam.py").write_text(
        "def sag(x):\n    print('solving')\n    assert x[0] < 1.9\n    return x[0] * x[1]\n"
    )
    (tmp_path / "bounds.csv").write_text("name,lower,upper\nw,1,2\nt,3,4\n")
    words = "sample", "beam:sag", "--runs", 20, "--bounds", "bounds.csv", "--gradients"
    status, out, err = run(*words)
    rows = pd.read_csv(io.StringIO(out))
    good = rows[rows.error.isna()]
    assert (status, len(rows), len(good), "2 runs failed" in err) == (0, 20, 18, True)
    assert list(good["df/dw"]) == pytest.approx(list(good.t))
    assert run(*words, "--workers", 2)[1] == out
    assert run("sample", "beam.py:sag", *words[2:])[1] == out


def test_a_dask_cluster_gives_the_same_results(run, analyze, tmp_path, monkeypatch):
    from distributed import LocalCluster

    words = "sample", "piston", "--runs", 40
    (table := tmp_path / "runs.csv").write_text(run(*words)[1])
    options = {"n_workers": 1, "threads_per_worker": 2, "dashboard_address": None}
    with LocalCluster(host="127.0.0.1", **options) as cluster:
        scheduler = "--scheduler", cluster.scheduler_address
        assert run(*words, *scheduler)[1] == table.read_text()
        assert analyze(table, *scheduler) == analyze(table)
        monkeypatch.chdir(tmp_path)  # The cluster was started in another folder.
        Path("elsewhere.py").write_text("def f(x): return float(open('factor').read()) * x[0]")
        Path("factor").write_text("2")
        Path("b.csv").write_text("name,lower,upper\na,0,1\n")
        out = run("sample", "elsewhere:f", "--bounds", "b.csv", "--runs", 1, *scheduler)[1]
        assert pd.read_csv(io.StringIO(out)).eval("f / a").tolist() == [2]


@pytest.mark.parametrize(
    ("code", "absent"),
    [
        ("import ridge_explorer.cli.main", "numpy"),
        ("import ridge_explorer as rx; rx.fit_ridge, rx.analyze, rx.RidgeSurrogate", "bokeh"),
        ("import ridge_explorer.cli.analyze", "sklearn"),
    ],
)
def test_slow_libraries_load_only_when_needed(code, absent):
    script = f"{code}; import sys; sys.exit({absent!r} in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
