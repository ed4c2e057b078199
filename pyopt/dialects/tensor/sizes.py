"""Ops that read a tensor's shape."""

from __future__ import annotations

from pyopt.dialects.tensor.casts import absorb_casts
from pyopt.dialects.tensor.creation import Generate
from pyopt.dialects.tensor.slices import ExtractSlice
from pyopt.families.shaped import DimOp, RankOp
from pyopt.ir import field
from pyopt.ir.attributes import IntegerAttr
from pyopt.ir.constraints import A_TENSOR, AN_INDEX, Constraint
from pyopt.ir.core import IN_PLACE, Folded
from pyopt.ir.mixed import Mixed
from pyopt.ir.types import DYNAMIC, INDEX, TensorType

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
