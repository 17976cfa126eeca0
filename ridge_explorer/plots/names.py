"""Long column names on axes: broken between words, and shortened by whole words."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from bokeh.models import Axis, PlainText

_BETWEEN_WORDS = re.compile(r"(?<=[ _/-])(?![ _/=-])|(?<=[a-z])(?=[A-Z][a-z])")
_SEPARATORS = " _/=-"
_NARROWEST_COLUMN, _MOST_WORDS = 9, 20


def broken(name: str, width: int) -> str:
    """All of `name`, on lines of `width` characters. A longer word stays whole."""
    return "\n".join(_rows(_BETWEEN_WORDS.split(name), width)) if len(name) > width else name


def wrapped(name: str, width: int, lines: int = 3) -> str:
    """`name` on up to so many lines of `width` characters."""
    return short_names([name], [0], width, lines)[0]


def short_names(
    names: Sequence[str], chosen: Iterable[int], width: int = 14, lines: int = 1
) -> list[str]:
    """The names at the `chosen` positions, each on up to so many lines of `width` characters.

    One that is too long keeps the words that tell it from the other names. Two that would still
    look alike keep their beginnings and ends instead, and failing that get their numbers.
    """
    chosen = list(chosen)
    short = [_whole_words(names[k], names, width, lines) for k in chosen]
    seen = Counter(short)
    short = [
        s if seen[s] == 1 else _ends(names[k], width) for s, k in zip(short, chosen, strict=True)
    ]
    seen = Counter(short)
    return [s if seen[s] == 1 else f"{s} ({k + 1})" for s, k in zip(short, chosen, strict=True)]


def name_columns(axis: Axis, names: Sequence[str], chosen: Sequence[int], room: int) -> None:
    """Name the ticks 0, 1, … of an axis that is `room` characters wide. Crowded names slant."""
    width = room // max(len(chosen), 1)
    level = width >= min(_NARROWEST_COLUMN, max((len(names[k]) for k in chosen), default=0))
    axis.major_label_orientation = 0 if level else 0.6 if width > 2 else 1.57
    name_ticks(axis, short_names(names, chosen, *((width, 3) if level else (16, 1))))


def name_ticks(axis: Axis, texts: Sequence[str]) -> None:
    """Write these at 0, 1, … on an axis with a `FixedTicker`, unless they are there already."""
    if [label.text for label in axis.major_label_overrides.values()] != list(texts):
        axis.ticker.ticks = list(range(len(texts)))
        axis.major_label_overrides = {k: PlainText(text=text) for k, text in enumerate(texts)}


def _whole_words(name: str, others: Sequence[str], width: int, lines: int) -> str:
    if len(name) <= width:
        return name
    words = _BETWEEN_WORDS.split(name, _MOST_WORDS)

    def laid_out(start: int, stop: int) -> str | None:
        kept = words[start:stop]
        kept[0] = "…" * (start > 0) + kept[0]
        kept[-1] = kept[-1].rstrip(_SEPARATORS) + "…" * (stop < len(words))
        rows = _rows(kept, width)
        return (
            "\n".join(rows)
            if len(rows) <= lines and all(_fits(row, width) for row in rows)
            else None
        )

    def shared(count: int) -> bool:
        beginning = "".join(words[:count])
        return any(other != name and other.startswith(beginning) for other in others)

    own = next((k for k in range(len(words)) if not shared(k + 1)), len(words) - 1)
    spans = ((start, stop) for stop in range(len(words), own, -1) for start in range(own + 1))
    return next(filter(None, (laid_out(*span) for span in spans)), None) or _ends(name, width)


def _rows(words: Sequence[str], width: int) -> list[str]:
    rows = [words[0]]
    for word in words[1:]:
        rows[-1:] = [rows[-1] + word] if _fits(rows[-1] + word, width) else [rows[-1], word]
    return [row.rstrip() for row in rows]


def _fits(row: str, width: int) -> bool:
    """An ellipsis or a separator at either end may reach a little past the width."""
    return len(row.strip(f"…{_SEPARATORS}")) <= width


def _ends(name: str, width: int) -> str:
    return name if len(name) <= width else f"{name[: width // 2]}…{name[1 - width // 2 :]}"
