"""Damaged and strange files end in a table or an InputError. FUZZ_CASES sets how many are tried."""

import io
import os
import random
import zipfile

import numpy as np
import pandas as pd
import pytest
from scipy.io import savemat

from ridge_explorer.data.domain.bounds import is_bounds, read_bounds
from ridge_explorer.data.findings import findings
from ridge_explorer.data.guessing import guess_roles
from ridge_explorer.data.reading import read_table, sheet_names
from ridge_explorer.data.runs import identifiers, prepare_runs
from ridge_explorer.errors import InputError

CASES = int(os.environ.get("FUZZ_CASES", "600"))
FIRST = int(os.environ.get("FUZZ_FIRST", "0"))
TOKENS = [
    *",;\t |\"'\n\r#%!-+.eD0\0\x1a\x0b\x0c\x85\xa0\u2028\ufeff−²٣°/[(",
    *["", "nan", "inf", "#DIV/0!", "1e308", "-1e152", "1e-320", "1e999", "9" * 400, "1,234", "0,5"],
    *["True", "x1", "dy/dx1", "grad", "lower", "upper", "Total", "12 mm", "sep=;", "-999", "\n\n"],
    *["<img src=x onerror=alert(1)>", "=1+1", "$$", "@{x}", '"a\nb"', "column 2"],
]


def saved(write, *args, **options):
    buffer = io.BytesIO()
    write(buffer, *args, **options)
    return buffer.getvalue()


def sample_files():
    x = np.random.default_rng(0).uniform(1, 2, (12, 2)).round(3)
    y = x[:, 0] * x[:, 1]
    frame = pd.DataFrame(
        {
            "run": range(12),
            "x1": x[:, 0],
            "x2": x[:, 1],
            "y": y,
            "dy/dx1": x[:, 1],
            "dy/dx2": x[:, 0],
        }
    )
    texts = [
        frame.to_csv(index=False),
        frame.to_csv(sep=";", decimal=","),
        frame.to_csv(sep="\t", header=False, quoting=1),
        "% " + frame.to_string(index=False),
        frame.head(3).to_csv(index=False),
        "Title\n\na,b,c\n[m],[s],-\n1,2,3\n4,5,7\n2,1,0\n",
        "name,density,lower,upper,mean,sd\nx1,loguniform,1,2,,\nx2,normal,,,0,1\n",
    ]
    binaries = [
        saved(frame.to_excel, index=False),
        saved(frame.assign(note="ok").to_parquet),
        saved(np.save, frame.to_numpy()),
        saved(np.save, frame.to_records(index=False)),
        saved(np.savez_compressed, X=x, y=y),
        saved(savemat, {"X": x, "study": {"y": y, "note": "ok"}}),
        saved(savemat, {"X": x, "y": y}, do_compression=True),
    ]
    return texts, binaries


def mangled_text(text, rng):
    for _ in range(rng.choice([1, 1, 2, 4, 12])):
        at, token = rng.randrange(len(text) + 1), rng.choice(TOKENS)
        lines = text.split("\n")
        text = rng.choice(
            [
                text[:at] + token + text[at:],
                text[:at] + token + text[at + rng.randrange(12) :],
                text[:at] + token + text[at + rng.randrange(12) :],
                text.replace(rng.choice(",;\t .\n01"), token, rng.choice([1, 3, 50])),
                "\n".join(rng.choices(lines, k=rng.randrange(1, len(lines) + 2))),
            ]
        )[:5000]
    return text.encode(rng.choice(["utf-8"] * 5 + ["utf-16", "cp1252"]), errors="replace")


def mangled_bytes(content, rng):
    data = bytearray(content)
    for _ in range(rng.choice([1, 1, 2, 8])):
        at = rng.randrange(len(data) + 1)
        patch = rng.choice(
            [rng.randbytes(1), rng.randbytes(4), b"\0" * 4, b"\xff\xff\xff\x7f", b"9"]
        )
        data[at : at + rng.choice([len(patch)] * 8 + [0, len(data)])] = patch
    return bytes(data)


def mangled_member(content, rng):
    """Damage inside a valid archive, which gets past the checksums."""
    result = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(result, "w") as new:
        victim = rng.choice([n for n in old.namelist() if "sheet" in n or n.endswith(".npy")])
        for name in old.namelist():
            data = old.read(name)
            new.writestr(name, mangled_bytes(data, rng) if name == victim else data)
    return result.getvalue()


def case(seed, texts, binaries):
    rng = random.Random(seed)
    if rng.random() < 0.65:
        return mangled_text(rng.choice(texts), rng)
    content = rng.choice([*binaries, rng.choice(texts).encode()])
    inside = content.startswith(b"PK") and rng.random() < 0.7
    return (mangled_member if inside else mangled_bytes)(content, rng)


def follow(content):
    """From bytes to findings, checking what each step promises."""
    sheet_names("file", content)
    table = read_table("file", content)
    assert all(c.values.dtype == float and not np.isinf(c.values).any() for c in table.columns)
    if is_bounds(table):
        read_bounds(table, ["x1", "x2"])
    guess = guess_roles(table)
    assert tuple(guess.roles) == table.names
    assert len(identifiers(table, guess.roles)) == table.n_rows
    runs = prepare_runs(table, guess.roles, {}, guess.output)
    assert len(runs.rows) + len(runs.failed_rows) == table.n_rows
    assert runs.points is None or np.isfinite(runs.points).all()
    findings(table, runs)


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_every_file_gives_runs_or_a_message():
    files, faults, analysed = sample_files(), {}, 0
    for seed in range(FIRST, FIRST + CASES):
        try:
            follow(case(seed, *files))
            analysed += 1
        except InputError:
            pass
        except Exception as error:
            faults.setdefault(repr(error)[:200], seed)
    print(f"{analysed} of {CASES} cases gave runs")
    assert not faults
    assert analysed > CASES / 5
