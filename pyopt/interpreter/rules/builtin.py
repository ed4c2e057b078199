"""The casts that front ends leave between signed, unsigned and signless integers."""

from __future__ import annotations

from pyopt.interpreter.machine import Frame, evaluates, no_rule
from pyopt.interpreter.values import Array, Buffer
from pyopt.ir.core import Op
from pyopt.ir.types import IntegerType, Type


def _holds_the_same_bits(a: Type, b: Type) -> bool:
    if type(a) is not type(b):
        return False
    match a.element, b.element:
        case IntegerType(width), IntegerType(other_width):
            return width == other_width
    return a.element is b.element


@evaluates("builtin.unrealized_conversion_cast", lanewise=True)
def conversion_cast(op: Op, frame: Frame, *values: Array | Buffer) -> list[Array | Buffer]:
    """Any other such cast has no meaning until a lowering removes it."""
    if len(values) != len(op.results) or not all(map(_holds_the_same_bits, op.operand_types, op.result_types)):
        no_rule(op)
    return list(values)
