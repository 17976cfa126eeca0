"""Text that was typed in two places at once."""

from itertools import takewhile
from operator import eq


def merged(base: str, ours: str, theirs: str) -> str:
    """`base` with both changes. Where they overlap, both versions of the passage are kept."""
    if theirs in {base, ours} or ours == base:
        return theirs if ours == base else ours
    (start, end, text), (next_start, next_end, next_text) = sorted(
        (_change(base, ours), _change(base, theirs))
    )
    if start < next_start and end <= next_start:
        return base[:start] + text + base[end:next_start] + next_text + base[next_end:]
    stop = max(end, next_end)
    first, second = text + base[end:stop], base[start:next_start] + next_text + base[next_end:stop]
    both = first if second in first else second if first in second else f"{first}\n{second}"
    return base[:start] + both + base[stop:]


def _change(base: str, changed: str) -> tuple[int, int, str]:
    """The one span of `base` that differs, and what replaces it."""
    start = _shared_start(base, changed)
    tail = _shared_start(base[start:][::-1], changed[start:][::-1])
    return start, len(base) - tail, changed[start : len(changed) - tail]


def _shared_start(first: str, second: str) -> int:
    return sum(takewhile(bool, map(eq, first, second, strict=False)))
