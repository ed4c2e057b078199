"""Canonicalisations of slices.

None may give a window whose numbers lie out of bounds, which is invalid even where it never runs.
Each keeps the op's own choice of the unit axes to drop.
"""

from __future__ import annotations

from itertools import takewhile

from pyopt.dialects.tensor import (
    Cast,
    ExtractSlice,
    SliceInsertion,
    before_cast,
    cast_to,
    preserves_static_information,
)
from pyopt.dialects.tensor.slices import Slice
from pyopt.families.slicing import Window, without_axes
from pyopt.ir.mixed import constant_int
from pyopt.ir.types import DYNAMIC, RankedTensorType, Type
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter


def _with_part_sizes(op: Slice, shape: tuple[int, ...]) -> Window:
    """The op's window, with the static sizes of `shape` for the part's leading axes."""
    sizes = op.mixed_sizes
    for axis, size in zip(without_axes(range(len(sizes)), op.dropped_axes), shape, strict=False):
        if size != DYNAMIC:
            sizes[axis] = size
    return op.window._replace(sizes=sizes)


def _part_type(op: Slice, window: Window) -> Type:
    """The type of the op's part under another window. An encoding is not carried to another rank."""
    whole, dropped = op.whole.type, op.dropped_axes
    shape = without_axes(window.shape, dropped)
    return RankedTensorType(shape, whole.element) if dropped else whole.with_shape(shape)


def _has_constant_operand(op: Slice) -> bool:
    return any(constant_int(value) is not None for value in op.offsets + op.sizes + op.strides)


@pattern(Cast)
def cast_of_slice(op: Cast, rewriter: Rewriter) -> bool:
    """Sizes that a cast adds to a slice move into its window."""
    slice, type = op.source.producer, op.result.type
    if not isinstance(slice, ExtractSlice) or not preserves_static_information(op.source.type, type):
        return False
    window = _with_part_sizes(slice, type.shape)
    if type.shape == op.source.type.shape or window.overrun(slice.source.type.shape):
        return False
    rewriter.replace(op, ExtractSlice.build(slice.source, *window, type))
    return True


@pattern(ExtractSlice)
def constants_into_extract_slice(op: ExtractSlice, rewriter: Rewriter) -> bool:
    """Constant offsets, sizes and strides become numbers, behind a cast."""
    window = op.window.fold_constants()
    if window is None or window.overrun(op.source.type.shape):
        return False
    type = _part_type(op, window)
    slice = rewriter.add(ExtractSlice.build(op.source, *window, type))
    rewriter.replace(op, cast_to(rewriter, slice, op.result.type))
    return True


@pattern(ExtractSlice)
def extract_slice_of_cast(op: ExtractSlice, rewriter: Rewriter) -> bool:
    """slice(cast(x)) = slice(x), if the cast only forgets sizes."""
    source = before_cast(op.source)
    if source is op.source or _has_constant_operand(op) or op.window.overrun(source.type.shape):
        return False
    rewriter.replace(op, ExtractSlice.build(source, *op.window, op.result.type))
    return True


@pattern(SliceInsertion)
def constants_into_insert_slice(op: SliceInsertion, rewriter: Rewriter) -> bool:
    """Constant offsets, sizes and strides become numbers, and the source is cast to match."""
    window = op.window.fold_constants()
    if window is None or window.overrun(op.dest.type.shape):
        return False
    with rewriter.excursion():
        rewriter.before(op.computation_point)
        source = cast_to(rewriter, op.source, _part_type(op, window))
    rewriter.replace(op, op.build(source, op.dest, *window))
    return True


@pattern(SliceInsertion)
def insert_slice_of_casts(op: SliceInsertion, rewriter: Rewriter) -> bool:
    """insert(cast(x), cast(y)) = cast(insert(x, y)), for casts that only forget sizes.

    As upstream, the window learns the sizes of x only up to its first dynamic one, and must then fit x.
    """
    source, dest = before_cast(op.source), before_cast(op.dest)
    if (source is op.source and dest is op.dest) or _has_constant_operand(op):
        return False
    window = _with_part_sizes(op, tuple(takewhile(lambda size: size != DYNAMIC, source.type.shape)))
    if tuple(without_axes(window.shape, op.dropped_axes)) != source.type.shape or window.overrun(dest.type.shape):
        return False
    insertion = rewriter.insert(op.build(source, dest, *window))
    rewriter.replace(op, [cast_to(rewriter, result, op.dest.type) for result in insertion.results])
    return True


EXTRACT_SLICE_PATTERNS = [constants_into_extract_slice, extract_slice_of_cast]
INSERT_SLICE_PATTERNS = [constants_into_insert_slice, insert_slice_of_casts]
