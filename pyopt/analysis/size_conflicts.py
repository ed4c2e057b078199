"""Finds a structured op whose operands cannot have the sizes that it needs. Only code that never runs may hold one."""

from __future__ import annotations

from pyopt.dialects import tensor
from pyopt.dialects.linalg import Structured, loops
from pyopt.ir.core import Op, Value
from pyopt.ir.mixed import constant_int
from pyopt.ir.types import DYNAMIC, RankedTensorType, Type

SIZE_CONFLICT = "the sizes of its operands contradict each other"


def has_size_conflict(op: Op) -> bool:
    """Whether a rewrite that asks for the operands' sizes would build slices or types that do not verify."""
    if not isinstance(op, Structured):
        return False
    types = tuple(map(_evident_type, op.operands))
    if list(types) != op.operand_types and not loops.sizes_agree(op.maps, types):
        return True
    sizes = loops.known_loop_sizes(op.maps, types)
    lasts = [0 if size == DYNAMIC else size - 1 for size in sizes]
    return 0 not in sizes and any(
        size not in (0, DYNAMIC) and last >= size
        for map, type in zip(op.maps, types, strict=True)
        for size, last in zip(type.shape, map.evaluate(lasts) or (), strict=False)
    )


def _evident_type(value: Value) -> Type:
    """The value's type, with each size that `tensor.dim` folds to a number."""
    type = value.type
    if not isinstance(type, RankedTensorType) or type.is_static:
        return type
    match value.producer:
        case tensor.Cast(source=source) if source.type.has_rank:
            sizes: list[int | None] = list(_evident_type(source).shape)
        case tensor.ExtractSlice(part_sizes=given) | tensor.Generate(mixed_sizes=given):
            sizes = list(map(constant_int, given))
        case _:
            return type
    pairs = zip(type.shape, sizes, strict=True)
    return type.with_shape([size if own == DYNAMIC and size is not None and size >= 0 else own for own, size in pairs])
