"""Writes a pack as a pad, a reshape and a transpose, and an unpack as the reverse."""

from __future__ import annotations

from typing import NamedTuple

from pyopt.dialects import affine, tensor
from pyopt.dialects.linalg import Copy, Transpose
from pyopt.dialects.linalg.packing import Pack, Relayout, UnPack
from pyopt.families.reassociation import Groups, collapsed_shape, groups_of_lengths
from pyopt.families.slicing import rank_reduction, static_sizes
from pyopt.ir.affine_expr import Dim, Symbol
from pyopt.ir.core import Op, Value
from pyopt.ir.mixed import Mixed
from pyopt.ir.types import DYNAMIC, Type
from pyopt.rewrite.builder import Builder
from pyopt.rewrite.rewriter import Rewriter
from pyopt.support.permutations import inverted, permuted
from pyopt.transforms.layouts.padding_values import padding_scalar, zero_of
from pyopt.transforms.refusal import RefusalError
from pyopt.transforms.transposes.building import new_transpose


class LoweredPack(NamedTuple):
    pad: Op | None
    expand: Op | None = None
    transpose: Op | None = None


class LoweredUnPack(NamedTuple):
    empty: Op | None
    transpose: Op | None
    collapse: Op | None
    extract: Op | None


def leading_slice(builder: Builder, source: Value, sizes: list[Mixed], type: Type | None = None) -> Value:
    """The slice that starts at the origin."""
    return builder.add(tensor.ExtractSlice.build(source, [0] * len(sizes), sizes, [1] * len(sizes), type))


def leading_insertion(source: Value, dest: Value, sizes: list[Mixed]) -> tensor.InsertSlice:
    return tensor.InsertSlice.build(source, dest, [0] * len(sizes), sizes, [1] * len(sizes))


def _strip_mining(op: Relayout) -> tuple[list[int], Groups]:
    """The order of the packed axes that has each tile right after its count, and those pairs."""
    rank, layout = op.plain_type.rank, op.layout
    order, tiled = layout.order(rank), list(layout.tiled_axes)
    groups = [[order.index(axis), *([rank + tiled.index(axis)] if axis in tiled else [])] for axis in range(rank)]
    return [axis for group in groups for axis in group], groups_of_lengths(map(len, groups))


def _is_one_tile(op: Relayout) -> bool:
    """Whether the packed tensor is the padded plain one, but for axes of size 1."""
    rank, tiled = op.plain_type.rank, list(op.inner_dims_pos)
    return tiled == list(range(len(tiled))) and all(size == 1 for size in op.packed_type.shape[:rank])


def lower_pack(op: Pack, rewriter: Rewriter, *, as_insertion: bool = True) -> LoweredPack:
    """pack(x) is transpose(expand(pad(x))). The tiles must be static. One tile may be an insertion instead."""
    if DYNAMIC in op.static_inner_tiles:
        raise RefusalError("the size of a tile is not static", op)
    rewriter.before(op)
    source, packed = op.source, op.dest.type
    permutation, groups = _strip_mining(op)
    strips = packed.with_shape(permuted(packed.shape, permutation))
    high: list[Mixed] = [0] * source.type.rank
    for axis, tile in zip(op.inner_dims_pos, op.static_inner_tiles, strict=True):
        size, count = rewriter.size(source, axis), rewriter.size(op.dest, permutation[groups[axis][0]])
        high[axis] = affine.composed_apply(rewriter, Dim(0) * Symbol(0) - Dim(1), [count, size, tile])
    padding = op.padding_value or padding_scalar(rewriter, zero_of(packed.element), packed.element)
    whole, low = collapsed_shape(strips.shape, groups), [0] * len(high)
    type = tensor.Pad.infer_type(source.type, low, high, whole)
    pad = rewriter.insert(tensor.Pad.build(source, low, high, padding, type))
    padded = tensor.cast_to(rewriter, pad.result, packed.with_shape(whole))
    if as_insertion and _is_one_tile(op) and rank_reduction(packed.shape, whole) is not None:
        rewriter.replace(op, leading_insertion(padded, op.dest, tensor.sizes_of(rewriter, op.dest)))
        return LoweredPack(pad)
    expanded = tensor.expand(rewriter, padded, groups, strips)
    transpose = Transpose.build(expanded, op.dest, inverted(permutation))
    rewriter.replace(op, transpose)
    return LoweredPack(pad, expanded.producer, transpose)


def lower_unpack(op: UnPack, rewriter: Rewriter, *, as_slice: bool = True) -> LoweredUnPack:
    """unpack(x) is slice(collapse(transpose(x))), which always holds. One tile may be a slice alone."""
    rewriter.before(op)
    type = op.dest.type
    count = len(op.inner_dims_pos)
    if as_slice and _is_one_tile(op) and count == type.rank:
        part = leading_slice(rewriter, op.source, [*[1] * count, *tensor.sizes_of(rewriter, op.dest)], type)
        rewriter.replace(op, part)
        return LoweredUnPack(None, None, None, part.producer)
    permutation, groups = _strip_mining(op)
    strips = new_transpose(rewriter, op.source, permutation)
    collapse = rewriter.insert(tensor.CollapseShape.build(strips, groups))
    sizes = tensor.sizes_of(rewriter, op.dest)
    part = leading_slice(rewriter, collapse.result, sizes, type.with_shape(static_sizes(sizes)))
    rewriter.replace(op, Copy.build(part, op.dest))
    assert strips.producer is not None
    return LoweredUnPack(strips.producer.operands[1].producer, strips.producer, collapse, part.producer)
