"""Makes loads, stores and subviews address the buffer behind a subview or a reshape."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects import memref, vector
from pyopt.dialects.affine.indexing import Delinearize, Linearize
from pyopt.dialects.memref.subview import window_type
from pyopt.families.slicing import Window, without_axes
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import Attribute
from pyopt.ir.core import Op, Value
from pyopt.ir.mixed import Mixed, as_mixed
from pyopt.ir.types import VectorType
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.slices.window_indices import indices_in_source, map_in_source

View = memref.SubView | memref.ExpandShape | memref.CollapseShape


def _before_expansion(view: memref.ExpandShape, indices: Sequence[Value], is_inside: bool, b: Rewriter) -> list[Value]:
    sizes = view.mixed_output_shape
    return [
        b.add(Linearize.build([indices[axis] for axis in group], [sizes[axis] for axis in group], is_inside))
        if len(group) > 1
        else indices[group[0]]
        for group in view.groups
    ]


def _before_collapse(view: memref.CollapseShape, indices: Sequence[Value], b: Rewriter) -> list[Value]:
    if not view.groups:
        return [b.index(0)] * view.src.type.rank
    sizes = b.insert(memref.ExtractStridedMetadata.build(view.src)).known_window.sizes
    digits = [
        b.insert(Delinearize.build(index, [sizes[axis] for axis in group])).results if len(group) > 1 else [index]
        for index, group in zip(indices, view.groups, strict=True)
    ]
    return [digit for group in digits for digit in group]


def _readdress(op: Op, view: View, indices: Sequence[Value], b: Rewriter, **attributes: Attribute | None) -> None:
    """Replace an access through the view by one to its source. The buffer comes just before the indices."""
    with b.excursion():
        b.before(op.masking_op or op if isinstance(op, vector.Transfer) else op)
        if isinstance(view, memref.SubView):
            moved = indices_in_source(view.window, view.dropped_axes, indices, b)
        elif isinstance(view, memref.ExpandShape):
            moved = _before_expansion(view, indices, op.dialect == view.dialect, b)
        else:
            moved = _before_collapse(view, indices, b)
    start = op.operands.index(view.result)
    operands = [*op.operands[:start], view.operands[0], *moved, *op.operands[start + 1 + len(indices) :]]
    segments = (*op.segments[: start + 1], len(moved), *op.segments[start + 2 :]) if op.segments else ()
    kept = {name: value for name, value in attributes.items() if value is not None}
    b.replace(op, type(op)(operands, op.result_types, kept, segments=segments))


def _view_behind(buffer: Value) -> View | None:
    """An empty view has no element to address, and a size of 0 cannot be a radix."""
    view = buffer.producer
    return view if isinstance(view, View) and 0 not in view.operands[0].type.shape else None


def _source_axes(view: View) -> dict[int, int]:
    """For the view's axes that have one, the source's axis along which a step of one moves by one element."""
    if isinstance(view, memref.SubView):
        kept = without_axes(range(view.source.type.rank), view.dropped_axes)
        return {axis: source for axis, source in enumerate(kept) if as_mixed(view.mixed_strides[source]) == 1}
    if isinstance(view, memref.ExpandShape):
        return {group[-1]: source for source, group in enumerate(view.groups)}
    return {axis: group[-1] for axis, group in enumerate(view.groups)}


def _spans_same_elements(view: View, lanes: Sequence[int]) -> bool:
    """Whether a box of this shape, laid along the last axes, covers the same elements of the view and its source."""
    rank, source_rank, axes = view.result.type.rank, view.operands[0].type.rank, _source_axes(view)
    spanned = [back for back, size in enumerate(reversed(lanes), 1) if size != 1 and back <= rank]
    return len(lanes) <= source_rank and all(axes.get(rank - back) == source_rank - back for back in spanned)


@pattern(memref.Load, memref.Store)
def element_of_view(op: memref.Load | memref.Store, rewriter: Rewriter) -> bool:
    """view(x)[i] = x[where the view puts i]"""
    view = _view_behind(op.memref)
    if view is None:
        return False
    _readdress(op, view, op.indices, rewriter, nontemporal=op.nontemporal)
    return True


@pattern(vector.Load, vector.Store, vector.MaskedLoad, vector.MaskedStore)
def vector_of_view(op: vector.Load | vector.Store | vector.MaskedLoad | vector.MaskedStore, rewriter: Rewriter) -> bool:
    """Likewise for the first element of a vector, if the others then lie where they did."""
    view = _view_behind(op.base)
    lanes = () if isinstance(op.base.type.element, VectorType) else op.vector.type.shape
    if view is None or not _spans_same_elements(view, lanes):
        return False
    _readdress(op, view, op.indices, rewriter, nontemporal=op.attributes.get("nontemporal"))
    return True


@pattern(vector.TransferRead, vector.TransferWrite)
def transfer_of_subview(op: vector.Transfer, rewriter: Rewriter) -> bool:
    """Likewise for a transfer, if it stays inside the subview and that has unit strides."""
    view = op.base.producer
    if not isinstance(view, memref.SubView) or not all(op.axes_in_bounds) or not view.window.has_unit_strides:
        return False
    map = map_in_source(op.permutation_map, view.dropped_axes)
    _readdress(op, view, op.indices, rewriter, permutation_map=map, in_bounds=op.in_bounds)
    return True


@pattern(vector.TransferRead)
def read_of_expansion(op: vector.TransferRead, rewriter: Rewriter) -> bool:
    """Likewise for a plain read of the last axes. It may run past the end only of an axis that was not split."""
    view, rank, count = op.base.producer, op.base.type.rank, len(op.permutation_map.results)
    axes = range(rank - count, rank)
    if not isinstance(view, memref.ExpandShape) or op.permutation_map.result_dims != tuple(axes):
        return False
    whole = {group[0] for group in view.groups if len(group) == 1}
    may_be_padded = {axis for axis, is_inside in zip(axes, op.axes_in_bounds, strict=True) if not is_inside}
    if not may_be_padded <= whole or not _spans_same_elements(view, op.vector.type.shape[:count]):
        return False
    source_rank = view.src.type.rank
    map = AffineMap.projection(source_rank, range(source_rank - count, source_rank))
    _readdress(op, view, op.indices, rewriter, permutation_map=map, in_bounds=op.in_bounds)
    return True


@pattern(memref.SubView)
def subview_of_subview(op: memref.SubView, rewriter: Rewriter) -> bool:
    """x[a][b] = x[a + b], if both have unit strides."""
    outer = op.source.producer
    if not isinstance(outer, memref.SubView) or not (op.window.has_unit_strides and outer.window.has_unit_strides):
        return False
    offsets = [*map(as_mixed, indices_in_source(outer.window, outer.dropped_axes, op.mixed_offsets, rewriter))]
    kept = without_axes(range(len(offsets)), outer.dropped_axes)
    inner_sizes = dict(zip(kept, op.mixed_sizes, strict=True))
    sizes: list[Mixed] = [inner_sizes.get(axis, 1) for axis in range(len(offsets))]
    window = Window(offsets, sizes, outer.mixed_strides)
    dropped = [*outer.dropped_axes, *[kept[axis] for axis in op.dropped_axes]]
    merged = memref.SubView.with_window([outer.source], window, [window_type(outer.source.type, window, dropped)])
    rewriter.replace(op, memref.cast_to(rewriter, rewriter.add(merged), op.view.type))
    return True


PATTERNS = [element_of_view, vector_of_view, transfer_of_subview, read_of_expansion, subview_of_subview]
