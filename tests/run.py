"""Set up what the tests need in `.venv`, then run the linters and the tests.

Only Python 3.11 or later is needed. Arguments are passed on to pytest.
"""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
TOOLS = ROOT / ".venv" / ("Scripts" if os.name == "nt" else "bin")


def run(*command):
    print("+", *command, flush=True)
    if status := subprocess.run(command, cwd=ROOT).returncode:
        sys.exit(status)


def get_chromium():
    if os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser"):
        return
    if sys.platform == "linux" and os.geteuid() == 0 and is_debian():
        run("apt-get", "update", "-qq")
        run("apt-get", "install", "-y", "-qq", "chromium", "fonts-dejavu-core")
    else:
        run(TOOLS / "python", "-m", "playwright", "install", "chromium")


def is_debian():
    """Ubuntu's `chromium` is a snap, which does not start in a container."""
    return "ID=debian" in Path("/etc/os-release").read_text().splitlines()


if __name__ == "__main__":
    if not TOOLS.exists():
        venv.create(TOOLS.parent, with_pip=True)
    run(TOOLS / "python", "-m", "pip", "install", "--quiet", "--editable", ".[test]")
    get_chromium()
    run(TOOLS / "ruff", "check", ".")
    run(TOOLS / "ruff", "format", "--check", ".")
    run(TOOLS / "mypy")
    run(TOOLS / "lint-imports")
    # In collection order the slow browser tests start first, and quick files fill the gaps.
    workers = "--numprocesses=2", "--dist=loadfile", "--no-loadscope-reorder"
    run(TOOLS / "pytest", *workers, *sys.argv[1:])
