"""Sums and differences of integers."""

from __future__ import annotations

from typing import NamedTuple

from pyopt.dialects.arith import OVERFLOW, AddI, Constant, MulI, Overflowing, SubI, filled, uniform_int
from pyopt.ir.attributes import IntegerAttr
from pyopt.ir.core import Op, Value
from pyopt.ir.types import bit_width
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter


class Offset(NamedTuple):
    """`sign * variable + constant_sign * constant`"""

    sign: int
    variable: Value
    constant_sign: int
    constant: IntegerAttr


def shared_flags(first: Overflowing, second: Overflowing) -> set[str]:
    return OVERFLOW.members(first.overflow_flags) & OVERFLOW.members(second.overflow_flags)


def _as_offsets(op: Op | None) -> list[Offset]:
    """The readings of `x + c`, `x - c` or `c - x`."""
    if not isinstance(op, (AddI, SubI)):
        return []
    readings = []
    if isinstance(constant := op.rhs.constant, IntegerAttr):
        readings.append(Offset(1, op.lhs, 1 if isinstance(op, AddI) else -1, constant))
    if isinstance(op, SubI) and isinstance(constant := op.lhs.constant, IntegerAttr):
        readings.append(Offset(-1, op.rhs, 1, constant))
    return readings


def _flag_survives(flag: str, outer: Offset, inner: Offset, merged_sign: int) -> bool:
    """A promise not to wrap carries over unless the merged constant itself wraps and the promise could be kept."""
    span = 1 << bit_width(outer.constant.type)
    low = -(span >> 1) if flag == "nsw" else 0
    high = low + span - 1
    first, second = (term.constant.value if flag == "nsw" else term.constant.bits for term in (inner, outer))
    offset = outer.sign * inner.constant_sign * first + outer.constant_sign * second
    least, most = sorted(outer.sign * inner.sign * limit + offset for limit in (low, high))
    return low <= merged_sign * offset <= high or most < low or least > high


@pattern(AddI, SubI, benefit=2)
def merge_constant_terms(op: AddI | SubI, rewriter: Rewriter) -> bool:
    """`(x + a) + b` is `x + (a + b)`, and so on for each mix of `+` and `-`: wrapping sums are associative."""
    for outer in _as_offsets(op):
        source = outer.variable.producer
        for inner in _as_offsets(source):
            assert isinstance(source, Overflowing)
            inner_sign = outer.sign * inner.constant_sign
            is_negated = outer.sign != inner.sign
            # Two subtracted constants stay subtracted.
            merged_sign = -1 if inner_sign == outer.constant_sign == -1 and not is_negated else 1
            offset = inner_sign * inner.constant.value + outer.constant_sign * outer.constant.value
            # `(x + a) - b` keeps no flags, as in upstream.
            shared = set() if outer.constant_sign < 0 and isinstance(source, AddI) else shared_flags(op, source)
            flags = OVERFLOW.of(flag for flag in shared if _flag_survives(flag, outer, inner, merged_sign))
            merged = rewriter.add(Constant.build(IntegerAttr(merged_sign * offset, op.result.type)))
            operands = (merged, inner.variable) if is_negated else (inner.variable, merged)
            kind = SubI if is_negated or merged_sign < 0 else AddI
            rewriter.replace(op, kind.build(*operands, overflowFlags=flags))
            return True
    return False


@pattern(AddI, benefit=2)
def add_of_negation(op: AddI, rewriter: Rewriter) -> bool:
    """`x + y * -1` is `x - y`, with no promise about wrapping."""
    for x, product in op.both_orders:
        match product.producer:
            case MulI(lhs=y, rhs=factor) if uniform_int(factor) == -1:
                rewriter.replace(op, SubI.build(x, y))
                return True
    return False


@pattern(SubI, benefit=2)
def difference_minus_minuend(op: SubI, rewriter: Rewriter) -> bool:
    """`(x - y) - x` is `0 - y`, where a constant can have the type."""
    match op.lhs.producer:
        case SubI(lhs=x, rhs=y) as inner if x is op.rhs and (zero := filled(y.type, 0)):
            flags = OVERFLOW.of(shared_flags(op, inner))
            rewriter.replace(op, SubI.build(rewriter.add(Constant.build(zero)), y, overflowFlags=flags))
            return True
    return False
