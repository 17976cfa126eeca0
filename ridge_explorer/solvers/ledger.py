"""The study file of a command that makes runs: what is waiting, and each result as it comes."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from ridge_explorer.data.names import listing
from ridge_explorer.errors import InputError
from ridge_explorer.models.inputs import Inputs
from ridge_explorer.models.outputs import Result
from ridge_explorer.solvers.run import forget, recorded, set_aside
from ridge_explorer.study import batches, built_in, edits
from ridge_explorer.study.decisions import Design
from ridge_explorer.study.disk import locked, remove_drafts, write_atomically
from ridge_explorer.study.named_objective import NamedObjective
from ridge_explorer.study.results import begun, designs_in, with_results
from ridge_explorer.study.shared_file import SharedFile
from ridge_explorer.study.study import Study

PLANNED, PROPOSED = "Planned run", "Proposed by optimize"


def is_claimed(run: Design) -> bool:
    """Whether `sample` or `optimize` will make this pending run. Any other is someone else's."""
    return run.label in (PLANNED, PROPOSED)


class Ledger:
    """A study needs a run, so `study` is None, and there is no file, until the first result.

    `home` holds the runs' folders, and the records of results that the file does not have yet.
    `model` is the name of the solver, if that is a built-in model.
    """

    def __init__(
        self,
        path: Path,
        inputs: Inputs,
        wanted: NamedObjective | None,
        model: str | None,
        seed: int,
    ) -> None:
        self.path, self.inputs, self._wanted, self._model, self._seed = (
            path,
            inputs,
            wanted,
            model,
            seed,
        )
        self.home = path.absolute().with_name(f"{path.name}.runs")
        self.study: Study | None = None
        self._file, self._plan, self._owner = SharedFile(path), tuple[Design, ...](), ""

    @property
    def n_runs(self) -> int:
        return self.study.dataset.table.n_rows if self.study else 0

    @property
    def waiting(self) -> list[Design]:
        pending = self.study.document.proposed if self.study else self._plan
        return list(filter(is_claimed, pending))

    def resume(self, say: Callable[[str], None]) -> None:
        """Take up an existing study, if it is of the same problem."""
        with locked(self.path):
            remove_drafts(self.path)
        study = self._file.read() if self.path.exists() else None
        if study:
            self._check_same_problem(study)
        # What an earlier study of this name left behind must not pass for this one's results.
        if (mark := self.home / "study-id").exists():
            self._owner = mark.read_text(errors="replace")
            if not study or study.document.id != self._owner:
                set_aside(self.home)
        self.home.mkdir(exist_ok=True)
        if study:
            self.study = study
            self._recover()
            self.change(lambda study: self._with_bounds(study, say))

    def expect(self, label: str, find: Callable[[Study | None], Sequence[Design]]) -> None:
        """Number the runs that `find` gives for the study as it is now, and mark them pending."""

        def numbered(study: Study | None) -> tuple[Design, ...]:
            runs = enumerate(find(study), study.document.next_run_id if study else 1)
            return tuple(
                replace(run, label=label, inputs=self.inputs.typed(run.inputs), id=k)
                for k, run in runs
            )

        if self.study:
            self.change(lambda s: s.apply(replace, proposed=s.document.proposed + numbered(s)))
        else:
            self._plan = numbered(None)
            self._recover()

    def withdraw(self, runs: Sequence[Design]) -> None:
        if runs:
            self.change(lambda study: study.apply(batches.discard, {run.id for run in runs}))

    def add(self, results: Sequence[Result]) -> None:
        if results:
            self.study = self.study or self._begun(min(results, key=lambda run: run.id))
            self.change(lambda study: study.apply(with_results, results))
        for result in results:
            forget(result, self.home)

    def change(self, edit: Callable[[Study], Study]) -> None:
        with self._held() as study:
            self.study = study = self._with_objective(edit(self._with_objective(study)))
            self._file.write(study)
        if self._owner != study.document.id:
            write_atomically(self.home / "study-id", study.document.id.encode())
            self._owner = study.document.id

    @contextmanager
    def _held(self) -> Iterator[Study]:
        assert self.study
        with locked(self.path):
            study = self._file.read() if self.path.exists() else self.study
            if study.document.id != self.study.document.id:
                raise InputError(f"{self.path} was replaced by another study during the runs.")
            yield study

    def _begun(self, first: Result) -> Study:
        document = begun(self.path.stem, self.inputs, self._plan, first)
        document = edits.set_settings(document, seed=self._seed)
        document = built_in.mark(document, self._model) if self._model else document
        return Study(document, next(iter(document.dataset.outputs), None))

    def _with_objective(self, study: Study) -> Study:
        """About the objective, or else about an output that has numbers, so that it can open."""
        if self._wanted:
            with suppress(InputError):  # Later runs may have the outputs that it names.
                return self._wanted.stored_in(study)
        table = study.dataset.table
        names = filter(None, [study.output, *study.outputs])
        usable = (name for name in names if np.isfinite(table[name].values).sum() > 1)
        return replace(study, output=next(usable, study.output))

    def _recover(self) -> None:
        """Add the results that a killed command had finished and not yet saved."""
        waiting = {run.id: run.inputs for run in self.waiting}
        self.add([run for run in recorded(self.home) if waiting.get(run.id) == run.inputs])
        saved = {*self.study.dataset.ids.tolist()} if self.study else ()
        for run in recorded(self.home):
            if run.id in saved:
                forget(run, self.home)

    def _check_same_problem(self, study: Study) -> None:
        data, advice = study.dataset, "Save under another name to begin a new study."
        if {*data.inputs} != {*self.inputs.names}:
            raise InputError(
                f"{self.path} has the inputs {listing(data.inputs)}, "
                f"not {listing(self.inputs.names)}. {advice}"
            )
        if built_in.model_of(data) not in (None, self._model):
            raise InputError(f"{self.path} holds runs of {built_in.model_of(data)}. {advice}")
        same = {name for name, old in data.bounds.items() if old == self.inputs.bounds.get(name)}
        changed = {*data.inputs} - same
        for row, design in enumerate(designs_in(data) if changed else ()):
            if row not in data.left_out_rows and (names := changed & self.inputs.outside(design)):
                raise InputError(
                    f"Run {data.labels[row]} of {self.path} has {min(names)} = "
                    f"{design[min(names)]}, which these bounds rule out. {advice}"
                )

    def _with_bounds(self, study: Study, say: Callable[[str], None]) -> Study:
        old, new = study.dataset.bounds, self.inputs.bounds
        if changed := [name for name in study.inputs if old.get(name) != new.get(name)]:
            say(f"{self.path} takes the new bounds of {listing(changed)}, which hold all its runs.")
            study = study.apply(edits.set_dataset, bounds=new)
        outside = {run.id for run in self.waiting if self.inputs.outside(run.inputs)}
        return study.apply(batches.discard, outside)
