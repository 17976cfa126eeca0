"""Strange conditions, bounds, curves and studies end in an answer or an InputError.

FUZZ_CASES sets how many of each are tried.
"""

import os
import random

import numpy as np
import pytest

import ridge_explorer as rx
from ridge_explorer.study import arguments, sources
from ridge_explorer.study.saving.file import to_bytes
from tests.data.test_fuzz import mangled_text
from tests.ringing import long, wide
from tests.study.test_file import mutated

CASES = int(os.environ.get("FUZZ_CASES", "40"))
WIDE, LONG = wide(6).iloc[:, [0, 1, *range(6, 20)]].round(3), long(3).round(3)
RUNS = b"a,b,c,d,e,y\n1,2,1,u,3,5\n2,1,3,v,1,4\n3,3,2,u,2,9\n2,2,2,v,4,1\n"
BOUNDS = (
    "name,density,lower,upper,mode,mean,sd,shape,scale,levels\na,integer,1,3,,,,,,\n"
    "b,triangular,0,4,2,,,,,\nc,lognormal,0.5,9,,1,1,,,\nd,categorical,,,,,,,,u;v\n"
    "e,weibull,,,,,,2,3,\n",
    ",a,b,c\na,1,0.5,0\nb,0.5,1,0.2\nc,0,0.2,1\n",
)
pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def assert_clean(attempt):
    faults, answered = {}, 0
    for seed in range(CASES):
        try:
            attempt(random.Random(seed))
            answered += 1
        except rx.InputError as error:
            assert str(error)
        except Exception as error:
            faults.setdefault(repr(error)[:200], seed)
    assert not faults
    assert 0 < answered < CASES


def test_conditions():
    study = rx.open_frame(WIDE)

    def attempt(rng):
        text = rng.choice(["max(y) <= 2", "y(0.25)>-1e-3", "y at t=1 < .5", "y_0.3 >= 7"])
        text = mangled_text(text, rng).decode(errors="replace")
        wider = study.knowing(arguments.subjects(text))
        (condition,) = arguments.conditions(wider.dataset, text)
        assert np.isfinite([condition.value, *wider.dataset.table[condition.output].values]).all()

    assert_clean(attempt)


def test_bounds_and_correlations():
    def attempt(rng):
        files = [("runs.csv", RUNS), ("bounds.csv", mangled_text(rng.choice(BOUNDS), rng))]
        domain = sources.from_files(files, inputs="a,b,c,d,e", output="y").analysis().domain
        assert np.isfinite(domain.sample(8, 0)).all()

    assert_clean(attempt)


def test_tables_of_curves():
    texts = [WIDE.to_csv(index=False), LONG[LONG.time < 1.25].to_csv(index=False)]

    def attempt(rng):
        study = sources.from_files([("runs.csv", mangled_text(rng.choice(texts), rng))])
        curve = study.curve()
        assert (
            np.isfinite(curve.modes().shapes).all() and (np.diff(curve.curve.positions) > 0).all()
        )
        assert curve.values.shape == (len(curve.points), len(curve.curve.columns))

    assert_clean(attempt)


def test_studies_with_a_curves_model():
    study = rx.open_frame(WIDE, output="max(y)")
    study.curve().surrogate()
    content = to_bytes(study.contents())

    def attempt(rng):
        again = sources.from_files([("a.ridge", mutated(content, rng))]).knowing(["min(y)"])
        for curve in filter(lambda curve: curve.fitted, map(again.curve, again.curves)):
            assert curve.predictions(curve.points).shape == (3, *curve.values.shape)
            assert " ".join(curve.statements())

    assert_clean(attempt)
