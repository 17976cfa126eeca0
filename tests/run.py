"""Set up what the tests need in `.venv`, then run the linters and the tests.

Only Python 3.15 or later is needed. `--thorough` adds the slow tests and the integration tests.
Other arguments are passed on to pytest.
"""

import os
import shutil
import subprocess
import sys
import venv
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
TOOLS = ROOT / ".venv" / ("Scripts" if os.name == "nt" else "bin")


def run(*command):
    print("+", *command, flush=True)
    if status := subprocess.run(command, cwd=ROOT).returncode:
        sys.exit(status)


def has_chromium():
    return (
        os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    )


def get_programs():
    """Chromium, and LibreOffice to recalculate spreadsheets. Without that, its tests skip."""
    packages = ["libreoffice-calc"] * (not shutil.which("soffice"))
    packages += ["chromium", "fonts-dejavu-core"] * (not has_chromium())
    if os.environ.get("THOROUGH"):
        packages += ["firefox-esr"] * (
            not shutil.which("firefox") and not shutil.which("firefox-esr")
        )
        packages += ["nginx-light"] * (not shutil.which("nginx"))
    if packages and can_install():
        install(*packages)


def install(*packages):
    run("apt-get", "update", "-qq")
    run("apt-get", "install", "-y", "-qq", "--no-install-recommends", *packages)


def can_install():
    """As root on Debian. Ubuntu's `chromium` is a snap, which does not start in a container."""
    root = sys.platform == "linux" and os.geteuid() == 0
    return root and "ID=debian" in Path("/etc/os-release").read_text().splitlines()


if __name__ == "__main__":
    arguments = [word for word in sys.argv[1:] if word != "--thorough"]
    if "--thorough" in sys.argv:
        os.environ["THOROUGH"] = "1"
    extras = ".[test,thorough]" if os.environ.get("THOROUGH") else ".[test]"
    # The tests start Python many times, and each start would compile every module again.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    if not TOOLS.exists():
        venv.create(TOOLS.parent, with_pip=True)
    with ThreadPoolExecutor() as pool:
        programs = pool.submit(get_programs)
        run(TOOLS / "python", "-m", "pip", "install", "--quiet", "--no-compile", "-e", extras)
        programs.result()
    if not has_chromium():
        run(TOOLS / "python", "-m", "playwright", "install", "chromium")
    run(TOOLS / "ruff", "check", ".")
    run(TOOLS / "ruff", "format", "--check", ".")
    run(TOOLS / "lint-imports")
    # In collection order the slow browser tests start first, and quick files fill the gaps.
    workers = "--numprocesses=2", "--dist=loadfile", "--no-loadscope-reorder"
    with ThreadPoolExecutor() as pool:
        types = pool.submit(run, TOOLS / "mypy")
        run(TOOLS / "pytest", *workers, *arguments)
        types.result()
