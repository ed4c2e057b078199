"""Float arithmetic."""

from __future__ import annotations

import math
from functools import partial
from typing import ClassVar

from pyopt.dialects.arith.base import COMMUTATIVE, FLOAT_LIKE, Binary, FloatUnary, RoundsToNearest, format_of
from pyopt.dialects.arith.flags import FASTMATH, GRAMMAR, fastmath_field
from pyopt.dialects.arith.folding import fold_bits, fold_floats, is_float, scalar_constant, uniform_bits
from pyopt.interfaces.scalars import ScalarKind, scalar_kind
from pyopt.ir import field
from pyopt.ir.attributes import FloatAttr
from pyopt.ir.core import Folded
from pyopt.rewrite.folding import any_constant
from pyopt.support import float_arithmetic
from pyopt.support.floats import FloatFormat


class NegF(FloatUnary, name="arith.negf"):
    def fold(self) -> Folded:
        match self.operand.producer:
            case NegF(operand=a):
                return a
        return fold_floats(self, float_arithmetic.negate)


class FloatBinary(Binary):
    syntax = GRAMMAR.rule("float_binary_op")
    lhs, rhs = field.operand(FLOAT_LIKE), field.operand(FLOAT_LIKE)
    result = field.result(FLOAT_LIKE)
    fastmath = fastmath_field()


class Arithmetic(FloatBinary):
    compute: ClassVar[staticmethod[[FloatFormat, int, int], int | None]]
    neutral: ClassVar[float | None] = None
    """The right operand that changes nothing."""

    def fold(self) -> Folded:
        if not any_constant(self.operands):
            return None
        if self.neutral is not None and is_float(self.rhs, self.neutral):
            return self.lhs
        return fold_bits(self, partial(self.compute, format_of(self.lhs)))


class BasicArithmetic(Arithmetic, RoundsToNearest):
    syntax = GRAMMAR.rule("rounded_binary_op")


class AddF(BasicArithmetic, name="arith.addf"):
    traits = COMMUTATIVE
    compute, neutral = staticmethod(float_arithmetic.add), -0.0


class SubF(BasicArithmetic, name="arith.subf"):
    compute, neutral = staticmethod(float_arithmetic.subtract), 0.0


class MulF(BasicArithmetic, name="arith.mulf"):
    traits = COMMUTATIVE
    compute, neutral = staticmethod(float_arithmetic.multiply), 1.0

    def fold(self) -> Folded:
        ignores_corners = self.attributes and {"nnan", "nsz"} <= FASTMATH.members(self.fastmath)
        if ignores_corners and isinstance(factor := scalar_constant(self.rhs), FloatAttr) and factor.value == 0:
            return self.rhs
        return super().fold()


class DivF(BasicArithmetic, name="arith.divf"):
    compute, neutral = staticmethod(float_arithmetic.divide), 1.0


class RemF(Arithmetic, name="arith.remf"):
    compute = staticmethod(float_arithmetic.remainder)


class FloatExtremum(Arithmetic):
    traits = COMMUTATIVE

    def fold(self) -> Folded:
        return self.rhs if self.lhs is self.rhs else super().fold()


class MaximumF(FloatExtremum, name="arith.maximumf"):
    compute, neutral = staticmethod(float_arithmetic.maximum), -math.inf


class MinimumF(FloatExtremum, name="arith.minimumf"):
    compute, neutral = staticmethod(float_arithmetic.minimum), math.inf


class NumberExtremum(FloatExtremum):
    """Passes over a NaN."""

    def fold(self) -> Folded:
        bits = uniform_bits(self.rhs)
        return self.lhs if bits is not None and format_of(self.rhs).is_nan(bits) else super().fold()


class MaxNumF(NumberExtremum, name="arith.maxnumf"):
    compute = staticmethod(float_arithmetic.max_number)


class MinNumF(NumberExtremum, name="arith.minnumf"):
    compute = staticmethod(float_arithmetic.min_number)


scalar_kind.always(ScalarKind.SUM, AddF)
scalar_kind.always(ScalarKind.DIFFERENCE, SubF)
scalar_kind.always(ScalarKind.PRODUCT, MulF)
scalar_kind.always(ScalarKind.DIVISION, DivF, RemF)
scalar_kind.always(ScalarKind.EXTREMUM, FloatExtremum)
