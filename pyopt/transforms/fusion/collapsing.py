"""Fuses a reshape into a generic by merging the loops that the reshape would split."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects import tensor
from pyopt.dialects.linalg import Generic
from pyopt.rewrite.observers import accept, decline
from pyopt.rewrite.pattern import Pattern, pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.collapse_loops import collapse_loops, collapse_obstacle
from pyopt.transforms.fusion.control import Control
from pyopt.transforms.fusion.pads import pad_collapsing

_NO_GROUP = "no group of the reshape's axes can be merged"


def mergeable_loops(op: Generic, position: int, axis_groups: Sequence[Sequence[int]]) -> list[list[int]]:
    """The loops behind those groups of an operand's axes that can merge."""
    if not op.on_tensors or not all(map.is_projected_permutation for map in op.maps):
        return []
    loops = op.maps[position].bare_dims
    groups = [[loops[axis] for axis in axes] for axes in axis_groups if len(axes) > 1]
    return [group for group in groups if collapse_obstacle(op, group) is None]


def collapsing_patterns(control: Control) -> list[Pattern]:
    @pattern(Generic)
    def collapse_consumer(op: Generic, rewriter: Rewriter) -> bool:
        """op(expand(x)) is expand(op(x))."""
        for position, value in enumerate(op.operands):
            reshape = value.producer
            if not isinstance(reshape, tensor.ExpandShape):
                continue
            groups = mergeable_loops(op, position, reshape.groups)
            if reason := control(op, position) if groups else _NO_GROUP:
                decline("fuse", reason, op, reshape)
                continue
            accept("fuse", "reshape, by collapsing", op, reshape)
            collapse_loops(op, groups, rewriter)
            return True
        return False

    @pattern(tensor.CollapseShape)
    def collapse_producer(reshape: tensor.CollapseShape, rewriter: Rewriter) -> bool:
        """collapse(op(x)) is op(collapse(x))."""
        op = reshape.src.producer
        if not isinstance(op, Generic):
            return False
        groups = mergeable_loops(op, op.input_count + reshape.src.index, reshape.groups)
        if reason := control(reshape, 0) if groups else _NO_GROUP:
            return decline("fuse", reason, reshape, op)
        accept("fuse", "reshape, by collapsing", reshape, op)
        collapse_loops(op, groups, rewriter)
        return True

    return [collapse_consumer, *pad_collapsing(control), collapse_producer]
