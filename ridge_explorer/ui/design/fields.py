"""The Design page's fields for a value, a count and a run."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import panel_material_ui as mui

from ridge_explorer import limits
from ridge_explorer.errors import InputError
from ridge_explorer.state.session import Session
from ridge_explorer.ui.number_field import NumberField, parse_number
from ridge_explorer.ui.wiring import SMALL, Control


def round_for_display(value: float, values: np.ndarray) -> float:
    """`value` to about a hundredth of the range of `values`, as a default for a field."""
    return round(float(value), 2 - math.floor(math.log10(np.ptp(values) or abs(value) or 1)))


class ValueField:
    """Takes numbers of any size, which a spinner does not."""

    def __init__(
        self, session: Session, label: str, changed: Callable[[float], None], width: int = 130
    ) -> None:
        self.widget = mui.TextInput(label=label, width=width, **SMALL)
        self.value = 0.0

        def typed(text: str) -> None:
            try:
                self.value = parse_number(text, self.widget.label)
            except InputError as error:
                session.tell(str(error))
                self.show(self.value)
            else:
                session.tell("")
                changed(self.value)

        self._control = Control(self.widget, typed)

    def show(self, value: float, **others: Any) -> None:
        self.value = value
        self._control.show(f"{value:.15g}", **others)


def count_field(label: str) -> NumberField:
    return NumberField(label, 5, 1, limits.DESIGNS, 90)


def run_field(session: Session, label: str, found: Callable[[tuple[int, ...]], None]) -> Control:
    """Takes a run's identifier, or several with commas between, and gives their table rows."""

    def typed(text: str) -> None:
        rows = {name: row for row, name in enumerate(session.study.dataset.labels)}
        names = [text] if text in rows else [n.strip() for n in text.split(",") if n.strip()]
        if unknown := [name for name in names if name not in rows]:
            session.tell(f"There is no run “{unknown[0][:40]}”. The first is “{next(iter(rows))}”.")
        else:
            found(tuple(sorted({rows[name] for name in names})))

    return Control(mui.TextInput(label=label, width=150, **SMALL), typed)
