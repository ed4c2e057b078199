"""Conversions between element types."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, ClassVar

from pyopt.dialects.arith.base import (
    FLOAT_LIKE,
    INTEGER_LIKE,
    MAPPABLE,
    Scalar,
    format_of,
    joined,
    same_shape,
    width_of,
)
from pyopt.dialects.arith.flags import (
    FASTMATH,
    GRAMMAR,
    OVERFLOW,
    optional_fastmath_field,
    overflow_field,
    rounding_field,
)
from pyopt.dialects.arith.folding import fold_bits, fold_floats, fold_signed
from pyopt.interfaces.scalars import ScalarKind, scalar_kind
from pyopt.ir import field
from pyopt.ir.attributes import Attribute
from pyopt.ir.constraints import A_FLOAT, A_SIGNLESS_INTEGER, Constraint, like
from pyopt.ir.core import IN_PLACE, Folded, Op, Value
from pyopt.ir.elements import DenseElements
from pyopt.ir.traits import Trait
from pyopt.ir.types import INDEX, ShapedType, TensorType, Type, UnrankedMemRefType
from pyopt.support import float_arithmetic
from pyopt.support.floats import FloatFormat
from pyopt.support.integers import signed, truncating_div, unsigned
from pyopt.syntax.parser import Parser, Token
from pyopt.syntax.printer import Printer

if TYPE_CHECKING:
    from pyopt.dialects.arith.base import Self


def _in_any_container(description: str, scalar: Constraint) -> Constraint:
    return Constraint(
        description, lambda type: not isinstance(type, UnrankedMemRefType) and scalar.accepts(type.element)
    )


FIXED_WIDTH = like("signless-fixed-width-integer-like", A_SIGNLESS_INTEGER)
INDEX_CASTABLE = _in_any_container("signless-integer-like or memref of signless-integer", INTEGER_LIKE)
BIT_CASTABLE = _in_any_container(
    "signless-integer-or-float-like or memref of signless-integer or float", A_SIGNLESS_INTEGER | A_FLOAT
)


class Cast(Scalar):
    """`%a flags {attributes} : i8 to i32`"""

    traits = MAPPABLE | Trait.CAST
    syntax = GRAMMAR.rule("cast_op")
    source = field.operand(FIXED_WIDTH)
    result = field.result(FIXED_WIDTH)
    is_signed: ClassVar[bool] = False

    @classmethod
    def build(cls: type[Self], source: Value, type: Type, **inherent: Attribute | None) -> Self:
        return cls.create([source], [type], **inherent)

    @classmethod
    def read(cls, p: Parser, operands: list[Token], *rest: Any) -> Op:
        *dictionaries, types, type = rest
        return p.create(cls, p.resolve_each(operands, types), [type], joined(dictionaries))

    def write_types(self, p: Printer) -> str:
        return f"{p.types_of(self.operands)} to {p.type(self.result.type)}"

    @property
    def growth(self) -> int:
        """How many bits wider the result's elements are."""
        return width_of(self.result) - width_of(self.source)

    def is_compatible(self) -> bool:
        return True

    def verify_types(self) -> None:
        source, result = self.source.type, self.result.type
        before, after = (type if isinstance(type, TensorType) else None for type in (source, result))
        if (before.shape if before else ()) != (after.shape if after else ()):
            raise self.error("failed to verify that input and output have the same tensor dimensions")
        if not same_shape(source, result):
            raise self.error("requires the same shape for all operands and results")
        if not self.is_compatible() or (before and after and before.encoding is not after.encoding):
            noun = "types" if self.operands[1:] else "type"
            found = ", ".join([f"'{type}'" for type in self.operand_types])
            raise self.error(f"operand {noun} {found} and result type '{result}' are cast incompatible")

    def fold_integer(self) -> Folded:
        return (fold_signed if self.is_signed else fold_bits)(self, lambda number: number)

    def read_instead(self, source: Value) -> Folded:
        self.set_operand(0, source)
        return IN_PLACE


class FromUnsigned(Cast):
    """`nneg`, which came after LLVM 22, makes the result poison if the source's top bit is set."""

    syntax = GRAMMAR.rule("unsigned_cast_op")
    non_neg = field.flag("nonNeg")

    def read_instead(self, source: Value) -> Folded:
        self.set_attribute("nonNeg", None)  # It spoke of the old source.
        return super().read_instead(source)


class Widening(Cast):
    def is_compatible(self) -> bool:
        return self.growth > 0


class Narrowing(Cast):
    def is_compatible(self) -> bool:
        return self.growth < 0


class ExtI(Widening):
    def fold(self) -> Folded:
        inner = self.source.producer
        return self.read_instead(inner.source) if isinstance(inner, type(self)) else self.fold_integer()


class ExtUI(ExtI, FromUnsigned, name="arith.extui"):
    pass


class ExtSI(ExtI, name="arith.extsi"):
    is_signed = True


class TruncI(Narrowing, name="arith.trunci"):
    syntax = GRAMMAR.rule("trunci_op")
    overflow_flags = overflow_field()

    def fold(self) -> Folded:
        match self.source.producer:
            case ExtI(source=narrow) if narrow.type is self.result.type:
                return narrow
            case ExtI(source=narrow) if width_of(narrow) > width_of(self.result):
                return self.read_instead(narrow)
            case TruncI(source=wide, overflow_flags=flags):
                # The outer flags hold of the wide value only if the inner op is known to keep that value.
                inner = OVERFLOW.members(flags)
                if "nsw" not in inner and not inner & OVERFLOW.members(self.overflow_flags):
                    self.set_attribute("overflowFlags", None)
                return self.read_instead(wide)
        return self.fold_integer()


class FloatCast(Cast):
    source = field.operand(FLOAT_LIKE)
    result = field.result(FLOAT_LIKE)
    fastmath = optional_fastmath_field()

    @property
    def may_contract(self) -> bool:
        return self.fastmath is not None and "contract" in FASTMATH.members(self.fastmath)

    def fold_exact(self) -> Folded:
        target = format_of(self.result)
        return fold_floats(self, lambda source, bits: float_arithmetic.convert_exactly(source, bits, target))


class ExtF(FloatCast, Widening, name="arith.extf"):
    syntax = GRAMMAR.rule("extf_op")

    def fold(self) -> Folded:
        match self.source.producer:
            case TruncF(source=wide, may_contract=True) if wide.type is self.result.type and self.may_contract:
                return wide
        return self.fold_exact()


class TruncF(FloatCast, Narrowing, name="arith.truncf"):
    syntax = GRAMMAR.rule("truncf_op")
    roundingmode = rounding_field()

    def fold(self) -> Folded:
        match self.source.producer:
            case ExtF(source=narrow) if float_arithmetic.holds_all_of(format_of(self.source), format_of(narrow)):
                if width_of(narrow) > width_of(self.result):
                    return self.read_instead(narrow)
                if narrow.type is self.result.type:
                    return narrow
        return self.fold_exact()


class ScalingCast(FloatCast):
    source, scale = field.operand(FLOAT_LIKE), field.operand(FLOAT_LIKE)


class ScalingExtF(ScalingCast, Widening, name="arith.scaling_extf"):
    syntax = GRAMMAR.rule("scaling_extf_op")


class ScalingTruncF(ScalingCast, Narrowing, name="arith.scaling_truncf"):
    syntax = GRAMMAR.rule("scaling_truncf_op")
    roundingmode = rounding_field()


class IntegerToFloat(Cast):
    result = field.result(FLOAT_LIKE)

    def fold(self) -> Folded:
        target = format_of(self.result)
        return (fold_signed if self.is_signed else fold_bits)(
            self, lambda number: target.encode(number) if number > 0 or target.has_zero else None
        )


class UIToFP(IntegerToFloat, FromUnsigned, name="arith.uitofp"):
    pass


class SIToFP(IntegerToFloat, name="arith.sitofp"):
    is_signed = True


class FloatToInteger(Cast):
    source = field.operand(FLOAT_LIKE)

    def compute(self, format: FloatFormat, bits: int) -> int | None:
        if not format.is_finite(bits):
            return None
        number = truncating_div(*float_arithmetic.ratio(format, bits))
        return number if (signed if self.is_signed else unsigned)(number, width_of(self.result)) == number else None

    def fold(self) -> Folded:
        return fold_floats(self, self.compute)


class FPToUI(FloatToInteger, name="arith.fptoui"):
    pass


class FPToSI(FloatToInteger, name="arith.fptosi"):
    is_signed = True


class IndexConversion(Cast):
    source = field.operand(INDEX_CASTABLE)
    result = field.result(INDEX_CASTABLE)

    def is_compatible(self) -> bool:
        return (self.source.type.element is INDEX) != (self.result.type.element is INDEX)

    def fold(self) -> Folded:
        return self.fold_integer()


class IndexCast(IndexConversion, name="arith.index_cast"):
    is_signed = True


class IndexCastUI(IndexConversion, FromUnsigned, name="arith.index_castui"):
    pass


class Bitcast(Cast, name="arith.bitcast"):
    source = field.operand(BIT_CASTABLE)
    result = field.result(BIT_CASTABLE)

    def is_compatible(self) -> bool:
        return self.growth == 0

    def fold(self) -> Folded:
        constant, type = self.source.constant, self.result.type
        if isinstance(constant, DenseElements):
            return DenseElements(type, constant.hex)
        return None if isinstance(type, ShapedType) else fold_bits(self, lambda bits: bits)


scalar_kind.always(ScalarKind.WIDENING, ExtI, ExtF)
scalar_kind.always(ScalarKind.NARROWING, TruncI, TruncF)
scalar_kind.always(ScalarKind.INTEGER_TO_FLOAT, IntegerToFloat)
scalar_kind.always(ScalarKind.FLOAT_TO_INTEGER, FloatToInteger)
