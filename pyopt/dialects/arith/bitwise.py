"""Bitwise logic and shifts."""

from __future__ import annotations

import operator
from typing import ClassVar

from pyopt.dialects.arith.base import COMMUTATIVE, width_of
from pyopt.dialects.arith.folding import (
    filled,
    uniform_int,
)
from pyopt.dialects.arith.integer import Exact, IntegerBinary, Overflowing
from pyopt.interfaces.scalars import ScalarKind, scalar_kind
from pyopt.ir.attributes import POISON
from pyopt.ir.core import Folded, Value
from pyopt.ir.traits import Trait


def _all_ones_that_negate(negation: Value, value: Value) -> Value | None:
    """If `negation` is `value ^ -1`, that constant."""
    match negation.producer:
        case XOrI(lhs=a, rhs=ones) if a is value and uniform_int(ones) == -1:
            return ones
    return None


class AndI(IntegerBinary, name="arith.andi"):
    traits = COMMUTATIVE | Trait.IDEMPOTENT

    def fold(self) -> Folded:
        match uniform_int(self.rhs):
            case 0:
                return self.rhs
            case -1:
                return self.lhs
        if any(_all_ones_that_negate(a, b) for a, b in self.both_orders):
            return filled(self.result.type, 0)
        for inner, other in self.both_orders:
            if isinstance(inner.producer, AndI) and other in inner.producer.operands:  # (a & b) & b
                return inner
        return self.fold_constants(operator.and_)


class OrI(IntegerBinary, name="arith.ori"):
    traits = COMMUTATIVE | Trait.IDEMPOTENT

    def fold(self) -> Folded:
        match uniform_int(self.rhs):
            case 0:
                return self.lhs
            case -1:
                return self.rhs.constant
        negated = _all_ones_that_negate(self.rhs, self.lhs) or _all_ones_that_negate(self.lhs, self.rhs)
        return negated or self.fold_constants(operator.or_)


class XOrI(IntegerBinary, name="arith.xori"):
    traits = COMMUTATIVE

    def fold(self) -> Folded:
        if uniform_int(self.rhs) == 0:
            return self.lhs
        if self.lhs is self.rhs:
            return filled(self.result.type, 0)
        for inner, other in self.both_orders:
            if isinstance(inner.producer, XOrI) and (rest := inner.producer.other_operand(other)):  # (a ^ b) ^ b
                return rest
        return self.fold_constants(operator.xor)


class Shift(IntegerBinary):
    """Shifting by the width or more gives poison, and is not folded."""

    shift: ClassVar[staticmethod[[int, int], int]] = staticmethod(operator.rshift)

    def fold(self) -> Folded:
        if uniform_int(self.rhs) == 0:
            return self.lhs
        width = width_of(self.lhs)
        folded = self.fold_constants(lambda a, b: self.shift(a, b) if 0 <= b < width else None)
        return None if folded is POISON else folded


class ShLI(Overflowing, Shift, name="arith.shli"):
    shift = staticmethod(operator.lshift)


class ShRUI(Exact, Shift, name="arith.shrui"):
    pass


class ShRSI(Exact, Shift, name="arith.shrsi"):
    is_signed = True


scalar_kind.always(ScalarKind.AND, AndI)
scalar_kind.always(ScalarKind.OR, OrI)
scalar_kind.always(ScalarKind.XOR, XOrI)
