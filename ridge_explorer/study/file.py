"""The saved study: a zip of `study.json` and NumPy arrays. `docs/study-file.md` describes it."""

import io
import json
import zipfile
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ridge_explorer import limits
from ridge_explorer.errors import Cancelled, InputError
from ridge_explorer.numerics.polynomials import count_terms
from ridge_explorer.progress import track
from ridge_explorer.ridge.polynomial import PolynomialRidge
from ridge_explorer.ridge.race import Race
from ridge_explorer.study.analysis import Analysis
from ridge_explorer.study.codec import decode, encode
from ridge_explorer.study.dataset import Dataset
from ridge_explorer.study.fits import Fits
from ridge_explorer.study.settings import Settings, View
from ridge_explorer.study.study import Aim, Design, Record, Study
from ridge_explorer.subspace.estimate import SubspaceEstimate
from ridge_explorer.surrogate.diagnostics import Cell, CurvePoint
from ridge_explorer.surrogate.gaussian import GaussianRidge
from ridge_explorer.surrogate.model import Surrogate
from ridge_explorer.surrogate.validation import Validation

SUFFIX, FORMAT, VERSION = ".ridge", "ridge-explorer study", 2

# A result's key in its analysis's memo begins with one of these words.
_RESULTS: dict[str, Any] = {
    "subspace": SubspaceEstimate,
    "surrogate": Surrogate,
    "validation": Validation,
    "race": Race,
    "error_grid": tuple[Cell, ...],
    "learning_curve": tuple[CurvePoint, ...],
}


@dataclass(frozen=True)
class Contents:
    dataset: Dataset
    settings: Settings
    view: View
    pinned: tuple[Design, ...]
    notes: str
    aims: dict[str, Aim] = field(default_factory=dict)  # Version 1 has none.


def to_bytes(record: Record) -> bytes:
    """The file for a record, with the results computed so far."""
    study = record.study
    arrays: list[np.ndarray] = []
    contents = Contents(
        study.dataset, study.settings, record.view, record.pinned, record.notes, record.aims
    )
    race = Fits(study.analysis(), record.view).race_key
    results = [
        {"output": output, "key": key, "value": encode(value, arrays)}
        for output, analysis in list(study.analyses.items())
        for key, value in analysis.memo.finished().items()
        if key.split()[0] in _RESULTS and (key == race or not key.startswith("race"))
    ]
    manifest = {"format": FORMAT, "version": VERSION, "contents": encode(contents, arrays)}
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("study.json", json.dumps(manifest | {"results": results}))
        for number, array in enumerate(track(arrays, "Saving")):
            with archive.open(f"arrays/{number}.npy", "w") as member:
                np.save(member, array, allow_pickle=False)
    return file.getvalue()


def from_bytes(content: bytes) -> Record:
    limits.at_most(len(content), limits.FILE_BYTES, "bytes in the study file")
    try:
        return _read(content)
    except (InputError, Cancelled):
        raise
    except Exception as error:  # Zip, zlib, JSON and NumPy each fail in ways of their own.
        raise InputError(f"This study file is damaged, or is not one: {error}") from error


def is_study(name: str, content: bytes) -> bool:
    """By its name, or by its first member, whose name a zip file has at byte 30."""
    return name.endswith(SUFFIX) or content.startswith(b"study.json", 30)


def _read(content: bytes) -> Record:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        members = archive.infolist()
        unpacked = sum(member.file_size for member in members)
        limits.at_most(unpacked, limits.UNPACKED_BYTES, "bytes in the unpacked study")
        limits.at_most(
            archive.getinfo("study.json").file_size, limits.MANIFEST_BYTES, "bytes of study.json"
        )
        manifest = json.loads(archive.read("study.json"))
        if manifest["format"] != FORMAT:
            raise ValueError("its format is not named as a study's")
        if manifest["version"] > VERSION:
            raise InputError(
                f"This study is in format version {manifest['version']}, from a newer Ridge "
                f"Explorer. This one reads up to version {VERSION}. Upgrade to open it."
            )
        arrays = [
            np.lib.format.read_array(io.BytesIO(archive.read(f"arrays/{number}.npy")))
            for number in track(range(len(members) - 1), "Opening")
        ]
    contents = decode(Contents, manifest["contents"], arrays)
    if list(contents.dataset.roles) != list(contents.dataset.table.names):
        raise ValueError("its roles are not those of its columns")
    study = Study(contents.dataset, contents.settings)
    if (contents.view.dimension or 1) > len(study.analysis().runs.domain.names):
        raise ValueError("its view has more directions than there are inputs")
    for result in manifest["results"]:
        analysis, key = study.analysis(result["output"]), result["key"]
        value = decode(_RESULTS[key.split()[0]], result["value"], arrays)
        _try_out(value, analysis)
        analysis.memo.put(key, value)
    return Record(study, contents.view, contents.pinned, contents.notes, contents.aims)


def _takes(ridge: PolynomialRidge | GaussianRidge, n_inputs: int) -> bool:
    if isinstance(ridge, PolynomialRidge):  # First, since a wild degree would exhaust the memory.
        limits.whole_number(ridge.degree, 1, limits.DEGREE, "A saved polynomial's degree")
        if count_terms(ridge.dimension, ridge.degree) != len(ridge.coefficients):
            return False
    return ridge.predict(np.zeros(n_inputs)).shape == (1,) and len(ridge.basis) == n_inputs


def _try_out(result: object, analysis: Analysis) -> None:
    """Raise now, and not on some later page, if a result does not belong to these runs."""
    runs = analysis.runs
    m, fits = len(runs.domain.names), True
    if isinstance(result, SubspaceEstimate):
        k = len(result.eigenvalue_range)
        shapes = [np.shape(part) for part in list(vars(result).values())[:5]]
        fits = shapes == [(m,), (m, m), (k, 2), (k - 1, 3), (m, k, 2)]
    elif isinstance(result, Surrogate):
        fits = _takes(result.function, m) and np.shape(result.interval(np.zeros(m))) == (2, 1)
    elif isinstance(result, Validation):
        fits = runs.rows[result.rows].shape == result.predicted.shape
    elif isinstance(result, Race):
        ridges = [step.ridge for fit in result.fits for step in fit.steps]
        fits = all(_takes(ridge, m) for ridge in ridges)
    if not fits:
        raise ValueError(f"a saved {type(result).__name__} does not match the table")
