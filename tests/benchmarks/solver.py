"""What the command line adds to a solver's own time, and whether `kill -9` ever costs a run.

python -m tests.benchmarks.solver
"""

import os
import random
import resource
import signal
import tempfile
import time
from collections import Counter
from contextlib import chdir
from pathlib import Path

import psutil

from tests.cli.solvers import calls, solver, start, table, until
from tests.cli.test_stopping import HANGING, alive, hanging

SAVE = "--save", "s.ridge"


def seconds(*words):
    """Wall time, and the CPU time of the command and of the processes that it waited for."""
    before, started = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    error = (command := start(*words)).communicate()[1]
    assert command.returncode == 0, error
    wall, after = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
    return f"{wall:.2f} s, {sum(after[:2]) - sum(before[:2]):.2f} s of CPU"


def cheap(kind, *options):
    Path("b.csv").write_text("name,lower,upper\n" + "".join(f"x{k},0,1\n" for k in range(10)))
    Path("solve").write_text("#!/bin/sh\necho '{\"y\": 1}' > $1\n")
    Path("solve").chmod(0o755)
    words = {"function": ["math:fsum"], "command": ["--command", "./solve {output}"], "plan": []}
    return seconds("sample", *words[kind], "--bounds", "b.csv", *options)


def stopping(number):
    """Solvers whose children ignore SIGTERM."""
    command = start("sample", *solver(HANGING), "--runs", 4, "--workers", 3, *SAVE)
    hanging(2)
    parent = psutil.Process(command.pid)
    family, started = [parent, *parent.children(recursive=True)], time.perf_counter()
    command.send_signal(number)
    until(lambda: not alive(family))
    return f"{time.perf_counter() - started:.2f} s"


def killing(kills):
    """Runs of 0 to 0.2 s on three workers, killed at random moments."""
    body = "time.sleep(0.2 * x['a']); return {'y': x['a']}"
    words, rng = ("sample", *solver(body), "--runs", 800, "--workers", 3, *SAVE), random.Random(0)
    for _ in range(kills):
        command, before = start(*words), len(calls())
        until(lambda: len(calls()) > before)  # noqa: B023
        time.sleep(rng.uniform(0, 0.4))
        os.killpg(command.pid, signal.SIGKILL)
        command.communicate()
    runs, made = table(start(*words).communicate()[0]), Counter(call["a"] for call in calls())
    return f"{len(made.keys() - {*runs.y})} lost, {made.total() - len(made)} repeated"


if __name__ == "__main__":
    cases = [
        (seconds, "--help"),
        (cheap, "plan", "--runs", 1000),
        *(
            (cheap, kind, "--runs", count, *save)
            for kind in ("function", "command")
            for save in ((), SAVE)
            for count in (1, 1000)
        ),
        *((stopping, number) for number in (signal.SIGINT, signal.SIGTERM, signal.SIGKILL)),
        (killing, 30),
    ]
    for measure, *arguments in cases:
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            Path("b.csv").write_text("name,lower,upper\na,0,1\nb,0,1\n")
            print(measure.__name__, *arguments, "->", measure(*arguments), flush=True)
