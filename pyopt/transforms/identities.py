"""The value from which a reduction starts."""

from __future__ import annotations

import math
from collections.abc import Callable

from pyopt.dialects import arith
from pyopt.interfaces import interface
from pyopt.ir.attributes import Attribute, FloatAttr, IntegerAttr
from pyopt.ir.core import Op
from pyopt.ir.types import INDEX, FloatType, IndexType, IntegerType


@interface
def identity_element(op: Op) -> Attribute | None:
    """For an associative and commutative op of two scalars, the operand that gives the other back."""
    return None


def _float_identity(number: float) -> Callable[[arith.FloatBinary], Attribute | None]:
    def identity(op: arith.FloatBinary) -> Attribute | None:
        type = op.result.type
        if not isinstance(type, FloatType):
            return None
        if math.isfinite(number):
            return FloatAttr(number, type) if number or type.format.has_zero else None
        # Small formats lack NaN or the infinities, and an op's flags may forbid them. The next value in will do.
        format, flags, negative = type.format, arith.FASTMATH.members(op.fastmath), math.copysign(1, number) < 0
        if math.isnan(number) and format.is_nan(format.nan()) and "nnan" not in flags:
            return FloatAttr.from_bits(format.nan(negative), type)
        if format.is_infinite(format.infinity()) and "ninf" not in flags:
            return FloatAttr.from_bits(format.infinity(negative), type)
        return FloatAttr.from_bits(format.largest(negative), type) if format.sign_bit or not negative else None

    return identity


def _integer_identity(of_width: Callable[[int], int]) -> Callable[[Op], Attribute | None]:
    def identity(op: Op) -> Attribute | None:
        type = op.result.type
        if not isinstance(type, (IntegerType, IndexType)):
            return None
        return IntegerAttr(of_width(64 if type is INDEX else type.width), type)

    return identity


identity_element.of(arith.AddF)(_float_identity(0.0))
identity_element.of(arith.MulF)(_float_identity(1.0))
identity_element.of(arith.MaximumF)(_float_identity(-math.inf))
identity_element.of(arith.MinimumF)(_float_identity(math.inf))
identity_element.of(arith.MaxNumF)(_float_identity(-math.nan))
identity_element.of(arith.MinNumF)(_float_identity(math.nan))
identity_element.of(arith.AddI, arith.OrI, arith.XOrI, arith.MaxUI)(_integer_identity(lambda width: 0))
identity_element.of(arith.MulI)(_integer_identity(lambda width: 1))
identity_element.of(arith.AndI, arith.MinUI)(_integer_identity(lambda width: -1))
identity_element.of(arith.MaxSI)(_integer_identity(lambda width: -(1 << width - 1)))
identity_element.of(arith.MinSI)(_integer_identity(lambda width: (1 << width - 1) - 1))
