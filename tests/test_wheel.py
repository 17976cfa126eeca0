"""The wheel, installed in a fresh environment with no extras, works away from the clone."""

import os
import subprocess
import venv
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.mark.thorough
def test_the_installed_wheel_has_its_demo_its_types_and_its_command(tmp_path):
    env = {k: v for k, v in os.environ.items() if k != "PYTHONPATH"}

    def run(*command):
        done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
        assert done.returncode == 0, (done.stdout + done.stderr)[-4000:]
        return done.stdout

    tools = tmp_path / "venv" / "bin"
    venv.create(tools.parent, with_pip=True)
    run(tools / "pip", "install", "--quiet", "--no-compile", ROOT)
    installed = "import ridge_explorer.study.sources as s; print(s.__file__, s.demo('airfoil'))"
    said = run(tools / "python", "-c", installed)
    assert "site-packages" in said and "Cp upper" in said
    assert list(tools.parent.glob("lib/*/site-packages/ridge_explorer/py.typed"))
    runs = run(tools / "ridge-explorer", "sample", "piston", "--runs", "60")
    (tmp_path / "runs.csv").write_text(runs)
    run(tools / "ridge-explorer", "analyze", "runs.csv", "--report", "report.html")
    assert "runs.csv" in (tmp_path / "report.html").read_text()
    run(tools / "python", "-c", "import ridge_explorer.ui.shell")
