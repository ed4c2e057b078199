"""Moves an `expand_shape` above a slice or a concat, towards an op that can absorb it."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

from pyopt.dialects import affine, tensor
from pyopt.families.reassociation import collapsed_shape, groups_of_lengths
from pyopt.families.slicing import rank_reduction, static_sizes
from pyopt.ir.affine_expr import Symbol
from pyopt.ir.mixed import Mixed
from pyopt.ir.types import DYNAMIC
from pyopt.rewrite.observers import accept, decline
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter


@pattern(tensor.ExpandShape)
def expand_before_slice(op: tensor.ExpandShape, rewriter: Rewriter) -> bool:
    """expand(x[window]) is expand(x)[window], if the slice takes all of each axis that is split."""
    slice, type = op.src.producer, op.result.type
    if not isinstance(slice, tensor.ExtractSlice):
        return False
    source, groups, dropped = slice.source, iter(op.groups), slice.dropped_axes
    splits = {}
    for axis, (whole, _, size, stride) in enumerate(zip(source.type.shape, *slice.window, strict=True)):
        parts = [] if axis in dropped else [type.shape[part] for part in next(groups)]
        if len(parts) > 1:
            if DYNAMIC in parts or (size, stride) != (whole, 1):
                return decline("fuse", "the slice cuts an axis that the reshape splits", op, slice)
            splits[axis] = parts

    def spread(items: Sequence[Mixed], for_split: Callable[[int], int]) -> list[Mixed]:
        return [
            new for axis, old in enumerate(items) for new in (map(for_split, splits[axis]) if axis in splits else [old])
        ]

    offsets, sizes = spread(slice.mixed_offsets, lambda _: 0), spread(slice.mixed_sizes, int)
    if rank_reduction(static_sizes(sizes), type.shape) is None:
        return decline("fuse", "operands disagree on which sizes are static", op, slice)
    accept("fuse", "reshape, moved above a slice", op, slice)
    wider = type.with_shape(static_sizes(spread(source.type.shape, int)))
    lengths = [len(splits.get(axis, [1])) for axis in range(source.type.rank)]
    wider_sizes = spread(tensor.sizes_of(rewriter, source), int)
    expanded = (
        rewriter.add(tensor.ExpandShape.build(source, groups_of_lengths(lengths), wider, wider_sizes))
        if splits
        else source
    )
    rewriter.replace(
        op, tensor.ExtractSlice.build(expanded, offsets, sizes, spread(slice.mixed_strides, lambda _: 1), type)
    )
    return True


@pattern(tensor.ExpandShape)
def expand_before_concat(op: tensor.ExpandShape, rewriter: Rewriter) -> bool:
    """expand(concat(x, y)) is concat(expand(x), expand(y)), if each part is a whole number of the new rows.

    Where all parts but one are known to be, so is that one.
    """
    concat, type = op.src.producer, op.result.type
    if not isinstance(concat, tensor.Concat):
        return False
    axis, *inner = op.groups[concat.axis]
    row_sizes = [type.shape[other] for other in inner]
    row = math.prod(row_sizes)
    if DYNAMIC in row_sizes or not row:
        return decline("fuse", "the reshape's inner sizes along the joined axis are not static", op, concat)
    lengths = [part.type.shape[concat.axis] for part in concat.inputs]
    if any(length != DYNAMIC and length % row for length in lengths) or (row > 1 and lengths.count(DYNAMIC) > 1):
        return decline("fuse", "a part of the concat may not split evenly", op, concat)
    shapes = [[*type.shape[:axis], n if n == DYNAMIC else n // row, *type.shape[axis + 1 :]] for n in lengths]
    if [collapsed_shape(shape, op.groups) for shape in shapes] != [part.type.shape for part in concat.inputs]:
        return decline("fuse", "operands disagree on which sizes are static", op, concat)
    accept("fuse", "reshape, moved above a concat", op, concat)
    parts = []
    for part, shape in zip(concat.inputs, shapes, strict=True):
        sizes = op.mixed_output_shape
        sizes[axis] = affine.composed_apply(rewriter, Symbol(0) // row, [tensor.size_of(rewriter, part, concat.axis)])
        parts.append(rewriter.add(tensor.ExpandShape.build(part, op.groups, type.with_shape(shape), sizes)))
    rewriter.replace(op, tensor.Concat.build(axis, parts, type))
    return True
