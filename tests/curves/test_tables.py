import numpy as np
import pandas as pd
import pytest

import ridge_explorer as rx
from ridge_explorer.models.formulas import RINGING_TIMES
from ridge_explorer.study import curve_edits, edits
from tests.ringing import INPUTS, long, wide

WIDE, LONG = wide(20), long(20)
CURVES = WIDE.to_numpy()[:, len(INPUTS) :]


def assert_ringing(study, name="y"):
    assert (study.inputs, study.curves, study.outputs) == (INPUTS, [name], [f"mean({name})"])
    np.testing.assert_allclose(study.curve().curve.positions, RINGING_TIMES)
    np.testing.assert_allclose(study.curve().values, CURVES, atol=1e-12)


@pytest.mark.parametrize(
    ("pattern", "name", "axis"),
    [
        ("y_{:g}", "y", "position"),
        ("T2_t{:.2f}", "T2", "t"),
        ("u(time={:g})", "u", "time"),
        ("p at x={:.1e}", "p", "x"),
        ("flow {:g} s", "flow", "position [s]"),
        ("v_{:g} [m/s2]", "v", "position"),
        ("t={:g}", "curve", "t"),
    ],
)
def test_a_block_of_columns_is_found_and_its_axis_read(tmp_path, pattern, name, axis):
    wide(20, name=pattern.format).to_csv(tmp_path / "runs.csv", index=False)
    study = rx.open_files(tmp_path / "runs.csv")
    assert_ringing(study, name)
    assert study.curve().curve.axis == axis and not study.dataset.warnings


@pytest.mark.parametrize("options", [{}, {"curve": "y"}, {"axis": "time"}, {"output": "mean(y)"}])
@pytest.mark.parametrize("order", [["run", "time"], ["time", "run"]])
def test_a_long_table_gives_the_same_curves(options, order):
    assert_ringing(rx.open_frame(LONG.sort_values(order), **options))
    assert_ringing(rx.open_frame(LONG.sort_values(order).drop(columns="run"), **options))


def test_a_blank_or_mistyped_input_does_not_become_a_curve():
    sparse = LONG.copy()
    sparse.loc[sparse.time != 0.1, INPUTS] = np.nan
    assert_ringing(rx.open_frame(sparse))
    mistyped = LONG.copy()
    mistyped.loc[205, "decay"] = 7
    assert not rx.open_frame(mistyped).curves
    with pytest.raises(rx.InputError, match="decay changes along time in only one run, at row 206"):
        rx.open_frame(mistyped, axis="time")


def test_a_curve_before_its_inputs_is_found_with_a_question():
    study = rx.open_frame(WIDE.iloc[:, ::-1])
    assert (study.inputs, study.curves) == (INPUTS[::-1], ["y"]) and study.dataset.warnings


def test_runs_with_their_own_time_steps_are_interpolated():
    rng = np.random.default_rng(0)
    times = [np.r_[0, np.sort(rng.random(30 + k)), 1] for k in range(8)]
    runs = [
        pd.DataFrame({"a": k**1.5, "b": k % 3, "t": t, "y": k * t}) for k, t in enumerate(times)
    ]
    study = rx.open_frame(pd.concat(runs, ignore_index=True), inputs="a,b")
    curve = study.curve()
    np.testing.assert_allclose(curve.values, np.outer(range(8), curve.curve.positions))
    assert "interpolated" in study.dataset.table.remarks[-1]


def test_what_the_user_names_or_is_not_smooth_stays_as_it_was():
    assert not rx.open_frame(WIDE, output="y_2").curves
    assert not rx.open_frame(LONG, output="y").curves
    rng = np.random.default_rng(0)
    x = rng.random((40, 15))
    unrelated = pd.DataFrame(np.hstack([x, x @ rng.normal(size=(15, 20))]))
    unrelated.columns = [*(f"x{k}" for k in range(15)), *(f"y{k}" for k in range(20))]
    assert not rx.open_frame(unrelated).curves
    counted = rx.open_frame(
        WIDE.iloc[:, :36].set_axis([*INPUTS, *map("y{}".format, range(30))], axis=1)
    )
    assert not counted.curves and "If they are one curve" in counted.dataset.table.remarks[-1]
    field = WIDE.iloc[:, 6:30].assign(y=WIDE.iloc[:, 6:30].sum(axis=1) ** 2)
    assert not rx.open_frame(field).curves
    stated = rx.open_frame(unrelated, inputs="@1:15", curve="@16:35")
    assert (len(stated.inputs), stated.curves) == (15, ["y"])


def test_summaries_are_exact_and_follow_added_runs():
    study = rx.open_frame(WIDE[:15]).knowing(["max(y)", "min y", "y(0.25)", "y at time=3"])
    more = long(20)[15 * len(RINGING_TIMES) :].rename(columns={"time": "position"})
    for runs in study.add_runs(WIDE[15:]).runs, study.add_runs(more.drop(columns="run")).runs:
        np.testing.assert_allclose(runs["max(y)"], CURVES.max(axis=1))
        np.testing.assert_allclose(runs["min(y)"], CURVES.min(axis=1))
        np.testing.assert_allclose(runs["mean(y)"], np.trapezoid(CURVES, RINGING_TIMES) / 10)
        np.testing.assert_allclose(runs["y(0.25)"], CURVES[:, 2:4].mean(axis=1))
        np.testing.assert_allclose(runs["y(3)"], CURVES[:, 30])


def test_a_gap_costs_its_run_and_an_empty_column_only_itself():
    frame = WIDE.copy()
    frame.loc[3, "y_5"], frame["y_10"] = np.nan, np.nan
    study = rx.open_frame(frame)
    np.testing.assert_array_equal(study.curve().values, np.delete(CURVES[:, :-1], 3, axis=0))
    assert study.runs.status.tolist().index("failed") == 3


def test_edits_keep_summaries_in_step():
    study = rx.open_frame(WIDE, output="max(y)")
    shorter = study.apply(curve_edits.set_roles, list(WIDE.columns[6:16]), "ignored")
    np.testing.assert_allclose(shorter.runs["max(y)"], CURVES[:, 10:].max(axis=1))
    renamed = study.apply(curve_edits.rename_curve, "y", "z")
    assert (renamed.curves, renamed.output) == (["z"], "max(z)")
    values = study.curve().values
    assert (
        study.apply(edits.rename_columns, {"y_0": "start", "decay": "b"}).curve().values is values
    )
    assert study.apply(edits.leave_out, [0]).curve().values.shape == (19, 101)


@pytest.mark.parametrize(
    ("ask", "cause"),
    [
        (lambda s: s.optimum(minimize="y"), r"y is a curve.*max\(y\)"),
        (lambda s: s.probability("y(11) > 0"), "from 0 to 10, so it has no value at 11"),
        (lambda s: s.sensitivity_along("decay"), "decay is not a curve"),
        (lambda s: s.add_runs(wide(2, 5).drop(columns="y_3")), "no column y_3"),
        (lambda s: s.export_bytes(".xlsx", "y"), "exported as Python"),
        (lambda s: rx.open_frame(WIDE, axis="decay"), "do not form curves along decay"),
        (lambda s: rx.open_frame(WIDE, curve=["y_1*", "y_1,y_2"]), "only one curve"),
        (lambda s: rx.open_frame(pd.concat([LONG, LONG[:1]]), curve="y"), "do not form curves"),
    ],
)
def test_bad_requests_get_a_message(ask, cause):
    with pytest.raises(rx.InputError, match=cause):
        ask(rx.open_frame(WIDE))
