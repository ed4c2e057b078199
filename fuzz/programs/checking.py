"""Sends a generated program through passes, and judges what comes out."""

import re
import signal
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

import pyopt
from programs import schedules
from programs.pipelines import FUSE_KEEPING_OUTS
from pyopt.checking.draws import draw
from pyopt.checking.equivalence import Checker
from pyopt.checking.inputs import Trial
from pyopt.dialects import linalg, tensor
from pyopt.interpreter import Array, Machine, Unsupported, functions_of
from pyopt.interpreter.numbers import format_of
from pyopt.ir.types import DYNAMIC
from pyopt.passes.pipeline import PassFault, parse_pipeline, run_pipeline
from pyopt.rewrite.observers import recording
from pyopt.support.diagnostics import collecting

SOUND = ("unchanged", "agrees", "refused")
"""The others are "wrong value", "lost destination", "new race", "invalid IR", "crash", "too slow" and "undecided"."""
_REFUSALS = re.compile(r"op was not bufferized|is not equivalent to the corresponding iter")
"""As upstream does, bufferization stops at a pack, and by default at a loop that yields a new buffer."""
TIME_LIMIT = 10
"""In seconds of CPU time, for one program through one pipeline. Most take a hundredth of a second."""


class OutOfTime(BaseException):
    """Not an `Exception`, which the code under test might catch."""


@contextmanager
def time_limit(seconds):
    def stop(*_):
        raise OutOfTime

    previous = signal.signal(signal.SIGPROF, stop)
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, previous)


class Outcome(NamedTuple):
    verdict: str
    detail: str = ""
    text: str = ""
    """Empty where the pipeline failed, or a schedule had no step to run."""


def main_of(module):
    return functions_of(module)["main"]


def draw_arguments(program, function):
    """Seeded values of both signs, with the sizes for which the program was written."""
    rng = np.random.default_rng(program.seed)
    return [
        Array(draw(rng, format_of(type), getattr(value, "shape", ()), "signed"))
        if number is None
        else Array.index(number)
        for (value, number), type in zip(program.arguments, function.signature.inputs, strict=True)
    ]


def _destinations(function):
    """For each returned value that a generic writes, what it writes into, behind any reshapes and casts."""

    def behind_views(value):
        while isinstance(value.producer, (tensor.Cast, tensor.CollapseShape, tensor.ExpandShape)):
            value = value.producer.operands[0]
        return value

    returned = map(behind_views, function.body.terminator.operands)
    return [
        behind_views(value.producer.inits[value.index]) if isinstance(value.producer, linalg.Generic) else None
        for value in returned
    ]


def _races(function, *, or_might):
    """Whether a parallel loop of several iterations reads and writes one element of an output."""
    return any(
        op.reads(position) and kind == linalg.PARALLEL and loop not in op.maps[position].used_dims
        for op in function.walk()
        if isinstance(op, linalg.Generic) and 0 not in op.known_loop_sizes
        for loop, (kind, size) in enumerate(zip(op.iterators, op.known_loop_sizes, strict=True))
        if size > 1 or (or_might and size == DYNAMIC)
        for position in op.init_positions
    )


class Subject:
    """A program, parsed and executed once."""

    def __init__(self, program):
        self.program = program
        self.module = pyopt.parse(program.text)
        self.function = main_of(self.module)
        arguments = draw_arguments(program, self.function)
        with time_limit(TIME_LIMIT):
            self.trial = Trial(arguments, Machine().run(self.function, arguments))
        self.outcomes = {pyopt.to_text(self.module): Outcome("unchanged")}
        """By text, so that what several passes make is executed once."""

    def check(self, pipeline, seconds=TIME_LIMIT):
        try:
            with time_limit(seconds):
                return self._check(pipeline)
        except OutOfTime:
            return Outcome("too slow", f"still running after {seconds} s")

    def _check(self, pipeline):
        draft = schedules.draft_for(self.module, self.program.seed, pipeline)
        if draft and draft.is_empty:
            return Outcome("unchanged")
        module, passes = draft.marked_payload() if draft else self.module.clone(), schedules.passes_of(pipeline)
        if draft:
            self.outcomes[pyopt.to_text(module)] = Outcome("unchanged")
            module.body.insert(pyopt.parse(draft.text()))
        try:
            with recording() as heard, collecting():
                run_pipeline(module, parse_pipeline(passes), [])  # The copy needs no verifying first.
            text = pyopt.to_text(module)
        except PassFault as fault:
            return Outcome("invalid IR" if "invalid IR" in str(fault) else "crash", f"{fault}: {fault.__cause__}")
        except Exception as error:
            is_refusal = isinstance(error, pyopt.Error) and _REFUSALS.search(str(error))
            return Outcome("refused" if is_refusal else "crash", repr(error))
        # A copy that changes nothing goes, and its destination with it.
        if (
            pipeline == FUSE_KEEPING_OUTS
            and "erase_identity" not in heard.rewrites
            and self._loses_a_destination(module)
        ):
            return Outcome("lost destination", "an `outs` that was an argument is now a tensor.empty", text)
        if text not in self.outcomes:
            self.outcomes[text] = self._read_and_execute(text)
        return self.outcomes[text]._replace(text=text)

    def _read_and_execute(self, text):
        """What counts is the text, as another tool would get it."""
        try:
            module = pyopt.parse(text)
        except pyopt.Error as error:
            return Outcome("invalid IR", str(error))
        if _races(main_of(module), or_might=False) and not _races(self.function, or_might=True):
            return Outcome("new race", "a loop that accumulates is now parallel")
        return self.execute(module)

    def execute(self, module):
        """Whether another version of the program gives the same values."""
        try:
            difference = Checker().difference(self.function, main_of(module), self.trial)
        except Unsupported as error:
            return Outcome("undecided", str(error))
        return Outcome("wrong value", difference[0]) if difference else Outcome("agrees")

    def _loses_a_destination(self, module):
        pairs = zip(_destinations(self.function), _destinations(main_of(module)), strict=True)
        return any(old and new and not old.producer and isinstance(new.producer, tensor.Empty) for old, new in pairs)
