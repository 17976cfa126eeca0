"""The fields for a list of conditions on outputs."""

from collections.abc import Callable

import numpy as np
import panel as pn
import panel_material_ui as mui

from ridge_explorer import limits
from ridge_explorer.state.session import Session
from ridge_explorer.study.decisions import Condition, Sign
from ridge_explorer.ui.design.fields import ValueField, round_for_display
from ridge_explorer.ui.design.question import Question
from ridge_explorer.ui.parts import toolbar
from ridge_explorer.ui.wiring import SMALL, Control, button, name_select

Conditions = tuple[Condition, ...]

CONSTRAINT_SIDES: dict[str, Sign] = {"at least": ">=", "at most": "<="}
EVENT_SIDES: dict[str, Sign] = {"above": ">", "below": "<"}


class ConditionFields:
    """`add` is a button and `layout` has the fields. `noun` is what one condition is called."""

    def __init__(
        self,
        session: Session,
        noun: str,
        sides: dict[str, Sign],
        change: Callable[[Conditions], None],
        fewest: int = 0,
    ) -> None:
        self.session, self.noun, self.sides, self.change = session, noun, sides, change
        self.conditions: Conditions = ()
        self._fewest, self._rows = fewest, list[_Row]()
        self.add, self.layout = button(f"Add a {noun}", self._add, variant="text"), toolbar()

    def show(self, conditions: Conditions) -> None:
        self.conditions = conditions
        self.add.disabled = len(conditions) >= limits.CONSTRAINTS
        while len(self._rows) < len(conditions):
            self._rows.append(_Row(self, len(self._rows)))
            self.layout.append(self._rows[-1].layout)
        for position, fields in enumerate(self._rows):
            fields.layout.visible = position < len(conditions)
            if fields.layout.visible:
                fields.show(conditions[position], removable=len(conditions) > self._fewest)
        self.layout.visible = bool(conditions)

    def typical(self, output: str) -> float:
        values = self.session.study.dataset.table[output].values[self.session.analysis.runs.rows]
        values = values[np.abs(values) <= limits.MAGNITUDE]
        return round_for_display(np.median(values), values) if len(values) else 0.0

    def _add(self) -> None:
        session = self.session
        taken = {session.output, *(condition.output for condition in self.conditions)}
        name = next((name for name in session.study.outputs if name not in taken), session.output)
        sign = next(iter(self.sides.values()))
        self.change((*self.conditions, Condition(name, sign, self.typical(name))))


class _Row:
    def __init__(self, owner: ConditionFields, position: int) -> None:
        self._owner, self._position = owner, position
        number = f" {position + 1}" if position else ""
        output = name_select(f"{owner.noun.capitalize()}{number} on", 140)
        self._output = Control(output, self._retarget)
        side = mui.Select(label=f"Side{number}", options=list(owner.sides), width=115, **SMALL)
        self._side = Control(side, lambda _: self._edit())
        session = owner.session
        self._value = ValueField(session, f"Limit{number}", lambda _: self._edit(), 110)
        self._remove = button("Remove", self._replace, variant="text")
        self.layout = pn.Row(output, side, self._value.widget, self._remove)

    def show(self, condition: Condition, removable: bool) -> None:
        self._output.show(condition.output, options=self._owner.session.study.outputs)
        self._side.show(list(self._owner.sides)[not condition.above])
        self._value.show(condition.value)
        self._remove.visible = removable

    def _retarget(self, name: str) -> None:
        self._value.show(self._owner.typical(name))
        self._edit()

    def _edit(self) -> None:
        sign = self._owner.sides[self._side.widget.value]
        self._replace(Condition(self._output.widget.value, sign, self._value.value))

    def _replace(self, *condition: Condition) -> None:
        present, k = self._owner.conditions, self._position
        self._owner.change((*present[:k], *condition, *present[k + 1 :]))


def constraint_fields(question: Question) -> ConditionFields:
    """For the objective's constraints, which every tab shares."""

    def change(constraints: Conditions) -> None:
        question.review.set_objective(constraints=constraints)

    return ConditionFields(question.session, "constraint", CONSTRAINT_SIDES, change)
