"""Moves out of a generic's body whatever is the same in every iteration."""

from __future__ import annotations

from pyopt.dialects import arith, cf
from pyopt.dialects.linalg import Generic
from pyopt.ir.core import Block, Op
from pyopt.ir.effects import is_effect_free, is_movable
from pyopt.ir.types import DYNAMIC, FloatType, Type, bit_width
from pyopt.rewrite.observers import accept, decline
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter


def _excuse_empty_loops(check: cf.Assert, op: Generic, rewriter: Rewriter) -> None:
    """An assert in a body that never runs cannot fail."""
    condition = check.arg
    for known, size in zip(op.known_loop_sizes, op.loop_sizes(rewriter), strict=True):
        if known == DYNAMIC:
            is_empty = arith.CmpI.build("eq", rewriter.index(size), rewriter.add(arith.index(0)))
            condition = rewriter.add(arith.OrI.build(condition, rewriter.add(is_empty)))
    rewriter.set_operand(check, 0, condition)


def _is_narrow_float(type: Type) -> bool:
    return isinstance(type, FloatType) and bit_width(type) < 32


def _is_invariant(scalar: Op, body: Block) -> bool:
    if scalar.regions or any(value.block is body for value in scalar.operands):
        return False
    return isinstance(scalar, cf.Assert) or is_movable(scalar)


def _obstacle(scalar: Op, after_effect: bool, may_not_run: bool) -> str | None:
    if any(map(_is_narrow_float, (*scalar.operand_types, *scalar.result_types))):
        return "a back end may have floats this narrow only in its kernels"
    is_assert = isinstance(scalar, cf.Assert)
    if not is_assert and scalar.is_speculatable():
        return None
    if after_effect:
        return "it could fail before an earlier effect"
    return "it could trap, and the body may not run" if may_not_run and not is_assert else None


@pattern(Generic)
def hoist_from_body(op: Generic, rewriter: Rewriter) -> bool:
    """A scalar op on values from outside runs once, before the loops.

    One that could trap moves only if the body surely runs, and neither it nor an assert overtakes an effect.
    Arithmetic on floats narrower than f32 stays: a back end may have it in its kernels alone.
    """
    sizes, body = op.known_loop_sizes, op.body
    if 0 in sizes:
        return False
    changed, after_effect = False, False

    for scalar in body.ops:
        if _is_invariant(scalar, body):
            if reason := _obstacle(scalar, after_effect, DYNAMIC in sizes):
                decline("hoist", f"{scalar.name} is the same in every iteration, but {reason}", op)
            else:
                accept("hoist", f"{scalar.name} is the same in every iteration", op)
                if isinstance(scalar, cf.Assert) and DYNAMIC in sizes:
                    _excuse_empty_loops(scalar, op, rewriter)
                rewriter.move_before(scalar, op)
                changed = True
                continue
        after_effect = after_effect or not is_effect_free(scalar)
    if changed:
        rewriter.modified(op)
    return changed
