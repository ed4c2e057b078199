"""What the memref ops share: their grammar, type conditions and small checks."""

from __future__ import annotations

from pyopt.dialects.memref.layout import is_strided
from pyopt.ir import field
from pyopt.ir.attributes import Attribute, Attributes, IntegerAttr
from pyopt.ir.constraints import Constraint
from pyopt.ir.types import I64
from pyopt.syntax.grammar import Grammar
from pyopt.syntax.parser import Parser

GRAMMAR = Grammar("memref.lark")

A_STRIDED_MEMREF = Constraint("strided memref of any type values", is_strided)


def is_power_of_two(number: int) -> bool:
    return number > 0 and number.bit_count() == 1


def alignment_field() -> IntegerAttr | None:
    return field.optional_attribute(
        IntegerAttr,
        where=lambda alignment: alignment.type is I64 and is_power_of_two(alignment.value),
        description="64-bit signless integer attribute whose value is positive and whose value is a power of two > 0",
    )


@GRAMMAR.action
def alignment(p: Parser, size: int) -> Attributes:
    return {"alignment": IntegerAttr(size)}


@GRAMMAR.action
def nontemporal(p: Parser, flag: Attribute) -> Attributes:
    return {"nontemporal": flag}


@GRAMMAR.action
def invariant(p: Parser, flag: Attribute) -> Attributes:
    return {"invariant": flag}
