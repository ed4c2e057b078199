"""Binary ops and casts."""

from __future__ import annotations

import operator
from typing import TYPE_CHECKING, ClassVar, TypeVar

from pyopt.dialects.index.constants import GRAMMAR, WIDTHS
from pyopt.ir import field
from pyopt.ir.attributes import IntegerAttr
from pyopt.ir.constraints import AN_INDEX, AN_INTEGER
from pyopt.ir.core import Folded
from pyopt.ir.mixed import constant_int
from pyopt.ir.traits import Trait
from pyopt.ir.types import INDEX, bit_width
from pyopt.support.integers import ceil_div, signed, truncating_div, truncating_rem, unsigned
from pyopt.syntax.forms import CastForm, CustomOp

if TYPE_CHECKING:
    Self = TypeVar("Self", bound="Binary")


class Binary(CustomOp):
    traits = Trait.PURE | Trait.SPECULATABLE
    syntax = GRAMMAR.rule("binary_op")
    format = "$lhs, $rhs $attributes"
    lhs, rhs = field.operand(AN_INDEX), field.operand(AN_INDEX)
    result = field.result(AN_INDEX)
    function: ClassVar[staticmethod[[int, int], int]]
    is_signed: ClassVar[bool] = False
    neutral: ClassVar[int | None] = None
    """The right operand that changes nothing."""

    @classmethod
    def is_defined(cls, a: int, b: int, width: int) -> bool:
        return True

    @classmethod
    def evaluate(cls, lhs: int, rhs: int) -> int | None:
        read = signed if cls.is_signed else unsigned
        if not all(cls.is_defined(read(lhs, width), read(rhs, width), width) for width in WIDTHS):
            return None
        narrow, wide = (cls.function(read(lhs, width), read(rhs, width)) for width in WIDTHS)
        return wide if unsigned(narrow, 32) == unsigned(wide, 32) else None

    def fold(self) -> Folded:
        lhs, rhs = map(constant_int, self.operands)
        if lhs is not None and rhs is not None and (answer := self.evaluate(lhs, rhs)) is not None:
            return IntegerAttr(answer, INDEX)
        return self.lhs if rhs is not None and rhs == self.neutral else None


class Associative(Binary):
    traits = Trait.PURE | Trait.COMMUTATIVE | Trait.SPECULATABLE


class Division(Binary):
    traits = Trait.PURE | Trait.DIVISION

    @classmethod
    def is_defined(cls, a: int, b: int, width: int) -> bool:
        return b != 0 and (not cls.is_signed or cls.function(a, b) < 1 << width - 1)


class Shift(Binary):
    @classmethod
    def is_defined(cls, a: int, b: int, width: int) -> bool:
        return 0 <= b < width


class Add(Associative, name="index.add"):
    function, neutral = staticmethod(operator.add), 0


class Sub(Binary, name="index.sub"):
    function, neutral = staticmethod(operator.sub), 0


class Mul(Associative, name="index.mul"):
    function, neutral = staticmethod(operator.mul), 1

    def fold(self) -> Folded:
        return super().fold() or (IntegerAttr(0, INDEX) if constant_int(self.rhs) == 0 else None)


class DivS(Division, name="index.divs"):
    function, is_signed = staticmethod(truncating_div), True


class DivU(Division, name="index.divu"):
    function = staticmethod(operator.floordiv)


class CeilDivS(Division, name="index.ceildivs"):
    function, is_signed = staticmethod(ceil_div), True


class CeilDivU(Division, name="index.ceildivu"):
    function = staticmethod(ceil_div)


class FloorDivS(Division, name="index.floordivs"):
    function, is_signed = staticmethod(operator.floordiv), True


class RemS(Division, name="index.rems"):
    function, is_signed = staticmethod(truncating_rem), True


class RemU(Division, name="index.remu"):
    function = staticmethod(operator.mod)


class MaxS(Associative, name="index.maxs"):
    function, is_signed = staticmethod(max), True


class MaxU(Associative, name="index.maxu"):
    function = staticmethod(max)


class MinS(Associative, name="index.mins"):
    function, is_signed = staticmethod(min), True


class MinU(Associative, name="index.minu"):
    function = staticmethod(min)


class Shl(Shift, name="index.shl"):
    function = staticmethod(operator.lshift)


class ShrS(Shift, name="index.shrs"):
    function, is_signed = staticmethod(operator.rshift), True


class ShrU(Shift, name="index.shru"):
    function = staticmethod(operator.rshift)


class And(Associative, name="index.and"):
    function = staticmethod(operator.and_)


class Or(Associative, name="index.or"):
    function = staticmethod(operator.or_)


class XOr(Associative, name="index.xor"):
    function = staticmethod(operator.xor)


class Cast(CastForm):
    traits = Trait.PURE | Trait.CAST | Trait.SPECULATABLE
    input = field.operand(AN_INTEGER | AN_INDEX)
    output = field.result(AN_INTEGER | AN_INDEX)
    extend: ClassVar[staticmethod[[int, int], int]]

    def verify_types(self) -> None:
        source, target = self.input.type, self.output.type
        if (source is INDEX) == (target is INDEX):
            raise self.error(f"operand type '{source}' and result type '{target}' are cast incompatible")

    def fold(self) -> Folded:
        value, type = constant_int(self.input), self.output.type
        if value is None:
            return None
        wide = IntegerAttr(self.extend(value, bit_width(self.input.type)), type)
        return wide if type is INDEX or wide is IntegerAttr(self.extend(value, 32), type) else None


class CastS(Cast, name="index.casts"):
    extend = staticmethod(signed)


class CastU(Cast, name="index.castu"):
    extend = staticmethod(unsigned)
