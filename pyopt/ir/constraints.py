"""Conditions on the types of operands and results, worded as upstream's errors word them."""

from __future__ import annotations

from collections.abc import Callable

from pyopt.ir import types
from pyopt.ir.types import Type


class Constraint:
    def __init__(self, description: str, accepts: Callable[[Type], bool]) -> None:
        self.description = description
        self.accepts = accepts

    def __or__(self, other: Constraint) -> Constraint:
        description = f"{self.description} or {other.description}"
        return Constraint(description, lambda type: self.accepts(type) or other.accepts(type))


def instance(description: str, *kinds: type[Type]) -> Constraint:
    return Constraint(description, lambda type: isinstance(type, kinds))


def like(description: str, scalar: Constraint) -> Constraint:
    """The scalar, or a tensor or vector of it."""
    return Constraint(description, lambda type: not isinstance(type, types.BufferType) and scalar.accepts(type.element))


ANY = Constraint("any type", lambda type: True)
AN_INDEX = instance("index", types.IndexType)
A_BOOL = Constraint("1-bit signless integer", lambda type: type is types.I1)
AN_INTEGER = instance("integer", types.IntegerType)
A_SIGNLESS_INTEGER = Constraint(
    "signless integer", lambda type: isinstance(type, types.IntegerType) and not type.signedness
)
A_FLOAT = instance("floating-point", types.FloatType)
A_SHAPED = instance("shaped of any type values", types.ShapedType)
A_TENSOR = instance("tensor of any type values", types.TensorType)
A_RANKED_TENSOR = instance("ranked tensor of any type values", types.RankedTensorType)
A_MEMREF = instance("memref of any type values", types.MemRefType)
A_BUFFER = instance("ranked or unranked memref of any type values", types.BufferType)
