"""Where the tables that ship with the product are."""

from pathlib import Path


def demo_path(filename: str) -> Path:
    """A file of `demo_data`, which is inside the package in a wheel and beside it in a clone."""
    package = Path(__file__).parents[1]
    folder = package / "demo_data"
    return (folder if folder.is_dir() else package.parent / "demo_data") / filename
