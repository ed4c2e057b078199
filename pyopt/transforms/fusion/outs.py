"""Frees a generic from an `outs` whose values it does not need."""

from __future__ import annotations

from pyopt.analysis.coverage import reaches_every_element
from pyopt.dialects import tensor
from pyopt.dialects.linalg import Generic
from pyopt.ir.attributes import OpaqueAttr
from pyopt.ir.core import Value
from pyopt.ir.types import RankedTensorType
from pyopt.rewrite.pattern import Pattern, pattern
from pyopt.rewrite.rewriter import Rewriter


def _is_sparse(type: RankedTensorType) -> bool:
    return isinstance(type.encoding, OpaqueAttr) and type.encoding.text.startswith("#sparse_tensor")


def _is_argument(value: Value) -> bool:
    """Fusion itself puts casts and reshapes between an argument and the op that writes to it."""
    while isinstance(value.producer, (tensor.Cast, tensor.CollapseShape, tensor.ExpandShape)):
        value = value.producer.operands[0]
    return value.producer is None


def outs_removal(keep_arguments: bool) -> Pattern:
    @pattern(Generic)
    def remove_outs_dependency(op: Generic, rewriter: Rewriter) -> bool:
        """outs(x) becomes outs(empty), when the body never reads x and writes every element.

        With `keep_arguments`, a block argument stays: it is the caller's destination.
        """
        changed = False
        for position in op.init_positions:
            init = op.operands[position]
            if isinstance(init.producer, tensor.Empty) or op.reads(position):
                continue
            type = init.type
            if not isinstance(type, RankedTensorType) or _is_sparse(type) or (keep_arguments and _is_argument(init)):
                continue
            if reaches_every_element(op, position):
                sizes = tensor.sizes_of(rewriter, init)
                empty = rewriter.add(tensor.Empty.build(sizes, type.element, type.encoding))
                op.set_operand(position, empty)
                changed = True
        if changed:
            rewriter.modified(op)
        return changed

    return remove_outs_dependency
