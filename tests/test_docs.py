"""The manual's examples run as they are printed, and its links lead somewhere."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "demo_data" / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE
    )


def having(language):
    return pytest.mark.parametrize(
        "page", [p for p in PAGES if blocks(p, language)], ids=lambda p: p.name
    )


@having("python")
def test_python_examples_run(page, tmp_path):
    code = "\n".join(blocks(page, "python"))
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr


@having("console")
def test_commands_run(page, tmp_path):
    path = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    for command in re.findall(r"^\$ (.*)", "".join(blocks(page, "console")), re.MULTILINE):
        done = subprocess.run(
            command, shell=True, cwd=tmp_path, env=os.environ | path, capture_output=True
        )
        assert done.returncode == 0, done.stderr


@pytest.mark.thorough
def test_the_notebook_runs_in_jupyter(tmp_path):
    import nbclient
    import nbformat

    notebook = nbformat.read(ROOT / "docs" / "study.ipynb", as_version=4)
    nbclient.NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    shown = [
        output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", ())
    ]
    assert any("application/javascript" in data for data in shown)
    assert {"text/plain": "0.5"} in shown and (tmp_path / "beam.ridge").exists()


def test_links_lead_somewhere():
    links = [
        (page, *link)
        for page in PAGES
        for link in re.findall(r"\]\((?!http)([^)#]+)#?([^)]*)\)", page.read_text("utf-8"))
    ]
    assert links
    for page, name, anchor in links:
        target = page.parent / name
        assert target.exists(), f"{page.name} links to {name}"
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings]
