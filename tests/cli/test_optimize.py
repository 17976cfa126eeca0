"""`optimize`, and the same loop by hand with `propose` and `add`."""

import os
import re
import shlex
import sys
from pathlib import Path

import numpy as np
import pytest

import ridge_explorer as rx
from ridge_explorer.models.sampling import run_model
from ridge_explorer.study.decisions import Condition
from tests.cli.solvers import calls, saved, solver, table
from tests.test_docs import ROOT, blocks

pytestmark = pytest.mark.usefixtures("folder")
SAVE = "--save", "s.ridge"
BOWL = "return {'y': (x['a'] - 0.3) ** 2 + (x['b'] - 0.6) ** 2, 'z': x['a'] + x['b']}"


def test_the_manuals_example_reaches_the_exact_optimum(run, monkeypatch):
    page = ROOT / "docs" / "solver.md"
    Path("beam.py").write_text(blocks(page, "py")[0])
    Path("bounds.csv").write_text(blocks(page, "csv")[0])
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    status, out, err = run(*shlex.split(blocks(page, "sh")[0].replace("\\\n", ""))[1:-2])
    runs, exact = table(out), 0.0624 * np.sum(np.array([61, 37, 19, 7, 1]) ** 0.25) ** (4 / 3)
    best = runs.loc[runs.mass[runs.sag <= 1].idxmin()]
    assert (status, len(runs), f"{exact:.5f}" in page.read_text("utf-8")) == (0, 50, True)
    assert exact <= best.mass <= 1.01 * exact
    assert f"run {best.Run:.0f}: mass = {best.mass:.7g}" in err.splitlines()[-1]
    study = rx.open_study("beam.ridge")
    assert [len(batch.ids) for batch in study.dataset.batches] == [15, *[5] * 7]
    assert study.document.asked(study.output).objective.constraints == (Condition("sag", "<=", 1),)


@pytest.mark.thorough
def test_the_manuals_steps_by_hand_improve_the_design(run):
    for line in blocks(ROOT / "docs" / "solver.md", "sh")[1].splitlines():
        command, _, target = line.partition(" > ")
        Path(target or "out").write_text(run(*command.split()[1:])[1])
    run_model("piston", table(Path("next.csv").read_text()).to_dict("records")).to_csv(
        "next.csv", index=False
    )
    assert run("add", "piston.ridge", "next.csv")[0] == 0
    runs = rx.open_study("piston.ridge").runs
    assert list(runs.status) == ["done"] * 25 and runs.time.idxmin() > 20


@pytest.mark.thorough
def test_an_interruption_changes_no_run(run):
    options = "--minimize", "y", "--limit", "z >= 1", "--runs", 14, "--initial", 6, "--batch", 4
    whole = run("optimize", *solver(BOWL), *options, "--save", "whole.ridge", "--workers", 2)[1]
    Path("calls").unlink()
    stopping = "if len(open(here + '/calls').readlines()) == 8: raise KeyboardInterrupt\n"
    Path("calls").touch()
    assert run("optimize", *solver(stopping + BOWL, "module"), *options, *SAVE)[0] == 130
    assert [run.id for run in saved().document.proposed] == [9, 10]
    assert run("optimize", *solver(BOWL), *options, *SAVE)[1] == whole and len(calls()) == 14
    assert [len(batch.ids) for batch in saved().dataset.batches] == [6, 4, 4]
    assert {run.id for run in saved().document.tested if run.predictions} == set(range(7, 15))


@pytest.mark.thorough
def test_two_objectives_end_with_the_pareto_front(run):
    wanted = "--minimize", "y", "--maximize", "z"
    _, out, err = run("optimize", *solver(BOWL), *wanted, "--runs", 16, *SAVE)
    runs = table(out)
    front = [r.Run for r in runs.itertuples() if not ((runs.y < r.y) & (runs.z > r.z)).any()]
    assert sorted(map(int, re.findall(r"^  run (\d+)", err, re.MULTILINE))) == front
    assert len(front) >= 6


@pytest.mark.thorough
def test_a_small_discrete_space_is_searched_without_a_repeat(run):
    Path("b.csv").write_text("name,density,lower,upper,levels\na,integer,1,4,\nb,,,,1;2\ng,,2,2,\n")
    words = solver("return {'y': (x['a'] - 3) ** 2 + x['g'] * int(x['b'])}")
    status, out, err = run("optimize", *words, "--minimize", "y", "--runs", 20, *SAVE)
    assert (status, len(calls()), len(table(out).drop_duplicates(["a", "b"]))) == (0, 8, 8)
    assert "no design left" in err and "y = 2, at a = 3, b = 1, g = 2" in err


@pytest.mark.thorough
def test_a_list_is_a_curve_whose_summaries_can_be_optimised(run):
    body = """
    cp = [(x["a"] - k / 19) ** 2 + x["b"] for k in range(20)]
    return {"cp": cp if os.path.exists(here + "/calls") else [*cp[:9], *[None] * 11]}
    """
    wanted = "--minimize", "max(cp)", "--limit", "cp(5) >= 0.3"
    for count in 8, 28:
        status, out, err = run("optimize", *solver(body, "module"), *wanted, "--runs", count, *SAVE)
    runs, study = table(out), rx.open_study("s.ridge")
    curves = runs.filter(regex="^cp_")
    assert (status, len(calls()), len(study.dataset.curves["cp"].columns)) == (0, 28, 20)
    assert runs["max(cp)"].equals(curves.max(axis=1, skipna=False))
    best = runs["max(cp)"][curves.cp_5 >= 0.3].min()
    assert best == pytest.approx(0.25 + 0.3 - (0.5 - 5 / 19) ** 2, rel=0.03)
    assert f"max(cp) = {best:.7g}" in err


def test_only_a_list_becomes_a_curve(run):
    run(
        "sample",
        *solver("return {'cp': [1] * 12, **{f'g_{k}': k for k in range(1, 14)}}"),
        "--runs",
        1,
        *SAVE,
    )
    assert (list(saved().dataset.curves), len(saved().outputs)) == (["cp"], 13)


@pytest.mark.thorough
def test_a_built_in_curve_is_optimised(run):
    status, out, _ = run("optimize", "ringing", "--minimize", "max(signal)", "--runs", 15, *SAVE)
    runs = table(out)
    assert status == 0 and runs["max(signal)"].equals(runs.filter(like=" at ").max(axis=1))
    assert runs["max(signal)"].idxmin() >= len(saved().dataset.batches[0].ids)


@pytest.mark.thorough
def test_a_solver_that_always_fails_is_given_up_and_can_be_mended(run):
    options = "--minimize", "y", "--initial", 5, *SAVE, "--runs"
    status, out, err = run("optimize", "--command", "false", "--bounds", "b.csv", *options, 99)
    assert (status, len(table(out)), "All 10 runs failed" in err) == (2, 10, True)
    status, out, err = run("optimize", *solver(), *options, 12, "--limit", "y < 0")
    assert (status, table(out).y.count(), "No run is feasible" in err) == (0, 2, True)


@pytest.mark.thorough
def test_a_misspelt_objective_costs_only_the_plan(run):
    words = "optimize", *solver(), "--initial", 2, *SAVE, "--runs"
    status, _, err = run(*words, 50, "--minimize", "mass")
    assert (status, len(calls()), "The outputs are: y." in err) == (2, 2, True)
    assert run(*words, 2, "--minimize", "Y")[0] == 0 and len(calls()) == 2


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([], "--minimize"),
        (["--minimize", "speed"], "outputs are: time"),
        (["--minimize", "time", "--maximize", "time"], "not both"),
        (["--minimize", "time", "--limit", "time = 3"], "not a condition"),
        (["--minimize", "time", "--batch", 0], "batch"),
    ],
)
def test_a_bad_objective_is_refused_before_any_run(run, folder, words, cause):
    status, out, err = run("optimize", "piston", "--runs", 9, *SAVE, *words)
    assert (status, out, cause in err, list(folder.glob("*ridge*"))) == (2, "", True, [])


@pytest.mark.thorough
def test_proposals_stay_pending_until_their_results_are_added(run):
    Path("b.csv").write_text("name,lower,upper,levels\na,0,1,\nb,0,1,\nq,,,1;2\ng,3,3,\n")
    run("sample", *solver(BOWL), "--runs", 10, *SAVE)
    words = "propose", "s.ridge", "--count", 3, "--minimize", "y", "--limit", "z <= 1"
    first, second = (table(run(*words)[1]) for _ in range(2))
    assert list(first) == ["a", "b", "q", "g"] and first.merge(second).empty
    assert [run.id for run in saved().document.proposed] == list(range(11, 17))
    done = first.assign(y=(first.a - 0.3) ** 2 + (first.b - 0.6) ** 2, z=first.a + first.b)
    for rows in done[2:], done[:2]:
        rows.to_csv("done.csv", index=False)
        assert run("add", "s.ridge", "done.csv")[0] == 0
    runs = saved().runs
    assert list(runs.a[[11, 12, 13]]) == list(first.a) and list(runs.Run[[11, 12]]) == [11, 12]
    assert list(runs.index[runs.status == "proposed"]) == [14, 15, 16]
    assert len(saved().dataset.batches) == 2
    run("optimize", *solver(BOWL), "--minimize", "y", "--runs", 14, *SAVE)
    assert (len(calls()), len(saved().document.proposed)) == (11, 3)
    assert len(table(run("propose", "s.ridge", "--count", 2, "--replace")[1])) == 2
    assert len(saved().document.proposed) == 2
