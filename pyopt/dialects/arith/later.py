"""Ops and forms that came after LLVM 22, and that IREE prints. They are read, verified and executed, not rewritten."""

from __future__ import annotations

from functools import cache

from pyopt.dialects.arith.base import BOOL_LIKE, COMMUTATIVE, FLOAT_LIKE, INTEGER_LIKE, FloatUnary, Scalar
from pyopt.dialects.arith.casts import FloatCast
from pyopt.dialects.arith.flags import GRAMMAR, fastmath_field, rounding_field
from pyopt.dialects.arith.floating import FloatBinary
from pyopt.dialects.arith.integer import Carrying
from pyopt.ir import field
from pyopt.ir.core import Folded


class RoundedBinary(FloatBinary):
    syntax = GRAMMAR.rule("rounded_binary_op")
    roundingmode = rounding_field()


class RoundedTernary(Scalar):
    syntax = GRAMMAR.rule("rounded_ternary_op")
    a, b, c = field.operand(FLOAT_LIKE), field.operand(FLOAT_LIKE), field.operand(FLOAT_LIKE)
    result = field.result(FLOAT_LIKE)
    fastmath, roundingmode = fastmath_field(), rounding_field()


@cache
def with_rounding_mode(kind: type[Scalar]) -> type[Scalar]:
    """The class for ops of this one's name that say how they round."""
    base = RoundedBinary if issubclass(kind, FloatBinary) else RoundedTernary
    return type(f"Rounded{kind.__name__}", (base,), {"name": kind.name, "dialect": kind.dialect})


class ConvertF(FloatCast, name="arith.convertf"):
    """Between two float types of one width."""

    syntax = GRAMMAR.rule("truncf_op")
    roundingmode = rounding_field()

    def is_compatible(self) -> bool:
        return self.growth == 0 and self.source.type.element is not self.result.type.element

    def fold(self) -> Folded:
        return self.fold_exact()


class FlushDenormals(FloatUnary, name="arith.flush_denormals"):
    pass


class MaximumNumF(FloatBinary, name="arith.maximumnumf"):
    traits = COMMUTATIVE


class MinimumNumF(FloatBinary, name="arith.minimumnumf"):
    traits = COMMUTATIVE


class SubUIExtended(Carrying, name="arith.subui_extended"):
    difference, borrow = field.result(INTEGER_LIKE), field.result(BOOL_LIKE)

    def result_names(self) -> tuple[str, str]:
        return "diff", "borrow"

    def verify_types(self) -> None:
        self.require_same_types("lhs, rhs, diff", *self.operands, self.difference)
