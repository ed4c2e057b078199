"""`--iree-global-opt-propagate-linalg-transpose`"""

from __future__ import annotations

from pyopt.analysis.forms import has_contraction_form, has_convolution_form
from pyopt.dialects import tensor
from pyopt.dialects.linalg import Generic, Structured, Transpose
from pyopt.ir.core import Op
from pyopt.ir.mixed import Mixed
from pyopt.passes.iree.common import SIZE_PATTERNS, outside_dispatches, rewrite_greedily, wrong_side
from pyopt.passes.iree.reshapes import AT_THE_EDGE, is_at_the_edge
from pyopt.patterns.linalg.fill import FILL_PATTERNS
from pyopt.patterns.tensor import COLLAPSE_SHAPE_PATTERNS, EMPTY_PATTERNS, EXPAND_SHAPE_PATTERNS
from pyopt.rewrite.driver import apply_once
from pyopt.support.permutations import inverted, permuted
from pyopt.transforms import empty_tensors
from pyopt.transforms.fusion.control import always, single_use
from pyopt.transforms.fusion.expansion import expansion_patterns
from pyopt.transforms.transposes import folding, mapped, motion
from pyopt.transforms.transposes.building import map_before
from pyopt.transforms.transposes.sinking import pad_sinking

_TIDYING = [
    *FILL_PATTERNS,
    *EMPTY_PATTERNS,
    *EXPAND_SHAPE_PATTERNS,
    *COLLAPSE_SHAPE_PATTERNS,
    *SIZE_PATTERNS,
    *empty_tensors.PATTERNS,
]


def _is_read_from_a_tensor(number: Mixed) -> bool:
    """The host would have to wait for the device to learn such a number."""
    pending, seen = [] if isinstance(number, int) else [number], set()
    while pending:
        op = pending.pop().producer
        if isinstance(op, tensor.Extract):
            return True
        if op is not None and op not in seen and not isinstance(op, tensor.Dim):
            seen.add(op)
            pending += op.operands
    return False


def _scatters_the_slice(slice: Op, position: int) -> str | None:
    """A slice that lies in one piece costs IREE no kernel."""
    transpose = slice.operands[position].producer
    assert isinstance(slice, tensor.ExtractSlice)
    assert isinstance(transpose, Transpose)
    offsets, sizes, strides = (permuted(part, inverted(transpose.permutation)) for part in slice.window)
    axes = enumerate(transpose.input.type.shape)
    last_cut = max([axis for axis, whole in axes if (offsets[axis], sizes[axis]) != (0, whole)], default=0)
    if any(number != 1 for number in strides + sizes[:last_cut]):
        return "the slice of the transpose's input would not lie in one piece"
    return "the slice depends on a tensor's elements" if any(map(_is_read_from_a_tensor, offsets + sizes)) else None


class _Policy:
    """Each method is a control."""

    def __init__(self, generalizes_contractions: bool, enters_convolutions: bool, moves_edge_reshapes: bool) -> None:
        self.generalizes_contractions = generalizes_contractions
        self.enters_convolutions = enters_convolutions
        self.moves_edge_reshapes = moves_edge_reshapes

    def _keeps_its_maps(self, op: Op | None) -> str | None:
        assert isinstance(op, Structured)
        if has_convolution_form(op):
            return None if self.enters_convolutions else "a convolution keeps its layout"
        if isinstance(op, Generic) or (self.generalizes_contractions and has_contraction_form(op)):
            return None
        return "the op would lose its name"

    def into_reader(self, op: Op, position: int) -> str | None:
        return single_use(op, position) or self._keeps_its_maps(op)

    def into_producer(self, transpose: Op, position: int) -> str | None:
        return self._keeps_its_maps(transpose.operands[position].producer)

    def into_reduction(self, op: Op, position: int) -> str | None:
        """However many readers the transpose has, one that then reads memory in order is better off."""
        transpose = op.operands[position].producer
        assert isinstance(op, Generic)
        assert isinstance(transpose, Transpose)
        if op.is_all_parallel or not all(map.is_projected_permutation for map in op.maps):
            return "the reader is no plain reduction"
        loops = map_before(transpose, op.maps[position]).bare_dims
        return None if list(loops) == sorted(loops) else "the reduction would read its input out of order"

    def _at_the_edge(self, *neighbours: Op | None) -> str | None:
        return AT_THE_EDGE if not self.moves_edge_reshapes and is_at_the_edge(neighbours) else None

    def past_expand(self, expand: Op, position: int) -> str | None:
        return single_use(expand, position) or self._at_the_edge(*expand.result.users)

    def above_collapse(self, transpose: Op, position: int) -> str | None:
        collapse = transpose.operands[position].producer
        assert collapse is not None
        return single_use(transpose, position) or self._at_the_edge(collapse.operands[0].producer)

    def _takes_reshapes(self, op: Op | None) -> bool:
        is_contraction = isinstance(op, Structured) and has_contraction_form(op)
        return isinstance(op, (Generic, Transpose)) or (is_contraction and self.generalizes_contractions)

    def expand_upwards(self, expand: Op, position: int) -> str | None:
        """An expand_shape gets out of the way of a transpose that is on its way up."""
        producer = expand.operands[position].producer
        if not (isinstance(expand, tensor.ExpandShape) and self._takes_reshapes(producer)):
            return "only an expand_shape moves up, and only through a generic"
        if [type(user) for user in expand.result.users] != [Transpose]:
            return "no transpose waits behind the reshape"
        return wrong_side(expand) or single_use(expand, position)

    def collapse_downwards(self, op: Op, position: int) -> str | None:
        """A collapse_shape gets out of the way of a transpose that is on its way down."""
        collapse = op.operands[position].producer
        if not (isinstance(collapse, tensor.CollapseShape) and isinstance(op, (Generic, Transpose))):
            return "only a collapse_shape moves down, and only through a generic"
        return (
            wrong_side(op) if isinstance(collapse.src.producer, Transpose) else "no transpose waits before the reshape"
        )


def propagate_linalg_transpose(
    root: Op,
    *,
    enable_aggressive_propagation: bool = False,
    enable_aggressive_propagation_through_conv: bool = False,
    enable_attention_v_transpose: bool = True,
    enable_edge_reshape_propagation: bool = False,
    enable_sink_transpose_through_pad: bool = False,
    test_bubbling_only: bool = False,
    test_sinking_only: bool = False,
) -> None:
    """Move transposes down, up and down again, until they cancel or fall into an op's indexing maps.

    enable-aggressive-propagation: also fold them into named contractions, which become generic.
    enable-aggressive-propagation-through-conv: also fold them into convolutions.
    enable-attention-v-transpose: let attention read its values transposed, and move that transpose up.
    enable-edge-reshape-propagation: also move them past reshapes of arguments and results.
    enable-sink-transpose-through-pad: also move them past `tensor.pad`.
    test-bubbling-only: only move them up.
    test-sinking-only: only move them down.
    """
    policy = _Policy(
        enable_aggressive_propagation, enable_aggressive_propagation_through_conv, enable_edge_reshape_propagation
    )
    past_layouts = [
        motion.sinking_through_slice(_scatters_the_slice),
        motion.sinking_through_expand(policy.past_expand),
    ]
    into_reduction = folding.folding_into_reader(policy.into_reduction)._replace(roots=(Generic,))
    past_arithmetic = [folding.transpose_into_matmul, motion.sink_through_lone_input, into_reduction]

    apply_once(root, outside_dispatches(folding.name_transpose))
    if not test_bubbling_only:
        rewrite_greedily(root, [*outside_dispatches(*past_layouts, *past_arithmetic), *_TIDYING])
    if not test_sinking_only:
        upwards = outside_dispatches(
            folding.folding_into_producer(policy.into_producer),
            motion.bubbling_through_collapse(policy.above_collapse),
            motion.bubble_through_lone_input,
            motion.merge_into_new_transpose,
            mapped.transpose_into_dequantize,
            *([mapped.transpose_values] if enable_attention_v_transpose else []),
        )
        patterns = [*expansion_patterns(policy.expand_upwards), *FILL_PATTERNS, *upwards, *_TIDYING]
        rewrite_greedily(root, patterns, max_iterations=-1)
    if not test_bubbling_only:
        downwards = outside_dispatches(
            *past_layouts,
            *([pad_sinking(always)] if enable_sink_transpose_through_pad else []),
            folding.folding_into_reader(policy.into_reader),
            motion.merge_into_new_transpose,
            *past_arithmetic,
        )
        rewrite_greedily(
            root, [*expansion_patterns(policy.collapse_downwards), *downwards, *_TIDYING], max_iterations=-1
        )
