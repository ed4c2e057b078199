"""Ops that read a tensor's shape."""

from __future__ import annotations

from pyopt.dialects import arith
from pyopt.dialects.shaped import DimOp, RankOp
from pyopt.dialects.tensor.casts import absorb_casts
from pyopt.dialects.tensor.creation import Generate
from pyopt.dialects.tensor.slices import ExtractSlice
from pyopt.ir import field
from pyopt.ir.attributes import IntegerAttr
from pyopt.ir.constraints import A_TENSOR, AN_INDEX, Constraint
from pyopt.ir.core import IN_PLACE, Folded, Value
from pyopt.ir.mixed import Mixed
from pyopt.ir.types import DYNAMIC, INDEX, TensorType
from pyopt.rewrite.builder import Builder

_WITH_AXES = Constraint(
    "non-0-ranked or unranked tensor",
    lambda type: isinstance(type, TensorType) and (not type.has_rank or type.rank > 0),
)


class Dim(DimOp, name="tensor.dim"):
    source, index = field.operand(_WITH_AXES), field.operand(AN_INDEX)
    size = field.result(AN_INDEX)

    def fold(self) -> Folded:
        axis, type, producer = self.axis, self.source.type, self.source.producer
        if axis is None:
            return None
        size: Mixed = type.shape[axis]
        if isinstance(producer, Generate) or (isinstance(producer, ExtractSlice) and not producer.dropped_axes):
            size = producer.mixed_sizes[axis]
        if size != DYNAMIC:
            return IntegerAttr(size, INDEX) if isinstance(size, int) else size
        return IN_PLACE if absorb_casts(self) else None


class Rank(RankOp, name="tensor.rank"):
    result_name = "rank"
    tensor, rank = field.operand(A_TENSOR), field.result(AN_INDEX)


def dim_of(builder: Builder, value: Value, axis: int) -> Value:
    """A folded `tensor.dim`: a value even where the size is static."""
    return builder.add_folded(Dim.build(value, builder.add(arith.index(axis))))


def size_of(builder: Builder, value: Value, axis: int) -> Mixed:
    size = value.type.shape[axis]
    return dim_of(builder, value, axis) if size == DYNAMIC else size


def sizes_of(builder: Builder, value: Value) -> list[Mixed]:
    return [size_of(builder, value, axis) for axis in range(value.type.rank)]
