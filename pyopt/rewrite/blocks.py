"""What rewrites ask of, and do with, the bodies of loops, conditionals and structured ops."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from pyopt import registry
from pyopt.ir.core import Block, Op, Value
from pyopt.rewrite.rewriter import Rewriter

if TYPE_CHECKING:
    from pyopt.ir.core import AnOp


def only_yields(block: Block | None) -> bool:
    """Whether the block is absent, or holds just its terminator."""
    return block is None or block.first is block.last


def replace_by_block(op: Op, block: Block, rewriter: Rewriter, arguments: Sequence[Value] = ()) -> None:
    """Run one of the op's blocks in its place; what the block yields stands for the results."""
    end = block.terminator
    rewriter.inline_before(block, op, arguments)
    rewriter.replace(op, list(end.operands))
    rewriter.erase(end)


def move_indexed_body(body: Block, loops: AnOp, rewriter: Rewriter) -> AnOp:
    """Make a block that computes an element from its indices the body of a structured op, which is returned."""
    with rewriter.inside(loops.body):
        indices = [rewriter.add(registry.op_class("linalg.index").build(index.index)) for index in body.arguments]
        rewriter.inline_block(body, loops.body, None, indices)
        end = loops.body.terminator
        rewriter.replace(end, registry.op_class("linalg.yield").build(end.operands))
    return loops
