"""What the elementwise ops of arith, math and complex share: syntax, builders and type rules."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

from pyopt.dialects.arith.flags import GRAMMAR, fastmath_field, spell_flags
from pyopt.ir import field
from pyopt.ir.attributes import Attribute, Attributes
from pyopt.ir.constraints import A_BOOL, A_FLOAT, A_SIGNLESS_INTEGER, AN_INDEX, like
from pyopt.ir.core import Op, Value
from pyopt.ir.dialect import load
from pyopt.ir.speculation import has_static_shapes
from pyopt.ir.traits import Trait
from pyopt.ir.types import I1, FloatType, Type, VectorType, bit_width, shapes_compatible
from pyopt.support.floats import FloatFormat
from pyopt.syntax.forms import CustomOp
from pyopt.syntax.parser import Parser, Token
from pyopt.syntax.printer import Printer

if TYPE_CHECKING:
    Self = TypeVar("Self", bound="Scalar")


INTEGER_LIKE = like("signless-integer-like", A_SIGNLESS_INTEGER | AN_INDEX)
FLOAT_LIKE = like("floating-point-like", A_FLOAT)
BOOL_LIKE = like("bool-like", A_BOOL)
MAPPABLE = Trait.PURE | Trait.SPECULATABLE | Trait.ELEMENTWISE
UNIFORM = MAPPABLE | Trait.SAME_TYPES
COMMUTATIVE = UNIFORM | Trait.COMMUTATIVE


def format_of(value: Value) -> FloatFormat:
    element = value.type.element
    assert isinstance(element, FloatType)
    return element.format


def width_of(value: Value) -> int:
    return bit_width(value.type.element)


def same_shape(first: Type, second: Type) -> bool:
    """Whether they could be alike at run time. A scalable size is never a fixed one."""
    first_axes, second_axes = (
        type.scalable if isinstance(type, VectorType) else frozenset() for type in (first, second)
    )
    return shapes_compatible(first, second) and first_axes == second_axes


def joined(dictionaries: Sequence[Attributes | None]) -> Attributes:
    return {name: value for entries in dictionaries if entries for name, value in entries.items()}


class Scalar(CustomOp):
    """`%a, %b flags {attributes} : type`, where the type is that of every operand."""

    traits = UNIFORM
    keywords: ClassVar[tuple[str, ...]] = ("roundingmode", "fastmath", "overflowFlags", "isExact", "nonNeg")
    """The inherent attributes that are spelled as flags, in order."""

    @classmethod
    def infer(cls, type: Type) -> list[Type]:
        """The result types, given the first operand's."""
        return [type]

    @classmethod
    def create(cls: type[Self], operands: Sequence[Value], types: Sequence[Type], **inherent: Attribute | None) -> Self:
        """Leaves out the attributes that are None or at their default."""
        attributes = {
            name: value for name, value in inherent.items() if value and value is not cls.inherent[name].default
        }
        return cls(operands, types, attributes)

    @classmethod
    def read(cls, p: Parser, operands: list[Token], *rest: Any) -> Op:
        *dictionaries, type = rest
        attributes = joined(dictionaries)
        return p.create(cls.variant(attributes), p.resolve_all(operands, type), cls.infer(type), attributes)

    def write(self, p: Printer) -> str:
        return f" {p.values(self.operands)}{self.write_attributes(p)} : {self.write_types(p)}"

    def write_attributes(self, p: Printer, *elided: str) -> str:
        if not self.attributes:
            return ""
        flags = [name for name in self.keywords if name in self.attributes and name in self.inherent]
        return spell_flags(self, flags) + p.attributes(self, *flags, *elided)

    def write_types(self, p: Printer) -> str:
        return p.type(self.operands[0].type)

    def verify_types(self) -> None:
        if self.traits & Trait.SAME_TYPES:
            type = self.results[0].type
            for operand in self.operands:
                if operand.type is not type:
                    raise self.error("requires the same type for all operands and results")

    def require_same_types(self, names: str, *values: Value) -> None:
        if any(value.type is not values[0].type for value in values):
            raise self.error(f"failed to verify that all of {{{names}}} have same type")

    def is_speculatable(self) -> bool:
        """Tensors whose sizes disagree are undefined behaviour."""
        return super().is_speculatable() and (has_static_shapes(self) or len(set(self.operands)) == 1)


class RoundsToNearest(Scalar):
    """Releases after LLVM 22 let it name a rounding mode. It is then another class, which no rewrite takes for this."""

    @classmethod
    def variant(cls, attributes: Attributes) -> type[Op]:
        if "roundingmode" not in attributes:
            return cls
        kind: type[Op] = load("pyopt.dialects.arith.later:with_rounding_mode")(cls)
        return kind


class Unary(Scalar):
    syntax = GRAMMAR.rule("unary_op")
    operand = field.operand(INTEGER_LIKE)
    result = field.result(INTEGER_LIKE)

    @classmethod
    def build(cls: type[Self], operand: Value, **inherent: Attribute | None) -> Self:
        return cls.create([operand], cls.infer(operand.type), **inherent)


class Binary(Scalar):
    syntax = GRAMMAR.rule("binary_op")
    lhs, rhs = field.operand(INTEGER_LIKE), field.operand(INTEGER_LIKE)
    result = field.result(INTEGER_LIKE)

    @classmethod
    def build(cls: type[Self], lhs: Value, rhs: Value, **inherent: Attribute | None) -> Self:
        return cls.create([lhs, rhs], cls.infer(lhs.type), **inherent)


class FloatUnary(Unary):
    syntax = GRAMMAR.rule("float_unary_op")
    operand = field.operand(FLOAT_LIKE)
    result = field.result(FLOAT_LIKE)
    fastmath = fastmath_field()


class Predicate(Scalar):
    """Gives an `i1` for each element."""

    traits = MAPPABLE
    result = field.result(BOOL_LIKE)

    @classmethod
    def infer(cls, type: Type) -> list[Type]:
        return [type.with_element(I1)]

    def verify_types(self) -> None:
        type = self.operands[0].type
        if self.result.type is not type.with_element(I1):
            raise self.error("failed to verify that result type has i1 element type and same shape as operands")
        if self.operands[-1].type is not type:
            raise self.error("requires all operands to have the same type")
