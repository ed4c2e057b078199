"""Integer quotients and remainders."""

from __future__ import annotations

import operator
from typing import ClassVar

from pyopt.dialects.arith.base import width_of
from pyopt.dialects.arith.flags import OVERFLOW
from pyopt.dialects.arith.folding import (
    filled,
    uniform_bits,
    uniform_int,
)
from pyopt.dialects.arith.integer import Exact, IntegerBinary, MulI
from pyopt.interfaces.scalars import ScalarKind, scalar_kind
from pyopt.ir.core import Folded
from pyopt.ir.traits import Trait
from pyopt.support.integers import ceil_div, signed, truncating_div, truncating_rem


class Division(IntegerBinary):
    """Undefined for a zero divisor, and for a signed quotient that does not fit."""

    traits = IntegerBinary.traits | Trait.DIVISION
    divide: ClassVar[staticmethod[[int, int], int]]

    def is_speculatable(self) -> bool:
        unsafe = (None, 0, -1) if self.is_signed else (None, 0)
        return uniform_int(self.rhs) not in unsafe and super().is_speculatable()

    def compute(self, a: int, b: int) -> int | None:
        if b == 0:
            return None
        quotient = self.divide(a, b)
        return None if self.is_signed and signed(quotient, width_of(self.lhs)) != quotient else quotient

    def fold(self) -> Folded:
        return self.lhs if uniform_bits(self.rhs) == 1 else self.fold_constants(self.compute)


class TruncatingDivision(Exact, Division):
    divide = staticmethod(truncating_div)

    def fold(self) -> Folded:
        product = self.lhs.producer
        if (
            isinstance(product, MulI)
            and uniform_bits(self.rhs) != 1
            and ("nsw" if self.is_signed else "nuw") in OVERFLOW.members(product.overflow_flags)
            and (factor := product.other_operand(self.rhs))
        ):
            return factor  # (a * b) / b, where the product did not wrap
        return super().fold()


class DivUI(TruncatingDivision, name="arith.divui"):
    pass


class DivSI(TruncatingDivision, name="arith.divsi"):
    is_signed = True


class CeilDivUI(Division, name="arith.ceildivui"):
    divide = staticmethod(ceil_div)


class CeilDivSI(Division, name="arith.ceildivsi"):
    is_signed = True
    divide = staticmethod(ceil_div)

    def compute(self, a: int, b: int) -> int | None:
        """Like upstream, leaves alone an operand that cannot be negated."""
        return None if a and -(1 << width_of(self.lhs) >> 1) in (a, b) else super().compute(a, b)


class FloorDivSI(Division, name="arith.floordivsi"):
    is_signed = True
    divide = staticmethod(operator.floordiv)


class Remainder(Division):
    divide = staticmethod(truncating_rem)

    def fold(self) -> Folded:
        return filled(self.result.type, 0) if uniform_bits(self.rhs) == 1 else self.fold_constants(self.compute)


class RemUI(Remainder, name="arith.remui"):
    pass


class RemSI(Remainder, name="arith.remsi"):
    is_signed = True


scalar_kind.always(ScalarKind.DIVISION, Division)
