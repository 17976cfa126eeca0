"""Numbers as text, with the digits that tell a quantity's values apart."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import floor, isfinite, log10

_USUAL, _MOST = 4, 15
_COARSEST, _FINEST = 3, 6


def significant(value: float, digits: int = _USUAL) -> str:
    """With `digits` significant digits, but whole and without an exponent up to ten million."""
    text = f"{value:.{digits}g}"
    return f"{value:.0f}" if "e+" in text and abs(value) < 1e7 else text


@dataclass(frozen=True)
class Digits:
    """Writes values to `places` digits of the range from `low` to `high`, and to at least four."""

    low: float
    high: float
    places: int = _COARSEST

    @classmethod
    def telling_apart(cls, values: Iterable[float], low: float, high: float) -> Digits:
        """Values that differ by under a millionth or so of the range may still look the same."""
        known = set(filter(isfinite, values))
        options = (cls(low, high, places) for places in range(_COARSEST, _FINEST + 1))
        return max(options, key=lambda digits: len(set(map(digits, known))))

    def __call__(self, value: float) -> str:
        width = self.high - self.low
        if not isfinite(value):
            return ""
        if not value or (self.low <= 0 <= self.high and abs(value) < 1e-12 * width):
            return "0"
        if not width > 0:
            return significant(value, 12)
        digits = floor(log10(abs(value))) - floor(log10(width)) + self.places
        return significant(value, min(max(digits, _USUAL), _MOST))
