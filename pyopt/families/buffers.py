"""What other dialects need to know of buffers. Ops are known by name, so that memref need not load."""

from __future__ import annotations

from pyopt.ir.attributes import Attribute, StridedLayout
from pyopt.ir.core import IN_PLACE, InPlace, Op, Value
from pyopt.ir.elements import DenseElements
from pyopt.ir.symbols import SymbolTables
from pyopt.ir.types import BufferType, Type

ATOMIC_KINDS = (
    *("addf", "addi", "andi", "assign", "maximumf", "maxnumf", "maxs", "maxu"),
    *("minimumf", "minnumf", "mins", "minu", "mulf", "muli", "ori", "xori"),
)
"""In the order of their numbers. Those that end in `f` are for floats."""


def layout_of(type: Type) -> Attribute | None:
    """None for the identity, which `strided<[1]>` also spells."""
    return type.layout if isinstance(type, BufferType) and type.layout is not StridedLayout([1]) else None


def absorb_casts(op: Op, start: int = 0) -> InPlace | None:
    """Make the operands from `start` on skip any cast of a ranked buffer."""
    folded = None
    for position, value in enumerate(op.operands[start:], start):
        cast = value.producer
        if cast and cast.name == "memref.cast" and (source := cast.operands[0]).type.has_rank and source is not value:
            op.set_operand(position, source)
            folded = IN_PLACE
    return folded


def constant_contents(memref: Value) -> DenseElements | None:
    """The data of a constant global."""
    op = memref.producer
    if op is None or op.name != "memref.get_global":
        return None
    definition = SymbolTables().lookup(op, op.attributes["name"])
    data = definition.attributes.get("initial_value") if definition and "constant" in definition.attributes else None
    return data if isinstance(data, DenseElements) else None
