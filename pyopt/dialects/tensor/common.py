"""What the tensor ops share: their grammar, type conditions and small checks."""

from __future__ import annotations

from pyopt.ir.attributes import UNIT, Attribute
from pyopt.ir.constraints import Constraint
from pyopt.ir.core import Value
from pyopt.ir.elements import DenseElements
from pyopt.ir.types import INDEX, IntegerType, RankedTensorType, TensorType, Type
from pyopt.syntax.grammar import Grammar
from pyopt.syntax.parser import Parser

GRAMMAR = Grammar("tensor.lark")


@GRAMMAR.action
def keyword(p: Parser) -> Attribute:
    return UNIT


def holds_indices(type: Type) -> bool:
    element = type.element
    is_signless = isinstance(element, IntegerType) and not element.signedness
    return isinstance(type, RankedTensorType) and (is_signless or element is INDEX)


A_STATIC_TENSOR = Constraint(
    "statically shaped tensor of any type values", lambda type: isinstance(type, TensorType) and type.is_static
)


def encoding_of(type: Type) -> Attribute | None:
    return type.encoding if isinstance(type, TensorType) else None


def require_ranked(p: Parser, type: Type) -> None:
    """For a type that others are derived from while reading."""
    if not isinstance(type, RankedTensorType):
        raise p.op_error(f"invalid kind of type specified: expected builtin.tensor, but found '{type}'")


def resized_splat(source: Value, type: Type) -> DenseElements | None:
    """A constant of the static `type`, if `source` is a splat constant."""
    data = source.constant
    return data.reshaped(type) if isinstance(data, DenseElements) and data.is_splat and type.is_static else None
