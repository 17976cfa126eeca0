"""The arrays in the text format that Octave's `save` writes unless it is told otherwise."""

import re

import numpy as np

from ridge_explorer.data.formats.arrays import Stored
from ridge_explorer.errors import InputError

SIGNATURE = b"# Created by Octave"
_NUMERIC = re.compile(r"(global )?(float |bool |u?int\d+ )?(matrix|scalar)|bool")


def octave_arrays(content: bytes) -> list[Stored]:
    """Each variable is a `# name:` line, more such lines about it, and then its values."""
    stored: list[Stored] = []
    parents: list[tuple[str, int, bool]] = []  # A name, its members to come, and if they are read.
    for entry in re.split(r"^# name: ", content.decode(errors="replace"), flags=re.MULTILINE)[1:]:
        name, _, body = entry.partition("\n")
        facts = dict(re.findall(r"^# (\w+): (.*?)\r?$", body, flags=re.MULTILINE))
        numbers = re.sub(r"^#.*", "", body, flags=re.MULTILINE).split()
        while parents and not parents[-1][1]:
            parents.pop()
        path = (*(parent[0] for parent in parents), name.strip())
        wanted = all(parent[2] for parent in parents)
        if parents:
            parents[-1] = parents[-1][0], parents[-1][1] - 1, parents[-1][2]
        form = facts.get("type", "")
        if form in ("scalar struct", "struct"):
            parents.append((path[-1], int(facts["length"]), form == "scalar struct"))
        elif form == "cell":
            parents.append((path[-1], int(np.prod(_shape(facts, numbers))), False))
        if wanted and form != "scalar struct":
            stored.append((path, _array(path[-1], facts, numbers)))
    return stored


def _shape(facts: dict[str, str], numbers: list[str]) -> list[int]:
    if "ndims" in facts:
        return [int(size) for size in numbers[: int(facts["ndims"])]]
    return [int(facts.get("rows", 1)), int(facts.get("columns", 1))]


def _array(name: str, facts: dict[str, str], numbers: list[str]) -> np.ndarray | None:
    """After `ndims` come the sizes and then the values by columns. Otherwise they go by rows."""
    if not _NUMERIC.fullmatch(facts.get("type", "")):
        return None
    shape, skipped = _shape(facts, numbers), int(facts.get("ndims", 0))
    values = np.array(["nan" if cell == "NA" else cell for cell in numbers[skipped:]], dtype=float)
    if values.size != np.prod(shape):
        raise InputError(f"Array '{name}' is damaged or cut short.")
    return values.reshape(shape, order="F" if skipped else "C")
