"""Designs along the Pareto front that the models predict for two objectives."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from ridge_explorer import limits
from ridge_explorer.design.optimum import Infeasible
from ridge_explorer.design.trade_off import pareto_front
from ridge_explorer.errors import InputError
from ridge_explorer.progress import track
from ridge_explorer.study.decisions import Condition, Design, Objective, SecondObjective
from ridge_explorer.study.designs import predicted
from ridge_explorer.study.study import Study

_DESIGNS, _SAME = 7, 1e-4


def predicted_front(study: Study, objective: Objective, second: SecondObjective) -> list[Design]:
    """Each objective's own optimum, and the first's with the second held at levels in between.

    None is beaten by another in both. They are in order, from the best in the first objective.
    """
    search = study.search(objective)
    analyses, alone = list(search.analyses.values()), replace(search.objective, second=None)
    if len(alone.constraints) == limits.CONSTRAINTS:
        raise InputError("A second objective takes the place of one constraint here. Remove one.")
    other = replace(alone, maximise=second.maximise)
    ends = [*study.search(alone).optimum(), *study.search(other, second.output).optimum()]
    designs = predicted(ends, analyses)
    worst, best = (design.predictions[second.output][0] for design in designs)
    for level in track(np.linspace(worst, best, _DESIGNS)[1:].tolist(), "Tracing the front"):
        held = Condition(second.output, ">=" if second.maximise else "<=", level)
        with suppress(Infeasible):
            designs += study.search(
                replace(alone, constraints=(*alone.constraints, held))
            ).optimum()
    designs, pair = predicted(designs, analyses), (str(study.output), second.output)
    values = np.array([[design.predictions[name][0] for name in pair] for design in designs])
    spans = [
        np.ptp(a.in_units(a.samples[1])) or 1.0 for a in map(search.analyses.__getitem__, pair)
    ]
    signs = np.where([objective.maximise, second.maximise], -1, 1)
    # Rounded, so that two that differ only by the optimiser's tolerance count as one.
    front = pareto_front(np.round((values - values[0]) * signs / spans / _SAME))
    return [replace(designs[k], label=f"{search.label} ({n})") for n, k in enumerate(front, 1)]
