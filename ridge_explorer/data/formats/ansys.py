"""What the comments of an Ansys design-point log say about its runs."""

import re
from collections.abc import Iterable

_PARAMETER = re.compile(r"((P\d+) - .*?)\s*(?:\[([^\[\]]*)\])?")
_INVALIDATED = re.compile(r"invalidated design point", re.IGNORECASE)


def parameters(cells: Iterable[str]) -> dict[str, tuple[str, str]]:
    """The full name and the unit of each code, from cells like "P1 - width [mm]"."""
    found = (_PARAMETER.fullmatch(cell[:200]) for cell in cells)
    return {match[2]: (match[1], match[3] or "") for match in found if match}


def invalidates(cells: Iterable[str]) -> bool:
    """Whether this comment says that the model changed, so that the runs above are out of date."""
    return bool(_INVALIDATED.search(" ".join(cells)))
