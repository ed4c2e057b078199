"""Moves a region of several blocks into the control flow of another."""

from __future__ import annotations

from pyopt.dialects import cf
from pyopt.ir.core import Block, Op, Region
from pyopt.rewrite.rewriter import Rewriter


def splice_before(tail: Block, body: Region, exit: type[Op], rewriter: Rewriter) -> None:
    """Put the body's blocks before `tail`. Each `exit` becomes a branch to it, which passes the same values."""
    region = tail.region
    assert region is not None
    for position, block in enumerate(body.take().blocks, region.blocks.index(tail)):
        region.insert(block, position)
        if isinstance(end := block.last, exit):
            branch = cf.Branch.build(tail, end.operands)
            branch.location = end.location
            rewriter.before(end)
            rewriter.replace(end, branch)
