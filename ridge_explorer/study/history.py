"""A study's runs as a search for further ones sees them, without fitting any model."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from ridge_explorer import limits
from ridge_explorer.data.domain import Value
from ridge_explorer.data.names import level_key
from ridge_explorer.design.history import Criterion, History
from ridge_explorer.design.space import Locked, Space
from ridge_explorer.errors import InputError
from ridge_explorer.numerics.arrays import Array
from ridge_explorer.study.analysis import Analysis
from ridge_explorer.study.decisions import Objective
from ridge_explorer.study.document import Document


def every_run(document: Document, main: Analysis) -> Analysis:
    """An analysis in which no run has failed, so that its domain holds all that was tried."""
    data, output = document.dataset, str(main.output)
    values = results(document, output)
    if np.isfinite(values).all():
        return main

    def filled() -> Analysis:
        ones = replace(data.table[output], values=np.ones(len(values)), text=None)
        columns = tuple(ones if c.name == output else c for c in data.table.columns)
        roles = {name: role for name, role in data.roles.items() if role.kind != "gradient"}
        dataset = replace(data, table=replace(data.table, columns=columns), roles=roles)
        settings = replace(document.settings, failed=None)
        return Analysis(replace(document, dataset=dataset, settings=settings), output)

    return main.cache.get(("every run", output, *data.inputs), filled)


def results(document: Document, output: str) -> Array:
    """An output's column, with NaN for each failed run."""
    values = document.dataset.table[output].values
    done = (np.abs(values) <= limits.MAGNITUDE) & (values != document.settings.failed)
    return np.where(done, values, np.nan)


def held_inputs(analysis: Analysis, locked: Mapping[str, Value], frozen: Sequence[str]) -> Locked:
    """The locked inputs at their values, and any other frozen ones at their centres."""
    domain = analysis.domain
    point = analysis.point_of({**analysis.inputs_at(domain.centre), **locked})
    names = np.array(domain.names)[domain.owners]
    held = np.isin(names, list(locked)) | (np.isin(names, frozen) & ~domain.derived)
    return {k: point[k] for k in np.flatnonzero(held).tolist()}


def history(document: Document, objective: Objective, analysis: Analysis) -> History:
    """`analysis` is `every_run` of the objective's own output."""
    data, domain, rows = document.dataset, analysis.domain, analysis.runs.rows
    objectives = [Criterion(str(analysis.output), -1 if objective.maximise else 1)]
    if second := objective.second:
        objectives.append(Criterion(second.output, -1 if second.maximise else 1))
    stated = [
        Criterion(c.output, -1 if c.above else 1, c.value, strict="=" not in c.sign)
        for c in objective.constraints
    ]
    columns, left_out = (data.table[name] for name in domain.names), np.array(data.left_out_rows)
    others = domain.normalise(domain.read(columns, left_out.astype(np.intp)))
    pending = analysis.normalise([run.inputs for run in document.proposed])
    sizes = [len(batch.ids) for batch in data.batches]
    return History(
        Space(domain, held_inputs(analysis, objective.locked, document.frozen)),
        rows,
        analysis.samples[0],
        np.repeat(np.arange(len(sizes)), sizes)[rows],
        {c.output: results(document, c.output)[rows] for c in (*objectives, *stated)},
        pending[np.isfinite(pending).all(axis=1)],
        others[np.isfinite(others).all(axis=1)],
        tuple(objectives),
        tuple(stated),
    )


def gradients(everything: Analysis, analyses: Iterable[Analysis]) -> dict[str, Array]:
    """By output that has any, a row for each of `everything`'s runs, in the output's own units."""
    found, rows = {}, everything.runs.rows
    for analysis in analyses:
        with suppress(InputError):  # Nearly every run has failed.
            runs = analysis.runs
            if runs.gradients is not None and runs.domain == everything.runs.domain:
                rates = analysis.in_units(analysis.samples[1])[:, None] ** analysis.model.log
                slopes = found[str(analysis.output)] = np.full(
                    (len(rows), runs.domain.size), np.nan
                )
                slopes[np.searchsorted(rows, runs.rows)] = runs.gradients * rates
    return found


def locks_an_untried_value(analysis: Analysis, locked: Mapping[str, Value]) -> bool:
    """Whether an input that is the same in every run is locked at something else."""
    usual = analysis.inputs_at(analysis.runs.domain.centre)
    constants = locked.keys() & set(analysis.runs.constant)
    return any(level_key(locked[name]) != level_key(usual[name]) for name in constants)
