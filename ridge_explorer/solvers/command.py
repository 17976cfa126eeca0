"""An external program as a solver. Each run has its own folder, and there is no shell."""

import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

from ridge_explorer.errors import InputError
from ridge_explorer.models.outputs import read_outputs
from ridge_explorer.solvers.run import LOG, Run, Solve
from ridge_explorer.solvers.template import Template

INPUT, OUTPUT = "input.json", "output.json"
_OUTPUT_BYTES = 1 << 24


@dataclass(frozen=True)
class Command:
    words: tuple[str, ...]
    template: Template | None = None
    external = True

    @classmethod
    def parse(cls, line: str, template: Template | None = None) -> Command:
        """A word that names a file in the current folder is given its whole path."""
        try:
            program, *words = shlex.split(line) or [""]
        except ValueError as error:
            raise InputError(f"Could not read the command: {error}.") from error
        own = {INPUT, OUTPUT, LOG}
        if template and template.name in own - {INPUT}:
            raise InputError(f"Each run has a {template.name} of its own. Rename the template.")
        own |= {template.name} if template else set()
        words = [word if os.path.normpath(word) in own else _anchored(word) for word in words]
        return cls((_anchored(program) if os.sep in program else program, *words), template)

    def load(self) -> Solve:
        """On the machine that makes the runs, whose programs may not be those of this one."""
        if not shutil.which(program := self.words[0]):
            raise InputError(
                f"There is no program '{program}' to run. One that is not on the PATH needs a "
                "path, such as ./solve, and permission to be executed."
            )
        return self._solve

    def _solve(self, run: Run) -> dict[str, float]:
        assert run.folder
        paths = {"input": run.folder / INPUT, "output": run.folder / OUTPUT}
        paths["input"].write_text(json.dumps(run.inputs, indent=1) + "\n")
        if self.template:
            paths["input"] = run.folder / self.template.name
            paths["input"].write_bytes(self.template.filled(run.inputs))
        words = [re.sub(r"\{(input|output)\}", lambda m: str(paths[m[1]]), w) for w in self.words]
        environment = os.environ | {"PWD": str(run.folder)}
        if status := subprocess.run(words, cwd=run.folder, env=environment).returncode:
            # A job scheduler stops every process in turn, and that is no failure of this run.
            time.sleep(0.2 * (status < 0 or status > 128))
            raise InputError(f"The solver {ending(status)}.")
        if not paths["output"].is_file():
            raise InputError(f"The solver wrote no {OUTPUT}.")
        if paths["output"].stat().st_size > _OUTPUT_BYTES:
            raise InputError(f"The output file is larger than {_OUTPUT_BYTES >> 20} MiB.")
        return read_outputs(paths["output"].read_bytes())


def ending(status: int) -> str:
    """How a process ended, in words."""
    if status < 0:
        return f"was ended by signal {-status} ({signal.strsignal(-status)})"
    return f"ended with status {status}"


def _anchored(word: str) -> str:
    """A bare word such as `run` or `.` that happens to be a folder's name is left alone."""
    found = os.path.exists if "/" in word or os.sep in word else os.path.isfile
    return os.path.join(Path.cwd(), word) if found(word) else word  # noqa: PTH118  Keeps a last /.
