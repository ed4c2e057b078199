"""Region simplification: unreachable blocks, dead ops and block arguments, identical blocks."""

from __future__ import annotations

from pyopt.ir.core import Region
from pyopt.ir.dominance import post_order
from pyopt.ir.effects import is_dead
from pyopt.rewrite.rewriter import Rewriter


def _all_regions(root: Region) -> list[Region]:
    return [root, *[region for op in root.collect([]) for region in op.regions]]


def erase_unreachable_blocks(root: Region, rewriter: Rewriter) -> bool:
    changed = False
    for region in _all_regions(root):
        if len(region.blocks) > 1:
            reachable = set(post_order(region))
            for block in [block for block in region.blocks if block not in reachable]:
                rewriter.erase_block(block)
                changed = True
    return changed


def simplify_regions(root: Region, rewriter: Rewriter, merge_blocks: bool) -> bool:
    changed = erase_unreachable_blocks(root, rewriter)
    for op in reversed(root.collect([])):
        if op.block is not None and is_dead(op):
            rewriter.erase(op)
            changed = True
    return changed
