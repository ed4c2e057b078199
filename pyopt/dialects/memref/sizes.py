"""Ops that read a buffer's shape."""

from __future__ import annotations

from pyopt.dialects.memref.allocation import Allocation
from pyopt.dialects.memref.subview import SubView
from pyopt.dialects.memref.views import View
from pyopt.families.buffers import absorb_casts
from pyopt.families.shaped import DimOp, RankOp
from pyopt.ir import field
from pyopt.ir.attributes import IntegerAttr
from pyopt.ir.constraints import A_BUFFER, AN_INDEX, Constraint
from pyopt.ir.core import Folded
from pyopt.ir.mixed import Mixed
from pyopt.ir.types import DYNAMIC, INDEX, BufferType

_WITH_AXES = Constraint(
    "unranked.memref of any type values or non-0-ranked.memref of any type values",
    lambda type: isinstance(type, BufferType) and (not type.has_rank or type.rank > 0),
)


class Dim(DimOp, name="memref.dim"):
    source, index = field.operand(_WITH_AXES), field.operand(AN_INDEX)
    size = field.result(AN_INDEX)

    def fold(self) -> Folded:
        axis, producer = self.axis, self.source.producer
        if axis is None:
            return None
        size: Mixed = self.source.type.shape[axis]
        if isinstance(producer, (Allocation, View)):
            size = producer.mixed_sizes[axis]
        elif isinstance(producer, SubView):
            size = producer.mixed_result_sizes[axis]
        if size == DYNAMIC:
            return absorb_casts(self)
        return IntegerAttr(size, INDEX) if isinstance(size, int) else size


class Rank(RankOp, name="memref.rank"):
    memref, rank = field.operand(A_BUFFER), field.result(AN_INDEX)
