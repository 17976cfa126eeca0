"""An objective as a command line states it, which may be before any run has shown the outputs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ridge_explorer.errors import InputError
from ridge_explorer.study import arguments
from ridge_explorer.study.decisions import Condition, Objective
from ridge_explorer.study.designs import Search
from ridge_explorer.study.edits import set_objective
from ridge_explorer.study.study import Study


@dataclass(frozen=True)
class NamedObjective:
    """Whatever can be refused without knowing the outputs is refused at once."""

    minimize: Sequence[str]
    maximize: Sequence[str]
    constraints: Sequence[str]

    def __post_init__(self) -> None:
        if len(self.objectives) > min(2, len({*self.objectives})):
            raise InputError("Name at most two outputs, each to minimize or maximize, not both.")
        if self.constraints and not self.objectives:
            raise InputError("Constraints need an objective. Name one to --minimize or --maximize.")
        Objective(constraints=tuple(map(Condition.parse, self.constraints)))

    @property
    def objectives(self) -> list[str]:
        return [*self.minimize, *self.maximize]

    @property
    def subjects(self) -> list[str]:
        return [*self.objectives, *arguments.subjects(self.constraints)]

    def stored_in(self, study: Study) -> Study:
        """The study with this objective, about its output. Inputs that it locks stay locked."""
        study = study.knowing(self.subjects)
        found, output = arguments.objective(
            study.dataset, self.minimize, self.maximize, self.constraints
        )
        changes = {name: getattr(found, name) for name in ("maximise", "constraints", "second")}
        return replace(study.apply(set_objective, output, **changes), output=output)


def stored_search(study: Study) -> Search:
    """The objective that a study has for its chosen output."""
    return study.search(study.document.asked(study.output).objective)
