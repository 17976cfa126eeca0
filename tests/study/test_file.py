import errno
import io
import json
import os
import random
import zipfile
from pathlib import Path

import numpy as np
import pytest

import ridge_explorer as rx
from ridge_explorer import limits
from ridge_explorer.study.disk import write_atomically
from ridge_explorer.study.file import from_bytes, to_bytes
from ridge_explorer.study.fits import Fits
from ridge_explorer.study.memo import ready_only
from ridge_explorer.study.settings import View
from ridge_explorer.study.study import Aim, Design, Record
from ridge_explorer.study.summary import summarise
from tests.samples import HOSTILE, ridge_frame, study_of

VERSION_1 = Path(__file__).with_name("version-1.ridge")
AIMS = {"y": Aim(True, (("z", False, 1.5),), {"c": 0.25}, False)}


def reviewed():
    """A record with something in every part of the file."""
    frame = ridge_frame(40)
    frame.insert(6, "z", np.exp(np.sin(3 * frame.a) * frame.c))
    study = study_of(frame, inputs="@1:5", output="y").changed(excluded=(2, 5), seed=7, n_boot=20)
    view = View(dimension=1, degree=2, iterations=2, n_random=1, started=True)
    summarise(study)
    study.surrogate("z"), study.analysis().error_grid(), study.analysis().learning_curve()
    list(Fits(study.analysis(), view).race())
    design = Design("best", dict.fromkeys("abcde", 0.5), {"y": (0.75, 0.7, 0.8)})
    return Record(study, view, (design,), "\n".join(HOSTILE), AIMS)


def rewritten(content, edit):
    """The file with its members changed by `edit`, and valid checksums."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    manifest = json.loads(members["study.json"])
    edit(manifest, members)
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, data in (members | {"study.json": json.dumps(manifest)}).items():
            archive.writestr(name, data)
    return file.getvalue()


def test_a_study_reopens_to_identical_numbers_with_no_refit():
    before = reviewed()
    after = from_bytes(to_bytes(before))
    points = before.study.analysis().samples[0]
    with ready_only():
        assert after.study.analysis().error_grid() == before.study.analysis().error_grid()
        old, new = (record.study.surrogate("z").interval(points) for record in (before, after))
        assert np.array_equal(old, new)
        assert summarise(after.study) == summarise(before.study)
        old, new = (next(Fits(r.study.analysis(), r.view).race()) for r in (before, after))
        assert np.array_equal(old.fits[2].residuals, new.fits[2].residuals)
    assert (after.view, after.pinned, after.notes) == (before.view, before.pinned, before.notes)
    assert after.aims == AIMS
    assert after.study.settings == before.study.settings
    assert after.study.dataset.digest == before.study.dataset.digest


@pytest.mark.parametrize(("version", "aims"), [(1, {}), (2, AIMS)])
def test_a_released_file_opens_whole(version, aims):
    record = rx.open_study(VERSION_1.with_name(f"version-{version}.ridge"))
    assert record.aims == aims
    study, right = record.study, json.loads(VERSION_1.with_suffix(".json").read_text())
    with ready_only():
        assert study.analysis().subspace().eigenvalues.tolist() == right["eigenvalues"]
        assert study.validation().verdict == "good"
        for output, predicted in right["predicted"].items():
            assert study.surrogate(output).predict(np.full((1, 5), 0.25)) == pytest.approx(
                [predicted]
            )
        assert len(next(Fits(study.analysis(), record.view).race()).fits) == 3
        assert study.analysis().error_grid() and study.analysis().learning_curve()
    assert study.surrogate("z").profile == "gaussian-process"
    assert (study.settings.excluded, study.settings.seed) == ((2, 5), 7)
    assert (record.pinned[0].label, record.notes) == ("best", "\n".join(HOSTILE))


def test_newer_damaged_pickled_and_oversized_files_are_refused(monkeypatch):
    content = VERSION_1.read_bytes()
    np.save(pickled := io.BytesIO(), np.array([{}], dtype=object))
    for bad, cause in [
        (rewritten(content, lambda manifest, _: manifest.update(version=3)), "newer"),
        (content[:-100], "damaged"),
        (b"a,b\n1,2\n", "damaged"),
        (rewritten(content, lambda _, m: m.update({"arrays/0.npy": pickled.getvalue()})), "pickle"),
    ]:
        with pytest.raises(rx.InputError, match=cause):
            from_bytes(bad)
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 1000)
    with pytest.raises(rx.InputError, match="unpacked"):
        from_bytes(content)


def test_a_full_disk_leaves_the_old_file(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    (path := tmp_path / "study.ridge").write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(rx.InputError, match="No space left"):
        write_atomically(path, b"new")
    assert [(file.name, file.read_bytes()) for file in tmp_path.iterdir()] == [
        ("study.ridge", b"old")
    ]


def mutated(content, rng):
    def damage(data):
        at = rng.randrange(len(data))
        return data[:at] + rng.randbytes(rng.randrange(4)) + data[at + rng.choice([0, 1, 3, 999]) :]

    def edit(manifest, members):
        if rng.random() < 0.2:
            name = rng.choice(list(members))
            members[name] = damage(members[name])
            return
        parent, key = manifest, rng.choice(["contents", "results", *manifest])
        while isinstance(parent[key], dict | list) and parent[key] and rng.random() < 0.9:
            parent = parent[key]
            key = rng.choice(list(parent) if isinstance(parent, dict) else range(len(parent)))
        odd = [None, -1, 0, 3, 10**30, 1e308, float("nan"), "", "a", [], {}, True, {"array": 1}]
        parent[key] = rng.choice(odd)
        if rng.random() < 0.1:
            del parent[key]

    return damage(content) if rng.random() < 0.5 else rewritten(content, edit)


def test_fuzzed_files_end_in_a_study_or_a_message():
    content, outcomes = VERSION_1.with_name("version-2.ridge").read_bytes(), set()
    for seed in range(int(os.environ.get("FUZZ_CASES", "300"))):
        try:
            study = from_bytes(mutated(content, random.Random(seed))).study
            outcomes.add(len(study.analysis().runs.rows) > 0)
        except rx.InputError as error:
            outcomes.add("message" if str(error) else "silence")
    assert outcomes == {True, "message"}
