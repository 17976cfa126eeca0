"""The best real runs of a study, in words."""

from ridge_explorer.errors import InputError
from ridge_explorer.study.decisions import describe_conditions
from ridge_explorer.study.named_objective import stored_search
from ridge_explorer.study.study import Study


def standing(study: Study, whole: bool = False) -> str:
    """For its stored objective. With `whole`, a line for each best run gives all its values."""
    search, data = stored_search(study), study.dataset
    try:
        rows = search.best_runs().tolist()
    except InputError as error:
        return str(error)
    if not rows:
        constraints = describe_conditions(search.objective.constraints)
        return f"No run is feasible{f': none has {constraints}' if constraints else ''}."

    def values(names: list[str], row: int) -> str:
        cells = zip(names, data.table.cells(names, row), strict=True)
        return ", ".join(f"{n} = {x if isinstance(x, str) else f'{x:.7g}'}" for n, x in cells)

    def described(row: int) -> str:
        outputs = f"run {data.labels[row]}: {values(list(search.analyses), row)}"
        return f"{outputs}, at {values(data.inputs, row)}" if whole else outputs

    if not search.objective.second:
        return f"The best feasible run is {described(rows[0])}."
    front = f"The Pareto front has {len(rows):,} feasible run{'s' * (len(rows) > 1)}"
    return "\n  ".join([f"{front}:", *map(described, rows)]) if whole else f"{front}."
