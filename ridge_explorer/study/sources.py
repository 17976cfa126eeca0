"""The ways a study begins: from files, a demo or a built-in model."""

from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import replace

from ridge_explorer.data.demos import demo_path
from ridge_explorer.data.domain import Design
from ridge_explorer.data.reading import read_table
from ridge_explorer.data.table import Table, from_frame
from ridge_explorer.errors import InputError
from ridge_explorer.models.catalogue import MODELS
from ridge_explorer.models.sampling import sample_model
from ridge_explorer.progress import track
from ridge_explorer.study.dataset import Dataset, assemble
from ridge_explorer.study.memo import Memo
from ridge_explorer.study.settings import Settings
from ridge_explorer.study.study import Study

File = tuple[str, bytes]
"""A file's name and content."""

DEMOS = {"airfoil": "Transonic airfoil", "planted": "Planted ridge"}
DEFAULT_DEMO = "airfoil"
_demos = Memo()


def from_files(
    files: Sequence[File],
    *,
    bounds: Table | None = None,
    sheet: str | None = None,
    **columns: str | None,
) -> Study:
    """A study of tables joined side by side. `columns` may name inputs, output and gradients."""
    tables = [read_table(name, content, sheet) for name, content in track(files, "Reading")]
    title = ", ".join(name for name, _ in files)
    dataset, output = assemble(title, tables, bounds=bounds, **columns)
    return Study(dataset, Settings(output=output))


def joined(dataset: Dataset, files: Sequence[File]) -> Dataset:
    """`dataset` with these tables' columns beside its own, and the roles guessed afresh."""
    title = ", ".join([dataset.title, *(name for name, _ in files)])
    wider, _ = assemble(title, [dataset.table, *(read_table(*file) for file in files)])
    return replace(wider, bounds=dataset.bounds | wider.bounds)


def bounded(dataset: Dataset, files: Sequence[File]) -> Dataset:
    """`dataset` with the bounds in one file."""
    if len(files) != 1:
        raise InputError("Give one bounds file.")
    return dataset.with_bounds(read_table(*files[0]))


def demo(name: str) -> Study:
    """A shipped table. Every visitor gets the same study, so its results are computed once."""
    if name not in DEMOS:
        raise InputError(f"There is no built-in data set {name!r}. There are: {', '.join(DEMOS)}.")

    def read() -> Study:
        names = f"{name}.csv", f"{name}_bounds.csv"
        study = from_files([(file, demo_path(file).read_bytes()) for file in names])
        return study.with_dataset(replace(study.dataset, title=DEMOS[name], demo=name, doubts=()))

    return _demos.get(name, read)


def from_model(
    name: str, n_runs: int, seed: int, design: Design, executor: Executor | None = None
) -> Study:
    """A fresh sample of a built-in model."""
    frame = sample_model(name, n_runs, seed=seed, design=design, executor=executor)
    model = MODELS[name]
    title = f"{model.title} (seed {seed})"
    inputs = f"@2:{1 + len(model.domain.names)}"
    dataset, output = assemble(title, [from_frame(frame)], inputs=inputs, output=model.output)
    bounds = dict(zip(model.domain.names, model.domain.densities, strict=True))
    return Study(replace(dataset, bounds=bounds, doubts=()), Settings(output=output))
