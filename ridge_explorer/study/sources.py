"""The ways a study begins: from a DataFrame, files, a saved study, a demo or a built-in model."""

from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ridge_explorer.data.curves import numbered_blocks
from ridge_explorer.data.demos import demo_path
from ridge_explorer.data.domain import PlanKind
from ridge_explorer.data.domain.bounds import is_bounds
from ridge_explorer.data.domain.correlation import is_correlation
from ridge_explorer.data.reading import read_table
from ridge_explorer.data.roles import Role, parse_rows, select_output
from ridge_explorer.data.summaries import parse_summary
from ridge_explorer.data.table import Table, from_frame, join
from ridge_explorer.errors import InputError
from ridge_explorer.models.catalogue import MODELS
from ridge_explorer.models.sampling import sample_model
from ridge_explorer.progress import track
from ridge_explorer.study import built_in, edits
from ridge_explorer.study.arguments import curve_named
from ridge_explorer.study.batches import stacked
from ridge_explorer.study.cache import Cache
from ridge_explorer.study.curve_edits import set_roles, summaries, summarised
from ridge_explorer.study.dataset import Batch, Dataset, RoleWarning
from ridge_explorer.study.disk import File, read_file
from ridge_explorer.study.document import Document
from ridge_explorer.study.roles import Columns, Stated, with_roles
from ridge_explorer.study.saving.file import from_bytes, is_study
from ridge_explorer.study.settings import View
from ridge_explorer.study.study import Study

type Bounds = pd.DataFrame | Mapping[str, Any] | str | Path | None

DEMOS = {"airfoil": "Transonic airfoil", "planted": "Planted ridge"}
DEFAULT_DEMO = "airfoil"
_DEMO_CURVES = {"airfoil": "airfoil_pressure.csv"}
_FIXED_IN_A_STUDY = "inputs", "outputs", "gradients", "curve", "axis", "bounds"
_demos = Cache()


def open_frame(frame: pd.DataFrame, **options: Any) -> Study:
    """A study of a DataFrame with a row for each run.

    Parameters
    ----------
    frame : DataFrame
        The runs, in the inputs' and outputs' own units.
    inputs, outputs, gradients : list of str, or str
        The columns with those roles, as names or in the command line's form, such as "x*".
        Roles that are left out are guessed.
    output : str
        The output that the study's methods are about by default. It may summarise a curve T, as
        "max(T)", "min(T)", "mean(T)" and "T(2.5)" do.
    curve : str or list
        A block of columns that is one output, such as "cp_*", or a list of such blocks. In a long
        table, with a row for each run and position, it is the column of the curve's values.
    axis : str
        The column of a long table that its curves run along, such as "time".
    bounds : DataFrame, dict or path
        A bounds table, or for each input (lower, upper) or a dict of a bounds table's columns.
    correlation : DataFrame or path
        A square table with the inputs' names on both sides. It sets a Gaussian copula.
    exclude : str or list
        Runs to leave out, by name or by row from 1, such as "15:16,40".
    log, dimension, degree
        Model the logarithm of `output`; fix its model's directions; fix its polynomial's degree.
    failed, gradient_units, estimator, seed, n_boot
        As on the command line. `n_boot` is the number of bootstrap replicates.

    Returns
    -------
    Study

    Examples
    --------
    >>> import pandas as pd, ridge_explorer as rx
    >>> runs = pd.DataFrame({"a": [0, 1, 2, 3], "b": [1, 0, 1, 0], "y": [1, 2, 5, 6]})
    >>> rx.open_frame(runs, inputs=["a", "b"], output="y", bounds={"a": (0, 4), "b": (0, 1)})
    <Study 'DataFrame': 4 runs, 2 inputs, outputs y>
    """
    return from_tables("DataFrame", [from_frame(frame)], **options)


def open_files(*paths: str | Path, **options: Any) -> Study:
    """A study of table files, or a saved one.

    Parameters
    ----------
    *paths : str or Path
        Text, Excel, Parquet, NumPy or MATLAB files. Those with the same columns are stacked, others
        are joined side by side, and tables of bounds or correlations are recognised.
    sheet : str, optional
        A workbook's sheet, or the arrays of an .npz or .mat file.
    **options
        Those of `open_frame`.

    Returns
    -------
    Study

    Examples
    --------
    >>> import pathlib, ridge_explorer as rx
    >>> _ = pathlib.Path("runs.csv").write_text("a,b,y\\n0,1,1\\n1,0,2\\n2,1,5\\n3,0,6\\n")
    >>> rx.open_files("runs.csv", inputs="a,b")
    <Study 'runs.csv': 4 runs, 2 inputs, outputs y>
    """
    return from_files([read_file(Path(path)) for path in paths], **options)


def open_study(path: str | Path) -> Study:
    """A saved study, with its models. Opening one runs no code from it and refits nothing.

    Parameters
    ----------
    path : str or Path
        A file that `Study.save`, the app or the command line wrote, in any release.

    Returns
    -------
    Study

    Examples
    --------
    >>> import pandas as pd, ridge_explorer as rx
    >>> runs = pd.DataFrame({"a": [0.0, 0.4, 1.1, 1.5, 2.0], "y": [1.0, 1.8, 3.2, 4.0, 5.0]})
    >>> rx.open_frame(runs, output="y").save("line.ridge")
    >>> rx.open_study("line.ridge").predict({"a": 1.0})["y"].round(6).tolist()
    [3.0]
    """
    return _saved(*read_file(Path(path)))


def from_files(files: Sequence[File], sheet: str | None = None, **options: Any) -> Study:
    if not any(is_study(*file) for file in files):
        return from_tables(", ".join(name for name, _ in files), read(files, sheet), **options)
    fixed = [options.pop(name, None) for name in _FIXED_IN_A_STUDY]
    if len(files) > 1 or sheet or any(option is not None for option in fixed):
        raise InputError("A saved study has its own tables, roles and bounds. Give it alone.")
    study = _saved(*files[0])
    if output := options.pop("output", None):
        on_curve = curve_named(study.dataset, output) or parse_summary(output, study.dataset.curves)
        study = study.on_output(output if on_curve else select_output(study.dataset.table, output))
    return _configured(study, **options)


def read(files: Sequence[File], sheet: str | None = None) -> list[Table]:
    """The files' tables, with those that have the same columns stacked."""
    return stacked([read_table(name, content, sheet) for name, content in track(files, "Reading")])


def from_tables(
    title: str,
    tables: Sequence[Table],
    *,
    inputs: Columns = None,
    outputs: Columns = None,
    output: str | None = None,
    gradients: Columns = None,
    curve: Columns | Sequence[Columns] = None,
    axis: str | None = None,
    bounds: Bounds = None,
    **options: Any,
) -> Study:
    """Join tables side by side and guess the roles not given.

    Tables of bounds and of correlations may be among them.
    """
    pairs = next(filter(is_correlation, tables), None)
    tables = [table for table in tables if table is not pairs]
    ranges = next(filter(is_bounds, tables), None) if bounds is None else _bounds_table(bounds)
    if not (runs := [table for table in tables if table is not ranges]):
        raise InputError("That describes the inputs. Give the table of runs with it.")
    table = join(runs).remarking(*(ranges.remarks if ranges else ()))
    table, guess = with_roles(
        table, Stated(inputs, outputs, output, gradients, curve, axis), ranges
    )
    batch = Batch(title, np.arange(1, table.n_rows + 1))
    warnings = tuple(RoleWarning.about(message, table) for message in guess.warnings)
    document = Document(title, Dataset(table, guess.roles, {}, (batch,), warnings=warnings))
    document = summarised(document if ranges is None else edits.read_in_bounds(document, ranges))
    study = Study(document, next(reversed(document.dataset.outputs), None))
    study = study.on_output(guess.output) if guess.output else study
    study = study.apply(edits.read_in_correlation, pairs) if pairs else study
    study = _configured(study, **options)
    model = study.document.model(study.output)
    view = View(model.dimension, model.degree or View.degree)
    if summary := summaries(study.dataset).get(study.output or ""):
        view = replace(view, tab="curves", curve=summary.curve)
    return replace(study, view=view)


def along(study: Study, axis: str) -> Study:
    """A new study of a long table's curves along the column `axis`, with the same inputs."""
    data = study.dataset
    kept = np.delete(np.arange(data.table.n_rows), data.left_out_rows)
    table = Table(tuple(column.take(kept) for column in data.table.columns))
    inputs = [name for name in data.inputs if name != axis] if axis in data.inputs else None
    wide = from_tables(f"{study.title} along {axis}", [table], inputs=inputs, axis=axis)
    bounds = {name: density for name, density in data.bounds.items() if name in wide.inputs}
    return wide.apply(edits.set_bounds, bounds).apply(replace, settings=study.document.settings)


def demo(name: str) -> Study:
    """A shipped table. Every visitor gets the same study, so its results are computed once."""
    if name not in DEMOS:
        raise InputError(f"There is no built-in data set {name!r}. There are: {', '.join(DEMOS)}.")

    def opened() -> Study:
        study = open_files(demo_path(f"{name}.csv"), demo_path(f"{name}_bounds.csv"))
        if name in _DEMO_CURVES:
            study = study.apply(_with_curves, read_table(*read_file(demo_path(_DEMO_CURVES[name]))))
        study = study.apply(edits.confirm_roles).apply(edits.set_dataset, demo=name)
        return study.apply(replace, title=DEMOS[name]).prepared()

    return _demos.get(name, opened)


def from_model(
    name: str, n_runs: int, seed: int, design: PlanKind, executor: Executor | None = None
) -> Study:
    """A fresh sample of a built-in model."""
    table = from_frame(sample_model(name, n_runs, seed=seed, design=design, executor=executor))
    model = MODELS[name]
    names, title = model.domain.names, f"{model.title} (seed {seed})"
    roles: dict[str, Any] = {"curve": model.columns} if model.columns else {"output": model.output}
    study = from_tables(title, [table], inputs=names, **roles)
    bounds = dict(zip(names, model.domain.densities, strict=True))
    study = study.apply(edits.set_bounds, bounds).apply(built_in.mark, name)
    return study.apply(edits.confirm_roles)


def _with_curves(document: Document, curves: Table) -> Document:
    """`curves` has a column of run numbers, and then curves for the first of the study's runs."""
    data = document.dataset
    blank = np.full(data.table.n_rows - curves.n_rows, np.nan)
    more = [replace(c, values=np.concatenate([c.values, blank])) for c in curves.columns[1:]]
    table = replace(data.table, columns=(*data.table.columns, *more))
    roles = data.roles | {column.name: Role("ignored") for column in more}
    document = edits.set_dataset(document, table=table, roles=roles)
    for block in numbered_blocks(curves.names[1:]):
        document = set_roles(document, block, "curve")
    return document


def _saved(name: str, content: bytes) -> Study:
    try:
        return Study.of(from_bytes(content))
    except InputError as error:
        raise InputError(f"{name}: {error}") from error


def _configured(
    study: Study,
    *,
    correlation: pd.DataFrame | str | Path | None = None,
    exclude: str | Sequence[int | str] | None = None,
    log: bool | None = None,
    dimension: int | None = None,
    degree: int | None = None,
    **settings: Any,
) -> Study:
    """The study with the options that are not None."""
    if unknown := settings.keys() - vars(study.document.settings).keys():
        raise InputError(f"There is no option {unknown.pop()!r}.")
    study = study.apply(edits.set_settings, **_given(settings))
    if correlation is not None:
        study = study.apply(edits.read_in_correlation, _bounds_table(correlation))
    if exclude is not None:
        rows = exclude if isinstance(exclude, str) else ",".join(map(str, exclude))
        study = study.apply(edits.set_left_out, parse_rows(rows, study.dataset.labels))
    if log and study.output is None:
        raise InputError("These are gradients alone, so there is no output for --log.")
    model = _given({"log": log, "dimension": dimension, "degree": degree})
    return study.apply(edits.set_model, study.output, **model) if model and study.output else study


def _given(options: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def _bounds_table(bounds: Bounds) -> Table:
    if isinstance(bounds, str | Path):
        return read_table(*read_file(Path(bounds)))
    if not isinstance(bounds, Mapping):
        return from_frame(bounds)
    rows = []
    for name, given in bounds.items():
        if not isinstance(given, Mapping) and np.shape(given) != (2,):
            raise InputError(f"The bounds of '{name}' must be (lower, upper), not {given!r}.")
        fields = given if isinstance(given, Mapping) else {"lower": given[0], "upper": given[1]}
        if not isinstance(levels := fields.get("levels", ""), str):
            fields = {**fields, "levels": ";".join(map(str, levels))}
        rows.append({"name": name, **fields})
    return from_frame(pd.DataFrame(rows))
