"""Matching and listing the names that users give their columns."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

_UNIT = re.compile(r"(?<=\S)(\s*\[[^\[\]]*\]|\s+\([^()]*\))$")
_CODED = re.compile(r"(P\d+) - (.+)")


def loose(name: str) -> str:
    """The name without its case, spacing and trailing unit: "Turb len [m]" gives "turblen".

    A leading apostrophe goes too, since that is how a CSV keeps a name such as "=x" as text.
    """
    bare = _UNIT.sub("", unicodedata.normalize("NFKC", name).strip().removeprefix("'"))
    return re.sub(r"[\s_]+", "", bare).casefold()


def level_key(level: object) -> str:
    """What is the same in "Steel", "steel ", "steel." and "'steel", and in 2.0 and "2"."""
    if isinstance(level, int | float):
        return f"{level:.15g}" if level == level else ""
    words = unicodedata.normalize("NFKC", str(level)).removeprefix("'").split()
    return re.sub(r"(?<=\w)\.$", "", " ".join(words).casefold())


def unit_in(name: str) -> str:
    """The unit that ends a name: "Turb len [m]" gives "m"."""
    match = _UNIT.search(name.strip())
    return match[0].strip()[1:-1].strip() if match else ""


class Lookup:
    """Finds a name as it is written, or else loosely where only one name fits.

    An Ansys name such as "P1 - width" is also found by either half.
    """

    def __init__(self, names: Iterable[str]) -> None:
        self._exact = set(names)
        halves = (
            (half, m[0]) for m in map(_CODED.fullmatch, self._exact) if m for half in m.groups()
        )
        self._loose = _unshared(halves) | _unshared((name, name) for name in self._exact)

    def __call__(self, name: str) -> str | None:
        return name if name in self._exact else self._loose.get(loose(name))


def _unshared(spellings: Iterable[tuple[str, str]]) -> dict[str, str | None]:
    """The name for each loose spelling, or None where several have it."""
    names: dict[str, str | None] = {}
    for spelling, name in spellings:
        key = loose(spelling)
        names[key] = None if key in names else name
    return names


def unique(names: Iterable[str]) -> list[str]:
    """The names, with " (2)", " (3)" and so on after repeats."""
    taken: dict[str, int] = {}
    for name in names:
        candidate = name
        while candidate in taken:
            taken[name] += 1
            candidate = f"{name} ({taken[name]})"
        taken[candidate] = 1
    return list(taken)


def listing(items: Sequence[object], most: int = 8) -> str:
    """A list for a sentence, with the middle of a long one left out."""
    words = [shortened(str(item)) for item in (*items[: most - 1], *items[most - 1 :][-1:])]
    if len(items) > most:
        return f"{', '.join(words[:3])}, … {words[-1]} ({len(items):,} in all)"
    return ", ".join(words)


def row_listing(rows: Sequence[int]) -> str:
    """The opening of a sentence about these rows, which count from 0: "Rows 15, 16"."""
    return f"Row{'s' * (len(rows) > 1)} {listing([row + 1 for row in rows])}"


def run_listing(rows: Sequence[int], labels: Sequence[str], most: int = 8) -> str:
    """The same by the runs' names, unless those are the rows' numbers: "Runs B-15, B-16"."""
    names = [labels[row] for row in rows]
    noun = "Row" if names == [str(row + 1) for row in rows] else "Run"
    return f"{noun}{'s' * (len(rows) > 1)} {listing(names, most)}"


def shortened(text: str) -> str:
    return text if len(text) <= 60 else text[:59] + "…"
