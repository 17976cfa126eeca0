"""Whatever a solver writes ends in named numbers or a reason. FUZZ_CASES sets how much is tried."""

import json
import math
import random

import pytest

from ridge_explorer.data.domain import Density, Domain
from ridge_explorer.data.writing import csv_text
from ridge_explorer.errors import InputError
from ridge_explorer.models.inputs import Inputs
from ridge_explorer.models.outputs import Result, read_outputs, reason
from ridge_explorer.models.tabulating import results_frame
from ridge_explorer.study.results import begun, with_results
from ridge_explorer.study.saving.file import from_bytes, to_bytes
from ridge_explorer.study.study import Study
from tests.data.test_fuzz import CASES, FIRST, TOKENS, mangled_bytes, mangled_text

NAMES = [
    *TOKENS,
    "y",
    "y_0",
    "y.y",
    "a",
    "Run",
    "error",
    "run error",
    "dy/da",
    "ddy/da/da",
    "\ud800",
]
VALUES = [*TOKENS, 1.5, -0.0, 10**400, 1e308, math.nan, -math.inf, None, True]
INPUTS = Inputs.of(Domain(("a",), (Density("uniform", 0, 1),)))


def test_lists_objects_and_numbers_as_text_are_read():
    content = '{"y": "1e3", "cp": [1, null, [2]], "F": {"x": true}, "note": "ok", "z": null}'
    for encoding in "utf-8", "utf-8-sig", "utf-16":
        found = read_outputs(content.encode(encoding))
        expected = {"y": 1000, "cp_0": 1, "cp_1": math.nan, "cp_2_0": 2, "F.x": 1}
        assert found == pytest.approx(expected, nan_ok=True) and list(found) == list(expected)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "not JSON"),
        ("[" * 100_000, "not JSON"),
        ('{"y": ' + "9" * 5000 + "}", "not JSON"),
        ("3.2", "JSON object"),
        ('{"status": "diverged"}', "diverged"),
        ('{"y": [1], "y_0": 2}', "Two outputs"),
        ('{"y":' * 20 + "1" + "}" * 20, "levels"),
        (json.dumps({"y": [0] * 10_001}), "10,000"),
    ],
    ids=range(8),
)
def test_a_bad_file_names_its_cause(content, cause):
    with pytest.raises(InputError, match=cause):
        read_outputs(content.encode())


def value(rng, depth):
    kind = rng.random() if depth else 0
    if depth > 3 or kind > 0.3:
        return rng.choice([rng.random(), rng.choice(VALUES)])
    items = [value(rng, depth + 1) for _ in range(rng.randrange(5))]
    names = (rng.choice(rng.choice([NAMES, NAMES[-9:]])) for _ in items)
    return items if kind > 0.15 else dict(zip(names, items, strict=True))


def result(number, rng):
    text = json.dumps(value(rng, 0))
    content = rng.choice(
        [text.encode()] * 2 + [mangled_text(text, rng), mangled_bytes(text.encode(), rng)]
    )
    try:
        outputs = read_outputs(content)
    except InputError as error:
        return Result(number, {"a": number / 4}, error=reason(error))
    assert all(type(x) is float and not math.isinf(x) for x in outputs.values())
    return Result(number, {"a": number / 4}, outputs)


def follow(results):
    """From three runs' results to CSV and to a study file, which must hold the same numbers."""
    frame = results_frame(results, ["a"])
    csv_text(list(frame), frame.itertuples(index=False)).encode()
    document = begun("", INPUTS, [], results[0])
    for run in results[1:]:
        document = with_results(document, [run])
    study = Study(document, next(iter(document.dataset.outputs), None))
    table = from_bytes(to_bytes(study.contents())).document.dataset.table
    assert frame.columns.is_unique and table["Run"].values.tolist() == [1, 2, 3]
    for name in frame.select_dtypes("number"):
        assert table[name].values == pytest.approx(frame[name].to_numpy(), nan_ok=True)


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_every_output_file_gives_a_run_or_a_failure():
    faults, read, seeds = {}, 0, range(FIRST, FIRST + CASES // 15)
    for seed in seeds:
        rng = random.Random(seed)
        try:
            follow(results := [result(number, rng) for number in (1, 2, 3)])
            read += sum(not run.error for run in results)
        except Exception as error:
            faults.setdefault(repr(error)[:200], seed)
    assert not faults
    assert read > len(seeds) / 2
