"""Small solvers, written to the current folder, and what they leave behind."""

import io
import json
import shlex
import subprocess
import sys
import time
from pathlib import Path
from textwrap import dedent, indent

import pandas as pd

from ridge_explorer.study.shared_file import SharedFile

SUM = "return {'y': x['a'] + x['b']}"
_PROGRAM = """
import json, os, sys, time
here = os.path.dirname(os.path.abspath(__file__))
def solve(x):
{body}
def logged(x):
    outputs = solve(x)
    with open(here + "/calls", "a") as calls:
        print(json.dumps(x), file=calls)
    return outputs
def function(point):
    return logged(dict(zip("ab", point.tolist())))
if __name__ == "__main__":
    outputs = logged(json.load(open(sys.argv[1])))
    if outputs is not None:
        json.dump(outputs, open(sys.argv[2], "w"))
"""


def solver(body=SUM, kind="command"):
    """The words that name a solver with this body, which is given the inputs as `x`."""
    Path("mine.py").write_text(_PROGRAM.format(body=indent(dedent(body), "    ")))
    line = f"{shlex.quote(sys.executable)} -SE mine.py {{input}} {{output}}"
    return *(("--command", line) if kind == "command" else ("mine:function",)), "--bounds", "b.csv"


def calls():
    """The inputs of every run that came to its end."""
    lines = Path("calls").read_text().splitlines() if Path("calls").exists() else []
    return list(map(json.loads, lines))


def table(text):
    return pd.read_csv(io.StringIO(text))


def saved(name="s.ridge"):
    return SharedFile(Path(name)).read()


def start(*words, **options):
    """The command in a process of its own."""
    command = [sys.executable, "-m", "ridge_explorer.cli", *map(str, words)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen(command, start_new_session=True, **pipes | options)


def until(condition):
    for _ in range(6000):
        if found := condition():
            return found
        time.sleep(0.02)
    raise AssertionError("It never happened.")
