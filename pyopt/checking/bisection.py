"""Finds the rewrite that changed a function's values, by running the pass again and stopping it early."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable
from contextlib import redirect_stdout, suppress
from io import StringIO
from typing import NamedTuple

from pyopt.analysis.signatures import can_replace
from pyopt.checking.difference import Checker
from pyopt.checking.trials import run_trial
from pyopt.checking.verdicts import Verdict
from pyopt.interpreter.errors import Unsupported
from pyopt.interpreter.functions import functions_of
from pyopt.ir.core import Op
from pyopt.ir.verifier import verify
from pyopt.rewrite.observers import Listener, listening
from pyopt.schedules.base import TransformOp
from pyopt.support.diagnostics import Error, Place, collecting


class Rewrite(NamedTuple):
    number: int
    """Counted from 1."""
    name: str
    op_name: str
    place: Place | None
    is_step: bool = False
    """Whether it is an op of a schedule, which ends after the rewrites that it is made of."""


class _Enough(BaseException):
    """Not an Exception, which a pass or a driver might take for a fault and wrap."""


def snapshot(op: Op) -> Op:
    """A copy that is in no block's list, but knows the original's surroundings and so finds the same symbols."""
    copy = op.clone()
    copy.block = op.block
    return copy


class _Counting(Listener):
    def __init__(self, limit: int | None) -> None:
        self.limit = limit
        self.rewrites: list[Rewrite] = []

    def rewritten(self, name: str, op: Op) -> None:
        self.rewrites.append(Rewrite(len(self.rewrites) + 1, name, op.name, op.place(), isinstance(op, TransformOp)))
        if len(self.rewrites) == self.limit:
            raise _Enough


def _replay(before: Op, run_pass: Callable[[Op], None], limit: int | None) -> tuple[Op, list[Rewrite]]:
    copy, counting = snapshot(before), _Counting(limit)
    with suppress(_Enough), listening(counting), collecting(), redirect_stdout(StringIO()):  # It has had its say.
        run_pass(copy)
    return copy, counting.rewrites


def find_culprits(before: Op, run_pass: Callable[[Op], None], verdict: Verdict) -> list[Rewrite]:
    """The rewrite before which the verdict's inputs give the right values, and after which they do not.

    In a schedule, its step comes first. Empty if the pass did the damage without reporting a rewrite.
    """
    trial = run_trial(Checker().tracer, verdict.function, verdict.arguments)

    def is_wrong_after(rewrite: Rewrite) -> bool:
        partial, _ = _replay(before, run_pass, rewrite.number)
        try:
            verify(partial)
            function = functions_of(partial).get(verdict.name)
            is_comparable = function is not None and can_replace(function, verdict.function)
            return bool(function and is_comparable and Checker().difference(verdict.function, function, trial))
        except Unsupported:
            return False
        except Error:
            return True

    def first_wrong(candidates: list[Rewrite]) -> list[Rewrite]:
        return candidates[bisect_left(candidates, True, key=is_wrong_after) :][:1]

    _, rewrites = _replay(before, run_pass, None)
    steps = [rewrite for rewrite in rewrites if rewrite.is_step]
    for step in first_wrong(steps):
        start = max([earlier.number for earlier in steps if earlier.number < step.number], default=0)
        return [step, *first_wrong(rewrites[start : step.number - 1])]
    return first_wrong(rewrites)
