"""The fields that state what is sought: the sense, constraints and locked inputs."""

from functools import partial

import numpy as np
import panel as pn
import panel_material_ui as mui

from ridge_explorer.data.domain import Value
from ridge_explorer.errors import InputError
from ridge_explorer.ui.design.conditions import constraint_fields
from ridge_explorer.ui.design.fields import ValueField
from ridge_explorer.ui.design.question import Question
from ridge_explorer.ui.number_field import parse_number
from ridge_explorer.ui.parts import hint, toolbar
from ridge_explorer.ui.wiring import SMALL, Control, button

_NONE = -1
_MEANING = """A constraint keeps an output above or below a limit, at first the runs' median.
Stay near the runs: search only where there are runs to support the models.
Lock an input: hold it at a value, and search over the others.
Yield: the share of parts that must meet all the constraints, with the tolerances that you set \
under Will it hold? Leave it empty to ignore them."""


class Locks:
    """Inputs held at typed values. They start from the current design's."""

    def __init__(self, question: Question) -> None:
        self._question = question
        self._fields: dict[str, tuple[ValueField | Control, pn.Row]] = {}
        self._choice = Control(mui.Select(label="Lock an input", width=150, **SMALL), self._lock)
        self.widget, self.values = self._choice.widget, toolbar()

    def mark(self) -> None:
        question, locked = self._question, self._question.review.objective.locked
        domain = question.map.domain
        levels = {name: d.levels for name, d in zip(domain.names, domain.densities, strict=True)}
        derived = [domain.names[tie.derived] for tie in domain.joint.ties]
        free = {name: name for name in domain.names if name not in locked and name not in derived}
        self._choice.show(_NONE, options={f"{len(locked)} locked": _NONE} | free)
        for name, value in locked.items():
            if name not in self._fields:
                label, change = f"Lock {name} at", partial(self._set, name)
                field: ValueField | Control = (
                    Control(mui.Select(label=label, width=150, **SMALL), change)
                    if isinstance(value, str)
                    else ValueField(question.session, label, change)
                )
                unlock = button("Unlock", partial(self._unlock, name), variant="text")
                self._fields[name] = field, pn.Row(field.widget, unlock)
                self.values.append(self._fields[name][1])
            field = self._fields[name][0]
            if isinstance(field, Control):
                field.show(value, options=list(dict.fromkeys([*levels.get(name, ()), value])))
            elif not isinstance(value, str):
                field.show(value)
        for name, (_, layout) in self._fields.items():
            layout.visible = name in locked
        self.values.visible = bool(locked)

    def _lock(self, name: str) -> None:
        current = self._question.map.domain.decode(np.array(self._question.current))
        if name in current:
            self._set(name, current[name])

    def _set(self, name: str, value: Value) -> None:
        review = self._question.review
        review.set_objective(locked=review.objective.locked | {name: value})

    def _unlock(self, name: str) -> None:
        review = self._question.review
        kept = {other: value for other, value in review.objective.locked.items() if other != name}
        review.set_objective(locked=kept)


class ObjectiveFields:
    """Edits the objective: least or most, the constraints, and whether to stay near the runs."""

    def __init__(self, question: Question) -> None:
        self._question, change = question, question.review.set_objective
        self._sense = Control(
            mui.Select(label="Objective", width=160, **SMALL), lambda k: change(maximise=k == 1)
        )
        self._near = Control(
            mui.Switch(label="Stay near the runs", **SMALL), lambda on: change(near_runs=on)
        )
        self._yield = Control(mui.TextInput(label="Yield %", width=100, **SMALL), self._set_yield)
        self._conditions = constraint_fields(question)
        self.widgets = [self._sense.widget, self._conditions.add, self._near.widget, hint(_MEANING)]
        self.constraints, self.min_yield = self._conditions.layout, self._yield.widget

    def mark(self) -> None:
        objective, output = self._question.review.objective, self._question.session.output
        self._sense.show(
            int(objective.maximise), options={f"Least {output}": 0, f"Most {output}": 1}
        )
        self._near.show(objective.near_runs)
        self._yield.show(f"{100 * objective.min_yield:.10g}" if objective.min_yield else "")
        self._conditions.show(objective.constraints)

    def _set_yield(self, text: str) -> None:
        try:
            text = text.strip().removesuffix("%")
            wanted = parse_number(text, "The yield") / 100 if text else None
        except InputError as error:
            self._question.session.refuse(str(error))
        else:
            self._question.review.set_objective(min_yield=wanted)
