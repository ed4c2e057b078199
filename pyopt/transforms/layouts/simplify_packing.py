"""A pack or unpack that leaves every element where it lies in memory is a reshape."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects import tensor
from pyopt.dialects.linalg.packing import Pack, Relayout, UnPack
from pyopt.families.reassociation import groups_for_reshape
from pyopt.ir.types import DYNAMIC
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter


@pattern(Pack)
def pack_to_expand(op: Pack, rewriter: Rewriter) -> bool:
    """Legal if the pack pads nothing and keeps the elements' order."""
    type = op.dest.type
    groups = groups_for_reshape(op.source.type.shape, type.shape)
    if op.padding_value or groups is None or not _keeps_order(op) or not tensor.ExpandShape.sizes_follow(groups, type):
        return False
    rewriter.replace(op, tensor.expand(rewriter, op.source, groups, type))
    return True


@pattern(UnPack)
def unpack_to_collapse(op: UnPack, rewriter: Rewriter) -> bool:
    """Legal if the unpack provably drops nothing, and keeps the elements' order."""
    packed, plain = op.source.type.shape, op.dest.type.shape
    groups = groups_for_reshape(packed, plain)
    if DYNAMIC in packed + plain or groups is None or not _keeps_order(op):
        return False
    rewriter.replace(op, tensor.CollapseShape.build(op.source, groups, op.dest.type))
    return True


def _keeps_order(op: Relayout) -> bool:
    """Whether only the last axis is tiled, or the data is one row, or each tile is a whole axis."""
    plain, layout = op.plain_type, op.layout
    axes = list(range(plain.rank))
    tiles_last_axis = layout.order(plain.rank) == axes and list(layout.tiled_axes) == axes[-1:]
    is_one_row = _long_axes(plain.shape) <= 1 and _long_axes(layout.static_tiles) <= 1
    outer = op.packed_type.shape[: plain.rank]
    is_one_tile = list(layout.tiled_axes) == axes[: len(layout.tiles)] and not _long_axes(outer)
    return plain.element is op.packed_type.element and (tiles_last_axis or is_one_row or is_one_tile)


def _long_axes(shape: Sequence[int]) -> int:
    return sum(size != 1 for size in shape)


PATTERNS = [pack_to_expand, unpack_to_collapse]
