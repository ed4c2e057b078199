"""Ops that are known to run one region once give way to that region."""

from __future__ import annotations

from pyopt.dialects import cf, func
from pyopt.dialects.scf import ExecuteRegion, IndexSwitch, Yield
from pyopt.ir.mixed import constant_int
from pyopt.patterns.cf.splicing import splice_before
from pyopt.rewrite.blocks import replace_by_block
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter


@pattern(ExecuteRegion)
def inline_single_block(op: ExecuteRegion, rewriter: Rewriter) -> bool:
    """A lone block that ends in a yield can stand in any parent, unless `no_inline` forbids it."""
    if op.no_inline or len(op.regions[0].blocks) > 1 or not isinstance(op.body.last, Yield):
        return False
    replace_by_block(op, op.body, rewriter)
    return True


@pattern(ExecuteRegion)
def inline_blocks(op: ExecuteRegion, rewriter: Rewriter) -> bool:
    """Where the parent allows several blocks, each yield becomes a branch to the ops that follow."""
    head = op.block
    if op.no_inline or not isinstance(op.parent, (func.Function, ExecuteRegion)) or head is None:
        return False
    tail = rewriter.split_block(op)
    rewriter.at_end(head)
    rewriter.insert(cf.Branch.build(op.body))
    splice_before(tail, op.regions[0], Yield, rewriter)
    rewriter.replace(op, [tail.add_argument(type, op.location) for type in op.result_types])
    return True


@pattern(IndexSwitch)
def inline_constant_case(op: IndexSwitch, rewriter: Rewriter) -> bool:
    """A switch on a constant is the case with that value, or else the default."""
    value = constant_int(op.arg)
    if value is None:
        return False
    replace_by_block(op, op.region_for(value).blocks[0], rewriter)
    return True


PATTERNS = [inline_single_block, inline_blocks, inline_constant_case]
