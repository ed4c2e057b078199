"""Products, quotients, and the ops that give a result of double width."""

from __future__ import annotations

from pyopt.dialects import arith
from pyopt.dialects.arith import AddUIExtended, Constant, DivF, MulExtended, MulF, MulI, MulSIExtended, NegF
from pyopt.ir.attributes import IntegerAttr
from pyopt.ir.types import INDEX, bit_width
from pyopt.patterns.arith.sums import shared_flags
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter


@pattern(MulI, benefit=2)
def merge_constant_factors(op: MulI, rewriter: Rewriter) -> bool:
    """`(x * a) * b` is `x * (a * b)`: wrapping products are associative."""
    match op.lhs.producer, op.rhs.constant:
        case MulI() as inner, IntegerAttr(b, type) if isinstance(a := inner.rhs.constant, IntegerAttr):
            flags = shared_flags(op, inner)
            if a.value * b == 1 << bit_width(type) >> 1:
                flags.discard("nsw")  # -1 times this product fits, but -1 times what it wraps to does not.
            factor = rewriter.add(Constant.build(IntegerAttr(a.value * b, type)))
            rewriter.replace(op, MulI.build(inner.lhs, factor, overflowFlags=arith.OVERFLOW.of(flags)))
            return True
    return False


@pattern(AddUIExtended, MulExtended)
def drop_unused_high_part(op: AddUIExtended | MulExtended, rewriter: Rewriter) -> bool:
    """If nothing reads the carry or the high half, the wrapping op gives the rest."""
    if op.results[1].uses:
        return False
    kind = MulI if isinstance(op, MulExtended) else arith.AddI
    rewriter.replace_uses(op.results[0], rewriter.add(kind.build(op.lhs, op.rhs)))
    rewriter.erase(op)
    return True


@pattern(MulSIExtended)
def high_part_of_times_one(op: MulSIExtended, rewriter: Rewriter) -> bool:
    """The high half of `x * 1` repeats the sign of `x`. An `i1` has no positive one, and `index` no `extsi`."""
    x = op.lhs
    if arith.uniform_int(op.rhs) != 1 or x.type.element is INDEX or (zero := arith.filled(x.type, 0)) is None:
        return False
    is_negative = rewriter.add(arith.CmpI.build("slt", x, rewriter.add(Constant.build(zero))))
    rewriter.replace(op, [x, rewriter.add(arith.ExtSI.build(is_negative, x.type))])
    return True


@pattern(MulF, DivF, benefit=3)
def cancel_negations(op: MulF | DivF, rewriter: Rewriter) -> bool:
    """`-x * -y` is `x * y`, and likewise for `/`; both operands must be negated."""
    match op.lhs.producer, op.rhs.producer:
        case NegF(operand=x), NegF(operand=y):
            rewriter.replace(op, op.build(x, y, fastmath=op.fastmath))
            return True
    return False
