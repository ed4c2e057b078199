"""Merges equal constants and hoists them to the start of their function."""

from __future__ import annotations

from collections.abc import Hashable

from pyopt.ir.core import Block, Op
from pyopt.ir.locations import UNKNOWN
from pyopt.ir.traits import Trait
from pyopt.rewrite.rewriter import Rewriter


def constant_home(op: Op) -> Block:
    """The entry block of the nearest region that might be isolated."""
    while (parent := op.parent) and parent.block and not parent.traits & (Trait.ISOLATED | Trait.UNREGISTERED):
        op = parent
    assert op.block is not None
    assert op.block.region is not None
    return op.block.region.blocks[0]


class ConstantPool:
    def __init__(self, rewriter: Rewriter) -> None:
        self.rewriter = rewriter
        self.first_seen: dict[Hashable, Op] = {}
        self.kept: set[Op] = set()

    def keep(self, constant: Op) -> bool:
        """Hoist the constant; or, if an equal one came earlier, replace it and return False."""
        home = constant_home(constant)
        key = home, constant.dialect, constant.fold(), constant.result.type
        survivor = self.first_seen.setdefault(key, constant)
        if survivor is not constant:
            self.rewriter.replace(constant, survivor)
            survivor.location = UNKNOWN
            return False
        if constant.block is not home or not (constant.previous is None or constant.previous in self.kept):
            constant.detach()
            home.insert(constant, home.first)
            constant.location = UNKNOWN
        self.kept.add(constant)
        return True
