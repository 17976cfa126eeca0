"""Arguments in, exit status out. Nothing slow is imported until a command needs it."""

import argparse
import os
import sys
from collections.abc import Sequence
from contextlib import nullcontext, redirect_stdout
from difflib import get_close_matches
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import NoReturn

from ridge_explorer.cli.output import CheckedOutput
from ridge_explorer.cli.signals import Terminated, stopped_by_signals
from ridge_explorer.errors import InputError

_COMMANDS = {
    "serve": "open the dashboard on loopback, on these tables or this study (the default)",
    "analyze": "run the same analysis without a browser",
    "predict": "print a table's rows with a saved study's prediction and 90%% interval",
    "designs": "print in-bounds designs that a saved study says hit a target",
    "sample": "run a solver on a plan and print the runs, or print the plan alone",
    "optimize": "run a solver in batches towards the best design that meets the constraints",
    "propose": "print the designs to run next, and mark them as pending in a saved study",
    "add": "add the runs of a table to a saved study, all of them or none",
    "studies": "list the studies that the app has stored on this machine, as CSV",
    "export": "write a stored study to a study file",
}
_FILES = "tables to join or stack, or one saved study"


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see {self.prog} --help)")


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        with redirect_stdout(CheckedOutput(sys.stdout)):
            args = _parse(list(sys.argv[1:] if arguments is None else arguments))
            with nullcontext() if args.command == "serve" else stopped_by_signals():
                import_module(f"ridge_explorer.cli.{args.command}").run(args)
    except InputError as error:
        print(f"ridge-explorer: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt as interrupt:
        return 143 if isinstance(interrupt, Terminated) else 130
    except BrokenPipeError:  # The reader, such as `head`, has what it wanted.
        pass
    return 0


def _parse(words: list[str]) -> argparse.Namespace:
    if not words or words[0] not in {*_COMMANDS, "-h", "--help"}:
        if words and words[0].isalpha() and not os.path.exists(words[0]):  # noqa: PTH110
            close = get_close_matches(words[0].lower(), _COMMANDS, 1)
            advice = (
                f"Did you mean {close[0]}?" if close else f"Try {', '.join(_COMMANDS)} or --help."
            )
            raise InputError(f"'{words[0]}' is neither a command nor a file. {advice}")
        words = ["serve", *words]
    args, spare = _parser().parse_known_args(_attach_negative_numbers(words))
    if spare:
        hint = ""
        if "files" in args and not spare[0].startswith("-"):
            hint = (
                " Give the files first, put commas between columns, and quote a name with spaces."
            )
        raise InputError(
            f"{args.command} does not take '{' '.join(spare)}'.{hint} "
            f"See ridge-explorer {args.command} --help."
        )
    return args


def _attach_negative_numbers(words: list[str]) -> list[str]:
    """argparse would take a value such as -1e30 for an option."""
    joined: list[str] = []
    for word in words:
        if joined and joined[-1] in {"--failed", "--target"}:
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    return joined


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="ridge-explorer",
        description="Find the few combinations of a simulation's inputs that matter.",
    )
    commands = parser.add_subparsers(dest="command", required=True)
    serve, analyze, predict, designs, sample, optimize, propose, add, _, export = (
        commands.add_parser(name, help=text, description=text.replace("%%", "%"))
        for name, text in _COMMANDS.items()
    )
    for command, count in ((serve, "*"), (analyze, "+")):
        command.add_argument("files", nargs=count, type=Path, metavar="FILE", help=_FILES)
        _add_study_options(command)
    for command in (serve, analyze, sample, optimize):
        where = command.add_mutually_exclusive_group()
        where.add_argument("--workers", type=int, metavar="N", help="run tasks on N processes")
        where.add_argument("--scheduler", metavar="ADDRESS", help="run tasks on a Dask cluster")

    serve.add_argument("--port", type=int, default=5006)
    serve.add_argument("--no-browser", action="store_true", help="only print the address")

    analyze.add_argument("--json", action="store_true", help="print one JSON object")
    analyze.add_argument("--save", type=Path, metavar="STUDY", help="write a study file")
    analyze.add_argument("--report", type=Path, metavar="HTML", help="write an offline report")

    export.add_argument("id", metavar="ID", help="as ridge-explorer studies lists it")
    for command in (predict, designs, propose, add, export):
        command.add_argument("study", type=Path, metavar="STUDY")
    predict.add_argument("table", type=Path, metavar="TABLE")
    add.add_argument("tables", nargs="+", type=Path, metavar="TABLE")
    add.add_argument("--sheet", metavar="NAME", help="a sheet, or arrays of an .npz or .mat")
    designs.add_argument("--target", type=float, required=True, metavar="VALUE")
    designs.add_argument("--count", type=int, default=5, metavar="N")

    for command in (sample, optimize):
        _add_solver_options(command, saving=command is optimize)
    for command in (optimize, propose):
        _add_objective_options(command)
    optimize.add_argument(
        "--batch", type=int, metavar="N", help="runs proposed at a time; 5, or --workers if more"
    )
    optimize.add_argument(
        "--initial", type=int, metavar="N", help="runs of the first plan; about 3 for each input"
    )
    propose.add_argument("--count", type=int, default=5, metavar="N")
    propose.add_argument(
        "--replace", action="store_true", help="withdraw the proposals that are still pending"
    )
    return parser


def _add_solver_options(command: argparse.ArgumentParser, saving: bool) -> None:
    add = command.add_argument
    add("model", nargs="?", metavar="SOLVER", help="a model such as borehole, or module:function")
    add("--command", dest="line", metavar="LINE", help='a program, as in "solve {input} {output}"')
    add("--template", type=Path, metavar="FILE", help="its input, with {{name}} for each value")
    add("--timeout", type=float, metavar="SECONDS", help="a run that takes longer has failed")
    add("--bounds", type=Path, metavar="FILE", help="a row per input; a model has its own")
    add("--runs", type=int, required=True, metavar="N", help="in all, with those already saved")
    add(
        "--save",
        type=Path,
        required=saving,
        metavar="STUDY",
        help="keep each result as it finishes, and carry on from there",
    )
    add("--seed", type=int, default=0, metavar="N")
    add("--design", choices=("latin", "random", "sobol"), default="latin")
    add("--gradients", action="store_true", help="add finite differences of module:function")


def _add_objective_options(command: argparse.ArgumentParser) -> None:
    add = partial(command.add_argument, action="append", default=[])
    add("--minimize", metavar="OUT", help="an output to make least")
    add("--maximize", metavar="OUT", help="or most; two objectives give a Pareto front")
    add("--limit", metavar="COND", help="a constraint, such as 'stress <= 250'; repeat for more")


def _add_study_options(command: argparse.ArgumentParser) -> None:
    add, cols = command.add_argument, "names, globs (x*), positions (@3) and ranges (@2:19)"
    add("--inputs", metavar="COLS", help=f"comma-separated {cols}")
    add("--output", metavar="COL", help="the column to explain; roles left out are guessed")
    add("--outputs", metavar="COLS", help="all the output columns")
    add(
        "--curve",
        action="append",
        metavar="COLS",
        help="a block of columns that is one output, such as cp_*",
    )
    add(
        "--axis",
        metavar="COL",
        help="the column that a long table's curves run along, such as time",
    )
    add("--gradients", metavar="COLS", help="the output's derivatives, one for each input")
    add("--bounds", type=Path, metavar="FILE", help="a row per input with lower and upper")
    add(
        "--correlation",
        type=Path,
        metavar="FILE",
        help="a square table of the inputs' correlations",
    )
    add("--sheet", metavar="NAME", help="a sheet, or arrays of an .npz or .mat")
    add("--failed", type=float, metavar="VALUE", help="the output value that marks a failed run")
    add("--exclude", metavar="ROWS", help="runs to leave out, by name or row, such as 15:16,40")
    add("--log", action="store_true", default=None, help="analyse the output's logarithm")
    add("--gradient-units", metavar="UNITS", help="auto, physical or normalised")
    add(
        "--estimator",
        metavar="NAME",
        help="auto, gradients, surrogate, linear, quadratic, local-linear, ridge",
    )
    add("--dimension", type=int, metavar="N", help="the number of directions")
    add("--degree", type=int, metavar="N", help="the polynomial's degree")
    add("--seed", type=int, metavar="N", help="for splits, starts and the bootstrap; 0 by default")
