"""The small passes with which IREE prepares a graph for fusion."""

from __future__ import annotations

from pyopt.analysis.forms import has_contraction_form
from pyopt.dialects import tensor
from pyopt.dialects.linalg import Contraction, Fill, SlidingWindow, Structured
from pyopt.dialects.linalg.indexed import Indexed
from pyopt.interfaces.results import DestinationStyle, extends_linalg
from pyopt.ir.core import Op
from pyopt.ir.elements import DenseElements
from pyopt.passes.iree.common import SIZE_PATTERNS, outside_dispatches, rewrite_greedily
from pyopt.rewrite.driver import apply_once
from pyopt.rewrite.observers import accept, decline
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.decomposition.concat import concat_along_first_axis, decompose_concat
from pyopt.transforms.named_ops.generalize import generalize_with_attributes
from pyopt.transforms.preparation import loop_order, zero_extents
from pyopt.transforms.preparation.detach_init import detach_init, fill_splat_inits, only_adds_to_init
from pyopt.transforms.preparation.zero_points import separate_zero_points


@pattern(Structured)
def detach_computed_init(op: Structured, rewriter: Rewriter) -> bool:
    """An argument stays, as the caller's destination."""
    if not (op.results and (isinstance(op, SlidingWindow) or has_contraction_form(op))):
        return False
    start, data = op.inits[0].producer, op.inits[0].constant
    is_table = data is not None and not (isinstance(data, DenseElements) and data.is_splat)
    if not (is_table or isinstance(start, Structured)) or isinstance(start, Fill):
        return False
    if not only_adds_to_init(op):
        return decline("reassociate", "the op does not just add to its `outs`", op)
    detach_init(op, rewriter)
    return True


@pattern(DestinationStyle)
def fill_constant_inits(op: DestinationStyle, rewriter: Rewriter) -> bool:
    return (isinstance(op, Structured) or extends_linalg(op)) and fill_splat_inits(op, rewriter)


def detach_from_named_ops(root: Op) -> None:
    """Let contractions and convolutions start from zero and add their bias afterwards, which rounds differently.

    An `outs` that is a splat constant becomes a fill.
    """
    rewrite_greedily(root, [detach_computed_init, fill_constant_inits])


def generalize_linalg_named_ops(root: Op, *, enable_generalize_matmul: bool = False) -> None:
    """Rewrite named ops as `linalg.generic`, except fills and contractions.

    enable-generalize-matmul: rewrite contractions too.
    """

    @pattern(Structured)
    def generalize_unless_kept(op: Structured, rewriter: Rewriter) -> bool:
        is_kept = isinstance(op, Fill) or (isinstance(op, Indexed) and not isinstance(op, SlidingWindow))
        is_kept &= not (enable_generalize_matmul and isinstance(op, Contraction))
        return not is_kept and generalize_with_attributes(op, rewriter) is not op

    apply_once(root, outside_dispatches(generalize_unless_kept))


def quantized_matmul_to_matmul(root: Op) -> None:
    """Rewrite a quantised matmul as a plain one, and corrections for its zero points."""
    rewrite_greedily(root, [separate_zero_points, *SIZE_PATTERNS])


def remove_zero_extent_tensors(root: Op) -> None:
    """Replace operands that have no elements by `tensor.empty`, so that what computes them can go."""
    rewrite_greedily(root, [*zero_extents.PATTERNS, *SIZE_PATTERNS])


def decompose_inner_concats(root: Op, *, enable_concat_transposition: bool = False) -> None:
    """Rewrite a `tensor.concat` whose parts do not each lie in one piece as insertions into an empty tensor.

    enable-concat-transposition: transpose the parts instead, and join them along the first axis.
    """

    @pattern(tensor.Concat)
    def rewrite_inner_concat(op: tensor.Concat, rewriter: Rewriter) -> bool:
        if op.axis == 0:
            return False
        if enable_concat_transposition and any(size != 1 for size in op.result.type.shape[: op.axis]):
            accept("arrange", "a concat, along the first axis of its transposed parts", op)
            concat_along_first_axis(op, rewriter)
            return True
        accept("arrange", "a concat, as insertions", op)
        return decompose_concat.rewrite(op, rewriter)

    rewrite_greedily(root, outside_dispatches(rewrite_inner_concat))


def transpose_generic_ops(root: Op) -> None:
    """Reorder the loops of generics: reductions go innermost, and elementwise ops follow their producers."""
    rewrite_greedily(root, loop_order.PATTERNS)
