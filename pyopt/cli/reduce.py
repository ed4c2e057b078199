"""`pyopt-reduce FILE -o SMALL --test|--crashes|--miscompiles COMMAND`"""

from __future__ import annotations

import os
import signal
import sys
import tempfile
from pathlib import Path
from time import monotonic

import click

from pyopt.cli.errors import run_command, show
from pyopt.cli.plugins import load_plugins
from pyopt.cli.run import HELP_FLAGS, plugin_option
from pyopt.cli.streams import is_stream, read_input, write_output
from pyopt.hunting.reducing.goals import Goal, Miscompile, SameFailure
from pyopt.hunting.reducing.reduction import Reduction
from pyopt.support.progress import Progress


class _Session:
    """Shows a reduction's progress, and keeps the output file at its best result."""

    def __init__(self, reduction: Reduction, output: str) -> None:
        self.reduction, self.output = reduction, output
        self.can_rewrite = not is_stream(output) and (os.path.isfile(output) or not os.path.exists(output))
        self.progress, self.start = Progress(), monotonic()

    def run(self) -> None:
        first = self.reduction.best.size
        self._say(f"keeping this: {self.reduction.description}")
        self._gained("the input")
        try:
            self.reduction.run(lambda edit: self.progress.write(self._status(edit)), self._gained)
        finally:
            write_output(self.output, [self.reduction.best.text])
            last = self.reduction.best.size
            where = f"; the result is in {self.output}" if self.can_rewrite else ""
            self._say(f"{first.ops} ops became {last.ops} in {self.reduction.tries} tries{where}")
            if late := self.reduction.late_tries:
                show("note", f"{late} more ran past {self.reduction.seconds:.3g} s and were not kept; see --timeout")

    def _status(self, edit: str) -> str:
        ops, elements, characters = self.reduction.best.size
        return f"{monotonic() - self.start:5.0f} s  {ops} ops, {elements} elements, {characters} characters: {edit}"

    def _gained(self, edit: str) -> None:
        if self.can_rewrite:
            write_output(self.output, [self.reduction.best.text])
        self._say(self._status(edit))

    def _say(self, line: str) -> None:
        self.progress.write("")
        print(line, file=sys.stderr)


@click.command(context_settings=HELP_FLAGS)
@click.argument("file")
@click.option("-o", "--output", default="-", metavar="SMALL", help="Where the result goes. Default: standard output.")
@click.option("--test", metavar="COMMAND", help="Keep a candidate on which the command exits with 0.")
@click.option("--crashes", metavar="COMMAND", help="Keep one on which the command fails as it does on FILE.")
@click.option("--miscompiles", metavar="COMMAND", help="Keep one for which the command prints IR with other values.")
@click.option(
    "--timeout",
    type=click.FloatRange(0, 1e6, min_open=True),
    metavar="SECONDS",
    help="For each try. Default: ten times what FILE took, and at least 10.",
)
@click.option("-j", "--jobs", type=click.IntRange(1, 256), metavar="N", help="Tries at once. Default: one per core.")
@click.option("--seed", type=click.IntRange(0), default=0, metavar="N", help="The seed of --miscompiles' inputs.")
@plugin_option
@click.version_option(package_name="pyopt")
def main(
    plugins: tuple[str, ...],
    file: str,
    output: str,
    test: str | None,
    crashes: str | None,
    miscompiles: str | None,
    timeout: float | None,
    jobs: int | None,
    seed: int,
) -> None:
    """Shrink an MLIR file, keeping it valid, for as long as a command still does the same with it.

    The shell runs COMMAND with the candidate's path as its last argument. SMALL always holds the best result so far,
    so Ctrl-C loses nothing.
    """
    commands = [command for command in (test, crashes, miscompiles) if command is not None]
    if len(commands) != 1 or not commands[0].strip():
        raise click.UsageError("give one command, with --test, --crashes or --miscompiles")
    goal = Goal(test) if test else SameFailure(crashes) if crashes else Miscompile(commands[0], seed)

    def reduce() -> None:
        for ending in signal.SIGTERM, signal.SIGHUP:  # Tries have process groups of their own, and must be stopped.
            if signal.getsignal(ending) is not signal.SIG_IGN:
                signal.signal(ending, signal.default_int_handler)
        load_plugins(plugins)
        source = read_input(file)
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        with tempfile.TemporaryDirectory(prefix="pyopt-reduce-", ignore_cleanup_errors=True) as scratch:
            _Session(Reduction(source, goal, Path(scratch), jobs or cores or 1, timeout), output).run()

    run_command(reduce)
