"""Everything that a user owns in a study. `edits` has the functions that revise it."""

import secrets
from dataclasses import dataclass, field

from ridge_explorer import limits
from ridge_explorer.errors import InputError
from ridge_explorer.study.dataset import Dataset
from ridge_explorer.study.decisions import Design, Questions
from ridge_explorer.study.settings import ModelSettings, Settings


def new_id() -> str:
    return secrets.token_hex(6)


@dataclass(frozen=True, eq=False)
class Document:
    """`models` and `questions` are by output, and lack an output that has the defaults.

    `proposed` are runs that await their results. `tested` has what was predicted for runs before
    their results were known, and holds a batch's proposals from when its first result is added.
    `tolerances` are the standard deviations of inputs' scatter.
    """

    title: str
    dataset: Dataset
    settings: Settings = field(default_factory=Settings)
    models: dict[str, ModelSettings] = field(default_factory=dict)
    questions: dict[str, Questions] = field(default_factory=dict)
    frozen: tuple[str, ...] = ()
    tolerances: dict[str, float] = field(default_factory=dict)
    pinned: tuple[Design, ...] = ()
    proposed: tuple[Design, ...] = ()
    tested: tuple[Design, ...] = ()
    notes: str = ""
    id: str = field(default_factory=new_id)

    def __post_init__(self) -> None:
        limits.at_most(len(self.notes), limits.NOTE_CHARACTERS, "characters in the notes")
        limits.at_most(len(self.pinned), limits.DESIGNS, "pinned designs")
        for name, sd in self.tolerances.items():
            if not 0 <= sd <= limits.MAGNITUDE:
                raise InputError(f"The standard deviation of {name} must be 0 or more, not {sd:g}.")

    def model(self, output: str | None) -> ModelSettings:
        return self.models.get(output or "", ModelSettings())

    def asked(self, output: str | None) -> Questions:
        return self.questions.get(output or "", Questions())

    @property
    def next_run_id(self) -> int:
        return 1 + max([int(self.dataset.ids.max()), *(run.id or 0 for run in self.proposed)])
