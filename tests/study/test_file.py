import errno
import io
import json
import os
import random
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import ridge_explorer as rx
from ridge_explorer import limits
from ridge_explorer.study import edits
from ridge_explorer.study.cache import ready_only
from ridge_explorer.study.decisions import Condition, Design, Objective
from ridge_explorer.study.disk import write_atomically
from ridge_explorer.study.saving.codec import encode
from ridge_explorer.study.saving.schema import json_schema
from ridge_explorer.study.settings import View
from ridge_explorer.study.sources import from_files
from ridge_explorer.study.summary import summarise
from tests.samples import HOSTILE, ridge_frame, study_of

HERE = Path(__file__).parent
VERSION_1 = HERE / "version-1.ridge"
OBJECTIVE = Objective(True, (Condition("z", "<=", 1.5),), {"c": 0.25}, False)
VIEW = View(dimension=1, degree=2, iterations=2, n_random=1, started=True, companions=False)


def opened(content):
    return from_files([("study.ridge", content)])


def reviewed():
    """A study with something in every part of the file. `version-3.ridge` is this, saved."""

    def runs(n_runs, seed):
        frame = ridge_frame(n_runs, seed).assign(Case=[f"{seed}é{k}" for k in range(n_runs)])
        frame.insert(6, "w", np.exp(np.sin(3 * frame.a) * frame.c))
        return frame

    options = {"inputs": "@1:5", "output": "y", "exclude": "3,6", "seed": 7, "n_boot": 20}
    study = study_of(runs(40, 0), **options, bounds=dict.fromkeys("abcde", (-1, 1)))
    study.surrogate()
    study = study.apply(edits.rename_columns, {"w": "z"}).add_runs(runs(4, 1))
    design = Design("best", dict.fromkeys("abcde", 0.5), {"y": (0.75, 0.7, 0.8)})
    asked = {"objective": OBJECTIVE, "target": 0.3, "event": (Condition("y", ">", 1.0),)}
    study = study.apply(edits.set_questions, "y", **asked).apply(edits.pin, design)
    study = study.apply(edits.propose, [design]).apply(edits.set_model, "z", log=True)
    study = study.apply(edits.set_tolerances, {"a": 0.1})
    study = study.apply(edits.set_dataset, correlation=(("d", "e", 0.5),))
    return replace(study.apply(replace, notes="\n".join(HOSTILE), frozen=("e",)), view=VIEW)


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


def test_a_study_reopens_whole_with_every_model_although_none_was_asked_for():
    before = reviewed()
    after = opened(before.to_bytes())
    assert encode(after.contents())[0] == encode(before.contents())[0]
    assert (after.document.questions, after.view) == (before.document.questions, VIEW)
    pd.testing.assert_frame_equal(after.runs, before.runs)
    with ready_only():
        pd.testing.assert_frame_equal(after.predict(before.runs), before.predict(before.runs))
    assert summarise(after) == summarise(before)


@pytest.mark.parametrize("version", [1, 2, 3])
def test_a_released_file_opens_whole_and_predicts_what_it_did(version):
    """Each `version-N.json` was written by the release that saved the study."""
    study = rx.open_study(HERE / f"version-{version}.ridge").study
    right = json.loads((HERE / f"version-{version}.json").read_text())
    for again in study, opened(study.to_bytes()):
        assert again.contents().models.keys() == {"y", "z"}
        found = again.predict(pd.DataFrame(right["designs"]))
        for name, values in right["predicted"].items():
            # The last bit of exp differs between processors, which moves z by up to 4e-9.
            assert list(found[name]) == pytest.approx(values, rel=2e-8 if name[0] == "z" else 1e-9)
        document = again.document
        assert document.asked("y").objective == (OBJECTIVE if version > 1 else Objective())
        assert (again.dataset.left_out_rows, document.settings.seed) == ((2, 5), 7)
        assert (again.pinned[0].predictions, again.view) == ({"y": (0.75, 0.7, 0.8)}, VIEW)
        assert (again.title, again.notes) == ("runs.csv", "\n".join(HOSTILE))
    assert study.subspace().eigenvalues[0] == pytest.approx(right["eigenvalue"])
    assert study.surrogate("z").profile == "gaussian-process"
    assert summarise(study)["verdict"] == "good"


def test_a_version_2_file_keeps_its_polynomial_its_logarithm_and_its_text():
    study = rx.open_study(HERE / "version-2-fixed.ridge")
    right = json.loads((HERE / "version-2-fixed.json").read_text())
    assert list(study.contents().models) == study.outputs
    found = study.predict(pd.DataFrame(right["designs"]))
    for name, values in right["predicted"].items():
        assert list(found[name]) == pytest.approx(values, rel=1e-9)
    assert vars(study.analysis().model) == {"log": True, "dimension": 2, "degree": 2}
    assert (study.dataset.labels[1], study.dataset.bounds["b"].kind) == ("case 1", "normal")


def test_a_version_2_input_that_is_mostly_words_keeps_its_numbers():
    def with_words(manifest, _):
        column = manifest["contents"]["dataset"]["table"]["columns"][0]
        column["text"] = ["word"] * len(before.runs)
        manifest["contents"]["dataset"]["bounds"].pop(column["name"], None)

    before = rx.open_study(HERE / "version-2.ridge")
    after = opened(rewritten((HERE / "version-2.ridge").read_bytes(), with_words))
    assert after.analysis().runs.domain.coordinates == tuple("abcde") and after.analysis().fitted


def test_the_format_is_the_published_schema():
    """If this fails, the format has changed, and needs a new version and a migration."""
    published = (HERE.parents[1] / "docs" / "study.schema.json").read_text()
    assert json.loads(json.dumps(json_schema())) == json.loads(published)


def test_newer_damaged_pickled_and_oversized_files_are_refused(monkeypatch):
    content = VERSION_1.read_bytes()
    np.save(pickled := io.BytesIO(), np.array([{}], dtype=object))
    for bad, cause in [
        (rewritten(content, lambda manifest, _: manifest.update(version=4)), "newer"),
        (content[:-100], "damaged"),
        (b"a,b\n1,2\n", "damaged"),
        (rewritten(content, lambda _, m: m.update({"arrays/0.npy": pickled.getvalue()})), "pickle"),
    ]:
        with pytest.raises(rx.InputError, match=cause):
            opened(bad)
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 1000)
    with pytest.raises(rx.InputError, match="unpacked"):
        opened(content)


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
        parent, key = (
            manifest,
            rng.choice([k for k in ("contents", "runs", "fitted") if k in manifest] + [*manifest]),
        )
        while isinstance(parent[key], dict | list) and parent[key] and rng.random() < 0.9:
            parent = parent[key]
            key = rng.choice(list(parent) if isinstance(parent, dict) else range(len(parent)))
        odd = [None, -1, 0, 3, 10**30, 1e308, float("nan"), "", "a", [], {}, True, {"array": 1}]
        parent[key] = rng.choice(odd)
        if rng.random() < 0.1:
            del parent[key]

    return damage(content) if rng.random() < 0.5 else rewritten(content, edit)


@pytest.mark.parametrize("version", [2, 3])
def test_fuzzed_files_end_in_a_study_or_a_message(version):
    content, outcomes = (HERE / f"version-{version}.ridge").read_bytes(), set()
    for seed in range(int(os.environ.get("FUZZ_CASES", "150"))):
        try:
            study = opened(mutated(content, random.Random(seed))).study
            outcomes.add(len(study.analysis().runs.rows) > 0)
        except rx.InputError as error:
            outcomes.add("message" if str(error) else "silence")
    assert outcomes == {True, "message"}
