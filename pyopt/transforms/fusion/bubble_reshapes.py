"""Moves an `expand_shape` above the `collapse_shape` that feeds it, so that each can go on to fuse."""

from __future__ import annotations

from pyopt.dialects import tensor
from pyopt.families.reassociation import follows_from_product, groups_of_lengths, split_by_group
from pyopt.ir.mixed import Mixed
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter


def _are_independent(merged: list[int], split: list[int]) -> bool:
    """Whether an axis is only merged, only split, or provably split back into what was merged."""
    if len(merged) == len(split):
        return merged == split and follows_from_product(split)
    return 1 in (len(merged), len(split))


@pattern(tensor.ExpandShape)
def bubble_expand_through_collapse(op: tensor.ExpandShape, rewriter: Rewriter) -> bool:
    """expand(collapse(x)) = collapse(expand(x)), if the two work on independent axes."""
    collapse = op.src.producer
    if not isinstance(collapse, tensor.CollapseShape) or not op.groups:
        return False
    source, type = collapse.src, op.result.type
    merged_sizes = split_by_group(source.type.shape, collapse.groups)
    if not all(map(_are_independent, merged_sizes, split_by_group(type.shape, op.groups))):
        return False

    source_sizes, result_sizes = tensor.sizes_of(rewriter, source), op.mixed_output_shape
    shape: list[int] = []
    sizes: list[Mixed] = []
    expand_lengths: list[int] = []
    collapse_lengths: list[int] = []
    for merged, split in zip(collapse.groups, op.groups, strict=True):
        if len(merged) > len(split):
            shape += [source.type.shape[axis] for axis in merged]
            sizes += [source_sizes[axis] for axis in merged]
        else:
            shape += [type.shape[axis] for axis in split]
            sizes += [result_sizes[axis] for axis in split]
        expand_lengths += [len(split)] if len(merged) == 1 else [1] * len(merged)
        collapse_lengths += [len(merged)] if len(split) == 1 else [1] * len(split)

    value = source
    if len(shape) != source.type.rank:
        groups = groups_of_lengths(expand_lengths)
        value = rewriter.add(tensor.ExpandShape.build(value, groups, type.with_shape(shape), sizes))
    if len(shape) != type.rank:
        value = rewriter.add(tensor.CollapseShape.build(value, groups_of_lengths(collapse_lengths), type))
    rewriter.replace(op, tensor.cast_to(rewriter, value, type))
    return True


PATTERNS = [bubble_expand_through_collapse]
