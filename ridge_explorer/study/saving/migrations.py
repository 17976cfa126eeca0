"""Each released format version's way to the next. These read and write plain JSON only."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ridge_explorer.errors import InputError
from ridge_explorer.study.document import new_id
from ridge_explorer.study.saving.arrays import Arrays, text_array
from ridge_explorer.study.saving.schema import FORMAT, VERSION

Json = dict[str, Any]


def migrated(manifest: Json, arrays: Arrays) -> Json:
    """`manifest` in the present version. Any array that it newly names is added to `arrays`."""
    if manifest["format"] != FORMAT:
        raise ValueError("its format is not named as a study's")
    if manifest["version"] > VERSION:
        raise InputError(
            f"This study is in format version {manifest['version']}, from a newer Ridge "
            f"Explorer. This one reads up to version {VERSION}. Upgrade to open it."
        )
    while (version := manifest["version"]) < VERSION:
        manifest = _STEPS[version](manifest, arrays) | {"format": FORMAT, "version": version + 1}
    return manifest


def _from_1(manifest: Json, _: Arrays) -> Json:
    return manifest | {"contents": manifest["contents"] | {"aims": {}}}


def _from_2(manifest: Json, arrays: Arrays) -> Json:
    """Version 2 also holds a cache of results. Of those, the models are kept."""
    old = manifest["contents"]
    settings, chosen = old["settings"], old["settings"]["output"]
    models: dict[str, Json] = {name: {"log": True} for name in settings["logged"]}
    if chosen and (settings["dimension"] or settings["degree"]):
        models.setdefault(chosen, {}).update({k: settings[k] for k in ("dimension", "degree")})

    def in_use(result: Json) -> bool:
        model = models.get(result["output"], {})
        return bool(result["key"] == f"surrogate {model.get('dimension')} {model.get('degree')}")

    return {
        "id": new_id(),
        "title": old["dataset"]["title"],
        "runs": _runs_from_2(old["dataset"], settings["excluded"], arrays),
        "settings": settings,
        "models": models,
        "fitted": {
            r["output"]: _model_from_2(r["value"]) for r in manifest["results"] if in_use(r)
        },
        "questions": {
            name: {"objective": _objective_from_2(saved)} for name, saved in old["aims"].items()
        },
        "frozen": [],
        "tolerances": {},
        "pinned": old["pinned"],
        "proposed": [],
        "tested": [],
        "notes": old["notes"],
        "output": chosen,
        "view": old["view"],
    }


def _runs_from_2(dataset: Json, excluded: list[int], arrays: Arrays) -> Json:
    columns = []
    for k, column in enumerate(dataset["table"]["columns"]):
        if column["text"] is not None:
            arrays[f"text {k}"] = text_array(column["text"])
        text = None if column["text"] is None else [f"text {k}"]
        values, role = [str(column["values"]["array"])], dataset["roles"][column["name"]]
        columns.append(column | {"values": values, "text": text, "role": role})
    arrays["ids"] = np.arange(1, len(arrays[columns[0]["values"][0]]) + 1)
    return {
        "columns": columns,
        "remarks": [],
        "batches": [{"source": dataset["title"], "ids": "ids"}],
        "bounds": _ranges_of_text_from_2(columns, excluded, arrays) | dataset["bounds"],
        "left_out": [row + 1 for row in excluded],
        "warnings": [{"message": message, "columns": []} for message in dataset["doubts"]],
        "confirmed": [] if dataset["doubts"] else list(dataset["roles"]),
        "former_names": {},
        "demo": dataset["demo"],
        "correlation": None,
    }


def _ranges_of_text_from_2(columns: list[Json], excluded: list[int], arrays: Arrays) -> Json:
    """Version 2 took the numbers in a text input. Without bounds it would now be categorical."""
    ranges = {}
    for column in (c for c in columns if c["text"] and c["role"]["kind"] == "input"):
        values = np.delete(arrays[column["values"][0]], excluded)
        if len(known := np.unique(values[np.isfinite(values)]).tolist()) > 1:
            ends = {"lower": known[0], "upper": known[-1], "mean": None, "sd": None}
            ranges[column["name"]] = {"kind": "uniform"} | ends
    return ranges


def _objective_from_2(saved: Json) -> Json:
    constraints = [
        {"output": name, "sign": ">=" if floor else "<=", "value": value}
        for name, floor, value in saved["limits"]
    ]
    return saved | {"constraints": constraints, "near_runs": saved["supported"]}


def _model_from_2(model: Json) -> Json:
    kind = {"PolynomialRidge": "polynomial", "GaussianRidge": "gaussian-process"}
    fields = model["function"].items()
    function = {name: str(v["array"]) if isinstance(v, dict) else v for name, v in fields}
    return {
        "function": function | {"type": kind[function["type"]]},
        "errors": str(model["errors"]["array"]),
    }


_STEPS: dict[int, Callable[[Json, Arrays], Json]] = {1: _from_1, 2: _from_2}
