"""Moves out of a generic's body whatever is the same in every iteration."""

from __future__ import annotations

from pyopt.dialects import arith, cf
from pyopt.dialects.linalg import Generic
from pyopt.ir.core import Op
from pyopt.ir.effects import is_effect_free, is_movable
from pyopt.ir.types import DYNAMIC, FloatType, Type, bit_width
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

    def can_move(scalar: Op) -> bool:
        if scalar.regions or any(map(_is_narrow_float, (*scalar.operand_types, *scalar.result_types))):
            return False
        if any(value.block is body for value in scalar.operands):
            return False
        if isinstance(scalar, cf.Assert):
            return not after_effect
        return is_movable(scalar) and (scalar.is_speculatable() or not (after_effect or DYNAMIC in sizes))

    for scalar in body.ops:
        if can_move(scalar):
            if isinstance(scalar, cf.Assert) and DYNAMIC in sizes:
                _excuse_empty_loops(scalar, op, rewriter)
            rewriter.move_before(scalar, op)
            changed = True
        elif not is_effect_free(scalar):
            after_effect = True
    if changed:
        rewriter.modified(op)
    return changed
