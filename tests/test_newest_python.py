"""The wheel, installed in a fresh Python 3.13, passes a part of the tests."""

import os
import subprocess
from pathlib import Path

import pytest

from tests.conftest import program

ROOT = Path(__file__).parents[1]
TESTS = [
    "store",
    "cli/test_commands.py",
    "curves",
    "numerics",
    "state",
    "study",
    "ui/test_workarounds.py",
]
# Newer Pythons get newer releases of Panel and Bokeh.
TESTS += ["browser/test_explore.py::test_click_keys_field_and_url_stay_in_step"]
NEEDED = "pytest", "hypothesis", "playwright"


@pytest.mark.thorough
def test_python_3_13(tmp_path):
    own = {k: v for k, v in os.environ.items() if k not in {"THOROUGH", "PYTHONPATH"}}

    def run(*command, cwd=ROOT):
        env = own | {"PYENV_VERSION": "3.13"}
        done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)
        assert done.returncode == 0, (done.stdout + done.stderr)[-4000:]
        return done.stdout

    tools = tmp_path / "venv" / "bin"
    run(program("python3.13"), "-m", "venv", tools.parent)
    run(tools / "pip", "install", "--quiet", "--no-compile", ".[dask]", *NEEDED)
    installed = "import ridge_explorer.study.sources as s; print(s.__file__, s.demo('airfoil'))"
    said = run(tools / "python", "-c", installed, cwd=tmp_path)
    assert "python3.13/site-packages" in said and "Cp upper" in said
    assert list(tools.parent.glob("lib/*/site-packages/ridge_explorer/py.typed"))
    run(tools / "pytest", "-qx", "-p", "no:cacheprovider", *(f"tests/{name}" for name in TESTS))
