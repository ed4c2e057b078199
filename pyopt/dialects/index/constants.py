"""Constants, and the width of `index`."""

from __future__ import annotations

from pyopt.ir import field
from pyopt.ir.attributes import Attribute, IntegerAttr
from pyopt.ir.constraints import A_BOOL, AN_INDEX
from pyopt.ir.core import Folded, Op
from pyopt.ir.traits import Trait
from pyopt.ir.types import I1, INDEX, Type
from pyopt.syntax.forms import CustomOp
from pyopt.syntax.grammar import Grammar
from pyopt.syntax.number_actions import number, number_attribute
from pyopt.syntax.parser import Parser, Token

GRAMMAR = Grammar("index.lark")
WIDTHS = 32, 64


@GRAMMAR.action
def literal(p: Parser, minus: Token | None, digits: Token) -> Attribute:
    return number_attribute(p, number(p, minus, digits), INDEX)


class SizeOf(CustomOp, name="index.sizeof"):
    traits = Trait.PURE | Trait.SPECULATABLE
    syntax = GRAMMAR.rule("sizeof_op")
    format = "$attributes"
    result = field.result(AN_INDEX)


class Literal(CustomOp):
    traits = Trait.PURE | Trait.CONSTANT
    format = "$attributes $value"
    value: IntegerAttr

    def result_names(self) -> tuple[str]:
        return (f"idx{self.value.literal}" if self.result.type is INDEX else self.value.literal,)

    def fold(self) -> Folded:
        return self.value


class Constant(Literal, name="index.constant"):
    syntax = GRAMMAR.rule("constant_op")
    result, value = field.result(AN_INDEX), field.integer(type=INDEX)


class BoolConstant(Literal, name="index.bool.constant"):
    syntax = GRAMMAR.rule("bool_constant_op")
    result, value = field.result(A_BOOL), field.integer(type=I1)


def materialize(value: Attribute, type: Type) -> Op | None:
    kind = Constant if type is INDEX else BoolConstant if type is I1 else None
    return kind.build(value) if kind and isinstance(value, IntegerAttr) and value.type is type else None
