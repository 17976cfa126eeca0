import numpy as np
import pytest

from ridge_explorer.data.domain import DESIGNS, Density, Domain
from ridge_explorer.data.domain.bounds import is_bounds, read_bounds
from ridge_explorer.data.reading import read_table
from ridge_explorer.errors import InputError

DOMAIN = Domain(
    ("a", "b", "c", "d"),
    (
        Density("uniform", 2, 6),
        Density("loguniform", 1, 100),
        Density("normal", mean=5, sd=2),
        Density("lognormal", mean=1, sd=0.5),
    ),
)


def bounds(text, inputs="ab"):
    return read_bounds(read_table("bounds.csv", text.encode()), list(inputs))


def test_normalising_and_back():
    x, z = np.array([6, 10, 1, np.exp(1.5)]), [1, 0, -2, 1]
    np.testing.assert_allclose(DOMAIN.normalise(x), z, atol=1e-14)
    np.testing.assert_allclose(DOMAIN.physical(z), x)
    assert DOMAIN.box[1].tolist() == [1, 1, 3, 3]


def test_jacobian_is_the_derivative_of_physical():
    z = DOMAIN.sample(5, seed=0)
    slope = (DOMAIN.physical(z + 1e-6) - DOMAIN.physical(z - 1e-6)) / 2e-6
    np.testing.assert_allclose(DOMAIN.jacobian(DOMAIN.physical(z)), slope, rtol=1e-7)


@pytest.mark.parametrize("design", DESIGNS)
def test_samples_have_the_stated_variances(design):
    z = DOMAIN.sample(5000, 1, design)
    np.testing.assert_allclose((z * z).mean(axis=0), DOMAIN.variances, rtol=0.06)
    np.testing.assert_array_equal(z, DOMAIN.sample(5000, 1, design))


def test_bounds_by_name_in_any_order():
    text = "name,density,lower,upper,mean,sd\nd,Lognormal,,,1,0.5\nc,normal,,,5,2\n"
    text += "B,log-uniform,1,100,,\na,,2,6,,\nunused,,0,1,,"
    assert is_bounds(read_table("b.csv", text.encode()))
    assert tuple(bounds(text, "abcd").values()) == DOMAIN.densities


@pytest.mark.parametrize(
    "text", ["Min;Max\n0,5;1\n2;3", "0.5 1\n2 3", "a 0.5 1\nb 2 3", ",lower,upper\na,0.5,1\nb,2,3"]
)
def test_plainer_bounds_files(text):
    assert bounds(text) == {"a": Density("uniform", 0.5, 1), "b": Density("uniform", 2, 3)}


def test_runs_are_not_taken_for_bounds():
    for text in b"x1,x2,min,max\n1,2,3,4", b"1,2\n3,4", b"name,x,prediction,lower,upper\na,1,2,1,3":
        assert not is_bounds(read_table("runs.csv", text))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,lower,upper\na,2,1", r"row 1 \(a\): lower \(2\) must be below upper \(1\)"),
        ("name,lower,upper\na,0,1\nb,0,", r"row 2 \(b\).*upper"),
        ("name,density,lower,upper\na,loguniform,0,1", "above zero"),
        ("name,density,lower,upper\na,beta,0,1", "not 'beta'"),
        ("name,density,mean,sd\na,normal,0,0", "sd must be above zero"),
        ("name,lower,upper\na,0,1\nbb,0,1", "bounds for bb.*none for b"),
        ("name,lower,upper\na,0,1\na,0,2", "Rows 1 and 2"),
        ("lower,upper\n0,1", "1 rows .* 2 inputs"),
        ("from,to\n0,1", "needs columns lower and upper"),
    ],
)
def test_bad_bounds(text, message):
    with pytest.raises(InputError, match=message):
        bounds(text)
