"""An objective as a command line states it, which may be before any run has shown the outputs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ridge_explorer.data.names import Lookup, listing
from ridge_explorer.errors import InputError
from ridge_explorer.study.decisions import Condition, Objective, SecondObjective
from ridge_explorer.study.designs import Search
from ridge_explorer.study.edits import set_objective
from ridge_explorer.study.study import Study


@dataclass(frozen=True)
class Aim:
    output: str
    objective: Objective

    @classmethod
    def stated(
        cls, minimize: Sequence[str], maximize: Sequence[str], limits: Sequence[str]
    ) -> "Aim | None":
        wanted = [SecondObjective(name) for name in minimize]
        wanted += [SecondObjective(name, maximise=True) for name in maximize]
        if len(wanted) > 2 or len({each.output for each in wanted}) < len(wanted):
            raise InputError("Name at most two outputs, each to minimize or maximize, not both.")
        if not wanted:
            if limits:
                raise InputError("Limits need an objective. Name one to --minimize or --maximize.")
            return None
        constraints, second = tuple(map(Condition.parse, limits)), next(iter(wanted[1:]), None)
        return cls(wanted[0].output, Objective(wanted[0].maximise, constraints, second=second))

    @property
    def outputs(self) -> list[str]:
        named = self.objective.second, *self.objective.constraints
        return list(dict.fromkeys([self.output, *(each.output for each in named if each)]))

    def lacking(self, outputs: Sequence[str]) -> list[str]:
        find = Lookup(outputs)
        return [name for name in self.outputs if not find(name)]

    def check(self, outputs: Sequence[str]) -> None:
        if lacking := self.lacking(outputs):
            raise InputError(
                f"'{lacking[0]}' is not an output. The outputs are: {listing(outputs, 30)}."
            )

    def stored_in(self, study: Study) -> Study:
        """The study with this objective, about its output. Inputs that it locks stay locked."""
        self.check(study.outputs)
        find, old = Lookup(study.outputs), self.objective
        output = str(find(self.output))
        second = old.second and replace(old.second, output=str(find(old.second.output)))
        constraints = tuple(replace(c, output=str(find(c.output))) for c in old.constraints)
        changes = {"maximise": old.maximise, "constraints": constraints, "second": second}
        return replace(study.apply(set_objective, output, **changes), output=output)


def stored_search(study: Study) -> Search:
    """The objective that a study has for its chosen output."""
    return study.search(study.document.asked(study.output).objective)
