"""Conditions on the types of operands and results, worded as upstream's errors word them."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from pyopt.ir import types
from pyopt.ir.types import Type


class Kind:
    """The class of type that reading a custom form insists on, before the verifier has its say."""

    def __init__(self, type: type[Type], name: str) -> None:
        self.type = type
        self.name = name


class Constraint:
    """The types that an operand or a result may have."""

    def __init__(
        self, description: str, accepts: Callable[[Type], bool], *, only: Type | None = None, kind: Kind | None = None
    ) -> None:
        self.description = description
        self.accepts = accepts
        self.only = only
        """The one type that it accepts, if there is just one. Nobody need spell that."""
        self.kind = kind

    def where(self, description: str, condition: Callable[[Any], bool]) -> Constraint:
        return Constraint(description, lambda type: self.accepts(type) and condition(type), kind=self.kind)

    def __or__(self, other: Constraint) -> Constraint:
        description = f"{self.description} or {other.description}"
        return Constraint(description, lambda type: self.accepts(type) or other.accepts(type))


def instance(description: str, *kinds: type[Type]) -> Constraint:
    return Constraint(description, lambda type: isinstance(type, kinds))


def exactly(description: str, only: Type) -> Constraint:
    return Constraint(description, lambda type: type is only, only=only)


def of_kind(description: str, kind: type[Type], name: str) -> Constraint:
    return Constraint(description, lambda type: isinstance(type, kind), kind=Kind(kind, name))


def like(description: str, scalar: Constraint) -> Constraint:
    """The scalar, or a tensor or vector of it."""
    return Constraint(description, lambda type: not isinstance(type, types.BufferType) and scalar.accepts(type.element))


ANY = Constraint("any type", lambda type: True)
AN_INDEX = exactly("index", types.INDEX)
A_BOOL = exactly("1-bit signless integer", types.I1)
AN_INTEGER = instance("integer", types.IntegerType)
A_SIGNLESS_INTEGER = Constraint(
    "signless integer", lambda type: isinstance(type, types.IntegerType) and not type.signedness
)
A_FLOAT = instance("floating-point", types.FloatType)
A_SHAPED = instance("shaped of any type values", types.ShapedType)
A_TENSOR = instance("tensor of any type values", types.TensorType)
A_RANKED_TENSOR = of_kind("ranked tensor of any type values", types.RankedTensorType, "builtin.tensor")
A_MEMREF = of_kind("memref of any type values", types.MemRefType, "builtin.memref")
A_BUFFER = instance("ranked or unranked memref of any type values", types.BufferType)
