"""A pack or unpack of a single tile, as tiling leaves it, is a transpose between slices."""

from __future__ import annotations

from pyopt.dialects import tensor
from pyopt.dialects.linalg import Transpose
from pyopt.dialects.linalg.packing import Pack, Relayout, UnPack
from pyopt.families.shaped import unfolded_sizes
from pyopt.families.slicing import static_sizes
from pyopt.ir.core import Value
from pyopt.ir.mixed import Mixed, as_mixed
from pyopt.ir.types import DYNAMIC
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.support.permutations import inverted, permuted
from pyopt.transforms.layouts.lowering import leading_insertion, leading_slice
from pyopt.transforms.layouts.padding import pad_high


def _has_one_tile(op: Relayout) -> bool:
    """Along each tiled axis. The other axes may have any size."""
    counts = op.layout.outer_sizes(op.packed_type.shape)
    return all(counts[axis] == 1 for axis in op.inner_dims_pos)


def _untiled_axes(op: Relayout) -> list[int]:
    """In the order that the packed tensor has them."""
    return [axis for axis in op.layout.order(op.plain_type.rank) if axis not in op.inner_dims_pos]


def _transposed(source: Value, permutation: list[int], sizes: list[Mixed], rewriter: Rewriter) -> Value:
    """Like `new_transpose`, where the result's sizes are at hand."""
    empty = rewriter.add(tensor.Empty.build(sizes, source.type.element))
    shape = permuted(empty.type.shape, inverted(permutation))
    return rewriter.add(
        Transpose.build(tensor.cast_to(rewriter, source, source.type.with_shape(shape)), empty, permutation)
    )


@pattern(Pack)
def decompose_pack(op: Pack, rewriter: Rewriter) -> bool:
    """pack(x) is insert(transpose(pad(x))), if each tiled axis has one tile and only unit axes change places."""
    untiled, rank = _untiled_axes(op), op.source.type.rank
    counts = op.layout.outer_sizes(op.dest.type.shape)
    moved = [axis for axis, place in zip(untiled, sorted(untiled), strict=True) if axis != place]
    if not _has_one_tile(op) or any(counts[axis] != 1 for axis in moved):
        return False
    source, tiles = op.source, [*map(as_mixed, op.layout.tiles)]
    if op.padding_value:
        source = pad_high(rewriter, source, dict(zip(op.inner_dims_pos, tiles, strict=True)), op.padding_value)
    sizes: list[Mixed] = [1] * rank
    for axis in sorted(untiled):
        is_known = counts[axis] != DYNAMIC
        sizes[axis] = counts[axis] if is_known else rewriter.add(rewriter.new_dim(source, axis))
    permutation = [*sorted(untiled), *op.inner_dims_pos]
    tile = _transposed(source, permutation, [*permuted(sizes, sorted(untiled)), *tiles], rewriter)
    rewriter.replace(op, leading_insertion(tile, op.dest, [*permuted(sizes, op.layout.order(rank)), *tiles]))
    return True


@pattern(UnPack)
def decompose_unpack(op: UnPack, rewriter: Rewriter) -> bool:
    """unpack(x) is insert(slice(transpose(slice(x)))), if each tiled axis has one tile."""
    if not _has_one_tile(op):
        return False
    source, layout, rank = op.source, op.layout, op.dest.type.rank
    outer = unfolded_sizes(rewriter, source)[:rank]
    counts = layout.outer_sizes([*outer, *layout.tiles])
    kept = [axis for axis in _untiled_axes(op) if counts[axis] != 1]
    axes, sizes = [*kept, *layout.tiled_axes], [*permuted(counts, kept), *layout.tiles]
    tile = leading_slice(rewriter, source, [*outer, *layout.tiles], source.type.with_shape(static_sizes(sizes)))
    permutation = [axes.index(axis) for axis in sorted(axes)]
    tile = _transposed(tile, permutation, permuted(sizes, permutation), rewriter)
    wanted = {axis: rewriter.size(op.dest, axis) for axis in sorted(axes)}
    part = leading_slice(rewriter, tile, list(wanted.values()))
    rewriter.replace(op, leading_insertion(part, op.dest, [wanted.get(axis, 1) for axis in range(rank)]))
    return True


@pattern(Relayout)
def fold_relayout_of_empty(op: Relayout, rewriter: Rewriter) -> bool:
    """Any tensor will do for a pack or unpack of `tensor.empty`, unless part of it is padding."""
    if not isinstance(op.source.producer, tensor.Empty) or (isinstance(op, Pack) and op.padding_value):
        return False
    rewriter.replace(op, op.dest)
    return True


PATTERNS = [decompose_pack, decompose_unpack]
