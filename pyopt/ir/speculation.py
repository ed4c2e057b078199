"""What `Op.is_speculatable` answers from traits alone, and the parts from which an op builds an answer of its own."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pyopt.ir.traits import Trait
from pyopt.ir.types import INDEX

if TYPE_CHECKING:
    from pyopt.ir.core import Op

_PASSES_VALUES_ON = Trait.PURE | Trait.TERMINATOR


def is_declared_speculatable(op: Op) -> bool:
    if op.traits & (Trait.SPECULATABLE | Trait.CONSTANT):
        return has_speculatable_body(op)
    if op.traits & Trait.SPECULATABLE_IF_STATIC:
        return INDEX not in op.operand_types and has_static_shapes(op) and has_speculatable_body(op)
    return False


def has_speculatable_body(op: Op) -> bool:
    """Asks each op in the regions. A terminator that only passes values on cannot trap."""
    return all(
        has_speculatable_body(inner)
        if inner.traits & _PASSES_VALUES_ON == _PASSES_VALUES_ON
        else inner.is_speculatable()
        for region in op.regions
        for block in region.blocks
        for inner in block.ops
    )


def has_static_shapes(op: Op) -> bool:
    return all(value.type.is_static for value in (*op.operands, *op.results))
