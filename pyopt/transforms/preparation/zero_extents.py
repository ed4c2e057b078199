"""A tensor with no elements carries nothing but its shape, so what computes it need not run."""

from __future__ import annotations

from pyopt.dialects import tensor
from pyopt.dialects.linalg import REDUCTION, Generic
from pyopt.ir.core import Op, Value
from pyopt.ir.types import RankedTensorType
from pyopt.rewrite.observers import accept
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter


def _has_no_elements(value: Value) -> bool:
    return isinstance(value.type, RankedTensorType) and 0 in value.type.shape


@pattern(Op)
def read_empty_instead(op: Op, rewriter: Rewriter) -> bool:
    """An operand with an axis of size 0 is a `tensor.empty` of its sizes. `tensor.dim` is how those are found."""
    changed = False
    for position, value in enumerate(op.operands):
        if _has_no_elements(value) and not isinstance(value.producer, tensor.Empty) and not isinstance(op, tensor.Dim):
            accept("preprocess", "an operand with no elements, as an empty tensor", op)
            sizes, type = tensor.sizes_of(rewriter, value), value.type
            empty = rewriter.add(tensor.Empty.build(sizes, type.element, tensor.encoding_of(type)))
            rewriter.set_operand(op, position, tensor.cast_to(rewriter, empty, type))
            changed = True
    return changed


@pattern(tensor.InsertSlice)
def insert_of_nothing(op: tensor.InsertSlice, rewriter: Rewriter) -> bool:
    """Inserting no elements leaves the destination as it is."""
    if not _has_no_elements(op.source):
        return False
    rewriter.replace(op, op.dest)
    return True


@pattern(Generic)
def reduction_of_nothing(op: Generic, rewriter: Rewriter) -> bool:
    """A reduction with no steps gives its inits."""
    if not op.results or (REDUCTION, 0) not in zip(op.iterators, op.static_loop_sizes, strict=True):
        return False
    accept("preprocess", "a reduction with no steps, as its `outs`", op)
    rewriter.replace(op, op.inits)
    return True


PATTERNS = [read_empty_instead, insert_of_nothing, reduction_of_nothing]
