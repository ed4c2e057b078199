"""Questions about the edges between blocks."""

from __future__ import annotations

from pyopt.dialects.cf import Branch
from pyopt.ir.branching import Destination
from pyopt.ir.core import Block, BlockArgument, Op, Use
from pyopt.rewrite.rewriter import Rewriter


def only_edge_into(block: Block | None) -> Use | None:
    """The branch and its successor index, if no other leads to the block."""
    return next(iter(block.uses)) if block and len(block.uses) == 1 else None


def past_forwarding_block(destination: Destination) -> Destination:
    """Where a block that only branches on leads; the destination itself if it does more, or starts an endless loop."""
    block, values = destination
    onward = block.first
    if not isinstance(onward, Branch) or any(user is not onward for value in block.arguments for user, _ in value.uses):
        return destination
    visited = {block}
    end: Op | None = onward
    while isinstance(end, Branch):
        if end.successors[0] in visited:
            return destination
        visited.add(end.successors[0])
        end = end.successors[0].last
    passed = [
        values[value.index] if isinstance(value, BlockArgument) and value.owner is block else value
        for value in onward.operands
    ]
    return Destination(onward.successors[0], passed)


def jump(op: Op, destination: Destination, rewriter: Rewriter) -> bool:
    """Replace a branch by an unconditional one."""
    rewriter.replace(op, Branch.build(*destination))
    return True
