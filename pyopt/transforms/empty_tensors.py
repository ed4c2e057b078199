"""A slice, reshape or concatenation of `tensor.empty` is itself an empty tensor."""

from __future__ import annotations

from pyopt.dialects import tensor
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter


@pattern(tensor.ExtractSlice, tensor.ExpandShape, tensor.CollapseShape, tensor.Concat)
def fold_into_empty(
    op: tensor.ExtractSlice | tensor.ExpandShape | tensor.CollapseShape | tensor.Concat, rewriter: Rewriter
) -> bool:
    """Holds when every tensor that the op reads is empty."""
    tensors = op.inputs if isinstance(op, tensor.Concat) else op.operands[:1]
    if not all(isinstance(value.producer, tensor.Empty) for value in tensors):
        return False
    [sizes], type = op.reify_shapes(rewriter), op.result.type
    rewriter.replace(op, tensor.Empty.build(sizes, type.element, tensor.encoding_of(type)))
    return True


PATTERNS = [fold_into_empty]
