"""Patterns that move a slice above the op that made the sliced tensor, so that less of it is computed."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

from pyopt.dialects import affine, linalg, tensor
from pyopt.dialects.affine.indexing import Linearize
from pyopt.dialects.tensor import ExtractSlice
from pyopt.ir.core import Value
from pyopt.ir.mixed import Mixed, as_mixed, same_mixed
from pyopt.ir.types import DYNAMIC
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.support.integers import ceil_div
from pyopt.transforms.refusal import RefusalError
from pyopt.transforms.tiling.indices import D0, D1
from pyopt.transforms.tiling.interface import Box, slice_of
from pyopt.transforms.tiling.producers import tile_for_slice
from pyopt.transforms.tiling.tile import tiles_of


def _replace_by_tile(op: ExtractSlice, rewriter: Rewriter) -> bool:
    assert op.source.producer is not None
    try:
        tile = tile_for_slice(tiles_of(op.source.producer), op.source.index, op, rewriter)
    except RefusalError:
        return False
    rewriter.replace(op, tile.values)
    return True


@pattern(ExtractSlice)
def slice_of_structured(op: ExtractSlice, rewriter: Rewriter) -> bool:
    """slice(f(x)) = f(slice(x)), if nothing else reads f's one result and the slice keeps its rank."""
    producer = op.source.producer
    is_private = isinstance(producer, linalg.Structured) and len(producer.results) == 1 and producer.use_count == 1
    return is_private and not op.dropped_axes and _replace_by_tile(op, rewriter)


@pattern(ExtractSlice)
def slice_of_pad(op: ExtractSlice, rewriter: Rewriter) -> bool:
    """slice(pad(x)) = pad(slice(x)), if the padding is one value."""
    return isinstance(op.source.producer, tensor.Pad) and _replace_by_tile(op, rewriter)


@pattern(ExtractSlice)
def slice_of_any_fill(op: ExtractSlice, rewriter: Rewriter) -> bool:
    """slice(fill(v, x)) = fill(v, slice(x))"""
    fill = op.source.producer
    if not isinstance(fill, linalg.Fill):
        return False
    part = rewriter.add(ExtractSlice.build(fill.inits[0], *op.window, op.result.type))
    rewriter.replace(op, linalg.Fill.build(fill.inputs, part))
    return True


@pattern(ExtractSlice)
def slice_of_fill(op: ExtractSlice, rewriter: Rewriter) -> bool:
    """Like `slice_of_any_fill`, if nothing else reads the fill."""
    return len(op.source.uses) == 1 and slice_of_any_fill.rewrite(op, rewriter)


def _is_plain(op: ExtractSlice) -> bool:
    return op.window.has_unit_strides and not op.dropped_axes


def _is_size_of(size: Mixed, expand: tensor.ExpandShape, axis: int) -> bool:
    dim = size.producer if isinstance(size, Value) else None
    is_asked = isinstance(dim, tensor.Dim) and dim.source is expand.result and dim.axis == axis
    static = expand.result.type.shape[axis]
    return is_asked or same_mixed(size, expand.mixed_output_shape[axis] if static == DYNAMIC else static)


@pattern(ExtractSlice)
def slice_of_expansion(op: ExtractSlice, rewriter: Rewriter) -> bool:
    """slice(expand(x)) = expand(slice(x)), if in each group the slice is one run: sizes of 1, any one, then whole."""
    expand, offsets, sizes = op.source.producer, op.mixed_offsets, op.mixed_sizes
    if not isinstance(expand, tensor.ExpandShape) or not _is_plain(op):
        return False
    for group in expand.groups:
        first = next((axis for axis in group if as_mixed(sizes[axis]) != 1), group[-1])
        inner = [axis for axis in group if axis > first]
        if not all(as_mixed(offsets[axis]) == 0 and _is_size_of(sizes[axis], expand, axis) for axis in inner):
            return False

    def times(a: Mixed, b: Mixed) -> Mixed:
        return affine.composed_apply(rewriter, D0 * D1, [a, b])

    extents, starts, lengths = tensor.sizes_of(rewriter, expand.result), [], []
    for group in expand.groups:
        lengths.append(reduce(times, [1, *[sizes[axis] for axis in group]]))
        digits = [rewriter.index(offsets[axis]) for axis in group]
        starts.append(rewriter.add(Linearize.build(digits, [as_mixed(extents[axis]) for axis in group], True)))
    part = slice_of(rewriter, expand.src, Box(starts, lengths)).result
    expected = tensor.CollapseShape.infer_type(op.result.type, expand.groups)
    part = part if part.type is expected else rewriter.add(tensor.Cast.build(part, expected))
    rewriter.replace(op, tensor.ExpandShape.build(part, expand.groups, op.result.type, sizes))
    return True


def _spread(offset: Mixed, size: Mixed, shape: Sequence[int]) -> Box | None:
    """The box of a shape that holds the same elements as a run of its flattened form, if one does."""
    if not (isinstance(offset, int) and isinstance(size, int)):
        if sum(extent != 1 for extent in shape) != 1:
            return None
        return Box([0 if extent == 1 else offset for extent in shape], [1 if extent == 1 else size for extent in shape])
    offsets, sizes, is_cut = [], [], False
    for axis, extent in reversed(list(enumerate(shape))):
        if extent == DYNAMIC and is_cut and (offset == 0 or axis == 0):
            extent = offset + 1  # Nothing carries over to the next axis, whatever the size is.
        if extent <= 0:
            return None
        offset, start = divmod(offset, extent)
        if size >= extent:
            if size % extent or start:
                return None
        elif not is_cut and start + size >= extent:  # Upstream also declines a run that ends just where the axis does.
            return None
        is_cut |= size < extent
        offsets.append(start)
        sizes.append(min(size, extent))
        size = ceil_div(size, extent)
    return Box(offsets[::-1], sizes[::-1])


@pattern(ExtractSlice)
def slice_of_collapse(op: ExtractSlice, rewriter: Rewriter) -> bool:
    """slice(collapse(x)) = collapse(slice(x)), if each run is a box of the axes that were merged."""
    collapse = op.source.producer
    if not isinstance(collapse, tensor.CollapseShape) or not _is_plain(op):
        return False
    shape = collapse.src.type.shape
    offsets, sizes = list[Mixed](), list[Mixed]()
    for offset, size, group in zip(op.mixed_offsets, op.mixed_sizes, collapse.groups, strict=True):
        box = _spread(offset, size, [shape[axis] for axis in group])
        if box is None:
            return False
        offsets += box.offsets
        sizes += box.sizes
    if len(sizes) != len(shape):
        return False
    part = slice_of(rewriter, collapse.src, Box(offsets, sizes)).result
    rewriter.replace(op, tensor.CollapseShape.build(part, collapse.groups, op.result.type))
    return True


RESHAPE_PATTERNS = [slice_of_expansion, slice_of_collapse]
