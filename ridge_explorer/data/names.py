"""Matching and listing the names that users give their columns."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

_UNIT = re.compile(r"(?<=\S)(\s*\[[^\[\]]*\]|\s+\([^()]*\))$")


def loose(name: str) -> str:
    """The name without its case, spacing and trailing unit: "Turb len [m]" gives "turblen".

    A leading apostrophe goes too, since that is how a CSV keeps a name such as "=x" as text.
    """
    bare = _UNIT.sub("", unicodedata.normalize("NFKC", name).strip().removeprefix("'"))
    return re.sub(r"[\s_]+", "", bare).casefold()


def unit_in(name: str) -> str:
    """The unit that ends a name: "Turb len [m]" gives "m"."""
    match = _UNIT.search(name.strip())
    return match[0].strip()[1:-1].strip() if match else ""


class Lookup:
    """Finds a name as it is written, or else loosely where only one name fits."""

    def __init__(self, names: Iterable[str]) -> None:
        self._exact = set(names)
        self._loose: dict[str, str | None] = {}
        for name in self._exact:
            key = loose(name)
            self._loose[key] = None if key in self._loose else name

    def __call__(self, name: str) -> str | None:
        return name if name in self._exact else self._loose.get(loose(name))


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


def shortened(text: str) -> str:
    return text if len(text) <= 60 else text[:59] + "…"
