"""Counters, flags and outputs must not become inputs, and inputs must not become outputs."""

import numpy as np
import pandas as pd
import pytest

from ridge_explorer.data.findings import findings
from ridge_explorer.data.guessing import guess_roles
from ridge_explorer.data.roles import having
from ridge_explorer.data.runs import prepare_runs
from ridge_explorer.data.table import from_frame

RNG = np.random.default_rng(0)
INPUTS = ["span", "chord", "twist"]
DESIGN = pd.DataFrame(RNG.uniform(1, 2, (60, 3)), columns=INPUTS)
HEAT = DESIGN.span**2 * DESIGN.chord + DESIGN.twist


def guessed(frame):
    guess = guess_roles(from_frame(frame))
    return having(guess.roles, "input"), having(guess.roles, "output"), " ".join(guess.warnings)


@pytest.mark.parametrize(
    ("name", "warned"), [("run", False), ("Run no.", False), ("case", True), ("shape", True)]
)
def test_the_number_of_a_run_that_takes_several_rows_is_no_input(name, warned):
    frame = DESIGN.loc[np.repeat(range(12), 5)].assign(time=np.tile(np.linspace(0, 1, 5), 12))
    frame.insert(0, name, frame.index + 1)
    inputs, outputs, warnings = guessed(frame.assign(y=frame.span * frame.time))
    assert (inputs, outputs, name in warnings) == ([*INPUTS, "time"], ["y"], warned)


@pytest.mark.parametrize("name", ["rep", "Replicate", "repeat_id"])
def test_the_number_of_a_repeat_is_no_input(name):
    frame = DESIGN.loc[np.repeat(range(20), 3)].assign(**{name: [1, 2, 3] * 20})
    assert guessed(frame.assign(y=frame.span + HEAT.to_numpy()))[:2] == (INPUTS, ["y"])


def test_a_shuffled_counter_is_named_but_whole_numbered_inputs_stay():
    order = np.random.default_rng(1).permutation
    inputs, _, warnings = guessed(DESIGN.assign(ticket=order(60) + 1, y=HEAT))
    assert (inputs, "counter: ticket" in warnings) == (INPUTS, True)
    levels = pd.DataFrame({name: order(60) + 1 for name in INPUTS})
    assert guessed(levels.assign(y=levels.span * levels.chord))[0] == INPUTS
    ribs = DESIGN.assign(ribs=np.repeat(range(1, 11), 6))
    assert guessed(ribs.assign(y=HEAT * ribs.ribs))[0] == [*INPUTS, "ribs"]


@pytest.mark.parametrize(
    ("values", "codes"),
    [
        ((HEAT - HEAT.median()).clip(lower=0), []),
        ((((DESIGN - 1.5) ** 2).sum(axis=1) - 0.2).clip(lower=0), []),
        ((HEAT - HEAT.min() + 0.1).mask(DESIGN.index % 6 == 0, 0), [0]),
        ((HEAT + 5).mask(HEAT.lt(HEAT.median()), 0), [0]),
    ],
    ids=["floor", "floor of a bowl", "scattered zeros", "zeros far from the rest"],
)
def test_zeros_are_a_failure_code_unless_the_output_levels_off_there(values, codes):
    table = from_frame(DESIGN.assign(y=values))
    runs = prepare_runs(table, guess_roles(table, inputs="@1:3").roles, {}, "y")
    assert [f.value for f in findings(table, runs) if f.kind == "failure-code"] == codes


@pytest.mark.parametrize("position", [0, 3, 4])
def test_a_flag_computed_from_an_output_is_set_aside_by_name(position):
    frame = DESIGN.assign(heat=HEAT)
    frame.insert(position, "hot", HEAT.gt(5).astype(int))
    inputs, outputs, warnings = guessed(frame)
    assert (inputs, outputs) == (INPUTS, ["heat"])
    assert "hot is 1 on one side of a value of heat" in warnings


@pytest.mark.parametrize(("effect", "warned"), [(1, False), (100, True)])
def test_a_switch_stays_an_input(effect, warned):
    frame = DESIGN.assign(fan=np.arange(60) % 2)
    inputs, outputs, warnings = guessed(frame.assign(heat=HEAT + effect * frame.fan))
    assert (inputs, outputs, "fan is 1" in warnings) == ([*INPUTS, "fan"], ["heat"], warned)


@pytest.mark.parametrize(("factor", "verb"), [(1, "equals"), (-25.4, "follows from")])
def test_a_tied_input_is_set_aside_and_a_tied_output_is_kept(factor, verb):
    frame = DESIGN.assign(heat=HEAT, kelvin=HEAT + 273, wear=np.exp(HEAT))
    frame.insert(1, "twin", factor * DESIGN.span)
    inputs, outputs, warnings = guessed(frame)
    assert (inputs, outputs) == (INPUTS, ["heat", "kelvin", "wear"])
    assert f"twin {verb} span" in warnings


@pytest.mark.parametrize("stems", ["xy", ("k_", "level_")])
@pytest.mark.parametrize("density", ["uniform", "normal"])
def test_a_long_series_of_outputs_stays_out_of_the_inputs(stems, density):
    rng = np.random.default_rng(2)
    x = getattr(rng, density)(size=(80, 10))
    y = np.tanh(x @ rng.normal(size=(10, 60)) / 3)
    names = [[f"{stem}{k + 1}" for k in range(n)] for stem, n in zip(stems, (10, 60), strict=True)]
    inputs, outputs, _ = guessed(pd.DataFrame(np.hstack([x, y]), columns=names[0] + names[1]))
    assert [inputs, outputs] == names


def test_inputs_that_are_correlated_in_pairs_stay_inputs():
    z = np.random.default_rng(3).normal(size=(150, 4))
    z[:, 1::2] = 0.93 * z[:, ::2] + 0.37 * z[:, 1::2]
    frame = pd.DataFrame(z, columns=[*INPUTS, "sweep"])
    inputs, outputs, warnings = guessed(frame.assign(heat=z @ [1, 2, -1, 2]))
    assert (inputs, outputs, "sweep" in warnings) == ([*INPUTS, "sweep"], ["heat"], True)


def test_an_output_with_no_slope_is_no_input():
    bowl = ((DESIGN - 1.5) ** 2).sum(axis=1)
    assert guessed(DESIGN.assign(bowl=bowl, heat=HEAT))[:2] == (INPUTS, ["bowl", "heat"])


def test_chance_correlation_among_a_few_swept_shapes_raises_no_warning():
    frame = pd.DataFrame(np.random.default_rng(4).random((12, 5)), columns=[*INPUTS, "a", "b"])
    frame = frame.loc[np.repeat(range(12), 10)].assign(time=np.tile(np.linspace(0, 1, 10), 12))
    inputs, _, warnings = guessed(frame.assign(output=frame.span * np.exp(frame.time)))
    assert (inputs, warnings) == ([*frame], "")
