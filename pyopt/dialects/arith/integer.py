"""Integer arithmetic."""

from __future__ import annotations

import operator
from typing import Any, ClassVar

from pyopt.dialects.arith.base import BOOL_LIKE, COMMUTATIVE, INTEGER_LIKE, MAPPABLE, Binary, width_of
from pyopt.dialects.arith.flags import GRAMMAR, OVERFLOW, overflow_field
from pyopt.dialects.arith.folding import (
    Compute,
    filled,
    fold_bits,
    fold_signed,
    map_constants,
    uniform_bits,
    uniform_int,
)
from pyopt.ir import field
from pyopt.ir.attributes import POISON, Attribute
from pyopt.ir.core import Folded, Op, Value
from pyopt.ir.traits import Trait
from pyopt.ir.types import I1, Type
from pyopt.support.integers import ceil_div, signed, truncating_div, truncating_rem
from pyopt.syntax.parser import Parser, Token
from pyopt.syntax.printer import Printer


class IntegerBinary(Binary):
    is_signed: ClassVar[bool] = False
    """How constant operands are read."""

    @property
    def both_orders(self) -> tuple[tuple[Value, Value], tuple[Value, Value]]:
        lhs, rhs = self.operands
        return (lhs, rhs), (rhs, lhs)

    def fold_constants(self, compute: Compute) -> Attribute | None:
        return (fold_signed if self.is_signed else fold_bits)(self, compute)

    def other_operand(self, known: Value) -> Value | None:
        """If `known` is one operand, the other."""
        lhs, rhs = self.operands
        return lhs if rhs is known else rhs if lhs is known else None


class Overflowing(IntegerBinary):
    syntax = GRAMMAR.rule("overflow_binary_op")
    overflow_flags = overflow_field()


class Exact(IntegerBinary):
    syntax = GRAMMAR.rule("exact_binary_op")
    is_exact = field.flag("isExact")


class AddI(Overflowing, name="arith.addi"):
    traits = COMMUTATIVE

    def fold(self) -> Folded:
        if uniform_int(self.rhs) == 0:
            return self.lhs
        for difference, addend in self.both_orders:
            match difference.producer:
                case SubI(lhs=a, rhs=b) if b is addend:  # (a - b) + b
                    return a
        return self.fold_constants(operator.add)


class SubI(Overflowing, name="arith.subi"):
    def fold(self) -> Folded:
        if self.lhs is self.rhs and (zero := filled(self.result.type, 0)):
            return zero
        if uniform_int(self.rhs) == 0:
            return self.lhs
        match self.lhs.producer:
            case AddI() as total if rest := total.other_operand(self.rhs):  # (a + b) - b
                return rest
        return self.fold_constants(operator.sub)


class MulI(Overflowing, name="arith.muli"):
    traits = COMMUTATIVE

    def fold(self) -> Folded:
        match uniform_bits(self.rhs):
            case 0:
                return self.rhs
            case 1:
                return self.lhs
        return self.fold_constants(operator.mul)


class Extended(IntegerBinary):
    """Its second result is what does not fit in the first."""

    traits = MAPPABLE | Trait.COMMUTATIVE

    def fold_both(self, compute: Compute) -> Folded:
        width = width_of(self.lhs)

        def exact(*elements: int) -> int:
            answer = compute(*[signed(bits, width) if self.is_signed else bits for bits in elements])
            assert answer is not None
            return answer

        low = fold_bits(self, exact)
        high = low and map_constants(self.operands, self.results[1].type, lambda a, b: exact(a, b) >> width)
        return (low, high) if low and high else None

    def fold_to_lhs(self) -> Folded:
        zero = filled(self.results[1].type, 0)
        return (self.lhs, zero) if zero else None


class AddUIExtended(Extended, name="arith.addui_extended"):
    syntax = GRAMMAR.rule("add_extended_op")
    sum, overflow = field.result(INTEGER_LIKE), field.result(BOOL_LIKE)

    @classmethod
    def infer(cls, type: Type) -> list[Type]:
        return [type, type.with_element(I1)]

    @classmethod
    def read(cls, p: Parser, operands: list[Token], *rest: Any) -> Op:
        attributes, types = rest
        return p.create(cls, p.resolve_all(operands, types[0]), types, attributes)

    def write_types(self, p: Printer) -> str:
        return p.types_of(self.results)

    def result_names(self) -> tuple[str, str]:
        return "sum", "overflow"

    def verify_types(self) -> None:
        self.require_same_types("lhs, rhs, sum", *self.operands, self.sum)

    def fold(self) -> Folded:
        return self.fold_to_lhs() if uniform_int(self.rhs) == 0 else self.fold_both(operator.add)


class MulExtended(Extended):
    low, high = field.result(INTEGER_LIKE), field.result(INTEGER_LIKE)

    @classmethod
    def infer(cls, type: Type) -> list[Type]:
        return [type, type]

    def result_names(self) -> tuple[str, str]:
        return "low", "high"

    def verify_types(self) -> None:
        self.require_same_types("lhs, rhs, low, high", *self.operands, *self.results)

    def fold(self) -> Folded:
        factor, constant = uniform_bits(self.rhs), self.rhs.constant
        if factor == 0 and constant:
            return constant, constant
        return self.fold_to_lhs() if factor == 1 and not self.is_signed else self.fold_both(operator.mul)


class MulSIExtended(MulExtended, name="arith.mulsi_extended"):
    is_signed = True


class MulUIExtended(MulExtended, name="arith.mului_extended"):
    pass


class Division(IntegerBinary):
    """Undefined for a zero divisor, and for a signed quotient that does not fit."""

    divide: ClassVar[staticmethod[[int, int], int]]

    def is_speculatable(self) -> bool:
        return uniform_int(self.rhs) not in ((None, 0, -1) if self.is_signed else (None, 0))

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


class Extremum(IntegerBinary):
    traits = COMMUTATIVE
    choose: ClassVar[staticmethod[[int, int], int]]

    def fold(self) -> Folded:
        if self.lhs is self.rhs:
            return self.rhs
        bound = (uniform_int if self.is_signed else uniform_bits)(self.rhs)
        if bound is not None:
            span = 1 << width_of(self.rhs)
            lowest = -(span >> 1) if self.is_signed else 0
            limits = lowest, lowest + span - 1
            if bound in limits:  # A limit either always wins or never does.
                return self.rhs if bound == self.choose(*limits) else self.lhs
        return self.fold_constants(self.choose)


class MaxSI(Extremum, name="arith.maxsi"):
    is_signed = True
    choose = staticmethod(max)


class MaxUI(Extremum, name="arith.maxui"):
    choose = staticmethod(max)


class MinSI(Extremum, name="arith.minsi"):
    is_signed = True
    choose = staticmethod(min)


class MinUI(Extremum, name="arith.minui"):
    choose = staticmethod(min)
