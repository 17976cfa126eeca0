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


def get_programs():
    """Chromium, and LibreOffice to recalculate spreadsheets. Without that, its tests skip."""
    if not shutil.which("soffice") and can_install():
        install("libreoffice-calc")
    if os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser"):
        return
    if can_install():
        install("chromium", "fonts-dejavu-core")
    else:
        run(TOOLS / "python", "-m", "playwright", "install", "chromium")


def install(*packages):
    run("apt-get", "update", "-qq")
    run("apt-get", "install", "-y", "-qq", "--no-install-recommends", *packages)


def can_install():
    """As root on Debian. Ubuntu's `chromium` is a snap, which does not start in a container."""
    root = sys.platform == "linux" and os.geteuid() == 0
    return root and "ID=debian" in Path("/etc/os-release").read_text().splitlines()


if __name__ == "__main__":
    if not TOOLS.exists():
        venv.create(TOOLS.parent, with_pip=True)
    run(TOOLS / "python", "-m", "pip", "install", "--quiet", "--editable", ".[test]")
    get_programs()
    run(TOOLS / "ruff", "check", ".")
    run(TOOLS / "ruff", "format", "--check", ".")
    run(TOOLS / "mypy")
    run(TOOLS / "lint-imports")
    # In collection order the slow browser tests start first, and quick files fill the gaps.
    workers = "--numprocesses=2", "--dist=loadfile", "--no-loadscope-reorder"
    run(TOOLS / "pytest", *workers, *sys.argv[1:])
