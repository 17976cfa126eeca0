"""The fields that state what is sought: the objectives, constraints and locked inputs."""

from functools import partial

import numpy as np
import panel as pn
import panel_material_ui as mui

from ridge_explorer.data.domain import Value
from ridge_explorer.errors import InputError
from ridge_explorer.study.decisions import SecondObjective
from ridge_explorer.ui.design.conditions import constraint_fields
from ridge_explorer.ui.design.fields import ValueField
from ridge_explorer.ui.design.question import Question
from ridge_explorer.ui.number_field import parse_number
from ridge_explorer.ui.parts import hint, toolbar
from ridge_explorer.ui.wiring import SMALL, Control, button, name_select

_NONE = -1
_MEANING = """A second objective turns the one best design into a Pareto front.
A constraint keeps an output above or below a limit, at first the runs' median.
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
        self._sense = Control(name_select("Objective", 160), lambda k: change(maximise=k == 1))
        self._second = Control(name_select("Second objective"), self._set_second)
        self._seconds: list[SecondObjective] = []
        self._near = Control(
            mui.Switch(label="Stay near the runs", **SMALL), lambda on: change(near_runs=on)
        )
        self._yield = Control(mui.TextInput(label="Yield %", width=100, **SMALL), self._set_yield)
        self._conditions = constraint_fields(question)
        senses = self._sense.widget, self._second.widget
        self.widgets = [*senses, self._conditions.add, self._near.widget, hint(_MEANING)]
        self.constraints, self.min_yield = self._conditions.layout, self._yield.widget

    def mark(self, shown: bool = True, near_runs: bool = True) -> None:
        objective, output = self._question.review.objective, self._question.session.output
        others = (name for name in self._question.session.study.outputs if name != output)
        seconds = self._seconds = [
            SecondObjective(n, most) for n in others for most in (False, True)
        ]
        options = {
            f"{'Most' if s.maximise else 'Least'} {s.output}": k for k, s in enumerate(seconds)
        }
        chosen = seconds.index(objective.second) if objective.second in seconds else _NONE
        self._second.show(chosen, options={"None": _NONE} | options)
        self._sense.show(
            int(objective.maximise), options={f"Least {output}": 0, f"Most {output}": 1}
        )
        self._near.show(objective.near_runs)
        self._yield.show(f"{100 * objective.min_yield:.10g}" if objective.min_yield else "")
        self._conditions.show(objective.constraints)
        hidden = [self._second.widget] * (not seconds) + [self._near.widget] * (not near_runs)
        for widget in self.widgets:
            widget.visible = shown and widget not in hidden
        self.constraints.visible = shown and bool(objective.constraints)

    def _set_second(self, position: int) -> None:
        second = None if position == _NONE else self._seconds[position]
        self._question.review.set_objective(second=second)

    def _set_yield(self, text: str) -> None:
        try:
            text = text.strip().removesuffix("%")
            wanted = parse_number(text, "The yield") / 100 if text else None
        except InputError as error:
            self._question.session.refuse(str(error))
        else:
            self._question.review.set_objective(min_yield=wanted)
