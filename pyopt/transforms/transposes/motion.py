"""Moves a transpose one step up or down the graph, without changing how any other operand is laid out."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.analysis.bodies import is_elementwise
from pyopt.dialects import tensor
from pyopt.dialects.linalg import Generic, Transpose
from pyopt.families.reassociation import Groups, GroupsLike, groups_of_lengths
from pyopt.ir.core import Value
from pyopt.rewrite.observers import accept, decline
from pyopt.rewrite.pattern import Pattern, pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.support.permutations import inverted, permuted
from pyopt.transforms.fusion.control import Control
from pyopt.transforms.transposes.building import in_permuted_order, permuted_empty, transposed_unless_empty


@pattern(Transpose)
def merge_into_new_transpose(op: Transpose, rewriter: Rewriter) -> bool:
    """transpose(transpose(x, p), q) is transpose(x, p[q]), with a destination of its own."""
    first = op.input.producer
    if not isinstance(first, Transpose):
        return False
    accept("arrange", "two transposes, as one or none", op, first)
    source, permutation = first.input, permuted(first.permutation, op.permutation)
    if permutation != sorted(permutation):
        source = transposed_unless_empty(rewriter, source, permutation)
    rewriter.replace(op, tensor.cast_to(rewriter, source, op.result.type))
    return True


def sinking_through_slice(control: Control) -> Pattern:
    @pattern(tensor.ExtractSlice)
    def sink_through_slice(op: tensor.ExtractSlice, rewriter: Rewriter) -> bool:
        """transpose(x)[window] is transpose(x[permuted window]), less any axes that the slice drops. Always legal."""
        transpose, type = op.source.producer, op.result.type
        if not isinstance(transpose, Transpose):
            return False
        if reason := control(op, 0):
            return decline("arrange", reason, op, transpose)
        accept("arrange", "transpose, moved past a slice", op, transpose)
        back, dropped = inverted(transpose.permutation), op.dropped_axes
        kept = [source for axis, source in enumerate(transpose.permutation) if axis not in dropped]
        permutation = [sorted(kept).index(axis) for axis in kept]
        offsets, sizes, strides = (permuted(part, back) for part in op.window)
        part_type = type.with_shape(permuted(type.shape, inverted(permutation)))
        part = rewriter.add(tensor.ExtractSlice.build(transpose.input, offsets, sizes, strides, part_type))
        rewriter.replace(op, transposed_unless_empty(rewriter, part, permutation) if kept else part)
        return True

    return sink_through_slice


def _permuted_groups(groups: GroupsLike, permutation: Sequence[int]) -> tuple[list[int], Groups]:
    """The permutation that moves whole groups of axes, and the groups afterwards."""
    moved = permuted(groups, permutation)
    return [axis for group in moved for axis in group], groups_of_lengths(map(len, moved))


def sinking_through_expand(control: Control) -> Pattern:
    @pattern(tensor.ExpandShape)
    def sink_through_expand(op: tensor.ExpandShape, rewriter: Rewriter) -> bool:
        """expand(transpose(x)) is transpose(expand(x)), which moves each split axis as a whole. Always legal."""
        transpose, type = op.src.producer, op.result.type
        if not isinstance(transpose, Transpose) or not op.groups:
            return False
        if reason := control(op, 0):
            return decline("arrange", reason, op, transpose)
        accept("arrange", "transpose, moved past an expand_shape", op, transpose)
        back, groups = _permuted_groups(op.groups, inverted(transpose.permutation))
        type, sizes = type.with_shape(permuted(type.shape, back)), permuted(op.mixed_output_shape, back)
        expanded = rewriter.add(tensor.ExpandShape.build(transpose.input, groups, type, sizes))
        rewriter.replace(op, transposed_unless_empty(rewriter, expanded, inverted(back)))
        return True

    return sink_through_expand


def bubbling_through_collapse(control: Control) -> Pattern:
    @pattern(Transpose)
    def bubble_through_collapse(op: Transpose, rewriter: Rewriter) -> bool:
        """transpose(collapse(x)) is collapse(transpose(x)), which moves each group as a whole. Always legal."""
        collapse = op.input.producer
        if not isinstance(collapse, tensor.CollapseShape) or not collapse.groups:
            return False
        if reason := control(op, 0):
            return decline("arrange", reason, op, collapse)
        accept("arrange", "transpose, moved above a collapse_shape", op, collapse)
        permutation, groups = _permuted_groups(collapse.groups, op.permutation)
        moved = transposed_unless_empty(rewriter, collapse.src, permutation)
        rewriter.replace(op, tensor.CollapseShape.build(moved, groups, op.result.type))
        return True

    return bubble_through_collapse


def _writes_in_place(op: Generic) -> bool:
    return len(op.results) == 1 and op.maps[-1].is_identity and is_elementwise(op) and not op.index_ops


def _only_reordered_input(op: Generic, new_loops: Sequence[int]) -> int | None:
    """The input whose axes fall out of order when loop i becomes `new_loops[i]`, if it is alone and read in place."""
    orders = [permuted(new_loops, map.bare_dims) for map in op.maps[:-1]]
    reordered = [position for position, order in enumerate(orders) if order != sorted(order)]
    return reordered[0] if len(reordered) == 1 and op.maps[reordered[0]].is_identity else None


def _permuted_elementwise(
    op: Generic, permutation: Sequence[int], position: int, input: Value, rewriter: Rewriter
) -> Value:
    make_init = transposed_unless_empty if op.reads(op.input_count) else permuted_empty
    init = make_init(rewriter, op.inits[0], permutation)
    return in_permuted_order(op, permutation, init, {position: input}, rewriter).result


_REORDERS_OTHERS = "it would reorder the axes of another input"


@pattern(Generic, benefit=2)
def sink_through_lone_input(op: Generic, rewriter: Rewriter) -> bool:
    """f(transpose(x), y) is transpose(f(x, y)). An `outs` that the body reads is transposed too."""
    for position, value in enumerate(op.inputs):
        transpose = value.producer
        if not (isinstance(transpose, Transpose) and len(value.uses) == 1 and _writes_in_place(op)):
            continue
        if not op.maps[position].is_identity:
            continue
        if _only_reordered_input(op, transpose.permutation) != position:
            decline("arrange", _REORDERS_OTHERS, op, transpose)
            continue
        accept("arrange", "transpose, moved past an elementwise op", op, transpose)
        result = _permuted_elementwise(op, inverted(transpose.permutation), position, transpose.input, rewriter)
        result = transposed_unless_empty(rewriter, result, transpose.permutation)
        rewriter.replace(op, tensor.cast_to(rewriter, result, op.result.type))
        return True
    return False


@pattern(Transpose, benefit=2)
def bubble_through_lone_input(transpose: Transpose, rewriter: Rewriter) -> bool:
    """transpose(f(x, y)) is f(transpose(x), y). An `outs` that the body reads is transposed too."""
    op, permutation = transpose.input.producer, transpose.permutation
    if not (isinstance(op, Generic) and op.use_count == 1 and _writes_in_place(op)):
        return False
    position = _only_reordered_input(op, inverted(permutation))
    if position is None:
        return decline("arrange", _REORDERS_OTHERS, transpose, op)
    accept("arrange", "transpose, moved above an elementwise op", transpose, op)
    input = transposed_unless_empty(rewriter, op.operands[position], permutation)
    result = _permuted_elementwise(op, permutation, position, input, rewriter)
    rewriter.replace(transpose, tensor.cast_to(rewriter, result, transpose.result.type))
    rewriter.erase(op)
    return True
