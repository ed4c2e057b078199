"""What the patterns of affine and scf ask of, and do with, the bodies of loops and conditionals."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.ir.core import Block, Op, Value
from pyopt.rewrite.rewriter import Rewriter


def only_yields(block: Block | None) -> bool:
    """Whether the block is absent, or holds just its terminator."""
    return block is None or block.first is block.last


def replace_by_block(op: Op, block: Block, rewriter: Rewriter, arguments: Sequence[Value] = ()) -> None:
    """Run one of the op's blocks in its place; what the block yields stands for the results."""
    end = block.terminator
    rewriter.inline_before(block, op, arguments)
    rewriter.replace(op, list(end.operands))
    rewriter.erase(end)
