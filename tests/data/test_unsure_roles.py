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
    return having(guess.roles, "input"), having(guess.roles, "output"), " ".join(guess.doubts)


@pytest.mark.parametrize(
    ("name", "doubted"), [("run", False), ("Run no.", False), ("case", True), ("shape", True)]
)
def test_the_number_of_a_run_that_takes_several_rows_is_no_input(name, doubted):
    frame = DESIGN.loc[np.repeat(range(12), 5)].assign(time=np.tile(np.linspace(0, 1, 5), 12))
    frame.insert(0, name, frame.index + 1)
    inputs, outputs, doubts = guessed(frame.assign(y=frame.span * frame.time))
    assert (inputs, outputs, name in doubts) == ([*INPUTS, "time"], ["y"], doubted)


@pytest.mark.parametrize("name", ["rep", "Replicate", "repeat_id"])
def test_the_number_of_a_repeat_is_no_input(name):
    frame = DESIGN.loc[np.repeat(range(20), 3)].assign(**{name: [1, 2, 3] * 20})
    assert guessed(frame.assign(y=frame.span + HEAT.to_numpy()))[:2] == (INPUTS, ["y"])


def test_a_shuffled_counter_is_named_but_whole_numbered_inputs_stay():
    order = np.random.default_rng(1).permutation
    inputs, _, doubts = guessed(DESIGN.assign(ticket=order(60) + 1, y=HEAT))
    assert (inputs, "counter: ticket" in doubts) == (INPUTS, True)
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
