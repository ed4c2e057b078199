"""The values that loops count through."""

from __future__ import annotations

from typing import NamedTuple

from pyopt.dialects import scf
from pyopt.dialects.affine import loops as affine
from pyopt.dialects.affine.parallel import Parallel as AffineParallel
from pyopt.interfaces import interface
from pyopt.ir.core import Op, Value
from pyopt.ir.mixed import Mixed


class LoopRange(NamedTuple):
    variable: Value
    lower: Mixed
    upper: Mixed
    step: Mixed


@interface
def is_loop(op: Op) -> bool:
    """Whether it runs its regions any number of times, with the values from outside unchanged."""
    return False


is_loop.always(True, scf.For, scf.While, scf.Forall, scf.Parallel, affine.For, AffineParallel)


@interface
def loop_ranges(op: Op) -> list[LoopRange]:
    """One for each induction variable, if the loop's bounds are plain signed values."""
    return []


@loop_ranges.of(scf.For)
def _for_range(op: scf.For) -> list[LoopRange]:
    return [] if op.unsigned_cmp else [LoopRange(op.induction_var, op.lower_bound, op.upper_bound, op.step)]


@loop_ranges.of(scf.Forall)
def _forall_ranges(op: scf.Forall) -> list[LoopRange]:
    return [LoopRange(*parts) for parts in zip(op.induction_vars, *op.ranges, strict=True)]


@loop_ranges.of(scf.Parallel)
def _parallel_ranges(op: scf.Parallel) -> list[LoopRange]:
    return [LoopRange(*parts) for parts in zip(op.body.arguments, op.lower_bound, op.upper_bound, op.step, strict=True)]


def range_of(value: Value) -> LoopRange | None:
    """The range of an induction variable."""
    loop = value.block.parent if value.block and value.producer is None else None
    return next((range for range in loop_ranges(loop) if range.variable is value), None) if loop else None
