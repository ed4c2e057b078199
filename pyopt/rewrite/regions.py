"""Region simplification. It runs in every iteration of the driver, so single blocks take a short path."""

from __future__ import annotations

from pyopt.ir.core import Op, Region
from pyopt.ir.dominance import post_order
from pyopt.ir.effects import is_dead
from pyopt.rewrite.rewriter import Rewriter


def _with_branches(root: Region, ops: list[Op]) -> list[Region]:
    """The regions that have several blocks, among the root and those of `ops`."""
    nested = [region for op in ops if op.regions for region in op.regions if len(region.blocks) > 1]
    return [root, *nested] if len(root.blocks) > 1 else nested


def erase_unreachable_blocks(root: Region, ops: list[Op], rewriter: Rewriter) -> bool:
    """`ops` are all those inside the root, parents first."""
    changed = False
    for region in _with_branches(root, ops):
        reachable = set(post_order(region))
        for block in [block for block in region.blocks if block not in reachable]:
            rewriter.erase_block(block)
            changed = True
    return changed


def simplify_regions(root: Region, rewriter: Rewriter, merge_blocks: bool) -> bool:
    """Erase unreachable blocks and dead code; optionally merge identical blocks and drop redundant arguments."""
    ops = root.collect([])
    if not _with_branches(root, ops):
        changed = False
        for op in reversed(ops):
            if is_dead(op):
                rewriter.erase(op)
                changed = True
        return changed

    from pyopt.rewrite import block_merging, liveness

    changed = erase_unreachable_blocks(root, ops, rewriter)
    changed |= liveness.erase_dead_code(root, rewriter)
    if merge_blocks:
        for region in _with_branches(root, root.collect([])):
            while block_merging.merge_identical_blocks(region, rewriter):
                changed = True
            changed |= block_merging.drop_redundant_arguments(region, rewriter)
    return changed
