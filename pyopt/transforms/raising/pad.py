"""An insert into a splat constant is a pad."""

from __future__ import annotations

from pyopt.dialects import affine, arith, tensor
from pyopt.ir.affine_expr import Dim
from pyopt.ir.attributes import FloatAttr, IntegerAttr
from pyopt.ir.elements import DenseElements
from pyopt.rewrite.observers import accept, decline
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter


@pattern(tensor.InsertSlice)
def insert_to_pad(op: tensor.InsertSlice, rewriter: Rewriter) -> bool:
    """insert(x, splat(v)) is pad(x, v), if x lands as one solid block of the same rank."""
    dest = op.dest.constant
    if not (isinstance(dest, DenseElements) and isinstance(dest.splat, (IntegerAttr, FloatAttr))):
        return False
    if not op.window.has_unit_strides:
        return decline("raise", "a strided insert leaves gaps, which a pad cannot", op)
    if op.source.type.rank != op.dest.type.rank:
        return decline("raise", "the insert adds dimensions, which a pad cannot", op)
    scalar = arith.materialize(dest.splat, dest.type.element)
    if scalar is None:
        return False
    accept("raise", "replaced an insert into a splat by a pad", op)
    low = op.mixed_offsets
    high = [
        affine.composed_apply(rewriter, Dim(0) - Dim(1) - Dim(2), extents)
        for extents in zip(dest.type.shape, op.mixed_sizes, low, strict=True)
    ]
    rewriter.replace(op, tensor.Pad.build(op.source, low, high, rewriter.add(scalar), op.result.type))
    return True
