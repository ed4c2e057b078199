"""What the memref ops share: their grammar, type conditions and small checks."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects.memref.layout import is_strided
from pyopt.ir import field
from pyopt.ir.attributes import IntegerAttr
from pyopt.ir.constraints import Constraint
from pyopt.ir.core import Op, Value
from pyopt.ir.types import I64, MemRefType, Type
from pyopt.syntax.grammar import Grammar
from pyopt.syntax.parser import Parser, Token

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


def require_memref(p: Parser, type: Type) -> None:
    """For a type that others are derived from while reading."""
    if not isinstance(type, MemRefType):
        raise p.op_error(f"invalid kind of type specified: expected builtin.memref, but found '{type}'")


def resolve_element(p: Parser, memref: Token, indices: Sequence[Token], type: Type) -> list[Value]:
    """The operands that `%memref[%i, %j]` names."""
    require_memref(p, type)
    return [p.resolve(memref, type), *p.resolve_all(indices)]


def require_element_type(op: Op, value: Value, memref: Value, rule: str) -> None:
    if value.type is not memref.type.element:
        raise op.error(f"failed to verify that {rule}")
