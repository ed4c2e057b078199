"""Works out the offset, sizes and strides of a view from those of its source, so that only a base buffer is left."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import chain

from pyopt.dialects import affine, arith, memref
from pyopt.dialects.memref.layout import is_strided, strided
from pyopt.dialects.memref.metadata import stated_window
from pyopt.families.buffers import layout_of
from pyopt.families.slicing import Window, without_axes
from pyopt.ir.affine_expr import AffineExpr, Const, Symbol
from pyopt.ir.core import Value
from pyopt.ir.mixed import Mixed
from pyopt.ir.types import DYNAMIC
from pyopt.rewrite.builder import Builder
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter

Metadata = memref.ExtractStridedMetadata
View = memref.SubView | memref.ExpandShape | memref.CollapseShape


def _product(b: Builder, factors: Sequence[Mixed]) -> Mixed:
    expr: AffineExpr = Const(1)
    for position in range(len(factors)):
        expr *= Symbol(position)
    return affine.composed_apply(b, expr, factors)


def _subview_window(b: Builder, view: memref.SubView, source: Window) -> Window:
    """stride = step * source stride, and offset = source offset + the sum of start * source stride."""
    strides = [_product(b, pair) for pair in zip(view.mixed_strides, source.strides, strict=True)]
    expr: AffineExpr = Symbol(0)
    for axis in range(len(strides)):
        expr += Symbol(2 * axis + 1) * Symbol(2 * axis + 2)
    terms = chain(*zip(view.mixed_offsets, source.strides, strict=True))
    offset = affine.composed_apply(b, expr, [*source.offsets, *terms])
    return Window([offset], without_axes(view.mixed_sizes, view.dropped_axes), without_axes(strides, view.dropped_axes))


def _split_axis(b: Builder, parts: list[Mixed], size: Mixed, stride: Mixed) -> tuple[list[Mixed], list[Mixed]]:
    """The sizes and strides of the parts of one axis. A lone dynamic part follows from the size of the whole."""
    dynamic = [axis for axis, part in enumerate(parts) if not isinstance(part, int)]
    static = [part if isinstance(part, int) else 1 for part in parts]
    known = math.prod(static)
    if len(dynamic) != 1 or not known:
        return parts, [_product(b, [*parts[axis + 1 :], stride]) for axis in range(len(parts))]
    sizes = list(parts)
    sizes[dynamic[0]] = affine.composed_apply(b, Symbol(0) // known, [size])
    strides = [
        affine.composed_apply(b, Symbol(0) * math.prod(static[axis + 1 :]) // known * Symbol(1), [size, stride])
        if axis < dynamic[0]
        else _product(b, [stride, math.prod(static[axis + 1 :])])
        for axis in range(len(parts))
    ]
    return sizes, strides


def _expanded_window(b: Builder, view: memref.ExpandShape, source: Window) -> Window:
    shape = view.expanded.type.shape
    if not view.groups:
        return Window(source.offsets, shape, shape)
    pairs = zip(shape, view.mixed_output_shape, strict=True)
    parts = [b.index(given) if size == DYNAMIC else size for size, given in pairs]
    axes = [
        _split_axis(b, [parts[axis] for axis in group], size, stride)
        for group, size, stride in zip(view.groups, source.sizes, source.strides, strict=True)
    ]
    return Window(source.offsets, *[list(chain(*lists)) for lists in zip(*axes, strict=True)])


def _collapsed_stride(b: Builder, view: memref.CollapseShape, position: int, source: Window) -> Mixed:
    """That of the innermost axis whose size is not 1, since the stride of such an axis means nothing."""
    group, stated = view.groups[position], strided(view.collapsed.type).strides[position]
    moving = [axis for axis in group if source.sizes[axis] != 1]
    if not moving:
        dynamic = [source.strides[axis] for axis in group if not isinstance(source.strides[axis], int)]
        return next(iter(dynamic), 1) if stated == DYNAMIC else stated
    if not layout_of(view.src.type):
        return source.strides[moving[-1]]
    stride = source.strides[moving[0]]
    for axis in moving[1:]:
        size = source.sizes[axis]
        if isinstance(size, int):
            stride = source.strides[axis]
        else:
            is_unit = b.add(arith.CmpI.build("eq", size, b.index(1)))
            stride = b.add(arith.Select.build(is_unit, b.index(stride), b.index(source.strides[axis])))
    return stride


def _collapsed_window(b: Builder, view: memref.CollapseShape, source: Window) -> Window:
    sizes, strides = [], []
    for position, group in enumerate(view.groups):
        sizes.append(_product(b, [source.sizes[axis] for axis in group]))
        strides.append(_collapsed_stride(b, view, position, source))
    return Window(source.offsets, sizes, strides)


def _described(b: Builder, view: View) -> tuple[Value, Window]:
    """The view's base buffer, and where it lies in that."""
    source = b.insert(Metadata.build(view.operands[0]))
    if isinstance(view, memref.SubView):
        return source.base, _subview_window(b, view, source.known_window)
    if isinstance(view, memref.ExpandShape):
        return source.base, _expanded_window(b, view, source.known_window)
    return source.base, _collapsed_window(b, view, source.known_window)


@pattern(memref.SubView, memref.ExpandShape, memref.CollapseShape)
def view_to_reinterpret_cast(op: View, rewriter: Rewriter) -> bool:
    """A view is its source's base buffer, under other metadata."""
    base, window = _described(rewriter, op)
    parts = [  # A number that the type states has to be given as that number.
        [item if number == DYNAMIC else number for item, number in zip(items, numbers, strict=True)]
        for items, numbers in zip(window, stated_window(op.result.type), strict=True)
    ]
    rewriter.replace(op, memref.ReinterpretCast.with_window([base], Window(*parts), op.result_types))
    return True


def _row_major_window(b: Builder, sizes: Sequence[Mixed]) -> Window:
    strides = [_product(b, sizes[axis + 1 :]) for axis in reversed(range(len(sizes)))]
    return Window([0], sizes, strides[::-1])


def _known_parts(b: Builder, op: Metadata) -> tuple[Value, Window] | None:
    """The base buffer and the window, as far as the op that made the source tells them."""
    maker, type = op.source.producer, op.source.type
    if isinstance(maker, View):
        return _described(b, maker)
    if isinstance(maker, (memref.Allocation, memref.GetGlobal)) and not layout_of(type):
        window = _row_major_window(b, maker.mixed_sizes if isinstance(maker, memref.Allocation) else type.shape)
        if type is op.base.type:
            return op.source, window
        return b.add(memref.ReinterpretCast.with_window([op.source], Window([0], [], []), [op.base.type])), window
    if isinstance(maker, memref.ReinterpretCast) and is_strided(maker.source.type):
        return b.insert(Metadata.build(maker.source)).base, maker.window
    if isinstance(maker, Metadata):
        return maker.base, Window([0], [], [])
    if isinstance(maker, (memref.AssumeAlignment, memref.MemorySpaceCast)):
        source = b.insert(Metadata.build(maker.operands[0]))
        base = source.base
        if base.type is not op.base.type:
            base = b.add(memref.MemorySpaceCast([base], [op.base.type]))
        return base, Window([source.offset], source.sizes, source.strides)
    return None


@pattern(Metadata)
def metadata_of_producer(op: Metadata, rewriter: Rewriter) -> bool:
    """The metadata of a view follows from that of its source, and that of a new row-major buffer from its sizes."""
    parts = _known_parts(rewriter, op)
    if parts is None:
        return False
    base, window = parts
    rewriter.replace(op, [base, *map(rewriter.index, chain(*window))])
    return True


@pattern(memref.ExtractAlignedPointer)
def pointer_of_view(op: memref.ExtractAlignedPointer, rewriter: Rewriter) -> bool:
    """A subview or a `reinterpret_cast` has its source's pointer."""
    view = op.source.producer
    if not isinstance(view, (memref.SubView, memref.ReinterpretCast)):
        return False
    rewriter.set_operand(op, 0, view.source)
    return True


METADATA_PATTERNS = [metadata_of_producer, pointer_of_view]
PATTERNS = [view_to_reinterpret_cast, *METADATA_PATTERNS]
