import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import ridge_explorer as rx
from ridge_explorer.data.domain import Domain
from ridge_explorer.data.domain.bounds import is_bounds, read_bounds
from ridge_explorer.data.domain.joint import Joint
from ridge_explorer.data.reading import read_table
from ridge_explorer.errors import InputError

BOUNDS = """name,density,lower,upper,mean,sd,mode,shape,scale,levels
a,normal,9,13,10,2,,,,
b,lognormal,,3,0.5,0.4,,,,
c,triangular,1,5,,,2,,,
d,weibull,,,,,,1.5,8,
e,integer,2,7,,,,,,
f,categorical,,,,,,,,steel; brass ;oak
"""
RIGHT = [
    stats.truncnorm(-0.5, 1.5, 10, 2),
    stats.truncnorm(-np.inf, (np.log(3) - 0.5) / 0.4, 0.5, 0.4),
    stats.triang(0.25, 1, 4),
    stats.weibull_min(1.5, scale=8),
    stats.randint(2, 8),
    stats.randint(0, 3),
]
TABLE = read_table("bounds.csv", BOUNDS.encode())
DOMAIN = Domain(tuple("abcdef"), tuple(read_bounds(TABLE, "abcdef").values()))


def study_of(x, **options):
    frame = pd.DataFrame(x)
    runs = frame.assign(y=frame.select_dtypes("number").sum(axis=1))
    return rx.open_frame(runs, inputs=list(frame), output="y", **options)


def test_each_kind_has_scipys_quantiles_far_into_both_tails():
    scores = np.linspace(-5.01, 5, 41)
    x = DOMAIN.physical(DOMAIN.at_scores(np.tile(scores[:, None], 6)))
    x[:, 1] = np.log(x[:, 1])
    right = np.column_stack([frozen.ppf(stats.norm.cdf(scores)) for frozen in RIGHT])
    assert is_bounds(TABLE) and x == pytest.approx(right, rel=1e-6)
    assert DOMAIN.physical(np.array(DOMAIN.box))[:, [0, 2, 4]].tolist() == [[9, 1, 2], [13, 5, 7]]


@given(st.integers(0, 1000))
def test_samples_are_valid_and_survive_the_users_units(seed):
    z = DOMAIN.sample(5, seed, "latin")
    designs = [DOMAIN.decode(x) for x in DOMAIN.physical(z)]
    assert DOMAIN.normalise(np.array([*map(DOMAIN.encode, designs)])) == pytest.approx(z)
    assert DOMAIN.valid(z + 0.05) == pytest.approx(np.where(DOMAIN.discrete, z, z + 0.05))
    assert all(d["e"] in range(2, 8) and d["f"] in {"steel", "brass", "oak"} for d in designs)


def test_a_copula_sets_the_rank_correlation_and_leaves_the_marginals():
    joined = Domain(DOMAIN.names, DOMAIN.densities, Joint(correlations=((2, 3, -0.6),)))
    x = joined.physical(joined.sample(8192, 0, "sobol"))
    assert stats.spearmanr(x[:, 2], x[:, 3])[0] == pytest.approx(
        6 / np.pi * np.arcsin(-0.3), abs=0.01
    )
    assert stats.kstest(x[:, 3], RIGHT[3].cdf).statistic < 0.01


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("c,triangular,1,5,,,6,,,", "mode"),
        ("c,weibull,1,5,,,,2,3,", "cut off"),
        ("c,weibull,,,,,,0,3,", "shape"),
        ("c,integer,1.5,5,,,,,,", "whole"),
        ("c,categorical,,,,,,,,a;A", "different levels"),
        ("c,beta,0,1,,,,,,", "must be one of"),
    ],
)
def test_an_impossible_row_is_refused_by_name(row, cause):
    table = read_table("b.csv", BOUNDS.replace("c,triangular,1,5,,,2,,,", row).encode())
    with pytest.raises(InputError, match=rf"row 3 \(c\).*{cause}"):
        read_bounds(table, "abcdef")


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([[1, 0.5, 0], [0.4, 1, 0], [0, 0, 1]], "differs"),
        ([[4, 1, 0], [1, 2, 0], [0, 0, 1]], "covariance"),
        ([[1, 0.9, 0.9], [0.9, 1, -0.9], [0.9, -0.9, 1]], "positive definite"),
        ([[1, np.nan, 0], [np.nan, 1, 0], [0, 0, 1]], "missing"),
    ],
)
def test_an_impossible_correlation_is_refused(rows, cause):
    x = dict(zip("abc", np.random.default_rng(0).random((3, 20)), strict=True))
    with pytest.raises(InputError, match=cause):
        study_of(x, correlation=pd.DataFrame(rows, index=[*"abc"], columns=[*"abc"]))


def test_half_a_correlation_table_in_another_order_is_read_by_name(tmp_path):
    (path := tmp_path / "pairs.csv").write_text(",a,C,b\nc,0.7,1,\na,1,,\nb,0,-0.2,1\n")
    x = dict(zip("abc", np.random.default_rng(0).random((3, 20)), strict=True))
    matrix = study_of(x, correlation=path).analysis().domain.joint.matrix(np.arange(3))
    assert matrix.tolist() == [[1, 0, 0.7], [0, 1, -0.2], [0.7, -0.2, 1]]


@pytest.mark.parametrize("seed", range(4))
def test_the_runs_show_their_kinds_their_shapes_and_their_correlation(seed):
    rng, n = np.random.default_rng(seed), 150
    u = rng.standard_normal((3, n))
    x = {
        "flat": rng.uniform(1, 2, n),
        "bell": 5 + u[0],
        "skewed": np.exp(0.8 * u[0] + 0.6 * u[1]),
        "decades": 10 ** rng.uniform(-3, 0, n),
        "ribs": rng.integers(2, 9, n),
        "coded": rng.integers(-1, 2, n),
        "steps": 10 * rng.integers(2, 9, n),
        "on": rng.random(n) < 0.5,
        "alloy": rng.choice(["Steel", "steel ", "steel.", "oak"], n),
    }
    domain = study_of(x).analysis().domain
    kinds = "uniform normal lognormal loguniform integer uniform uniform integer categorical"
    assert [domain.marginal(k).kind for k in range(len(x))] == kinds.split()
    assert domain.joint.correlations == ((1, 2, pytest.approx(0.8, abs=0.08)),)
    assert (domain.densities[-1].levels, domain.joint.ties) == (("oak", "Steel"), ())
    stated = study_of(x, bounds={"bell": (0, 10)}).analysis().domain
    assert (stated.marginal(1).kind, stated.joint.correlations) == ("uniform", ())


@pytest.mark.parametrize(
    "formula",
    [lambda a, b, c: 7 - a - b - c, lambda a, b, c: a * b**3 / c, lambda a, b, c: a**2 + b**2],
)
def test_a_derived_input_is_found_and_follows_in_every_sample(formula):
    a, b, c, d = np.random.default_rng(0).uniform(1, 2, (4, 80))
    domain = study_of({"t": formula(a, b, c), "a": a, "b": b, "c": c, "d": d}).analysis().domain
    t, *others = domain.physical(domain.sample(200, 1)).T
    assert [tie.derived for tie in domain.joint.ties] == [0]
    assert t == pytest.approx(formula(*others[:3]), rel=1e-8)


@pytest.mark.parametrize(
    ("columns", "inputs", "told"),
    [
        ("alloy a b y", "alloy a b", ""),
        ("a b alloy y", "a b alloy", ""),
        ("a b y alloy", "a b", "Is it an input?"),
        ("a b regime y", "a b regime", "Is it a result?"),
        ("a state b y", "a b", "does not look like an input"),
    ],
)
def test_text_is_an_input_only_where_it_could_be_one(columns, inputs, told):
    rng = np.random.default_rng(0)
    runs = pd.DataFrame(rng.random((60, 2)), columns=["a", "b"]).assign(y=lambda f: f.a + f.b)
    runs["alloy"], runs["state"] = rng.choice(["p", "q"], 60), rng.choice(["ok", "failed"], 60)
    runs["regime"] = np.where(runs.y > 1, "high", "low")
    study = rx.open_frame(runs[columns.split()], output="y")
    said = " ".join(warning.message for warning in study.dataset.warnings)
    assert study.inputs == inputs.split() and (told in said if told else not said)


def test_bounds_that_go_by_position_pass_over_text():
    x = {"a": np.linspace(0, 1, 12), "alloy": ["p", "q"] * 6, "b": np.linspace(1, 0, 12) ** 2}
    study = study_of(x, bounds=pd.DataFrame({"lower": [0, -1], "upper": [2, 1]}))
    assert {name: d.lower for name, d in study.dataset.bounds.items()} == {"a": 0, "b": -1}


def test_failed_runs_are_all_named_with_where_they_fail():
    rng = np.random.default_rng(0)
    runs = pd.DataFrame(rng.random((80, 4))).add_prefix("x").assign(y=lambda f: f.sum(axis=1))
    runs.insert(0, "Run", [f"B-{k}" for k in range(80)])

    def message(failed):
        study = rx.open_frame(runs.assign(y=runs.y.mask(failed)), output="y")
        return study.analysis().findings()[0].message

    said = message(runs.x3 > 0.8)
    assert said.startswith(f"Runs {', '.join(runs.Run[runs.x3 > 0.8])}: failed")
    assert "All have x3 above 0.8, as do none of" in said
    assert "All have" not in message(rng.random(80) < 0.1)
    assert rx.open_frame(runs, output="y", exclude=["B-7", 1]).dataset.left_out_rows == (0, 7)
