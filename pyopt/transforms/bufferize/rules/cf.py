"""Branches pass buffers to blocks. The op that holds the blocks rewrites both."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects import cf
from pyopt.ir.branching import Branching
from pyopt.ir.core import Value
from pyopt.ir.types import Type
from pyopt.transforms.bufferize.bufferizer import Bufferizer
from pyopt.transforms.bufferize.interface import Alias, AnOp, Bufferizable, bufferizes


@bufferizes(cf.Branch, cf.CondBranch, cf.Switch)
class Branch(Bufferizable[Branching]):
    def reads(self, index: int) -> bool:
        return False

    def aliases(self, index: int) -> Sequence[Alias]:
        op = self.op
        return [
            Alias((op, index), block.arguments[passed.index(index)], is_certain=False)
            for successor, block in enumerate(op.successors)
            if index in (passed := op.successor_operand_range(successor))
        ]

    def rewrite(self, rewriter: Bufferizer) -> None:
        """See `Bufferizer.bufferize_block`."""


class HoldsBranches(Bufferizable[AnOp]):
    """The rule of an op whose blocks get their arguments from branches."""

    allows_branches = True

    def sources(self, value: Value) -> Sequence[Alias]:
        assert value.block is not None
        return [
            Alias((branch, passed[value.index]), value, is_certain=False)
            for branch, successor in reversed(value.block.uses)
            if (passed := branch.successor_operand_range(successor))
        ]

    def is_writable(self, value: Value) -> bool:
        return True

    def buffer_type(self, value: Value, rewriter: Bufferizer) -> Type:
        if value.producer:
            return super().buffer_type(value, rewriter)
        incoming = [alias.source for alias in self.sources(value) if alias.source not in rewriter.asked]
        if not incoming:
            raise self.op.error("could not infer buffer type of block argument")
        mismatch = f"'{self.op.name}' op incoming operands of block argument have inconsistent memory spaces"
        return rewriter.common_type(value, incoming, mismatch)
