"""Constants."""

from __future__ import annotations

from pyopt.dialects import ub
from pyopt.dialects.arith.flags import GRAMMAR
from pyopt.ir import field
from pyopt.ir.attributes import POISON, Attribute, Attributes, FloatAttr, IntegerAttr, StringAttr
from pyopt.ir.core import Folded, Op
from pyopt.ir.elements import ElementsAttr
from pyopt.ir.traits import Trait
from pyopt.ir.types import I1, INDEX, IntegerType, Type, VectorType
from pyopt.syntax.forms import CustomOp
from pyopt.syntax.parser import Parser, merged
from pyopt.syntax.printer import Printer

_VALUE_KINDS = IntegerAttr, FloatAttr, ElementsAttr


def _has_sign(type: Type) -> bool:
    return isinstance(type, IntegerType) and bool(type.signedness)


class Constant(CustomOp, name="arith.constant"):
    traits = Trait.PURE | Trait.CONSTANT
    syntax = GRAMMAR.rule("constant_op")
    result = field.result()
    value = field.attribute(
        Attribute,
        where=lambda value: value.value_type is not None or isinstance(value, StringAttr),
        description="TypedAttr instance",
    )

    @classmethod
    def build(cls, value: Attribute) -> Constant:
        assert value.value_type is not None
        return cls((), [value.value_type], {"value": value})

    @classmethod
    def read(cls, p: Parser, attributes: Attributes | None, value: Attribute) -> Op:
        if value.value_type is None:
            raise p.op_error("invalid kind of attribute specified")
        return p.create(cls, (), [value.value_type], merged(attributes, value=value))

    def write(self, p: Printer) -> str:
        return f"{p.attributes(self, 'value')} {p.attribute(self.value)}"

    def result_names(self) -> tuple[str]:
        value = self.value
        if not isinstance(value, IntegerAttr):
            return ("cst",)
        if value.type is I1:
            return (value.literal,)
        return (f"c{value.value}" if value.type is INDEX else f"c{value.value}_{value.type}",)

    def verify_types(self) -> None:
        value, type = self.value, self.result.type
        if value.value_type is not type:
            raise self.error("failed to verify that all of {value, result} have same type")
        if _has_sign(type):
            raise self.error("integer return type must be signless")
        if not isinstance(value, _VALUE_KINDS):
            raise self.error("value must be an integer, float, or elements attribute")
        if isinstance(type, VectorType) and type.scalable and isinstance(value, ElementsAttr) and not value.is_splat:
            raise self.error(
                "intializing scalable vectors with elements attribute is not supported unless it's a vector splat"
            )

    def fold(self) -> Folded:
        return self.attributes["value"]


def materialize(value: Attribute, type: Type) -> Op | None:
    """A detached op that gives this constant at this type, if arith or ub has one."""
    if value is POISON:
        return ub.Poison.build(type)
    if isinstance(value, _VALUE_KINDS) and value.type is type and not _has_sign(type):
        return Constant.build(value)
    return None


def index(number: int) -> Constant:
    return Constant.build(IntegerAttr(number, INDEX))
