"""Moves packs up and unpacks down through pads and reshapes."""

from __future__ import annotations

import math

from pyopt.dialects import tensor
from pyopt.dialects.linalg.packing import Layout, Pack, UnPack
from pyopt.families.reassociation import Groups, groups_for_reshape, groups_of_lengths
from pyopt.ir.core import Value
from pyopt.ir.dominance import is_available
from pyopt.ir.types import DYNAMIC, Type
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.support.permutations import permuted
from pyopt.transforms.layouts.relayouts import divides, new_pack, new_unpack


def _commutes(pad: tensor.Pad, layout: Layout) -> bool:
    return pad.constant_padding is not None and set(pad.padded_axes).isdisjoint(layout.tiled_axes)


def _pad_packed(pad: tensor.Pad, packed: Value, layout: Layout, rewriter: Rewriter) -> Value:
    order, unpadded = layout.order(pad.source.type.rank), [0] * len(layout.tiles)
    low, high = ([*permuted(amounts, order), *unpadded] for amounts in (pad.mixed_low, pad.mixed_high))
    assert pad.constant_padding is not None
    return rewriter.add(tensor.Pad.build(packed, low, high, pad.constant_padding, nofold=pad.nofold))


@pattern(Pack)
def pack_before_pad(op: Pack, rewriter: Rewriter) -> bool:
    """pack(pad(x)) is pad(pack(x)), if the pack pads nothing and the pad, by one value, no tiled axis."""
    pad, layout = op.source.producer, op.layout
    if not isinstance(pad, tensor.Pad) or op.padding_value or not isinstance(op.dest.producer, tensor.Empty):
        return False
    if not _commutes(pad, layout) or not all(is_available(tile, pad) for tile in op.inner_tiles):
        return False
    rewriter.before(pad)
    padded = _pad_packed(pad, new_pack(rewriter, pad.source, layout), layout, rewriter)
    if pad.use_count > 1:
        plain = tensor.cast_to(rewriter, new_unpack(rewriter, padded, layout), pad.result.type)
        rewriter.replace_uses(pad.result, plain, lambda user: user is not op)
    rewriter.replace(op, tensor.cast_to(rewriter, padded, op.result.type))
    return True


@pattern(tensor.Pad)
def unpack_after_pad(op: tensor.Pad, rewriter: Rewriter) -> bool:
    """pad(unpack(x)) is unpack(pad(x)), if the pad, by one value, touches no tiled axis."""
    unpack = op.source.producer
    if not isinstance(unpack, UnPack) or not _commutes(op, unpack.layout):
        return False
    padded = _pad_packed(op, unpack.source, unpack.layout, rewriter)
    [sizes] = op.reify_shapes(rewriter)
    type = op.result.type
    dynamic = [rewriter.index(size) for size, static in zip(sizes, type.shape, strict=True) if static == DYNAMIC]
    rewriter.replace(op, UnPack.build(padded, rewriter.add(tensor.Empty(dynamic, [type])), unpack.layout))
    return True


def _expanded_layout(layout: Layout, groups: Groups, expanded: Type) -> tuple[Layout, Groups] | None:
    """The layout that does to the expanded tensor what this one does to the collapsed, and the packed axes' groups.

    Each tile must divide the last axis of its group that is longer than 1.
    """
    shape, axes = expanded.shape, []
    for axis, tile in zip(layout.tiled_axes, layout.static_tiles, strict=True):
        axes.append(max([member for member in groups[axis] if shape[member] != 1], default=groups[axis][-1]))
        if DYNAMIC in (tile, shape[axes[-1]]) or not divides(tile, shape[axes[-1]]):
            return None
    order = [member for axis in layout.outer_order for member in groups[axis]]
    lengths = [len(groups[axis]) for axis in layout.order(len(groups))]
    return Layout(axes, layout.tiles, order), groups_of_lengths([*lengths, *[1] * len(axes)])


@pattern(Pack)
def pack_before_collapse(op: Pack, rewriter: Rewriter) -> bool:
    """pack(collapse(x)) is collapse(pack(x)), if no tile spans two axes of x."""
    collapse = op.source.producer
    if not isinstance(collapse, tensor.CollapseShape) or collapse.use_count != 1 or not collapse.groups:
        return False
    found = _expanded_layout(op.layout, collapse.groups, collapse.src.type)
    if found is None:
        return False
    layout, groups = found
    collapsed = rewriter.add(
        tensor.CollapseShape.build(new_pack(rewriter, collapse.src, layout, op.padding_value), groups)
    )
    rewriter.replace(op, tensor.cast_to(rewriter, collapsed, op.result.type))
    return True


@pattern(Pack)
def pack_before_expand(op: Pack, rewriter: Rewriter) -> bool:
    """pack(expand(x)) is expand(pack(x)), if each tile is on the last axis of a group and spans no two of its rows."""
    expand, layout, type = op.source.producer, op.layout, op.result.type
    if not isinstance(expand, tensor.ExpandShape) or expand.use_count != 1 or DYNAMIC in layout.static_tiles:
        return False
    shape, lasts = expand.result.type.shape, [group[-1] for group in expand.groups]
    if layout.order(len(shape)) != list(range(len(shape))) or not set(layout.tiled_axes) <= set(lasts):
        return False
    moved = Layout([lasts.index(axis) for axis in layout.tiled_axes], layout.tiles)
    for axis, tile in zip(moved.tiled_axes, moved.tiles, strict=True):
        *rows, row = permuted(shape, expand.groups[axis])
        if math.prod(rows) != 1 and not divides(tile, row) and (row != DYNAMIC or op.padding_value):
            return False
    groups = groups_for_reshape(moved.packed_shape(expand.src.type.shape), type.shape)
    if groups is None or not tensor.ExpandShape.sizes_follow(groups, type):
        return False
    rewriter.replace(op, tensor.expand(rewriter, new_pack(rewriter, expand.src, moved, op.padding_value), groups, type))
    return True


@pattern(UnPack)
def unpack_after_expand(op: UnPack, rewriter: Rewriter) -> bool:
    """expand(unpack(x)) is unpack(expand(x)), if no tile spans two axes of the result."""
    expand = op.result.users[0] if op.use_count == 1 else None
    if not isinstance(expand, tensor.ExpandShape) or not expand.groups:
        return False
    found = _expanded_layout(op.layout, expand.groups, expand.result.type)
    if found is None:
        return False
    layout, groups = found
    type = op.source.type.with_shape(layout.packed_shape(expand.result.type.shape))
    if not tensor.ExpandShape.sizes_follow(groups, type):
        return False
    source = tensor.cast_to(rewriter, op.source, tensor.CollapseShape.infer_type(type, groups))
    unpacked = new_unpack(rewriter, tensor.expand(rewriter, source, groups, type), layout)
    rewriter.replace(expand, tensor.cast_to(rewriter, unpacked, expand.result.type))
    return True


PATTERNS = [pack_before_pad, pack_before_collapse, pack_before_expand, unpack_after_pad, unpack_after_expand]
