"""The names of pinned designs, which must tell them apart."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import count

from ridge_explorer import limits
from ridge_explorer.data.domain import Value
from ridge_explorer.data.names import listing
from ridge_explorer.errors import InputError
from ridge_explorer.study import edits
from ridge_explorer.study.decisions import Design
from ridge_explorer.study.document import Document


def pin_named(document: Document, design: Design, locked: Mapping[str, Value]) -> Document:
    """Pin it under its label, with the locks that it was found under, and a number if need be."""
    locks = [f"{name} = {x if isinstance(x, str) else f'{x:.10g}'}" for name, x in locked.items()]
    label = f"{design.label}, at {listing(locks, 4)}" if locks else design.label
    taken = {other.label for other in document.pinned}
    labels = (f"{label}, no. {k}" if k > 1 else label for k in count(1))
    return edits.pin(document, replace(design, label=next(x for x in labels if x not in taken)))


def rename_pin(document: Document, design: Design, label: str) -> Document:
    label = label.strip()
    if not 0 < len(label) <= limits.TITLE_CHARACTERS:
        raise InputError(f"A design's name has 1 to {limits.TITLE_CHARACTERS} characters.")
    if any(d.label == label and d.inputs != design.inputs for d in document.pinned):
        raise InputError(f"Another pinned design is called “{label}”.")
    pinned = (replace(d, label=label) if d.inputs == design.inputs else d for d in document.pinned)
    return replace(document, pinned=tuple(pinned))
