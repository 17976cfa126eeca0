import numpy as np
import pandas as pd
import pytest

from ridge_explorer.data.guessing import guess_roles
from ridge_explorer.data.reading import read_table
from ridge_explorer.data.roles import (
    Role,
    assign,
    describe_roles,
    parse_rows,
    select_columns,
)
from ridge_explorer.data.table import from_frame, join
from ridge_explorer.errors import InputError

INPUTS = ["span", "chord", "twist"]
X = np.random.default_rng(0).uniform([1, 10, -3], [2, 30, 3], (80, 3))
F = X[:, 0] ** 2 * X[:, 1] + 4 * X[:, 2]
G = np.column_stack([2 * X[:, 0] * X[:, 1], X[:, 0] ** 2, np.full(80, 4.0)])
H = np.exp(X[:, 0] + X[:, 2] / 3)


def table(names, *arrays):
    return from_frame(pd.DataFrame(np.column_stack(arrays), columns=names))


def file(name, array):
    return read_table(name, pd.DataFrame(array).to_csv(header=False, index=False).encode())


def kinds(guess):
    letters = {"input": "i", "output": "o", "gradient": "g"}
    return "".join(letters.get(role.kind, "-") for role in guess.roles.values())


@pytest.mark.parametrize(
    "pattern",
    [
        "dheat/d{}",
        "dheat_d{}",
        "∂heat/∂{}",
        "d(heat)/d({})",
        "d{}",
        "grad_{}",
        "{}_grad",
        "df/d{}",
        "grad_heat_{}",
        "dheat{k}",
        "grad{k}",
        "g{k}",
        "dheat_{k:02}",
        "slope {k}",
    ],
)
def test_gradient_names(pattern):
    names = [pattern.format(name, k=k) for k, name in enumerate(INPUTS, 1)]
    guess = guess_roles(table([*INPUTS, "heat", *names], X, F, G))
    assert [guess.roles[name] for name in names] == [Role("gradient", "heat", x) for x in INPUTS]
    assert kinds(guess) == "iiioggg"


def test_named_gradients_pair_by_name_not_order():
    names = [f"dheat/d{name}" for name in INPUTS[::-1]]
    runs = table([*names, "heat", *INPUTS, "wear"], G[:, ::-1], F, X, H)
    for guess in guess_roles(runs), guess_roles(runs, gradients="dheat*"):
        assert [guess.roles[name].input for name in names] == INPUTS[::-1]
        assert (kinds(guess), guess.output) == ("gggoiiio", "heat")


def test_gradients_go_to_the_output_whose_values_they_fit():
    guess = guess_roles(
        table([*INPUTS, "heat", "wear", "grad1", "grad2", "grad3"], X, F, H, G), output="wear"
    )
    assert (guess.roles["grad1"].output, guess.output) == ("heat", "wear")


@pytest.mark.parametrize(
    ("names", "arrays", "expected"),
    [
        (["d1", "d2", "d3", "heat"], (X, F), "iiio"),
        (["p", "dp", "T", "heat"], (X, F), "iiio"),
        (["x1", "x2", "x3", "f", "g1", "g2", "g3"], (X, F, H, H * F, F * F), "iiioooo"),
        (["heat", *INPUTS], (F, X), "oiii"),
        ([*INPUTS, "heat", "wear"], (X, F, H), "iiioo"),
        ([*INPUTS, "bowl", "wear"], (X, X[:, 2] ** 4, H), "iiioo"),
        (
            ["run", *INPUTS, "fixed", "heat", "status"],
            (np.arange(80), X, np.ones(80), F, np.ones(80)),
            "-iiiio-",
        ),
        ([*INPUTS, "heat"], (X, np.ones(80)), "iiio"),
        (["span", "heat"], (X[:, 0], F), "io"),
        (["n", "heat"], (np.arange(80), F), "io"),
        (["x1", "y", "x2", "x3"], (X[:, 0], F, X[:, 1:]), "ioii"),
        (None, (X, F, G), "iiioggg"),
        (None, (np.arange(1, 81), X, F, H), "-iiioo"),
        (["df/da", "df/db", "df/dc"], (G,), "ggg"),
    ],
)
def test_layouts(names, arrays, expected):
    assert kinds(guess_roles(table(names, *arrays))) == expected


def test_a_filtered_pandas_index_is_no_input():
    frame = pd.DataFrame(np.column_stack([X, F]), columns=[*INPUTS, "heat"]).iloc[::-3]
    assert kinds(guess_roles(read_table("runs.csv", frame.to_csv().encode()))) == "-iiio"


def test_three_runs_keep_the_last_column_as_output_and_ask():
    guess = guess_roles(table([*INPUTS, "heat"], X[:3], F[:3]))
    assert kinds(guess) == "iiio"
    assert "heat" in guess.warnings[0]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"a.csv": X, "b.csv": F, "c.csv": G}, "iiioggg"),
        ({"grads.csv": G, "y.csv": F, "x.csv": X}, "gggoiii"),
        ({"a.csv": X, "b.csv": np.column_stack([F, H])}, "iiioo"),
        ({"gradients.csv": G}, "ggg"),
        ({"runs_with_gradients.csv": np.column_stack([X, F, G])}, "iiioggg"),
    ],
)
def test_files(files, expected):
    assert kinds(guess_roles(join([file(*item) for item in files.items()]))) == expected


def test_options_overrule_the_guess():
    runs = table(None, X, F, G)
    assert kinds(guess_roles(runs, inputs="@1:2", output="@4", gradients="@5,@6")) == "iioogg-"
    assert kinds(guess_roles(runs, gradients="@5:7")) == "iiioggg"
    assert kinds(guess_roles(table(None, G), gradients="*")) == "ggg"
    reordered = guess_roles(runs, inputs="@3,@1,@2", output="@4", gradients="@7,@5,@6")
    assert reordered.roles["column 7"].input == "column 3"


def test_a_glob_of_inputs_leaves_out_the_output_it_also_matches():
    runs = table(["P1", "P2", "P3", "P4"], X, F)
    assert kinds(guess_roles(runs, inputs="P*", output="P4")) == "iiio"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"output": "lift"}, "no column 'lift'. The columns are span"),
        ({"output": "@9"}, "1 to 4"),
        ({"output": "*"}, "one output"),
        ({"inputs": "span,heat", "output": "heat"}, "heat was given two"),
        ({"inputs": "span,chord", "output": "heat", "gradients": "twist"}, "do not fit 2 inputs"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(InputError, match=message):
        guess_roles(table([*INPUTS, "heat"], X, F), **options)


def test_select_columns():
    runs = table(["x1", "x2", "a,b", "Drag [N]"], X, F)
    assert select_columns(runs, "x*, @1") == ["x1", "x2"]
    assert select_columns(runs, "@2:4") == ["x2", "a,b", "Drag [N]"]
    assert select_columns(runs, "a,b") == ["a,b"]
    assert select_columns(runs, "Drag [N]") == select_columns(runs, "drag") == ["Drag [N]"]


def test_a_name_with_a_comma_can_be_listed():
    runs = table(["T", "T, inlet [K]", "a", "b", "a,b"], X, F, H)
    assert select_columns(runs, "a,T, inlet [K],T") == ["a", "T, inlet [K]", "T"]
    assert select_columns(runs, "t,inlet, b") == ["T, inlet [K]", "b"]
    assert select_columns(runs, "a,b,T") == ["a", "b", "T"]
    with pytest.raises(InputError, match="whole name or @2"):
        select_columns(runs, "a,inlet")


def test_parse_rows():
    labels = ["B-1", "7", *map(str, range(103, 141))]
    assert parse_rows("B-1, 7", labels) == (0, 6) and parse_rows("B-1, 7", labels, True) == (0, 1)
    assert parse_rows("40, 15:16,15", labels) == (14, 15, 39)
    assert parse_rows("", labels) == ()
    for rows in "0", "41", "3:2", "a", "1:99999999999999999":
        with pytest.raises(InputError):
            parse_rows(rows, labels)


def test_assign_and_describe():
    roles = assign(dict.fromkeys("abfgh", Role("input")), "fgh", "output")
    roles = assign(roles, ["g", "h"], "gradient", "f")
    assert roles["h"] == Role("gradient", "f", "b")
    assert describe_roles(roles) == "Inputs: a, b\nOutputs: f\nGradients of f: g, h"
    with pytest.raises(InputError, match="do not fit"):
        assign(roles, ["h"], "gradient", "f")
