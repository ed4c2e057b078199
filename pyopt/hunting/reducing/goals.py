"""What a command must still do with a candidate."""

from __future__ import annotations

import os
import re
import signal
import subprocess
from pathlib import Path
from typing import NamedTuple

from pyopt.checking import check_equivalence
from pyopt.checking.private_functions import without_specialized
from pyopt.checking.sampling import Progress
from pyopt.hunting.dumps.history import absent_weights
from pyopt.ir.core import Op
from pyopt.ir.verifier import verify
from pyopt.support.diagnostics import Error, Source
from pyopt.syntax.reader import parse

_NOT_STARTED = 126, 127
"""The shell's statuses for a command that it cannot run."""
_SIGNALLED = 128
_FRAMES = 5
_FEW_TRIALS = 3
_COMPLAINTS = [
    re.compile(pattern, re.M)
    for pattern in (
        r"\bAssertion .*|\bUNREACHABLE .*|\bLLVM ERROR: .*|\binternal error: .*",
        r"^[\w.]+(?:Error|Exception)\b.*",
        r"\b(?i:error): .*",
    )
]
_FRAME = re.compile(r"^ *#\d+ 0x[0-9a-f]+ (.*)", re.M)
_IN_HANDLER = re.compile(r"PrintStackTrace|SignalHandler|\blibc\.so|\blibLLVM\S*\+0x")
_PARTICULARS = re.compile(r"%[\w$.#-]+|(?:(?:\d+|\?)x)+(?=[a-z])|\b0x[0-9a-f]+|(?<![\w.])-?\d+")
"""Names, shapes, addresses and numbers, which change as the input shrinks."""


class Run(NamedTuple):
    status: int
    output: str
    errors: str
    """With the candidate's folder left out."""


def run_on(command: str, file: Path) -> Run:
    """The shell runs it, with the path as one more word. Its temporary files go to the candidate's folder."""
    done = subprocess.run(
        ["sh", "-c", f'{command.rstrip()} "$@"', "sh", file],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        env={**os.environ, "TMPDIR": str(file.parent)},
    )
    status = _SIGNALLED - done.returncode if done.returncode < 0 else done.returncode
    return Run(status, done.stdout, done.stderr.replace(f"{file.parent}{os.sep}", ""))


def _ending(status: int) -> str:
    names = {_SIGNALLED + number: number.name for number in signal.Signals}
    return f"dies of {names[status]}" if status in names else f"exits with {status}"


def _refusal(why: str, run: Run) -> Error:
    error = Error(why)
    for line in run.errors.splitlines()[:3]:
        error.note(f"it said: {line[:300]}")
    return error


class Goal:
    """The command exits with 0."""

    def __init__(self, command: str) -> None:
        self.command = command

    def learn(self, program: Op, run: Run) -> str:
        """Takes the run on the input for the model, and describes it. Raises an Error if it is not of this kind."""
        if run.status:
            raise _refusal(f"the command {_ending(run.status)} on the input, and --test needs 0", run)
        return "the command exits with 0"

    def holds(self, program: Op, run: Run) -> bool:
        return run.status == 0


def _complaint(errors: str) -> str:
    """The line that tells one failure from another."""
    found = (match[0] for pattern in _COMPLAINTS if (match := pattern.search(errors)))
    return next(found, "").strip()


def _failure(run: Run) -> tuple[object, ...]:
    """The status and the complaint, or without one the innermost calls, or without those the first line."""
    frames = [frame for frame in _FRAME.findall(run.errors) if not _IN_HANDLER.search(frame)][:_FRAMES]
    complaint = _complaint(run.errors)
    if frames and not complaint:
        return run.status, *frames
    return run.status, _PARTICULARS.sub("", complaint or run.errors.strip().partition("\n")[0])


class SameFailure(Goal):
    def learn(self, program: Op, run: Run) -> str:
        if not run.status:
            raise _refusal("the command does not fail on the input", run)
        if run.status in _NOT_STARTED:
            raise _refusal("the shell cannot run the command", run)
        self.failure = _failure(run)
        complaint = _complaint(run.errors)
        return f"the command {_ending(run.status)}" + (f": {complaint[:300]}" if complaint else "")

    def holds(self, program: Op, run: Run) -> bool:
        return _failure(run) == self.failure


class Miscompile(Goal):
    """The command prints IR that computes something else."""

    def __init__(self, command: str, seed: int) -> None:
        super().__init__(command)
        self.seed = seed
        self.trials: int | None = None
        """For a candidate. Most show no difference, so they get few more than the input needed."""

    def learn(self, program: Op, run: Run) -> str:
        numbers: list[int] = []
        description = self._difference(program, run, lambda function, number, count: numbers.append(number))
        self.trials = _FEW_TRIALS if max(numbers, default=0) < _FEW_TRIALS else None
        return description

    def _difference(self, program: Op, run: Run, progress: Progress | None = None) -> str:
        """Raises an Error that says why, if there is none."""
        if run.status:
            raise _refusal(f"the command {_ending(run.status)} on the input; to keep that, use --crashes", run)
        if not run.output.strip():
            raise _refusal("the command printed nothing; --miscompiles reads IR from its standard output", run)
        output = parse(Source(run.output, "<output of the command>"), allow_unregistered=True)
        verify(output)
        if absent := absent_weights(output) - absent_weights(program):
            raise Error(f"the command's output lacks the data of the weight '{min(absent)[0]}'")
        verdicts = check_equivalence(program, output, seed=self.seed, trials=self.trials, progress=progress)
        verdicts = without_specialized(verdicts, program, output)
        for verdict in verdicts:
            if verdict.outcome == "differ":
                return f"@{verdict.name} differs: {verdict.detail}"
        error = Error("no value was seen to differ between the input and the command's output")
        for verdict in verdicts:
            error.note(str(verdict))
        raise error

    def holds(self, program: Op, run: Run) -> bool:
        try:
            return bool(self._difference(program, run))
        except Error:
            return False
