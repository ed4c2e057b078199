"""Chains of casts, and ops that can move across one."""

from __future__ import annotations

from pyopt.dialects import arith
from pyopt.dialects.arith import AndI, Bitcast, ExtI, ExtSI, ExtUI, IndexConversion, OrI, TruncF, TruncI, XOrI
from pyopt.dialects.arith.base import format_of, width_of
from pyopt.ir.core import Value
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter


def alike_extensions(lhs: Value, rhs: Value) -> tuple[ExtI, ExtI] | None:
    """The producers, if both extend one type in the same way."""
    match lhs.producer, rhs.producer:
        case ExtI() as a, ExtI() as b if a.is_signed == b.is_signed and a.source.type is b.source.type:
            return a, b
    return None


@pattern(AndI, OrI, XOrI, benefit=3)
def bitwise_before_extending(op: AndI | OrI | XOrI, rewriter: Rewriter) -> bool:
    """`ext(x) & ext(y)` is `ext(x & y)`, if both extend one type in the same way."""
    match alike_extensions(op.lhs, op.rhs):
        case x, y:
            rewriter.replace(op, x.build(rewriter.add(op.build(x.source, y.source)), op.result.type))
            return True
    return False


@pattern(Bitcast, benefit=2)
def bitcast_of_bitcast(op: Bitcast, rewriter: Rewriter) -> bool:
    """Neither changes a bit, so one is enough."""
    match op.source.producer:
        case Bitcast(source=x):
            rewriter.replace(op, Bitcast.build(x, op.result.type))
            return True
    return False


@pattern(ExtSI, benefit=2)
def sign_extend_of_zero_extend(op: ExtSI, rewriter: Rewriter) -> bool:
    """After `extui` the sign bit is zero, so `extsi` adds zeros too."""
    match op.source.producer:
        case ExtUI(source=x):
            rewriter.replace(op, ExtUI.build(x, op.result.type))
            return True
    return False


@pattern(IndexConversion, benefit=2)
def index_cast_there_and_back(op: IndexConversion, rewriter: Rewriter) -> bool:
    """A round trip changes nothing, if the type in the middle is at least as wide."""
    match op.source.producer:
        case IndexConversion(source=x) as first if first.is_signed == op.is_signed and x.type is op.result.type:
            if first.growth >= 0:
                rewriter.replace(op, x)
                return True
    return False


@pattern(IndexConversion, benefit=2)
def index_cast_of_extension(op: IndexConversion, rewriter: Rewriter) -> bool:
    """The cast extends by itself, if it reads the sign in the same way."""
    match op.source.producer:
        case ExtI(source=x, is_signed=op.is_signed):
            rewriter.replace(op, op.build(x, op.result.type))
            return True
    return False


@pattern(TruncF, benefit=2)
def convert_straight_to_narrow_float(op: TruncF, rewriter: Rewriter) -> bool:
    """`truncf(sitofp(x))` is one `sitofp`, if it rounds the default way and the first step cannot round.

    The first step may round numbers that overflow the narrow type either way.
    """
    first = op.source.producer
    if not isinstance(first, arith.IntegerToFloat) or op.roundingmode is not None:
        return False
    wide, narrow = format_of(op.source), format_of(op.result)
    units, exponent = narrow.parts(narrow.largest())
    if min(width_of(first.source) - first.is_signed, units.bit_length() + exponent) > wide.precision:
        return False
    rewriter.replace(op, first.build(first.source, op.result.type))
    return True


@pattern(TruncI, benefit=2)
def truncation_of_extension(op: TruncI, rewriter: Rewriter) -> bool:
    """Extend less far, if the truncation drops only bits that the extension added."""
    match op.source.producer:
        case ExtI(source=x) as extension if width_of(x) < width_of(op.result):
            rewriter.replace(op, extension.build(x, op.result.type))
            return True
    return False


@pattern(TruncI, benefit=2)
def top_bits_by_logical_shift(op: TruncI, rewriter: Rewriter) -> bool:
    """`shrsi` can be `shrui` if the truncation drops exactly the bits shifted in.

    Those bits then no longer repeat the sign, so `nsw` alone does not carry over.
    """
    match op.source.producer:
        case arith.ShRSI(lhs=x, rhs=amount) as shift if arith.uniform_int(amount) == -op.growth and amount.constant:
            distance = rewriter.add(arith.Constant.build(amount.constant))
            shifted = rewriter.add(arith.ShRUI.build(x, distance, isExact=shift.attributes.get("isExact")))
            flags = arith.OVERFLOW.members(op.overflow_flags)
            kept = arith.OVERFLOW.of(flags if "nuw" in flags else ())
            rewriter.replace(op, TruncI.build(shifted, op.result.type, overflowFlags=kept))
            return True
    return False
