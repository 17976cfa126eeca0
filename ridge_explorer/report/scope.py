"""What a report is about: the questions that the study holds, and the outputs that they name."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from ridge_explorer.data.digits import Digits, significant
from ridge_explorer.data.domain import Value
from ridge_explorer.design.risk import Probability
from ridge_explorer.errors import InputError
from ridge_explorer.progress import track
from ridge_explorer.report.markup import joined
from ridge_explorer.study.analysis import Analysis
from ridge_explorer.study.decisions import Condition, Objective, Questions
from ridge_explorer.study.designs import Search
from ridge_explorer.study.history import results
from ridge_explorer.study.probability import probability
from ridge_explorer.study.statements import caution, poor_sentence
from ridge_explorer.study.study import Study

_FEW_OUTPUTS = 6
_SIGNS = {"<": "below", "<=": "at most", ">": "above", ">=": "at least"}

Event = tuple[Condition, ...]


class Scope:
    """`analyses` are of the outputs that matter and have a model, and `unmodelled` says why not.

    `search` is the chosen output's objective, or else the first that another output has.
    """

    def __init__(self, study: Study) -> None:
        self.study, self.document, self.dataset = study, study.document, study.dataset
        ordered = list(dict.fromkeys([study.output, *study.outputs])) if study.output else []
        self.search = next(filter(None, map(self._stated, ordered)), None)
        asked = (self.document.asked(name).event for name in ordered)
        events = (tuple(c for c in event if c.output in study.outputs) for event in asked)
        self.events: list[Event] = list(dict.fromkeys(filter(None, events)))
        named = [*(self.search.analyses if self.search else ()), *ordered[:1]]
        named += [condition.output for event in self.events for condition in event]
        named += ordered if len(ordered) <= _FEW_OUTPUTS else []
        self.outputs = list(dict.fromkeys(map(str, named)))
        self.analyses: dict[str, Analysis] = {}
        self.unmodelled: dict[str, str] = {}
        for name in track(self.outputs, "Fitting the outputs"):
            try:
                study.analysis(name).validation()
                self.analyses[name] = study.analysis(name)
            except InputError as error:
                self.unmodelled[name] = str(error)

    def _stated(self, output: str | None) -> Search | None:
        """The default objective counts only if it was set, or if designs were found for it."""
        document, asked = self.document, self.document.asked(output)
        search = self.study.search(asked.objective, output)
        made = (*document.pinned, *document.proposed, *document.tested)
        used = any(design.label.startswith(search.label) for design in made)
        chosen = (
            asked.objective != Objective() or document.questions.get(str(output)) == Questions()
        )
        return search if chosen or used else None

    @property
    def objectives(self) -> dict[str, str]:
        """By the output of each objective, "lowest" or "highest"."""
        criteria = self.search.history.objectives if self.search else ()
        return {c.output: "lowest" if c.sign > 0 else "highest" for c in criteria}

    @cached_property
    def probabilities(self) -> dict[Event, Probability | str]:
        """Each event's probability, or why it has none."""
        found: dict[Event, Probability | str] = {}
        for event in self.events:
            try:
                found[event] = probability([(c, self.study.analysis(c.output)) for c in event])
            except InputError as error:
                found[event] = str(error)
        return found

    def caution(self, outputs: Iterable[str]) -> str:
        """A sentence if any of these outputs' models is poor, or cannot even be tested."""
        names = dict.fromkeys(outputs)
        return poor_sentence(
            [n for n in names if n in self.unmodelled or caution([self.analyses[n]])]
        )

    def digits(self, name: str, values: Iterable[Value] = ()) -> Digits:
        """For a column's numbers, so that its runs and these values can be told apart."""
        numbers = (x for x in values if not isinstance(x, str))
        return Digits.telling_apart(numbers, *self.range_of(name))

    def range_of(self, name: str) -> tuple[float, float]:
        """The least and greatest number in the runs that count, or NaN if there is none."""
        table = self.dataset.table
        if name not in table.names:
            return np.nan, np.nan
        values = results(self.document, name) if name in self.study.outputs else table[name].values
        values = np.delete(values, self.dataset.left_out_rows)
        known = values[np.isfinite(values)]
        return (float(known.min()), float(known.max())) if len(known) else (np.nan, np.nan)

    def range_text(self, name: str) -> str:
        ends = self.range_of(name)
        return " to ".join(map(self.digits(name), ends)) if np.isfinite(ends).all() else ""

    def unit(self, name: str) -> str:
        """With a space before it, or nothing."""
        table = self.dataset.table
        return f" {table[name].unit}" if name in table.names and table[name].unit else ""

    def heading(self, name: str) -> str:
        return self.dataset.heading(name) if name in self.dataset.table.names else name

    def graded(self, output: str) -> str:
        """The heading of an output's predictions, which says if its model is poor."""
        return self.heading(output) + " ⚠ poor model" * bool(self.caution([output]))

    def amount(self, name: str, value: Value) -> str:
        """A column's value with its unit."""
        return (value if isinstance(value, str) else self.digits(name)(value)) + self.unit(name)

    def limit(self, condition: Condition) -> str:
        """Such as "at most 250 MPa"."""
        value = significant(condition.value, 12)
        return f"{_SIGNS[condition.sign]} {value}{self.unit(condition.output)}"

    def in_words(self, conditions: Iterable[Condition], verb: str = "") -> str:
        return joined(" ".join(filter(None, [c.output, verb, self.limit(c)])) for c in conditions)
