"""What the vector ops share: their grammar, type conditions and masking."""

from __future__ import annotations

from collections.abc import Iterable

from pyopt.ir.attributes import ArrayAttr, Attribute, Attributes, IntegerAttr, bool_attr
from pyopt.ir.constraints import Constraint, of_kind
from pyopt.ir.core import Op, Value
from pyopt.ir.traits import Trait
from pyopt.ir.types import I1, Type, VectorType
from pyopt.syntax.forms import CustomOp
from pyopt.syntax.grammar import Grammar
from pyopt.syntax.parser import Parser

GRAMMAR = Grammar("vector.lark")
HARMLESS = Trait.PURE | Trait.SPECULATABLE

A_VECTOR = of_kind("vector of any type values", VectorType, "builtin.vector")
A_VECTOR_WITH_AXES = A_VECTOR.where(A_VECTOR.description, lambda type: type.rank > 0)
A_FIXED_VECTOR = A_VECTOR.where("fixed-length vector of any type values", lambda type: not type.scalable)
A_MASK = A_VECTOR.where("vector of 1-bit signless integer values", lambda type: type.element is I1)
A_MASK_WITH_AXES: Constraint = A_MASK.where(A_MASK.description, lambda type: type.rank > 0)

Axis = tuple[int, bool]
"""A size, and whether it is scalable."""


@GRAMMAR.action
def keyword(p: Parser, word: str) -> str:
    return word


def axes_of(type: Type) -> list[Axis]:
    """A scalar has none."""
    if not isinstance(type, VectorType):
        return []
    return [(size, axis in type.scalable) for axis, size in enumerate(type.shape)]


def vector_of(axes: Iterable[Axis], element: Type) -> VectorType:
    axes = list(axes)
    scalable = [position for position, (_, is_scalable) in enumerate(axes) if is_scalable]
    return VectorType([size for size, _ in axes], element, scalable)


def vector_or_scalar(axes: list[Axis], element: Type) -> Type:
    return vector_of(axes, element) if axes else element


def require(op: Op, holds: bool, rule: str) -> None:
    if not holds:
        raise op.error(f"failed to verify that {rule}")


def require_same_element(op: Op, operand: Value, noun: str) -> None:
    require(op, operand.type.element is op.result.type.element, f"{noun} and result have same element type")


def require_inferred(op: Op, inferred: Type) -> None:
    if inferred is not op.result.type:
        raise op.error(
            f"inferred type(s) '{inferred}' are incompatible with return type(s) of operation '{op.result.type}'"
        )


class Masking(CustomOp):
    """Holds one `Maskable` op, and switches some of its lanes off."""

    mask: Value
    passthru: Value | None


class Maskable(CustomOp):
    """May stand inside `vector.mask`, and then means something else than it does outside."""

    supports_passthru = False

    @property
    def mask_type(self) -> VectorType:
        """The type of mask that it takes there."""
        raise NotImplementedError

    @property
    def masking_op(self) -> Masking | None:
        parent = self.parent
        return parent if isinstance(parent, Masking) else None


@GRAMMAR.action
def setting(p: Parser, name: str, value: int | list[int] | str) -> Attributes:
    if isinstance(value, list):
        return {name: ArrayAttr(map(IntegerAttr, value))}
    if isinstance(value, int):
        return {name: IntegerAttr(value)}
    if value not in ("true", "false"):
        raise p.op_error(f"expected a number, a list, 'true' or 'false' for '{name}'")
    return {name: bool_attr(value == "true")}


@GRAMMAR.action
def fastmath_setting(p: Parser, flags: Attribute) -> Attributes:
    return {"fastmath": flags}
