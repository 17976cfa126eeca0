"""The fields that state what is sought: the sense, limits and locked inputs."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import panel as pn
import panel_material_ui as mui

from ridge_explorer import limits
from ridge_explorer.ui.design.fields import ValueField, round_to_spread
from ridge_explorer.ui.design.question import Question
from ridge_explorer.ui.parts import hint, toolbar
from ridge_explorer.ui.wiring import SMALL, Control, button

_NONE = -1
_AIM_MEANING = """A limit keeps an output above or below a value, at first the runs' median.
Stay near the runs: search only where there are runs to support the surrogates.
Lock an input: hold it at a value, and search over the others."""


class Locks:
    """Inputs held at typed values. They start from the current design's."""

    def __init__(self, question: Question) -> None:
        self._question = question
        self._fields: dict[str, tuple[ValueField, pn.Row]] = {}
        self._choice = Control(mui.Select(label="Lock an input", width=150, **SMALL), self._lock)
        self.widget, self.values = self._choice.widget, toolbar()

    def mark(self) -> None:
        question, locked = self._question, self._question.review.aim.locked
        free = {name: name for name in question.bench.domain.names if name not in locked}
        self._choice.show(_NONE, options={f"{len(locked)} locked": _NONE} | free)
        for name, value in locked.items():
            if name not in self._fields:
                field = ValueField(question.session, f"Lock {name} at", partial(self._set, name))
                unlock = button("Unlock", partial(self._unlock, name), variant="text")
                self._fields[name] = field, pn.Row(field.widget, unlock)
                self.values.append(self._fields[name][1])
            self._fields[name][0].show(value)
        for name, (_, layout) in self._fields.items():
            layout.visible = name in locked
        self.values.visible = bool(locked)

    def _lock(self, name: str) -> None:
        names = self._question.bench.domain.names
        if name in names:
            self._set(name, self._question.current[names.index(name)])

    def _set(self, name: str, value: float) -> None:
        review = self._question.review
        review.aim = replace(review.aim, locked=review.aim.locked | {name: value})

    def _unlock(self, name: str) -> None:
        review = self._question.review
        kept = {other: value for other, value in review.aim.locked.items() if other != name}
        review.aim = replace(review.aim, locked=kept)


class AimFields:
    """Edits the review's aim: least or most, the limits, and whether to stay near the runs."""

    def __init__(self, question: Question) -> None:
        self._question = question
        self._sense = Control(
            mui.Select(label="Aim", width=160, **SMALL), lambda most: self._set(maximise=most == 1)
        )
        self._near = Control(
            mui.Switch(label="Stay near the runs", **SMALL), lambda on: self._set(supported=on)
        )
        self._add = button("Add a limit", self._add_limit, variant="text")
        self._limits: list[_LimitFields] = []
        self.widgets = [self._sense.widget, self._add, self._near.widget, hint(_AIM_MEANING)]
        self.limits = toolbar()

    def mark(self) -> None:
        aim, output = self._question.review.aim, self._question.bench.output
        self._sense.show(int(aim.maximise), options={f"Least {output}": 0, f"Most {output}": 1})
        self._near.show(aim.supported)
        self._add.disabled = len(aim.limits) >= limits.OUTPUT_LIMITS
        while len(self._limits) < len(aim.limits):
            self._limits.append(_LimitFields(self._question, len(self._limits)))
            self.limits.append(self._limits[-1].layout)
        for position, fields in enumerate(self._limits):
            fields.layout.visible = position < len(aim.limits)
            if fields.layout.visible:
                fields.mark()
        self.limits.visible = bool(aim.limits)

    def _set(self, **changes: Any) -> None:
        self._question.review.aim = replace(self._question.review.aim, **changes)

    def _add_limit(self) -> None:
        bench, present = self._question.bench, self._question.review.aim.limits
        taken = {bench.output, *(name for name, *_ in present)}
        name = next((name for name in bench.responses if name not in taken), bench.output)
        if len(present) < limits.OUTPUT_LIMITS:
            self._set(limits=(*present, (name, True, _typical(self._question, name))))


class _LimitFields:
    def __init__(self, question: Question, position: int) -> None:
        self._question, self._position = question, position
        number = f" {position + 1}" if position else ""
        self._output = Control(
            mui.Select(label=f"Limit{number} on", width=130, **SMALL), self._retarget
        )
        self._side = Control(
            mui.Select(label=f"Side{number}", options=["at least", "at most"], width=115, **SMALL),
            lambda _: self._edit(),
        )
        self._value = ValueField(question.session, f"Limit{number}", lambda _: self._edit(), 110)
        remove = button("Remove", self._replace, variant="text")
        self.layout = pn.Row(self._output.widget, self._side.widget, self._value.widget, remove)

    def mark(self) -> None:
        name, floor, value = self._question.review.aim.limits[self._position]
        self._output.show(name, options=list(self._question.bench.responses))
        self._side.show("at least" if floor else "at most")
        self._value.show(value)

    def _retarget(self, name: str) -> None:
        self._value.show(_typical(self._question, name))
        self._edit()

    def _edit(self) -> None:
        floor = self._side.widget.value == "at least"
        self._replace((self._output.widget.value, floor, self._value.value))

    def _replace(self, *limit: tuple[str, bool, float]) -> None:
        review, k = self._question.review, self._position
        present = review.aim.limits
        review.aim = replace(review.aim, limits=(*present[:k], *limit, *present[k + 1 :]))


def _typical(question: Question, output: str) -> float:
    values = question.bench.in_units(question.bench.responses[output].values, output)
    return round_to_spread(np.median(values), values)
