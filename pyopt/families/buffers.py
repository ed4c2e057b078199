"""What other dialects need to know of buffers."""

from __future__ import annotations

from collections.abc import Callable

from pyopt.interfaces.memory import is_shape_cast
from pyopt.ir.attributes import Attribute, StridedLayout
from pyopt.ir.core import IN_PLACE, InPlace, Op
from pyopt.ir.types import BufferType, Type

ATOMIC_KINDS = (
    *("addf", "addi", "andi", "assign", "maximumf", "maxnumf", "maxs", "maxu"),
    *("minimumf", "minnumf", "mins", "minu", "mulf", "muli", "ori", "xori"),
)
"""In the order of their numbers. Those that end in `f` are for floats."""


def layout_of(type: Type) -> Attribute | None:
    """A buffer's layout, or None if it is the identity, which `strided<[1]>` also spells."""
    return type.layout if isinstance(type, BufferType) and type.layout is not StridedLayout([1]) else None


def absorb_casts(op: Op, start: int = 0, fits: Callable[[list[Type]], bool] | None = None) -> InPlace | None:
    """Make the operands from `start` on skip any cast of a ranked buffer, if `fits` accepts the new operand types."""
    folded = None
    for position, value in enumerate(op.operands[start:], start):
        cast = value.producer
        if cast is None or not isinstance(value.type, BufferType) or not is_shape_cast(cast):
            continue
        source, types = cast.operands[0], op.operand_types
        types[position] = source.type
        if source.type.has_rank and source is not value and (fits is None or fits(types)):
            op.set_operand(position, source)
            folded = IN_PLACE
    return folded
