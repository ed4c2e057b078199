"""Undefined behaviour."""

from __future__ import annotations

from pyopt.ir import field
from pyopt.ir.attributes import POISON, Attribute
from pyopt.ir.core import Folded
from pyopt.ir.dialect import Dialect
from pyopt.ir.traits import Trait
from pyopt.syntax.forms import CustomOp
from pyopt.syntax.grammar import Grammar

GRAMMAR = Grammar("ub.lark")


class Poison(CustomOp, name="ub.poison"):
    traits = Trait.PURE | Trait.CONSTANT
    syntax = GRAMMAR.rule("poison_op")
    format = "$attributes{ <$value>} : $type(result)"
    result = field.result()
    value = field.attribute(
        Attribute, default=POISON, where=lambda value: value is POISON, description="PoisonAttrInterface instance"
    )

    def fold(self) -> Folded:
        return POISON


class Unreachable(CustomOp, name="ub.unreachable"):
    traits = Trait.TERMINATOR
    syntax = GRAMMAR.rule("unreachable_op")
    format = "$attributes"


DIALECT = Dialect(
    materialize=lambda value, type: Poison.build(type) if value is POISON else None,
    execution="pyopt.interpreter.rules.ub",
)
