import json
import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from hypothesis import settings

from tests.tabs import Server

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")


def missing(what):
    """Skip for want of something that a clone may lack, but that CI has."""
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(what)


def program(*names):
    """The first of these that is installed. A test that was asked for fails without it."""
    return next(filter(None, map(shutil.which, names)), None) or pytest.fail(f"No {names[0]}")


def pytest_collection_modifyitems(items):
    if not os.environ.get("THOROUGH"):
        for item in (item for item in items if item.get_closest_marker("thorough")):
            item.add_marker(pytest.mark.skip(reason="slow: give --thorough to tests/run.py"))


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the real store of studies."""
    monkeypatch.setenv("RIDGE_EXPLORER_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def app(home):
    yield (server := Server())
    server.close()


@pytest.fixture(scope="session")
def libreoffice():
    return shutil.which("soffice") or missing("LibreOffice is not installed")


@pytest.fixture(scope="session")
def shared():
    """The folder of other people's tables, which is no part of this repository."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        missing("../shared/data is not beside this clone")
    return folder


@pytest.fixture(scope="session")
def expected(shared):
    return json.loads((shared / "expected.json").read_text())


@pytest.fixture(scope="session")
def naca(shared):
    """Normalised points, drag and its normalised gradients."""
    table = np.loadtxt(shared / "naca0012" / "NACA0012.txt", delimiter=",", skiprows=1)
    return table[:, 1:19] / 0.01, table[:, 20], table[:, 39:] * 0.01
