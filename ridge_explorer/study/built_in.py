"""Running proposals, for a study of a built-in model. No other code is ever named by a study."""

from ridge_explorer.models.catalogue import MODELS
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
