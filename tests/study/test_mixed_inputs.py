"""Categorical, yes/no, integer and derived inputs, from the table to the proposals and exports."""

import io
import runpy
import subprocess
from itertools import product
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

import ridge_explorer as rx
from ridge_explorer.report.export_spreadsheet import FIRST_INPUT_ROW
from ridge_explorer.study import edits
from ridge_explorer.study.decisions import Objective
from ridge_explorer.study.diagnostics import freezing
from ridge_explorer.study.sources import from_files
from ridge_explorer.study.summary import summarise
from tests import brackets
from tests.brackets import LOCKED, SCATTER, with_results

FILES = Path(__file__).parents[1] / "cases" / "files"


@pytest.fixture(scope="module")
def study():
    return rx.open_frame(brackets.brackets(120, 5), outputs=["Mass", "Stress"])


def assert_valid(designs):
    assert designs.Ribs.isin(brackets.RIBS).all() and designs.Gusset.isin(brackets.GUSSETS).all()
    assert designs.Material.isin(brackets.MATERIALS).all() and len(designs)


@pytest.mark.parametrize("name", ["bracket.xlsx", "text_input.csv"])
def test_a_text_column_is_a_categorical_input(name):
    assert summarise(rx.open_files(FILES / name))["r2_heldout"] > 0.98


def test_each_input_is_ranked_once_as_brute_force_ranks_it(study):
    first, second = (brackets.brackets(40_000, seed) for seed in (1, 2))
    table, inputs = study.sensitivity("Mass"), first[study.inputs]
    changed = (with_results(inputs.assign(**{name: second[name]})).Mass for name in study.inputs)
    right = [np.mean((mass - first.Mass) ** 2) / 2 / first.Mass.var() for mass in changed]
    assert list(table.index) == study.inputs and list(table.total) == pytest.approx(right, abs=0.02)
    effect = study.main_effects("Mass").query("input == 'Material'").set_index("value")["mean"]
    assert effect.to_dict() == pytest.approx(
        first.groupby("Material").Mass.mean().to_dict(), rel=0.03
    )
    test, *_ = freezing(study.analysis("Mass"))
    assert test.cost([study.inputs.index("Material")])[1] < 0.7


def test_predictions_match_levels_loosely_and_leave_an_unknown_one_blank(study):
    fresh = brackets.brackets(50, 9)
    typed = fresh.assign(Material=[*fresh.Material[:-1].str.upper(), "wood"])
    found = study.predict(typed).Mass
    assert list(found[:-1]) == pytest.approx(list(fresh.Mass[:-1]), rel=0.05) and np.isnan(
        found[49]
    )


def test_every_kind_of_proposal_is_valid_and_keeps_its_locks(study):
    locked = {"Material": "steel", "Ribs": 2}
    towards = study.propose(4, minimize="Mass", limits="Stress <= 60", locked=locked)
    targets = study.search(Objective(), "Stress").for_target(60, 4)
    targets = pd.DataFrame([design.inputs for design in targets])
    for designs in towards, study.propose(6), targets:
        assert_valid(designs)
    assert (set(towards.Material), set(towards.Ribs)) == ({"steel"}, {2})
    assert list(study.predict(targets).Stress) == pytest.approx([60] * 4)
    for wrong, cause in ({"Ribs": 2.5}, "whole number"), ({"Material": "wood"}, "one of"):
        with pytest.raises(rx.InputError, match=cause):
            study.optimum(minimize="Mass", locked=wrong)


def test_the_lightest_bracket_at_a_yield_is_confirmed_by_brute_force(study):
    wanted = {"minimize": "Mass", "limits": "Stress <= 55", "locked": LOCKED}
    nominal, safe = study.optimum(**wanted), study.optimum(**wanted, min_yield=0.99, sd=SCATTER)
    assert brackets.true_yield(nominal[study.inputs], 55) < 0.8
    assert 0.988 < brackets.true_yield(safe[study.inputs], 55) < 0.998
    assert study.probability("Stress <= 55", around=safe, sd=SCATTER).lower >= 0.99
    mass = with_results(pd.DataFrame([dict(safe[study.inputs])])).Mass[0]
    assert mass == pytest.approx(brackets.lightest(55, 0.99), rel=0.04)


def test_proposed_runs_come_back_with_every_column_and_are_added_once():
    beam = rx.open_files(FILES / "beam.csv")
    runs = beam.propose(5, minimize="Mass", limits="Stress <= 30")
    assert list(runs) == beam.inputs and (runs.Ribs % 1 == 0).all() and set(runs.Temp) == {293}
    longer = beam.add_runs(runs.assign(Stress=20.0, Mass=80.0))
    assert len(longer.analysis().runs.rows) == 85


def test_runs_that_differ_only_in_a_level_are_new_and_a_new_level_is_learned(study):
    again = brackets.brackets(120, 5)[:10].assign(Material="magnesium")
    longer = study.add_runs(again)
    assert "Material = magnesium" in longer.analysis().runs.domain.coordinates
    with pytest.raises(rx.InputError, match="already among"):
        longer.add_runs(again.assign(Material="Magnesium"))


def test_levels_alone_are_enough_and_a_rare_one_is_named():
    runs = pd.DataFrame([*product("pq", "uvw")] * 5 + [("r", "u")], columns=["m", "k"])
    study = rx.open_frame(runs.assign(y=2.0 * (runs.m == "p") - (runs.k == "w")), output="y")
    assert study.optimum(minimize="y", locked={"m": "q"})[["k", "y"]].tolist() == [
        "w",
        pytest.approx(-1),
    ]
    assert "Under 3 runs have m = r," in " ".join(summarise(study)["warnings"])


def test_only_continuous_inputs_are_said_to_have_too_few_levels(study):
    assert "too few levels" not in study.analysis().validation().summary("y")


def test_a_two_level_design_is_not_wild_between_its_levels():
    x = pd.DataFrame(product([1.5, 2.5], repeat=5), columns=[*"abcde"])
    y = lambda x: x.a * x.b + 2 * x.c * x.a - x.d + np.log(x.e) * x.b  # noqa: E731
    two_level = rx.open_frame(x.assign(y=y(x)), inputs=list(x), output="y")
    between = x * 0 + np.random.default_rng(0).uniform(1.5, 2.5, x.shape)
    assert np.abs(two_level.predict(between).y - y(between)).max() < 0.15 * y(x).std()
    assert "too few levels" in two_level.analysis().validation().summary("y")


def test_derived_inputs_are_never_moved_apart():
    x = pd.DataFrame(np.random.default_rng(0).uniform(1, 2, (60, 3)), columns=["w", "h", "k"])
    runs = x.assign(area=x.w * x.h, y=(x.w - 1.2) ** 2 + x.w * x.h / x.k, z=x.h)
    study = rx.open_frame(runs, inputs=["w", "h", "k", "area"], outputs=["y", "z"])
    best = study.optimum(minimize="y", limits="z >= 1.5")
    targets = pd.DataFrame(d.inputs for d in study.search(Objective(), "y").for_target(1.5, 3))
    for designs in study.propose(5), study.propose(3, minimize="y"), targets, pd.DataFrame([best]):
        assert list(designs.area) == pytest.approx(list(designs.w * designs.h), rel=1e-8)
    assert best.h == pytest.approx(1.5, abs=1e-3) and best.y < runs.y[runs.h >= 1.5].min()
    with pytest.raises(rx.InputError, match="follows from"):
        study.optimum(minimize="y", locked={"area": 2})


def test_a_saved_study_and_its_python_export_take_levels_by_name(study, tmp_path):
    kept = study.apply(edits.set_objective, "Mass", locked={"Material": "steel"}, min_yield=0.99)
    again = from_files([("s.ridge", kept.apply(edits.set_tolerances, SCATTER).to_bytes())])
    assert (again.document.questions, again.document.tolerances) == (
        kept.document.questions,
        SCATTER,
    )
    fresh = brackets.brackets(20, 9)[study.inputs]
    again.export(tmp_path / "model.py", "Stress")
    predict = runpy.run_path(tmp_path / "model.py")["predict"]
    assert predict(fresh) == pytest.approx(study.predict(fresh).Stress.to_numpy())
    assert predict(fresh.iloc[0].tolist()) == pytest.approx(study.predict(fresh).Stress[0])


def test_the_spreadsheet_takes_levels_by_name_and_keeps_them_text(libreoffice, tmp_path):
    runs = brackets.brackets(60).replace({"Material": {"steel": '=1+1"', "titanium": "4140"}})
    study = rx.open_frame(runs, outputs=["Mass", "Stress"], dimension=2, degree=2)
    book = openpyxl.load_workbook(io.BytesIO(study.export_bytes(".xlsx")))
    design = runs[study.inputs].query("Material == '4140' and Gusset == 'yes'").iloc[0]
    for row, value in enumerate([*design.tolist()[:-1], 4140], FIRST_INPUT_ROW):
        book["Predict"].cell(row, 2).value = value
    book.save(tmp_path / "typed.xlsx")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = [libreoffice, profile, "--convert-to", "xlsx", "--outdir", "done", "typed.xlsx"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    done = openpyxl.load_workbook(tmp_path / "done" / "typed.xlsx", data_only=True)
    right = study.analysis().predictions(study.analysis().normalise([dict(design)]))[0]
    assert [cell.value for cell in done["Predict"][2][1:4]] == pytest.approx(right)
    assert '=1+1"' in [cell.value for cell in done["Levels"][7]]
