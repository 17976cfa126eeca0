"""How the real runs stand against an objective. It takes the table alone, and no model."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ridge_explorer.data.writing import text_like
from ridge_explorer.numerics.arrays import Array, Indices, Mask
from ridge_explorer.study.designs import Search
from ridge_explorer.study.history import results


@dataclass(frozen=True, eq=False)
class Standing:
    """Arrays have an entry for each row of the table, and `values` a column for each objective.

    `best` are the rows of the best feasible run or of the Pareto front. A run that is neither
    `done` nor `failed` is left out. `batch_ends` counts the runs up to the end of each batch.
    """

    outputs: tuple[str, ...]
    headings: tuple[str, ...]
    labels: Sequence[str]
    values: Array
    done: Mask
    failed: Mask
    feasible: Mask
    best: Indices
    best_so_far: Array
    """The best feasible value of the first objective up to each run, or NaN if there is none."""
    batch_ends: Indices
    sentence: str


def standing(search: Search) -> Standing:
    document, objective = search.document, search.objective
    data, history = document.dataset, search.history
    outputs = tuple(criterion.output for criterion in history.objectives)
    values = np.column_stack([results(document, output) for output in outputs])
    rows, sign = np.arange(len(values)), -1 if objective.maximise else 1
    done, feasible = (
        np.isin(rows, history.rows[history.done]),
        np.isin(rows, search.feasible_runs()),
    )
    so_far = sign * np.fmin.accumulate(np.where(feasible, sign * values[:, 0], np.nan))
    ends = np.cumsum([len(batch.ids) for batch in data.batches])
    sentence = best_sentence(search)
    if len(ends) > 1 and feasible.any():
        sentence += f" {_last_batch(search, so_far, ends)}"
    return Standing(
        outputs=outputs,
        headings=tuple(map(data.heading, outputs)),
        labels=data.labels,
        values=values,
        done=done,
        failed=~done & ~np.isin(rows, data.left_out_rows),
        feasible=feasible,
        best=search.best_runs(),
        best_so_far=so_far,
        batch_ends=ends,
        sentence=sentence,
    )


def best_sentence(search: Search) -> str:
    """The best real run, or the size of the Pareto front, and what was asked of it."""
    data, objective, best = search.document.dataset, search.objective, search.best_runs()
    frozen = {*search.document.frozen} & {*search.domain.names} - {*objective.locked}
    asked = {
        "constraints": objective.constraints,
        "locks": objective.locked,
        "frozen inputs": frozen,
    }
    met = " and ".join(f"the {what}" for what, stated in asked.items() if stated)
    if not len(best):
        return f"No real run meets {met}." if met else "No real run has both outputs."
    if objective.second:
        which, verb = f" that meet {met}" if met else "", "are" if len(best) > 1 else "is"
        return f"Of the real runs{which}, {len(best):,} {verb} on the Pareto front."
    which, column = f" that meets {met}" if met else "", data.table[str(search.main.output)]
    value = text_like(column.cell(best[0]), column)
    return f"The best real run{which} is {data.labels[best[0]]}, with {value}."


def _last_batch(search: Search, so_far: Array, ends: Indices) -> str:
    name, before = f"Batch {len(ends)}", so_far[ends[-2] - 1]
    if not (new := int(np.sum(search.best_runs() >= ends[-2]))):
        return f"{name} has not {'added to' if search.objective.second else 'improved on'} it."
    if search.objective.second:
        return f"{name} added {new:,}."
    if np.isnan(before):
        return f"{name} gave the first."
    return f"{name} improved it by {abs(so_far[-1] - before):.3g}."
