"""What the tensor ops share: their grammar, type conditions and small checks."""

from __future__ import annotations

from pyopt.ir.attributes import Attribute
from pyopt.ir.constraints import A_RANKED_TENSOR
from pyopt.ir.core import Value
from pyopt.ir.elements import DenseElements
from pyopt.ir.types import INDEX, IntegerType, RankedTensorType, TensorType, Type
from pyopt.syntax.grammar import Grammar

GRAMMAR = Grammar("tensor.lark")


def holds_indices(type: Type) -> bool:
    element = type.element
    is_signless = isinstance(element, IntegerType) and not element.signedness
    return isinstance(type, RankedTensorType) and (is_signless or element is INDEX)


A_STATIC_TENSOR = A_RANKED_TENSOR.where("statically shaped tensor of any type values", lambda type: type.is_static)


def encoding_of(type: Type) -> Attribute | None:
    return type.encoding if isinstance(type, TensorType) else None


def resized_splat(source: Value, type: Type) -> DenseElements | None:
    """A constant of the static `type`, if `source` is a splat constant."""
    data = source.constant
    return data.reshaped(type) if isinstance(data, DenseElements) and data.is_splat and type.is_static else None
