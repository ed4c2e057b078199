"""Comparisons that can be made on narrower or simpler values."""

from __future__ import annotations

from pyopt.dialects import arith
from pyopt.dialects.arith import CmpF, CmpI, Constant, IntegerToFloat, XOrI
from pyopt.dialects.arith.base import width_of
from pyopt.ir.attributes import TRUE, FloatAttr, IntegerAttr, bool_attr
from pyopt.patterns.arith.casts import alike_extensions
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.support import float_arithmetic
from pyopt.support.integers import truncating_div


@pattern(XOrI, benefit=2)
def invert_comparison(op: XOrI, rewriter: Rewriter) -> bool:
    """`not (a < b)` is `a >= b`, for scalar integers."""
    match op.lhs.producer:
        case CmpI(predicate=predicate, lhs=a, rhs=b) if op.rhs.constant is TRUE:
            rewriter.replace(op, CmpI.build(arith.inverted_predicate(predicate), a, b))
            return True
    return False


@pattern(CmpI, benefit=3)
def compare_before_extending(op: CmpI, rewriter: Rewriter) -> bool:
    """Extending one type in the same way keeps values equal or unequal."""
    match alike_extensions(op.lhs, op.rhs):
        case a, b if op.predicate in ("eq", "ne"):
            rewriter.replace(op, CmpI.build(op.predicate, a.source, b.source))
            return True
    return False


def _rounding_may_matter(conversion: IntegerToFloat, bound: FloatAttr) -> bool:
    """Whether an integer can be rounded onto or across the bound, or overflow to something other than infinity."""
    format, width = bound.type.format, width_of(conversion.source)
    magnitude_bits = width - conversion.is_signed

    def exponent_of(bits: int) -> int:
        units, exponent = format.parts(bits)
        return units.bit_length() - 1 + exponent

    if exponent_of(format.largest()) < magnitude_bits and (format.specials != "ieee" or format.is_infinite(bound.bits)):
        return True
    return not format.has_zero or (
        width > format.precision
        and format.is_finite(bound.bits)
        and format.precision <= exponent_of(bound.bits) <= magnitude_bits
    )


def _integer_test(predicate: str, conversion: IntegerToFloat, bound: FloatAttr) -> bool | tuple[str, int]:
    """The answer, or else a relation and an integer to compare with."""
    if predicate in ("true", "ord", "false", "uno"):
        return predicate in ("true", "ord")
    relation, format, span = predicate[1:], bound.type.format, 1 << width_of(conversion.source)
    lowest = -(span >> 1) if conversion.is_signed else 0
    for limit, side in (lowest + span - 1, -1), (lowest, 1):
        if float_arithmetic.order(format, format.encode(limit), bound.bits) == side:
            return arith.integers_compare(relation, side, 0)  # Every integer lies on one side of the bound.
    top, bottom = float_arithmetic.ratio(format, bound.bits)
    if top % bottom:
        if relation in ("eq", "ne"):
            return relation == "ne"
        # Truncation moves the bound toward zero: `x < 4.4` is `x <= 4`, and `x <= -4.4` is `x < -4`.
        relation = relation[0] + ("e" if (relation[0] == "l") == (top > 0) else "t")
    return relation, truncating_div(top, bottom)


@pattern(CmpF)
def compare_as_integers(op: CmpF, rewriter: Rewriter) -> bool:
    """`float(x) < c` is a comparison of integers, if rounding `x` cannot change the answer."""
    conversion, bound = op.lhs.producer, op.rhs.constant
    if not (isinstance(conversion, IntegerToFloat) and isinstance(bound, FloatAttr)):
        return False
    if bound.type.format.is_nan(bound.bits) or _rounding_may_matter(conversion, bound):
        return False
    test = _integer_test(op.predicate, conversion, bound)
    if isinstance(test, bool):
        rewriter.replace(op, Constant.build(bool_attr(test)))
        return True
    relation, number = test
    sign = "" if relation in ("eq", "ne") else "s" if conversion.is_signed else "u"
    x = conversion.source
    rewriter.replace(op, CmpI.build(sign + relation, x, rewriter.add(Constant.build(IntegerAttr(number, x.type)))))
    return True
