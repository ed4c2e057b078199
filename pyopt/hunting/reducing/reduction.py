"""Tries edits on ever smaller groups of targets, and keeps each result that is valid, smaller and still of interest."""

from __future__ import annotations

import gc
import math
import shutil
import tempfile
from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from time import monotonic
from typing import Any, NamedTuple

from pyopt.hunting.reducing.edits import STRUCTURAL_EDITS, Edit
from pyopt.hunting.reducing.goals import Goal, Run, run_on
from pyopt.hunting.reducing.shapes import SHAPE_EDITS, values_in
from pyopt.hunting.reducing.workers import Worker
from pyopt.ir.core import Op
from pyopt.ir.types import ShapedType
from pyopt.ir.verifier import verify
from pyopt.support.diagnostics import Error, Source
from pyopt.syntax.printer import PrintOptions, print_op
from pyopt.syntax.reader import parse

_FIRST_SECONDS, _LEAST_SECONDS, _PATIENCE = 600.0, 10.0, 10
_SPELLINGS = (
    PrintOptions(),
    PrintOptions(keep_names=True),
    PrintOptions(keep_names=True, locations=True),
    PrintOptions(keep_names=True, generic=True),
)
"""The first of these that keeps the input of interest is used for all candidates."""


class Size(NamedTuple):
    """Each kept candidate is smaller in this order, so a reduction ends."""

    ops: int
    elements: int
    characters: int


class Candidate(NamedTuple):
    text: str
    size: Size


def _candidate(root: Op, spelling: PrintOptions) -> Candidate:
    ops, text = root.walk(), print_op(root, spelling)
    types = [value.type for op in ops for value in values_in(op)]
    shapes = [type.shape for type in types if isinstance(type, ShapedType) and type.has_rank]
    elements = sum([math.prod([max(size, 1) for size in shape]) for shape in shapes])
    return Candidate(text, Size(len(ops) - 1, elements, len(text)))


def _read(source: Source) -> Op:
    root = parse(source, allow_unregistered=True, keep_names=True)
    verify(root)
    return root


class Reduction:
    """`best` is always a text on which the goal holds. Candidates are written under `scratch`."""

    def __init__(self, source: Source, goal: Goal, scratch: Path, jobs: int, seconds: float | None) -> None:
        self.goal, self.scratch, self.jobs = goal, scratch, jobs
        self.file_name = "input.mlir" if source.name == "<stdin>" else Path(source.name).name
        self.root = _read(source)
        self.tries = self.late_tries = 0
        self.rejected: set[int] = set()
        """Hashes of texts. Different edits often give the same one."""
        start = monotonic()
        first = Worker(partial(self._run, source.text), seconds or _FIRST_SECONDS)
        if (run := first.answer()) is None:
            raise Error("the command ran out of time on the input; see --timeout" if first.is_late else "cannot run sh")
        self.description = goal.learn(self.root, run)
        self.seconds = seconds or max(_LEAST_SECONDS, _PATIENCE * (monotonic() - start))
        self.spelling, self.best = self._respelled()

    def _respelled(self) -> tuple[PrintOptions, Candidate]:
        for spelling in _SPELLINGS:
            candidate = _candidate(self.root, spelling)
            if Worker(partial(self._holds, candidate.text), self.seconds).answer():
                return spelling, candidate
        raise Error("the command does something else once pyopt has printed the input").note(
            "it may depend on comments or layout, or vary from run to run"
        )

    def _run(self, text: str) -> Run:
        folder = Path(tempfile.mkdtemp(dir=self.scratch))
        (folder / self.file_name).write_bytes(text.encode(errors="surrogateescape"))
        return run_on(self.goal.command, folder / self.file_name)

    def _holds(self, text: str) -> bool:
        return self.goal.holds(_read(Source(text)), self._run(text))

    def _try(self, edit: Edit[Any], targets: Sequence[Any]) -> Candidate | int | None:
        """In a worker. Gives the candidate if it is kept, and its text's hash if the command ran in vain."""
        edit.apply(targets)
        verify(self.root)
        candidate = _candidate(self.root, self.spelling)
        if candidate.size >= self.best.size or hash(candidate.text) in self.rejected:
            return None
        return candidate if self._holds(candidate.text) else hash(candidate.text)

    def run(self, on_try: Callable[[str], None], on_gain: Callable[[str], None]) -> None:
        """Until no edit gains anything. Both callbacks are told the edit's name."""
        edits, fruitless = deque([*STRUCTURAL_EDITS, *SHAPE_EDITS]), 0
        while fruitless < len(edits):
            before = self.best
            self._exhaust(edits[0], on_try, on_gain)
            fruitless = fruitless + 1 if self.best is before else 0
            edits.rotate(-1)

    def _exhaust(self, edit: Edit[Any], on_try: Callable[[str], None], on_gain: Callable[[str], None]) -> None:
        """All targets at once, then halves, quarters and so on. Each round goes from the end, where the results are."""
        targets = edit.targets(self.root)
        width = min(len(targets), 1) if edit.one_at_a_time else len(targets)
        while width:
            done = 0
            while True:
                ordered = list(targets) if edit.one_at_a_time else list(targets)[::-1]
                starts = range(done, len(ordered), width)
                groups = [ordered[start : start + width][::-1] for start in starts]
                found = self._first_success(edit, groups, on_try)
                if found is None:
                    break
                done, self.best = starts[found[0]], found[1]
                on_gain(edit.name)
                self.root = _read(Source(self.best.text))
                targets = edit.targets(self.root)
                gc.collect()
            width = 0 if width == 1 else (min(width, len(targets)) + 1) // 2

    def _first_success(
        self, edit: Edit[Any], groups: Sequence[Sequence[Any]], on_try: Callable[[str], None]
    ) -> tuple[int, Candidate] | None:
        """Later groups are tried ahead of their turn, but the result is that of trying them one by one."""
        running: deque[Worker[Candidate | int]] = deque()
        try:
            for position in range(len(groups)):
                for group in groups[position + len(running) : position + self.jobs]:
                    running.append(Worker(partial(self._try, edit, group), self.seconds))
                answer = running[0].answer()
                self.late_tries += running.popleft().is_late
                self.tries += answer is not None
                on_try(edit.name)
                if isinstance(answer, Candidate):
                    return position, answer
                if answer is not None:
                    self.rejected.add(answer)
            return None
        finally:
            for worker in running:
                worker.stop()
            for folder in self.scratch.iterdir():
                shutil.rmtree(folder, ignore_errors=True)
