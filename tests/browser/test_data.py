import re
from pathlib import Path

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.samples import ridge_frame
from tests.shared_tables import CASES, assert_same_direction


def load(tab, *paths):
    tab.go("Data")
    tab.upload("Upload tables", *paths)
    tab.sees(re.compile(re.escape(paths[0].name) + r".*: [\d,]+ rows"))


def first_direction(tab):
    weights = tab.data("weights")
    rows = zip(weights["input"], weights["direction"], weights["weight"], strict=True)
    return {name: weight for name, direction, weight in rows if direction == 1}


@pytest.mark.thorough
@pytest.mark.parametrize("case", CASES, ids=lambda case: case.folder)
def test_a_shared_table_gives_its_expected_answer(case, tab, shared, expected):
    answers = expected[case.folder]
    output, right = next(iter(answers["outputs"].items()))
    load(tab.open("page=data"), *(shared / case.folder / name for name in case.files))
    if case.exclude:
        tab.sees("15, 16: outside the bounds")
        tab.press("Leave out")
    tab.sees(f"{answers['runs']:,} runs used")
    names, roles = (
        tab.page.locator(f"tbody [name={key}]").evaluate_all("(all) => all.map((c) => c.value)")
        for key in ("name", "role")
    )
    columns = list(zip(names, roles, strict=True))
    tab.choose("Output", columns[int(case.outputs[0][1:]) - 1][0] if case.outputs else output)
    if answers["gradient_units"]:
        tab.sees(f"Gradient check: {answers['gradient_units']}")
    else:
        tab.choose("Estimator", "linear")
    tab.go("Explore")
    source = "gradients" if answers["gradient_units"] else "runs by the linear"
    tab.sees(f"From {answers['runs']:,} {source}")
    tab.sees("polynomial on the active subspace")
    if "eigenvalues" in right:
        assert tab.data("spectrum")["value"][:5] == pytest.approx(right["eigenvalues"], rel=1e-6)
    inputs, drawn = [name for name, role in columns if role == "input"], first_direction(tab)
    vector = dict(
        zip(inputs, right.get("first_eigenvector", right["linear_direction"]), strict=True)
    )
    assert_same_direction(list(drawn.values()), [vector[name] for name in drawn])


@pytest.mark.thorough
def test_inconsistent_gradients_and_gradients_alone(tab, shared, expected):
    load(tab.open("page=data"), *sorted((shared / "lm104x").iterdir()))
    tab.sees("Gradient check: inconsistent")
    load(tab, shared / "mcmc_gradients" / "Gradient_Samples.mat")
    tab.go("Explore")
    tab.sees("From 1,000 gradients")
    tab.sees("These are gradients alone")
    right = expected["mcmc_gradients"]["eigenvalues"]
    assert tab.data("spectrum")["value"][:5] == pytest.approx(right, rel=1e-6)


def test_failures_roles_bounds_and_a_bad_file(tab, tmp_path):
    frame = ridge_frame().iloc[:, :6]
    frame.loc[[3, 9, 20, 31], "y"] = -999
    frame.to_csv(table := tmp_path / "runs.csv", index=False)
    load(tab.open("page=data"), table)
    tab.press("Mark as failed")
    tab.sees("116 runs used, 4 failed")
    assert tab.data("failed runs")["x"] == pytest.approx(list(frame.a[[3, 9, 20, 31]]))

    tab.page.get_by_text("4.", exact=True).click()
    tab.page.get_by_text("5.", exact=True).click(modifiers=["Shift"])
    tab.choose("Role", "ignored")
    tab.press("Set role")
    expect(tab.field("Role of e")).to_have_value("ignored")
    tab.field("Role of e").select_option("input")
    tab.field("Density of e").select_option("triangular")
    tab.fill("mode of e", 7)
    tab.sees("mode (7) must be between")
    expect(tab.field("mode of e")).not_to_have_value("7")
    tab.fill("mode of e", 0.25)
    tab.sees("e is triangular, as stated")
    tab.field("Role of e").select_option("ignored")
    tab.fill("Select columns", "@1")
    tab.fill("Lower", -2)
    tab.fill("Upper", 2)
    tab.press("Set bounds")
    expect(tab.field("lower of a")).to_have_value("-2")
    tab.fill("New names", "span")
    tab.press("Rename")
    expect(tab.field("Name of column 1")).to_have_value("span")
    tab.fill("Name of column 2", "chord")
    tab.sees("chord, c are uniform")

    (bad := tmp_path / "bad.csv").write_text("a,b,y\n1,2,3\n4,5,6\n7,8,9,10,11\n1,3,5\n")
    tab.upload("Upload tables", bad)
    tab.sees(re.compile(r"bad\.csv.*(line|row) [34]", re.IGNORECASE))
    tab.page.reload()
    tab.ready().go("Explore")
    tab.sees("runs.csv: 116 runs, 3 inputs")
    tab.sees("polynomial on the active subspace")
    assert list(first_direction(tab).values()) == pytest.approx([0.707, 0.707, 0], abs=0.01)
    tab.press("Start fits")
    tab.sees("At iteration 20")


@pytest.mark.thorough
def test_sheets_demos_and_built_in_models(tab, tmp_path):
    with pd.ExcelWriter(book := tmp_path / "book.xlsx") as writer:
        for name, size in (("coarse", 50), ("fine", 30)):
            ridge_frame(size).to_excel(writer, sheet_name=name, index=False)
    load(tab.open("page=data"), book)
    tab.choose("Sheet or arrays", "fine")
    tab.sees("30 runs used")
    tab.choose("Demo", "Planted ridge")
    tab.sees("300 runs used")
    tab.press("Sample a model")
    tab.fill("Runs", 77)
    tab.press("Sample")
    tab.sees("77 runs used")


@pytest.mark.thorough
def test_wild_runs_go_with_a_click_and_validate_is_linked_to_explore(tab):
    load(tab.open("page=data"), Path(__file__).parents[1] / "cases/answers/diverged_runs.csv")
    tab.go("Validate")
    tab.sees("Predictions are poor")
    tab.sees("Rows 8, 32, 61")
    tab.press("Leave out")
    tab.sees("Predictions are good")
    tab.sees("The framed polynomial")
    tab.settle()
    assert len(tab.data("held-out")["residual"]) == 77
    tab.drag(tab.pixel("dimension", 1, 0.5), tab.pixel("dimension", 3, 0.5))
    tab.sees("The best ridge of 3 directions")
    tab.go("Explore")
    tab.sees("3 directions carry")
    tab.go("Validate")
    tab.page.get_by_text("Would a least-squares polynomial do?").scroll_into_view_if_needed()
    tab.page.mouse.move(*tab.within("error-map", 0.5, 1))
    tab.page.mouse.wheel(0, 400)
    tab.idle()
    tab.page.mouse.click(*tab.pixel("error-map", 3, 2))
    tab.sees("Polynomial of degree 3 on 2 directions, as you set it")


@pytest.mark.thorough
def test_plots_follow_the_theme_on_every_page(tab):
    def backgrounds():
        names = "spectrum", "error-map", "predicted", "sobol"
        return {tab.model(name, "background_fill_color") for name in names}

    tab.open("data=planted&theme=dark").sees("polynomial on the active subspace")
    tab.go("Validate")
    tab.sees("The framed polynomial")
    tab.until("error-map", "background_fill_color")
    assert backgrounds() == {"#121212"}
    tab.press("Toggle theme")
    tab.until("error-map", "background_fill_color == '#ffffff'")
    assert backgrounds() == {"#ffffff"}


@pytest.mark.thorough
def test_a_selection_stays_on_its_runs_when_others_are_left_out(tab, tmp_path):
    def selected(source):
        tab.until(source, "selected.indices.length > 0")
        rows = tab.data(source)["row"]
        return sorted(rows[k] for k in tab.model(source, "selected.indices"))

    ridge_frame().to_csv(table := tmp_path / "runs.csv", index=False)
    load(tab.open("page=data"), table)
    tab.sees("120 runs used")
    tab.drag(tab.within("inputs", 0.8, 0.98), tab.within("inputs", 0.99, 0.02))
    chosen = selected("used runs")
    tab.fill("Runs left out", f"1:{chosen[0]}")
    tab.sees(f"{120 - chosen[0]} runs used")
    assert selected("used runs") == chosen[1:]
    tab.go("Explore")
    assert selected("shadow") == chosen[1:]
