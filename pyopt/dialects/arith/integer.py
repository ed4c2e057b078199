"""Integer sums, products and extrema."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from typing import Any, ClassVar

from pyopt.dialects.arith.base import BOOL_LIKE, COMMUTATIVE, INTEGER_LIKE, MAPPABLE, Binary, width_of
from pyopt.dialects.arith.flags import GRAMMAR, overflow_field
from pyopt.dialects.arith.folding import (
    Compute,
    filled,
    fold_bits,
    fold_signed,
    map_constants,
    uniform_bits,
    uniform_int,
)
from pyopt.interfaces.scalars import ScalarKind, is_vector_scale, scalar_kind
from pyopt.ir import field
from pyopt.ir.attributes import Attribute
from pyopt.ir.core import Folded, Op, Value
from pyopt.ir.mixed import constant_int
from pyopt.ir.traits import Trait
from pyopt.ir.types import I1, Type
from pyopt.support.integers import signed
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

    def result_names(self) -> Sequence[str]:
        for factor, other in (self.lhs, self.rhs), (self.rhs, self.lhs):
            if other.producer and is_vector_scale(other.producer) and (number := constant_int(factor)) is not None:
                return [f"c{number}_vscale"]
        return ()


class Extended(IntegerBinary):
    """Its second result is what does not fit in the first."""

    traits = MAPPABLE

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


class Carrying(Extended):
    """Its second result is the bit that the first has no room for."""

    syntax = GRAMMAR.rule("add_extended_op")

    @classmethod
    def infer(cls, type: Type) -> list[Type]:
        return [type, type.with_element(I1)]

    @classmethod
    def read(cls, p: Parser, operands: list[Token], *rest: Any) -> Op:
        attributes, types = rest
        return p.create(cls, p.resolve_all(operands, types[0]), types, attributes)

    def write_types(self, p: Printer) -> str:
        return p.types_of(self.results)


class AddUIExtended(Carrying, name="arith.addui_extended"):
    traits = MAPPABLE | Trait.COMMUTATIVE
    sum, overflow = field.result(INTEGER_LIKE), field.result(BOOL_LIKE)

    def result_names(self) -> tuple[str, str]:
        return "sum", "overflow"

    def verify_types(self) -> None:
        self.require_same_types("lhs, rhs, sum", *self.operands, self.sum)

    def fold(self) -> Folded:
        return self.fold_to_lhs() if uniform_int(self.rhs) == 0 else self.fold_both(operator.add)


class MulExtended(Extended):
    traits = MAPPABLE | Trait.COMMUTATIVE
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


scalar_kind.always(ScalarKind.SUM, AddI)
scalar_kind.always(ScalarKind.DIFFERENCE, SubI)
scalar_kind.always(ScalarKind.PRODUCT, MulI)
scalar_kind.always(ScalarKind.EXTREMUM, Extremum)
