"""`sample`: plans, solvers of every kind, and a study that is carried on."""

import json
import shlex
import sys
from pathlib import Path

import numpy as np
import pytest

import ridge_explorer as rx
from tests.cli.solvers import calls, saved, solver, table

pytestmark = pytest.mark.usefixtures("folder")
SAVE = "--save", "s.ridge"
MIXED = """name,density,lower,upper,mean,sd,levels
a,loguniform,0.001,10,,,
n,integer,1,4,,,
wood,,,,,,ash;oak
gear,,,,,,01;02
g,,9.81,9.81,,,
cells,integer,64,64,,,
mode,,,,,,fast
e,normal,,,5,1,
"""


def test_a_plan_needs_only_bounds(run):
    Path("b.csv").write_text(MIXED)
    plan = table(run("sample", "--bounds", "b.csv", "--runs", 8)[1])
    assert list(plan) == ["Run", "a", "n", "wood", "gear", "g", "cells", "mode", "e"]
    assert sorted(np.floor(2 * np.log10(plan.a))) == list(range(-6, 2))
    assert sorted(plan.n) == [1, 1, 2, 2, 3, 3, 4, 4]
    assert ((plan.wood == "oak").sum(), (plan.e > 5).sum()) == (4, 4)
    assert plan[["g", "cells", "mode"]].drop_duplicates().values.tolist() == [[9.81, 64, "fast"]]


def test_a_command_gets_each_kind_of_input_in_a_folder_of_its_own(run):
    Path("b.csv").write_text(MIXED)
    words = solver("open('mark', 'x'); return {**x, 'y': x['n'] * x['g'], 'cp': [1, x['e']]}")
    status, out, _ = run("sample", *words, "--runs", 4, *SAVE)
    kinds = [type(value) for value in calls()[0].values()]
    assert (status, kinds) == (0, [float, int, str, str, float, int, str, float])
    assert {call["gear"] for call in calls()} == {"01", "02"}
    study, runs = rx.open_study("s.ridge"), table(out)
    assert study.outputs == ["y", "cp_0", "cp_1"] == list(runs)[-3:]
    assert (list(runs.y), list(runs.cp_1)) == (list(runs.n * 9.81), list(runs.e))
    assert study.dataset.bounds["a"].kind == "loguniform"
    assert len(list(Path("s.ridge.runs").glob("*/mark"))) == 4
    assert run("sample", *words, "--runs", 4, *SAVE)[:2] == (0, out)
    assert "mine.py" not in repr(vars(study.document)) and len(calls()) == 4


def test_a_template_is_filled_in_and_no_shell_reads_the_command(run):
    Path("case.cfg").write_bytes(b"\xb5 {{a}}\r\n{{ b }} {c}")
    Path("echo.py").write_text(
        "import json, sys; _, a, b, _ = open(sys.argv[1], 'rb').read().split()\n"
        "print(sys.argv[3:]); json.dump({'y': float(a) - float(b)}, open(sys.argv[2], 'w'))"
    )
    line = f"{shlex.quote(sys.executable)} -SE echo.py case.cfg {{output}} ; $HOME '> x'"
    words = "--command", line, "--template", "case.cfg", "--bounds", "b.csv", "--runs", 1, *SAVE
    ((_, a, b, y),) = table(run("sample", *words)[1]).values.tolist()
    assert y == a - b
    assert Path("s.ridge.runs/0001/case.cfg").read_bytes() == b"\xb5 %a\r\n%a {c}" % (a, b)
    assert Path("s.ridge.runs/0001/log.txt").read_text().strip() == "[';', '$HOME', '> x']"


FAILING = """
run = int(os.path.basename(os.getcwd()))
print("mesh", run, flush=True)
if run == 1: sys.exit(3)
if run == 2: return None
if run == 3: return [1, 2]
if run == 4: return {"y": float("nan"), "z": 1}
if run == 5: return {"z": 1}
return {"y": x["a"], "z": 2, "dy/da": 1, "dy/db": 0}
"""


@pytest.mark.parametrize("save", [(), SAVE])
def test_each_failure_keeps_its_row_its_reason_and_its_log(run, folder, save):
    status, out, err = run("sample", *solver(FAILING), "--runs", 7, *save)
    runs = table(out)
    assert (status, list(runs)[3:]) == (0, ["y", "z", "dy/da", "dy/db", "error"])
    causes = "status 3", "no output.json", "JSON object", "number for y", "number for y"
    assert all(cause in said for cause, said in zip(causes, runs.error.dropna(), strict=True))
    assert list(runs.z.fillna(0)) == [0, 0, 0, 1, 1, 2, 2]
    logs = sorted(folder.glob("*/*/log.txt"))
    assert len(logs) == (7 if save else 5) and "5 runs failed" in err and str(logs[0]) in err
    assert logs[0].read_text().startswith("mesh 1\n")
    if save:
        study = rx.open_study("s.ridge")
        assert list(study.runs.status) == ["failed"] * 5 + ["done"] * 2
        assert (study.outputs, study.dataset.roles["dy/db"].input) == (["y", "z"], "b")


@pytest.mark.thorough
def test_an_output_may_be_called_error(run):
    words = solver("assert '0001' not in os.getcwd(); return {'error': x['a']}")
    run("sample", *words, "--runs", 1, *SAVE)
    runs = table(run("sample", *words, "--runs", 3, *SAVE)[1])
    assert list(runs.error[1:]) == list(runs.a[1:]) and "status 1" in runs["run error"][0]


def test_whatever_a_function_prints_stays_out_of_the_csv(capfd):
    from ridge_explorer.cli.main import main

    words = solver("print('one'); os.write(1, b'two'); os.system('echo three'); return 1", "module")
    Path("mine.py").write_text(Path("mine.py").read_text() + "print('loading')")
    assert main(["sample", *words, "--runs", "2"]) == 0
    out, err = capfd.readouterr()
    assert table(out).f.tolist() == [1, 1]
    assert [err.count(word) for word in ("loading", "one", "two", "three")] == [1, 2, 2, 2]


@pytest.mark.thorough
@pytest.mark.parametrize("kind", ["command", "module"])
def test_a_crash_or_a_timeout_spoils_no_other_run(run, kind):
    body = """
    if x["a"] < 0.25: os.kill(os.getpid(), 9)
    if x["a"] > 0.75: print("stuck", flush=True); time.sleep(600)
    return {"y": 1}
    """
    out = run("sample", *solver(body, kind), "--runs", 4, "--timeout", 3, *SAVE)[1]
    runs = table(out).sort_values("a")
    assert list(runs.y.fillna(0)) == [0, 1, 1, 0]
    assert "signal 9" in runs.error.iloc[0] and "timeout of 3 s" in runs.error.iloc[3]
    assert "stuck" in Path(f"s.ridge.runs/{runs.Run.iloc[3]:04d}/log.txt").read_text()


@pytest.mark.thorough
def test_workers_change_nothing_and_a_plan_is_one_batch(run):
    words = "sample", *solver("time.sleep(0.1 * x['a']); return {'y': x['a']}"), "--runs", 5
    out = run(*words, "--workers", 3, *SAVE)[1]
    plan = table(run("sample", "--bounds", "b.csv", "--runs", 5)[1])
    assert table(out).equals(plan.assign(y=plan.a))
    assert [batch.ids.tolist() for batch in saved().dataset.batches] == [[1, 2, 3, 4, 5]]
    assert not saved().document.proposed and not list(Path().glob("*/*.result"))


@pytest.mark.thorough
@pytest.mark.parametrize("design", ["sobol", "latin"])
def test_more_runs_carry_the_plan_on(run, design):
    words = "sample", *solver(), "--design", design, *SAVE, "--runs"
    first, whole = (table(run(*words, count)[1]) for count in (2, 4))
    assert whole[:2].equals(first) and len(calls()) == whole.a.nunique() == 4
    if design == "sobol":
        assert sorted((4 * whole.a).astype(int)) == [0, 1, 2, 3]


def test_only_bounds_that_hold_every_run_are_taken(run):
    words = "sample", *solver(), *SAVE, "--runs"
    run(*words, 2)
    before = Path("s.ridge").read_bytes()
    for rows, cause in ("a,0,0.5\nb,0,1", "rule out"), ("a,0,1\nc,0,1", "inputs a, b, not a, c"):
        Path("b.csv").write_text(f"name,lower,upper\n{rows}\n")
        status, _, err = run(*words, 4)
        assert (status, cause in err, Path("s.ridge").read_bytes()) == (2, True, before)
    Path("b.csv").write_text("name,lower,upper\nb,0,1\na,0,1000\n")
    assert table(run(*words, 4)[1]).a.max() > 500
    assert saved().dataset.bounds["a"].upper == 1000


@pytest.mark.thorough
def test_a_recorded_result_is_recovered_but_never_for_another_study(run):
    words = "sample", *solver(), *SAVE, "--runs", 2
    plan = table(run("sample", "--bounds", "b.csv", "--runs", 2)[1])
    result = {"id": 2, "inputs": dict(plan.loc[1, ["a", "b"]]), "outputs": {"y": 77}, "error": ""}
    Path("s.ridge.runs").mkdir()
    Path("s.ridge.runs/0001.result").write_text('{"id": 1, "inp')
    Path("s.ridge.runs/0002.result").write_text(json.dumps(result))
    assert (table(run(*words)[1]).y[1], len(calls())) == (77, 1)
    Path("s.ridge").unlink()
    Path("s.ridge.runs/0002.result").write_text(json.dumps(result))
    assert table(run(*words)[1]).y[1] < 2
    assert Path("s.ridge.runs.old1/0001/input.json").exists()


@pytest.mark.thorough
def test_a_built_in_model_gives_the_same_runs_when_they_are_saved(run):
    Path("b.csv").write_text("name,lower,upper\nx2,1,1\nx1,0,2\n")
    words = "sample", "counterexample", "--bounds", "b.csv", "--runs", 5
    plain, kept = table(run(*words)[1]), table(run(*words, *SAVE)[1])
    assert list(kept) == list(plain) and kept.values == pytest.approx(plain.values)
    assert (plain.x2 == 1).all() and saved().dataset.demo == "model:counterexample"


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--command", "no-such-solver"], "no program 'no-such-solver'"),
        (["--command", "'open"], "quotation"),
        (["--command", "true", "borehole"], "not both"),
        (["--command", "true", "--template", "b.csv"], "no place for an input"),
        (["--command", "true", "--template", "t.txt"], "{{c}}, which is not an input"),
        (["--command", "true", "--timeout", "nan"], "timeout"),
        (["--command", "true", "--gradients"], "d<output>/d<input>"),
        (["--command", "true", "--workers", "0"], "workers"),
        (["--command", "true", "--save", "b.csv"], "not one"),
        (["--command", "true", "--save", "nofolder/a.ridge"], "no such folder"),
        (["--command", "true", "--runs", 600_000, *SAVE], "Too many"),
        (["--template", "t.txt"], "--command"),
        (SAVE, "plan alone"),
        (["borehole"], "8 inputs"),
    ],
)
def test_a_bad_request_is_refused_before_any_run(run, folder, words, cause):
    Path("t.txt").write_text("{{a}} {{c}}")
    status, out, err = run("sample", "--bounds", "b.csv", "--runs", 2, *words)
    assert (status, out, err.count("\n"), cause in err) == (2, "", 1, True), err
    assert not list(folder.rglob("input.json")) and not list(folder.glob("ridge-runs-*"))
