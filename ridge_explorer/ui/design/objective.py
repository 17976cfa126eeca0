"""The fields that state what is sought: the sense, constraints and locked inputs."""

from functools import partial

import numpy as np
import panel as pn
import panel_material_ui as mui

from ridge_explorer import limits
from ridge_explorer.study.decisions import Condition
from ridge_explorer.ui.design.fields import ValueField, round_to_spread
from ridge_explorer.ui.design.question import Question
from ridge_explorer.ui.parts import hint, toolbar
from ridge_explorer.ui.wiring import SMALL, Control, button

_NONE = -1
_MEANING = """A constraint keeps an output above or below a limit, at first the runs' median.
Stay near the runs: search only where there are runs to support the models.
Lock an input: hold it at a value, and search over the others."""


class Locks:
    """Inputs held at typed values. They start from the current design's."""

    def __init__(self, question: Question) -> None:
        self._question = question
        self._fields: dict[str, tuple[ValueField, pn.Row]] = {}
        self._choice = Control(mui.Select(label="Lock an input", width=150, **SMALL), self._lock)
        self.widget, self.values = self._choice.widget, toolbar()

    def mark(self) -> None:
        question, locked = self._question, self._question.review.objective.locked
        free = {name: name for name in question.map.domain.names if name not in locked}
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
        names = self._question.map.domain.names
        if name in names:
            self._set(name, self._question.current[names.index(name)])

    def _set(self, name: str, value: float) -> None:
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
        self._add = button("Add a constraint", self._add_constraint, variant="text")
        self._rows: list[_ConstraintFields] = []
        self.widgets = [self._sense.widget, self._add, self._near.widget, hint(_MEANING)]
        self.constraints = toolbar()

    def mark(self) -> None:
        objective, output = self._question.review.objective, self._question.session.output
        senses, count = {f"Least {output}": 0, f"Most {output}": 1}, len(objective.constraints)
        self._sense.show(int(objective.maximise), options=senses)
        self._near.show(objective.near_runs)
        self._add.disabled = count >= limits.CONSTRAINTS
        while len(self._rows) < count:
            self._rows.append(_ConstraintFields(self._question, len(self._rows)))
            self.constraints.append(self._rows[-1].layout)
        for position, fields in enumerate(self._rows):
            fields.layout.visible = position < count
            if fields.layout.visible:
                fields.mark(objective.constraints[position])
        self.constraints.visible = bool(count)

    def _add_constraint(self) -> None:
        session, review = self._question.session, self._question.review
        present = review.objective.constraints
        taken = {session.output, *(constraint.output for constraint in present)}
        name = next((name for name in session.study.outputs if name not in taken), session.output)
        added = Condition(name, ">=", _typical(self._question, name))
        review.set_objective(constraints=(*present, added))


class _ConstraintFields:
    def __init__(self, question: Question, position: int) -> None:
        self._question, self._position = question, position
        number = f" {position + 1}" if position else ""
        self._output = Control(
            mui.Select(label=f"Constraint{number} on", width=140, **SMALL), self._retarget
        )
        self._side = Control(
            mui.Select(label=f"Side{number}", options=["at least", "at most"], width=115, **SMALL),
            lambda _: self._edit(),
        )
        self._value = ValueField(question.session, f"Limit{number}", lambda _: self._edit(), 110)
        remove = button("Remove", self._replace, variant="text")
        self.layout = pn.Row(self._output.widget, self._side.widget, self._value.widget, remove)

    def mark(self, constraint: Condition) -> None:
        self._output.show(constraint.output, options=self._question.session.study.outputs)
        self._side.show("at least" if constraint.above else "at most")
        self._value.show(constraint.value)

    def _retarget(self, name: str) -> None:
        self._value.show(_typical(self._question, name))
        self._edit()

    def _edit(self) -> None:
        name, floor = self._output.widget.value, self._side.widget.value == "at least"
        self._replace(Condition(name, ">=" if floor else "<=", self._value.value))

    def _replace(self, *constraint: Condition) -> None:
        review, k = self._question.review, self._position
        present = review.objective.constraints
        review.set_objective(constraints=(*present[:k], *constraint, *present[k + 1 :]))


def _typical(question: Question, output: str) -> float:
    values = question.session.study.dataset.table[output].values[question.map.response.rows]
    values = values[np.abs(values) <= limits.MAGNITUDE]
    return round_to_spread(np.median(values), values) if len(values) else 0.0
