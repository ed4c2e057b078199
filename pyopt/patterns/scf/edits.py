"""Edits that the patterns of several scf ops make."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeVar

from pyopt.dialects import arith, scf
from pyopt.ir.attributes import bool_attr
from pyopt.ir.core import Block, Op, Region, Value
from pyopt.ir.dominance import lies_in
from pyopt.rewrite.rewriter import Rewriter

AnOp = TypeVar("AnOp", bound=Op)
_FEW = 16


def boolean(value: bool, rewriter: Rewriter) -> Value:
    return rewriter.add(arith.Constant.build(bool_attr(value)))


def users_in(region: Region, value: Value) -> list[Op]:
    """A long body is asked again after each change, and a shared condition by each `if`: search the shorter way."""
    if len(value.uses) > _FEW and all(map(_is_short, region.blocks)):
        return [op for op in region.collect([]) if value in op.operands]
    outside = region.parent.block if region.parent else None
    return [user for user, _ in value.uses if user.block is not outside and lies_in(user, region)]


def _is_short(block: Block) -> bool:
    op = block.first
    for _ in range(_FEW):
        op = op and op.next
    return op is None


def replace_yield(block: Block, values: Sequence[Value], rewriter: Rewriter) -> None:
    with rewriter.excursion():
        rewriter.at_end(block)
        end = block.terminator
        rewriter.insert(scf.Yield.build(values)).location = end.location
        rewriter.erase(end)


def keep_results(op: AnOp, kept: Sequence[Value], rewriter: Rewriter) -> AnOp:
    """Replace the op by one without its other results, which must be unused."""
    types, regions = [result.type for result in kept], [region.take() for region in op.regions]
    new = rewriter.insert(type(op)(op.operands, types, op.attributes, regions, (), op.segments))
    for old, result in zip(kept, new.results, strict=True):
        result.name = old.name
        rewriter.replace_uses(old, result)
    rewriter.erase(op)
    return new
