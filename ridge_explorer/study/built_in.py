"""Running proposals, for a study of a built-in model. No other code is ever named by a study."""

from concurrent.futures import Executor

from ridge_explorer.data.names import listing
from ridge_explorer.data.table import Table, from_frame
from ridge_explorer.errors import InputError
from ridge_explorer.models.catalogue import MODELS
from ridge_explorer.models.sampling import run_model
from ridge_explorer.study.dataset import Dataset
from ridge_explorer.study.document import Document
from ridge_explorer.study.edits import set_dataset

_PREFIX = "model:"


def mark(document: Document, name: str) -> Document:
    """Record that the runs are of the built-in model with this name."""
    return set_dataset(document, demo=_PREFIX + name)


def model_of(dataset: Dataset) -> str | None:
    """The name in the catalogue of the model that the study samples, if it does."""
    name = dataset.demo.removeprefix(_PREFIX)
    return name if dataset.demo.startswith(_PREFIX) and name in MODELS else None


def run_proposed(document: Document, executor: Executor | None = None) -> Table:
    """The results of the pending runs, to be added to the study."""
    data, runs = document.dataset, document.proposed
    if not (name := model_of(data)):
        raise InputError("These runs are not of a built-in model, so run them with your solver.")
    if not runs:
        raise InputError("No runs are proposed.")
    columns = {own: data.former_names.get(own, own) for own in MODELS[name].domain.names}
    if lacking := [c for c in columns.values() if any(c not in run.inputs for run in runs)]:
        raise InputError(
            f"The model needs {listing(lacking)}, which the proposed runs lack. Make every input "
            "of the model an input of the study, and propose again."
        )
    designs = [{own: run.inputs[column] for own, column in columns.items()} for run in runs]
    frame = run_model(name, designs, executor)
    for identifier in data.named("identifier")[:1]:
        frame[identifier] = [run.id for run in runs]
    return from_frame(frame).from_source(MODELS[name].title)
