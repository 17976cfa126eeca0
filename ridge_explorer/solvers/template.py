"""A solver's input file, with `{{name}}` wherever an input's value goes."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from ridge_explorer.data.names import listing, shortened
from ridge_explorer.errors import InputError

_PLACE = re.compile(rb"\{\{[ \t]*([^{}\r\n]+?)[ \t]*\}\}")


@dataclass(frozen=True)
class Template:
    """Every byte outside the places is kept, whatever the encoding and the line ends."""

    name: str
    content: bytes

    @property
    def places(self) -> list[str]:
        return [name.decode(errors="replace") for name in _PLACE.findall(self.content)]

    def check(self, inputs: Collection[str]) -> None:
        if unknown := [name for name in self.places if name not in inputs]:
            raise InputError(
                f"{self.name} has {{{{{shortened(unknown[0])}}}}}, which is not an input. "
                f"The inputs are {listing(list(inputs), 30)}."
            )
        if not self.places:
            raise InputError(f"{self.name} has no place for an input, written as {{{{name}}}}.")

    def filled(self, inputs: Mapping[str, float | str]) -> bytes:
        return _PLACE.sub(lambda place: str(inputs[place[1].decode()]).encode(), self.content)
