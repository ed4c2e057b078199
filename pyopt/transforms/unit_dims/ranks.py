"""Takes unit axes out of values and puts them back, by reshapes or by rank-reducing slices."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects import tensor
from pyopt.families.shaped import sizes_of
from pyopt.ir.core import Value
from pyopt.ir.types import MemRefType, RankedTensorType, Type
from pyopt.rewrite.builder import Builder

Axes = Sequence[int]


def squeezed(type: Type, kept: Axes) -> Type:
    return type.with_shape([type.shape[axis] for axis in kept])


def _groups(kept: Axes, rank: int) -> list[range]:
    """A reassociation in which each dropped axis joins the kept one before it, or else the first."""
    starts = [0, *kept[1:]] if kept else []
    return [range(start, end) for start, end in zip(starts, [*starts[1:], rank], strict=False)]


class Reshapes:
    def can_squeeze(self, type: Type) -> bool:
        """A layout or an encoding may depend on the rank."""
        if isinstance(type, MemRefType):
            return type.layout is None
        return isinstance(type, RankedTensorType) and type.encoding is None

    def squeeze(self, builder: Builder, value: Value, kept: Axes) -> Value:
        groups = _groups(kept, value.type.rank)
        if isinstance(value.type, MemRefType):
            from pyopt.dialects import memref

            return builder.add(memref.CollapseShape.build(value, groups))
        return builder.add(tensor.CollapseShape.build(value, groups))

    def restore(self, builder: Builder, value: Value, kept: Axes, type: Type, into: Value | None = None) -> Value:
        """Undo `squeeze`. `into` is a tensor of the type that may be overwritten, if there is one."""
        return tensor.expand(builder, value, _groups(kept, type.rank), type)


class Slices(Reshapes):
    def can_squeeze(self, type: Type) -> bool:
        """A slice cannot start on an axis of size 0."""
        return super().can_squeeze(type) and 0 not in type.shape

    def squeeze(self, builder: Builder, value: Value, kept: Axes) -> Value:
        type, rank = squeezed(value.type, kept), value.type.rank
        window = [0] * rank, sizes_of(builder, value), [1] * rank
        if isinstance(type, MemRefType):
            from pyopt.dialects import memref

            return builder.add_folded(memref.SubView.build(value, *window, type.shape))
        return builder.add_folded(tensor.ExtractSlice.build(value, *window, type))

    def restore(self, builder: Builder, value: Value, kept: Axes, type: Type, into: Value | None = None) -> Value:
        if into is None:
            sizes = dict(zip(kept, sizes_of(builder, value), strict=True))
            into = builder.add(tensor.Empty.build([sizes.get(axis, 1) for axis in range(type.rank)], type.element))
        window = [0] * type.rank, sizes_of(builder, into), [1] * type.rank
        return builder.add_folded(tensor.InsertSlice.build(value, into, *window))
