"""Bringing a study up to a number of runs: from a plan, and then towards an objective."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from ridge_explorer.data.domain import PlanKind
from ridge_explorer.errors import InputError
from ridge_explorer.solvers.ledger import PLANNED, PROPOSED, Ledger
from ridge_explorer.solvers.pool import Pool
from ridge_explorer.solvers.run import Run
from ridge_explorer.solvers.standing import standing
from ridge_explorer.study.decisions import Design
from ridge_explorer.study.named_objective import NamedObjective, stored_search
from ridge_explorer.study.results import design_key, designs_in
from ridge_explorer.study.study import Study

_HOPELESS = 10
"""After this many failures and no success, the solver is more likely at fault than the designs."""


@dataclass
class Campaign:
    ledger: Ledger
    pool: Pool
    seed: int
    kind: PlanKind
    say: Callable[[str], None]
    _saved: int = 0

    def sample(self, total: int) -> None:
        self._run_waiting(total)
        if (count := total - self.ledger.n_runs) > 0:
            self.ledger.expect(PLANNED, partial(self._plan, count))
            self._run_waiting(total)

    def optimize(self, wanted: NamedObjective, total: int, initial: int, batch: int) -> None:
        ledger = self.ledger
        planned = [run for run in ledger.waiting if run.label == PLANNED]
        ledger.withdraw(planned[max(initial - ledger.n_runs, 0) :])
        self._run_waiting(total)
        if (count := min(initial, total) - ledger.n_runs) > 0:
            ledger.expect(PLANNED, partial(self._new_in_plan, count))
            self._run_waiting(total)
        while (count := min(batch, total - ledger.n_runs)) > 0:
            self._check(wanted, bool(self.pool.finished) and ledger.n_runs >= _HOPELESS)
            ledger.expect(PROPOSED, partial(self._proposals, count))
            if not ledger.waiting:
                self.say("There is no design left to try.")
                break
            self._run_waiting(total)
        self._check(wanted, True)

    def save(self) -> None:
        """Put every finished run in the study file."""
        fresh = self.pool.finished[self._saved :]
        self.ledger.add(fresh)
        self._saved += len(fresh)

    def _run_waiting(self, total: int) -> None:
        ledger = self.ledger
        waiting = ledger.waiting[: max(total - ledger.n_runs, 0)]
        runs = [
            Run(int(run.id or 0), ledger.inputs.typed(run.inputs), ledger.home) for run in waiting
        ]
        for _ in self.pool.run(runs):
            self.save()

    def _plan(self, count: int, study: Study | None) -> list[Design]:
        after = study.document.next_run_id - 1 if study else 0
        designs = self.ledger.inputs.designs(count, self.seed, self.kind, after)
        return [Design(PLANNED, design) for design in designs]

    def _new_in_plan(self, count: int, study: Study | None) -> Sequence[Design]:
        """If every input is discrete, a plan can hold a design twice."""
        known = (
            [*designs_in(study.dataset), *(r.inputs for r in study.document.proposed)]
            if study
            else []
        )
        plan = {design_key(run.inputs): run for run in self._plan(count, study)}
        taken = {*map(design_key, known)}
        return [run for key, run in plan.items() if key not in taken]

    def _proposals(self, count: int, study: Study | None) -> Sequence[Design]:
        assert study
        if study.outputs:
            self.say(f"{self.ledger.n_runs:,} runs. {standing(study)}")
            try:
                return stored_search(study).runs_towards(count)
            except InputError as error:
                self.say(f"The next runs follow a plan, as none could be proposed: {error}")
        return self._new_in_plan(count, study)

    def _check(self, wanted: NamedObjective, give_up: bool) -> None:
        """Refuse to spend runs on an objective that the solver does not give."""
        study = self.ledger.study
        assert study
        table, lacking = study.dataset.table, wanted.subjects
        if any(np.isfinite(table[name].values).any() for name in study.outputs):
            study = wanted.stored_in(study)
            table, names = study.dataset.table, stored_search(study).analyses
            lacking = [name for name in names if np.isnan(table[name].values).all()]
        if give_up and lacking:
            raise InputError(
                f"All {table.n_rows:,} runs failed to give {lacking[0]}, so there is no optimum."
            )
