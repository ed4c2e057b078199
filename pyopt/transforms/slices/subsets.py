"""Merges a slice with the slice, reshape or constant that feeds it."""

from __future__ import annotations

import math
from itertools import product

from pyopt.dialects import affine, arith
from pyopt.dialects.tensor import CollapseShape, Empty, ExpandShape, ExtractSlice, InsertSlice, SliceInsertion
from pyopt.families.reshaping import Regroup
from pyopt.families.slicing import Window, rank_reduction, without_axes
from pyopt.ir.affine_expr import Symbol
from pyopt.ir.elements import DenseElements
from pyopt.ir.mixed import Mixed, as_mixed
from pyopt.ir.types import DYNAMIC
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter

_MAX_SLICED_ELEMENTS = 1024


def _covering_insertion(op: SliceInsertion) -> InsertSlice | None:
    """The op's source, if that is an insertion which leaves nothing of its destination, and both have unit strides."""
    inner = op.source.producer
    if not isinstance(inner, InsertSlice) or not (inner.window.has_unit_strides and op.window.has_unit_strides):
        return None
    return inner if inner.mixed_sizes == op.part_sizes else None


@pattern(SliceInsertion)
def insert_of_insert(op: SliceInsertion, rewriter: Rewriter) -> bool:
    """insert(insert(x, y), z) = insert(x, z), if x has the sizes of y."""
    inner = _covering_insertion(op)
    if inner is None:
        return False
    shifts, dropped = iter(inner.mixed_offsets), op.dropped_axes
    offsets: list[Mixed] = []
    with rewriter.excursion():
        rewriter.before(op.computation_point)
        for axis, offset in enumerate(op.mixed_offsets):
            terms = [offset, 0 if axis in dropped else next(shifts)]
            offsets.append(rewriter.index(affine.composed_apply(rewriter, Symbol(0) + Symbol(1), terms)))
    window = op.window._replace(offsets=[*map(as_mixed, offsets)])
    # Any shift puts the inner window out of bounds, which is undefined but must not become invalid.
    if window.overrun(op.dest.type.shape):
        window = op.window
    rewriter.replace(op, op.build(inner.source, op.dest, *window))
    return True


@pattern(SliceInsertion)
def insert_of_static_insert(op: SliceInsertion, rewriter: Rewriter) -> bool:
    """Like `insert_of_insert`, for static shapes, where no offset needs computing."""
    inner = _covering_insertion(op)
    if inner is None or not op.source.type.is_static:
        return False
    rewriter.replace(op, op.build(inner.source, op.dest, *op.window))
    return True


@pattern(InsertSlice)
def insert_over_everything(op: InsertSlice, rewriter: Rewriter) -> bool:
    """insert(x, y) = x, if the window has the very sizes that y was made with."""
    made, window = op.dest.producer, op.window
    if op.source.type is not op.dest.type or not (window.has_zero_offsets and window.has_unit_strides):
        return False
    sizes = made.mixed_sizes if isinstance(made, Empty) else made.part_sizes if isinstance(made, ExtractSlice) else None
    if sizes != op.mixed_sizes:
        return False
    rewriter.replace(op, op.source)
    return True


@pattern(ExtractSlice)
def slice_of_slice(op: ExtractSlice, rewriter: Rewriter) -> bool:
    """x[o1, _, s1][o2, n, s2] = x[o1 + o2 * s1, n, s1 * s2], which holds for any two slices."""
    first = op.source.producer
    if not isinstance(first, ExtractSlice):
        return False
    offsets, sizes, strides = first.mixed_offsets, first.mixed_sizes, first.mixed_strides
    a, b, c = map(Symbol, range(3))
    for axis, offset, size, stride in zip(without_axes(range(len(sizes)), first.dropped_axes), *op.window, strict=True):
        offsets[axis] = affine.composed_apply(rewriter, a * b + c, [offset, strides[axis], offsets[axis]])
        sizes[axis] = size
        strides[axis] = affine.composed_apply(rewriter, a * b, [stride, strides[axis]])
    if Window(offsets, sizes, strides).overrun(first.source.type.shape):
        # An empty slice may start past the end, which only a value can say.
        offsets = [rewriter.index(offset) for offset in offsets]
    rewriter.replace(op, ExtractSlice.build(first.source, offsets, sizes, strides, op.result.type))
    return True


@pattern(ExtractSlice)
def slice_of_constant(op: ExtractSlice, rewriter: Rewriter) -> bool:
    """A small static slice of a constant that nothing else uses is a constant."""
    data, type = op.source.constant, op.result.type
    if not isinstance(data, DenseElements) or len(op.source.uses) != 1:
        return False
    if DYNAMIC in op.static_offsets + op.static_sizes + op.static_strides or min(op.static_strides, default=0) < 0:
        return False
    if math.prod(type.shape) > _MAX_SLICED_ELEMENTS:
        return False
    windows = zip(op.static_offsets, op.static_sizes, op.static_strides, strict=True)
    terms = [
        [(offset + step * stride) * math.prod(data.type.shape[axis + 1 :]) for step in range(size)]
        for axis, (offset, size, stride) in enumerate(windows)
    ]
    elements = [data.element(sum(position)) for position in product(*terms)]
    rewriter.replace(op, arith.Constant.build(DenseElements.from_elements(type, elements)))
    return True


def _moves_only_unit_axes(reshape: Regroup) -> bool:
    return rank_reduction(reshape.expanded_type.shape, reshape.collapsed_type.shape) is not None


@pattern(ExpandShape, CollapseShape)
def reshape_of_slice(op: Regroup, rewriter: Rewriter) -> bool:
    """A slice can itself restore the unit axes that it dropped, or drop more if nothing else uses it."""
    slice = op.src.producer
    if not isinstance(slice, ExtractSlice):
        return False
    restores = isinstance(op, ExpandShape) and op.result.type.shape == slice.static_sizes
    drops = isinstance(op, CollapseShape) and len(op.src.uses) == 1
    if not ((restores or drops) and _moves_only_unit_axes(op)):
        return False
    rewriter.replace(op, ExtractSlice.build(slice.source, *slice.window, op.result.type))
    return True


@pattern(SliceInsertion)
def insert_of_reshape(op: SliceInsertion, rewriter: Rewriter) -> bool:
    """An insertion can itself add unit axes, and needs none dropped that its window has."""
    reshape = op.source.producer
    if isinstance(reshape, CollapseShape) and reshape.src.type.shape == op.static_sizes:
        rewriter.replace(op, op.build(reshape.src, op.dest, *op.window))
    elif isinstance(reshape, ExpandShape) and _moves_only_unit_axes(reshape):
        rewriter.set_operand(op, 0, reshape.src)
    else:
        return False
    return True


PATTERNS = [insert_of_insert]
CONSECUTIVE_PATTERNS = [slice_of_slice, insert_of_static_insert]
CONSTANT_PATTERNS = [slice_of_constant]
RESHAPE_PATTERNS = [reshape_of_slice, insert_of_reshape]
