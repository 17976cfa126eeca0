import json
import tempfile

import pytest

from ridge_explorer.cli.main import main


@pytest.fixture
def run(capsys):
    """The command's exit status, standard output and standard error."""

    def call(*words):
        status = main([str(word) for word in words])
        return status, *capsys.readouterr()

    return call


@pytest.fixture
def analyze(run):
    def call(*words):
        status, out, err = run("analyze", "--json", *words)
        assert status == 0, err
        return json.loads(out)

    return call


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The current folder, with the bounds of two inputs."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    (tmp_path / "b.csv").write_text("name,lower,upper\na,0,1\nb,0,1\n")
    return tmp_path
