"""Undefined behaviour."""

from __future__ import annotations

from pyopt.ir import field
from pyopt.ir.attributes import POISON, Attribute, Attributes
from pyopt.ir.core import Folded, Op
from pyopt.ir.dialect import Dialect
from pyopt.ir.traits import Trait
from pyopt.ir.types import Type
from pyopt.syntax.forms import CustomOp
from pyopt.syntax.grammar import Grammar
from pyopt.syntax.parser import Parser, merged
from pyopt.syntax.printer import Printer

GRAMMAR = Grammar("ub.lark")


class Poison(CustomOp, name="ub.poison"):
    traits = Trait.PURE | Trait.CONSTANT
    syntax = GRAMMAR.rule("poison_op")
    result = field.result()
    value = field.attribute(
        Attribute, default=POISON, where=lambda value: value is POISON, description="PoisonAttrInterface instance"
    )

    @classmethod
    def build(cls, type: Type) -> Poison:
        return cls((), [type])

    @classmethod
    def read(cls, p: Parser, attributes: Attributes | None, value: Attribute | None, type: Type) -> Op:
        return p.create(cls, (), [type], merged(attributes, value=value))

    def write(self, p: Printer) -> str:
        return f"{p.attributes(self)} : {p.type(self.result.type)}"

    def fold(self) -> Folded:
        return POISON


class Unreachable(CustomOp, name="ub.unreachable"):
    traits = Trait.TERMINATOR
    syntax = GRAMMAR.rule("unreachable_op")

    @classmethod
    def read(cls, p: Parser, attributes: Attributes | None) -> Op:
        return p.create(cls, (), (), attributes)

    def write(self, p: Printer) -> str:
        return p.attributes(self)


DIALECT = Dialect(
    materialize=lambda value, type: Poison.build(type) if value is POISON else None,
    execution="pyopt.interpreter.rules.ub",
)
