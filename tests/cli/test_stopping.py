"""Signals, full disks, clusters and commands that overlap, with the command as a real process."""

import errno
import io
import os
import resource
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from tests.cli.solvers import calls, saved, solver, start, table, until
from tests.samples import ridge_frame

pytestmark = pytest.mark.usefixtures("folder")
SAVE = "--save", "s.ridge"
# Half the runs hang, with a child that leaves their process group and ignores SIGTERM.
HANGING = """
if x["a"] > 0.5 and not os.path.exists(here + "/go"):
    import signal, subprocess
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    child = subprocess.Popen(["sleep", "600"], start_new_session=True)
    open(f"{here}/{child.pid}.pid", "w")
    child.wait()
return {"y": x["a"] + x["b"]}
"""


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.thorough)


def hanging(count):
    until(lambda: len(list(Path().glob("*.pid"))) == count)
    return [psutil.Process(int(path.stem)) for path in Path().glob("*.pid")]


def alive(processes):
    found = []
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            found += [process] * (process.status() != psutil.STATUS_ZOMBIE)
    return found


@pytest.mark.parametrize(
    ("kind", "number", "status"),
    [
        ("command", signal.SIGKILL, -9),
        slow("command", signal.SIGINT, 130),
        slow("command", signal.SIGTERM, 143),
        slow("module", signal.SIGKILL, -9),
        slow("module", signal.SIGINT, 130),
    ],
)
def test_a_stopped_command_leaves_no_process_and_repeats_no_run(run, kind, number, status):
    words = "sample", *solver(HANGING, kind), "--runs", 4, "--workers", 3, *SAVE
    command = start(*words)
    hanging(2)
    until(lambda: Path("s.ridge").exists() and saved().dataset.table.n_rows == 2)
    family = psutil.Process(command.pid).children(recursive=True)
    os.killpg(command.pid, number)
    assert "Traceback" not in command.communicate()[1] and command.returncode == status
    until(lambda: not alive(family))
    before = saved().document
    assert len(before.proposed) == 2
    Path("go").touch()
    runs = table(run(*words)[1])
    assert sorted(call["a"] for call in calls()) == sorted(runs.a) and len(runs) == 4
    assert list(runs.y) == list(runs.a + runs.b)
    assert (saved().document.id, len(saved().dataset.batches)) == (before.id, 1)


@pytest.mark.thorough
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_without_a_study_the_finished_runs_are_printed(number):
    command = start("sample", *solver(HANGING), "--runs", 4, "--workers", 2, "--design", "sobol")
    children = hanging(2)
    os.killpg(command.pid, number)
    runs = table(command.communicate()[0])
    assert sorted(runs.a) == sorted(call["a"] for call in calls()) != []
    until(lambda: not alive(children))


def test_a_built_in_models_finished_runs_are_printed(run, monkeypatch):
    from ridge_explorer.models import sampling

    def interrupted(name, points, made=[], run_block=sampling.run_block):  # noqa: B006
        if made:
            raise KeyboardInterrupt
        made.append(points)
        return run_block(name, points)

    monkeypatch.setattr(sampling, "run_block", interrupted)
    monkeypatch.setattr(sampling, "_cut", lambda points, _: [points[:2], points[2:]])
    status, out, _ = run("sample", "piston", "--runs", 5)
    assert (status, list(table(out).Run)) == (130, [1, 2])


@pytest.mark.thorough
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_pool_of_workers_ends_with_the_command(number):
    command = start("sample", "poisson-long", "--runs", 100_000, "--workers", 2)
    parent = psutil.Process(command.pid)
    until(lambda: sum(child.cpu_times().user > 2 for child in parent.children()) == 2)
    family = parent.children()
    command.send_signal(number)
    assert "Traceback" not in command.communicate()[1]
    until(lambda: not alive(family))


def test_a_short_write_is_finished_or_reported(run, monkeypatch):
    class Disk(io.BytesIO):
        def write(self, content):
            if self.tell() == 300:
                raise OSError(errno.ENOSPC, "No space left on device")
            return super().write(content[:100])

    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(disk := Disk()))
    status, _, err = run("sample", "borehole", "--runs", 10)
    assert (status, disk.tell(), err.count("\n"), "No space" in err) == (2, 300, 1, True)


@pytest.mark.thorough
@pytest.mark.parametrize("unbuffered", ["1", ""])
def test_a_full_disk_is_one_message_and_status_2(unbuffered):
    with Path("runs.csv").open("w") as file:
        command = start(
            *("sample", "borehole", "--runs", 10, "--design", "random"),
            stdout=file,
            env=os.environ | {"PYTHONUNBUFFERED": unbuffered, "PYTHONDONTWRITEBYTECODE": "1"},
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)),
        )
    assert (
        command.communicate()[1] == "ridge-explorer: Could not write the output: File too large.\n"
    )
    assert command.returncode == 2


def test_a_study_that_cannot_be_saved_fails_before_the_analysis(run, monkeypatch):
    ridge_frame().to_csv("runs.csv", index=False)
    monkeypatch.setattr("ridge_explorer.cli.analyze.opened", pytest.fail)
    status, _, err = run("analyze", "runs.csv", "--save", "nofolder/a.ridge")
    assert (status, "no such folder" in err) == (2, True)


@pytest.mark.thorough
def test_commands_that_overlap_lose_nothing(run):
    waiting = """
    while "0003" in os.getcwd() and not os.path.exists(here + "/go"): time.sleep(0.02)
    return {"y": x["a"]}
    """
    words = "sample", *solver(waiting), *SAVE, "--runs"
    first = start(*words, 4)
    until(lambda: Path("s.ridge").exists() and saved().dataset.table.n_rows == 2)
    second = start(*words, 8)
    assert "Waiting" in second.stderr.readline()
    for name, rows in ("one.csv", "0.1,0.2,0.1"), ("two.csv", "0.3,0.4,0.3"):
        Path(name).write_text(f"a,b,y\n{rows}\n")
    adding = [start("add", "s.ridge", name) for name in ("one.csv", "two.csv")]
    assert [(command.communicate(), command.returncode)[1] for command in adding] == [0, 0]
    Path("go").touch()
    assert len(table(first.communicate()[0])) == 6
    runs = table(second.communicate()[0])
    assert sorted(runs.Run) == list(range(1, 9)) and list(runs.y) == list(runs.a)
    assert sorted(runs.a) == sorted([0.1, 0.3, *(call["a"] for call in calls())])


@pytest.fixture
def scheduler(tmp_path_factory):
    """A Dask cluster that was started in another folder."""
    code = (
        "import distributed, sys\n"
        "with distributed.LocalCluster(n_workers=1, threads_per_worker=3, host='127.0.0.1',"
        " dashboard_address=None) as cluster:\n"
        "    print(cluster.scheduler_address, flush=True); sys.stdin.read()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    elsewhere = tmp_path_factory.mktemp("cluster")
    with subprocess.Popen([sys.executable, "-c", code], cwd=elsewhere, **pipes) as cluster:
        yield "--scheduler", cluster.stdout.readline().strip()


@pytest.mark.thorough
@pytest.mark.parametrize(("kind", "number"), [("module", signal.SIGINT), ("command", 9)])
def test_a_cluster_runs_a_solver_from_another_folder_and_stops_it(run, scheduler, kind, number):
    words = "sample", *solver(HANGING, kind), "--runs", 4, *scheduler, *SAVE
    command, children = start(*words), hanging(2)
    until(lambda: Path("s.ridge").exists() and saved().dataset.table.n_rows == 2)
    os.killpg(command.pid, number)
    assert "Traceback" not in command.communicate()[1]
    until(lambda: not alive(children))
    Path("go").touch()
    runs = table(run(*words)[1])
    assert list(runs.y) == list(runs.a + runs.b) and len(calls()) == len(runs) == 4
    status, _, err = run("sample", "absent:f", "--bounds", "b.csv", "--runs", 4, *scheduler)
    assert (status, err.count("\n"), "No module named 'absent'" in err) == (2, 1, True)
