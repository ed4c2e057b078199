"""Swaps a pad and a reshape. Legal when the padding is one value and no padded axis is split or merged."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects import affine, tensor
from pyopt.families.reassociation import GroupsLike, collapsed_shape
from pyopt.ir.affine_expr import Dim
from pyopt.ir.core import Value
from pyopt.ir.dominance import is_available
from pyopt.ir.mixed import Mixed
from pyopt.ir.types import DYNAMIC, Type
from pyopt.rewrite.pattern import Pattern, pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.fusion.control import Control


def _spares(pad: tensor.Pad, axes: Sequence[int]) -> bool:
    padding = pad.constant_padding
    return padding is not None and all(pad.mixed_low[axis] == pad.mixed_high[axis] == 0 for axis in axes)


def _can_split(pad: tensor.Pad, groups: GroupsLike) -> bool:
    return _spares(pad, [axis for axis, group in enumerate(groups) if len(group) > 1])


def _can_merge(pad: tensor.Pad, groups: GroupsLike) -> bool:
    return _spares(pad, [axis for group in groups if len(group) > 1 for axis in group]) and bool(groups)


def _repad(pad: tensor.Pad, source: Value, axes: Sequence[int], type: Type, rewriter: Rewriter) -> Value:
    """Pad `source` as `pad` pads, taking the amounts for each axis from `axes`."""
    padding = pad.constant_padding
    assert padding is not None
    if padding.producer and pad.defines(padding):
        padding = rewriter.clone(padding.producer).result
    none: list[Mixed] = [0] * type.rank  # For the unit axes that a tensor of rank 0 expands to.
    low, high = ([edge[axis] for axis in axes] or none for edge in (pad.mixed_low, pad.mixed_high))
    return rewriter.add(tensor.Pad.build(source, low, high, padding, type, pad.nofold))


def _owners(groups: GroupsLike) -> list[int]:
    return [axis for axis, group in enumerate(groups) for _ in group]


def _spread(groups: GroupsLike, narrow: Sequence[int], wide: Sequence[int]) -> list[int]:
    """The wide shape, with the narrow one's sizes on the axes that stand alone."""
    alone = {group[0]: size for group, size in zip(groups, narrow, strict=True) if len(group) == 1}
    return [alone.get(axis, size) for axis, size in enumerate(wide)]


def pad_expansion(control: Control) -> list[Pattern]:
    @pattern(tensor.Pad)
    def pad_before_collapse(pad: tensor.Pad, rewriter: Rewriter) -> bool:
        """pad(collapse(x)) is collapse(pad(x))."""
        reshape, type = pad.source.producer, pad.result.type
        if not isinstance(reshape, tensor.CollapseShape) or control(pad, 0) or not _can_split(pad, reshape.groups):
            return False
        shape = _spread(reshape.groups, type.shape, reshape.src.type.shape)
        if collapsed_shape(shape, reshape.groups) != type.shape:
            return False
        padded = _repad(pad, reshape.src, _owners(reshape.groups), type.with_shape(shape), rewriter)
        rewriter.replace(pad, tensor.CollapseShape.build(padded, reshape.groups, type))
        return True

    @pattern(tensor.ExpandShape)
    def expand_before_pad(reshape: tensor.ExpandShape, rewriter: Rewriter) -> bool:
        """expand(pad(x)) is pad(expand(x))."""
        pad, groups, type = reshape.src.producer, reshape.groups, reshape.result.type
        if not isinstance(pad, tensor.Pad) or control(reshape, 0) or not _can_split(pad, groups):
            return False
        shape = _spread(groups, pad.source.type.shape, type.shape)
        if collapsed_shape(shape, groups) != pad.source.type.shape:
            return False
        sizes: list[Mixed] = list(reshape.mixed_output_shape)
        rewriter.after_value(pad.source)
        kept = [sizes[axis] for group in groups if len(group) > 1 for axis in group]
        is_known = all(isinstance(n, int) or (rewriter.anchor and is_available(n, rewriter.anchor)) for n in kept)
        if not is_known or not (pad.source.block is reshape.block or reshape.is_speculatable()):
            rewriter.before(reshape)
        for group, size in zip(groups, tensor.sizes_of(rewriter, pad.source), strict=True):
            if len(group) == 1:
                sizes[group[0]] = size
        expanded = rewriter.add(tensor.ExpandShape.build(pad.source, groups, type.with_shape(shape), sizes))
        rewriter.before(reshape)
        rewriter.replace(reshape, _repad(pad, expanded, _owners(groups), type, rewriter))
        return True

    return [pad_before_collapse, expand_before_pad]


def pad_collapsing(control: Control) -> list[Pattern]:
    @pattern(tensor.Pad)
    def pad_before_expand(pad: tensor.Pad, rewriter: Rewriter) -> bool:
        """pad(expand(x)) is expand(pad(x))."""
        reshape, type = pad.source.producer, pad.result.type
        if not isinstance(reshape, tensor.ExpandShape) or control(pad, 0) or not _can_merge(pad, reshape.groups):
            return False
        groups, sizes = reshape.groups, list(reshape.mixed_output_shape)
        if any(type.shape[axis] != reshape.result.type.shape[axis] for group in groups for axis in group if group[1:]):
            return False
        for axis in [group[0] for group in groups if len(group) == 1]:
            size = affine.composed_apply(
                rewriter, Dim(0) + Dim(1) + Dim(2), [pad.mixed_low[axis], pad.mixed_high[axis], sizes[axis]]
            )
            sizes[axis] = size if type.shape[axis] == DYNAMIC else type.shape[axis]
        leaders = [group[0] for group in groups]
        padded = _repad(pad, reshape.src, leaders, type.with_shape(collapsed_shape(type.shape, groups)), rewriter)
        rewriter.replace(pad, tensor.ExpandShape.build(padded, groups, type, sizes))
        return True

    @pattern(tensor.CollapseShape)
    def collapse_before_pad(reshape: tensor.CollapseShape, rewriter: Rewriter) -> bool:
        """collapse(pad(x)) is pad(collapse(x))."""
        pad, groups = reshape.src.producer, reshape.groups
        if not isinstance(pad, tensor.Pad) or control(reshape, 0) or not _can_merge(pad, groups):
            return False
        collapsed = rewriter.add(tensor.CollapseShape.build(pad.source, groups))
        rewriter.replace(reshape, _repad(pad, collapsed, [group[0] for group in groups], reshape.result.type, rewriter))
        return True

    return [pad_before_expand, collapse_before_pad]
