"""`--iree-dispatch-creation-bubble-up-expand-shapes` and `--iree-dispatch-creation-sink-reshapes`"""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial

from pyopt.analysis.forms import extends_bits
from pyopt.dialects import tensor
from pyopt.dialects.linalg import PARALLEL, Generic, Softmax, Structured, UnPack
from pyopt.families.reassociation import split_by_group
from pyopt.families.reshaping import Regroup
from pyopt.interfaces.results import extends_linalg, is_tensor_computation
from pyopt.ir.core import Op
from pyopt.passes.iree.common import SIZE_PATTERNS, rewrite_greedily, wrong_side
from pyopt.patterns.tensor import COLLAPSE_SHAPE_PATTERNS, EXPAND_SHAPE_PATTERNS
from pyopt.patterns.tensor.slices import EXTRACT_SLICE_PATTERNS
from pyopt.transforms import empty_tensors
from pyopt.transforms.fusion.attention import attention_expansion
from pyopt.transforms.fusion.bubble_expands import expand_before_concat, expand_before_slice
from pyopt.transforms.fusion.collapsing import collapsing_patterns
from pyopt.transforms.fusion.control import single_use
from pyopt.transforms.fusion.expansion import expansion_patterns
from pyopt.transforms.tiling.bubble_slices import slice_bubbling
from pyopt.transforms.tiling.slices import slice_of_any_fill

AT_THE_EDGE = "the reshape is at the edge of the program, where it blocks no fusion"
_TIDYING = [*empty_tensors.PATTERNS, *EXPAND_SHAPE_PATTERNS, *COLLAPSE_SHAPE_PATTERNS, *SIZE_PATTERNS]


def is_at_the_edge(neighbours: Iterable[Op | None]) -> bool:
    return not any(op is not None and is_tensor_computation(op) for op in neighbours)


def _moves_unit_axes(reshape: Regroup) -> bool:
    return any(1 in sizes and len(sizes) > 1 for sizes in split_by_group(reshape.expanded_type.shape, reshape.groups))


def _expansion_policy(across_reductions: bool, consumer: Op, position: int) -> str | None:
    producer = consumer.operands[position].producer
    assert producer is not None
    if reason := wrong_side(consumer):
        return reason
    moves_up = isinstance(consumer, tensor.ExpandShape)
    op, reshape = (producer, consumer) if moves_up else (consumer, producer)
    neighbours = reshape.result.users if moves_up else [reshape.operands[0].producer]
    assert isinstance(reshape, Regroup)
    if _moves_unit_axes(reshape):
        if len(op.results) > 1 or (moves_up and op.use_count > 1):
            return "splitting off unit axes could go on without end"
        if is_at_the_edge(neighbours):
            return AT_THE_EDGE
    if isinstance(op, Generic):
        return None if across_reductions or op.is_all_parallel else "the op has a reduction"
    return "the op would lose its name" if isinstance(op, Structured) else None


def _slice_policy(slice: Op, position: int) -> str | None:
    return None if extends_bits(slice.operands[position].producer) else single_use(slice, position)


def bubble_up_expand_shapes(root: Op, *, enable_reshape_movement_across_reductions: bool = False) -> None:
    """Move `expand_shape` and slices up and `collapse_shape` down, so that elementwise ops meet.

    enable-reshape-movement-across-reductions: also move reshapes through generics that reduce.
    """
    policy = partial(_expansion_policy, enable_reshape_movement_across_reductions)
    patterns = [
        *expansion_patterns(policy),
        *attention_expansion(policy),
        slice_bubbling(_slice_policy),
        slice_of_any_fill,
        *empty_tensors.PATTERNS,
        expand_before_slice,
        expand_before_concat,
        *EXPAND_SHAPE_PATTERNS,
        *COLLAPSE_SHAPE_PATTERNS,
        *EXTRACT_SLICE_PATTERNS,
        *SIZE_PATTERNS,
    ]
    rewrite_greedily(root, patterns, max_iterations=-1)


def _can_be_tiled_with_readers(op: Op) -> bool:
    return isinstance(op, (Structured, Softmax, UnPack)) or extends_linalg(op)


def _is_better_partner(rival: Structured, hidden: Op, consumer: Generic) -> bool:
    """Whether the consumer should rather share a kernel with `rival` than with the op behind the reshape."""
    if not isinstance(hidden, Structured) or hidden.is_all_parallel:
        return True
    ours, needed = rival.iterators.count(PARALLEL), consumer.loop_count
    return ours == needed or needed < ours < hidden.iterators.count(PARALLEL)


def _sinking_policy(consumer: Op, position: int) -> str | None:
    reshape = consumer.operands[position].producer
    if reason := wrong_side(consumer):
        return reason
    if isinstance(consumer, tensor.CollapseShape):
        return None if extends_bits(reshape) else "a collapse_shape only moves above an op that widens its input"
    if not (isinstance(consumer, Generic) and consumer.is_all_parallel and isinstance(reshape, tensor.ExpandShape)):
        return "an expand_shape only moves past an elementwise op"
    if extends_bits(consumer):
        return "an op that widens its input must stay next to its readers"
    hidden = reshape.src.producer
    if hidden is None or not _can_be_tiled_with_readers(hidden):
        return "nothing before the reshape could share a kernel with the op"
    for rival in [value.producer for value in consumer.operands]:
        if isinstance(rival, Structured) and rival.use_count == 1 and _is_better_partner(rival, hidden, consumer):
            return "the op can already share a kernel with another producer"
    return None


def sink_reshapes(root: Op) -> None:
    """Move an `expand_shape` below an elementwise op, so that the op can join the matmul or reduction before it."""
    rewrite_greedily(root, [*collapsing_patterns(_sinking_policy), *_TIDYING])
