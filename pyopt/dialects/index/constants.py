"""Constants, and the width of `index`."""

from __future__ import annotations

from typing import ClassVar

from pyopt.ir import field
from pyopt.ir.attributes import Attribute, Attributes, IntegerAttr
from pyopt.ir.constraints import A_BOOL, AN_INDEX
from pyopt.ir.core import Folded, Op
from pyopt.ir.traits import Trait
from pyopt.ir.types import I1, INDEX, Type
from pyopt.syntax.forms import CustomOp
from pyopt.syntax.grammar import Grammar
from pyopt.syntax.number_actions import number, number_attribute
from pyopt.syntax.parser import Parser, Token, merged
from pyopt.syntax.printer import Printer

GRAMMAR = Grammar("index.lark")
WIDTHS = 32, 64


@GRAMMAR.action
def literal(p: Parser, minus: Token | None, digits: Token) -> Attribute:
    return number_attribute(p, number(p, minus, digits), INDEX)


class SizeOf(CustomOp, name="index.sizeof"):
    traits = Trait.PURE | Trait.SPECULATABLE
    syntax = GRAMMAR.rule("sizeof_op")
    result = field.result(AN_INDEX)

    @classmethod
    def read(cls, p: Parser, attributes: Attributes | None) -> Op:
        return p.create(cls, (), [INDEX], attributes)

    def write(self, p: Printer) -> str:
        return p.attributes(self)


class Literal(CustomOp):
    traits = Trait.PURE | Trait.CONSTANT
    result_type: ClassVar[Type]
    value: IntegerAttr

    @classmethod
    def build(cls, value: int) -> Op:
        return cls((), [cls.result_type], {"value": IntegerAttr(value, cls.result_type)})

    @classmethod
    def read(cls, p: Parser, attributes: Attributes | None, value: Attribute) -> Op:
        return p.create(cls, (), [cls.result_type], merged(attributes, value=value))

    def write(self, p: Printer) -> str:
        return f"{p.attributes(self, 'value')} {self.value.literal}"

    def result_names(self) -> tuple[str]:
        return ("idx" * (self.result_type is INDEX) + self.value.literal,)

    def fold(self) -> Folded:
        return self.value


class Constant(Literal, name="index.constant"):
    syntax = GRAMMAR.rule("constant_op")
    result, result_type = field.result(AN_INDEX), INDEX
    value = field.attribute(IntegerAttr, where=lambda value: value.type is INDEX, description="index attribute")


class BoolConstant(Literal, name="index.bool.constant"):
    syntax = GRAMMAR.rule("bool_constant_op")
    result, result_type = field.result(A_BOOL), I1
    value = field.attribute(IntegerAttr, where=lambda value: value.type is I1, description="bool attribute")


def materialize(value: Attribute, type: Type) -> Op | None:
    kind = Constant if type is INDEX else BoolConstant if type is I1 else None
    return kind.build(value.value) if kind and isinstance(value, IntegerAttr) and value.type is type else None
