"""What scf's ops share: how values flow between an op and its regions, and their implicit terminators."""

from __future__ import annotations

from pyopt.families.control import ControlTransfer, HoldsRegions
from pyopt.ir.core import Block, Op
from pyopt.syntax.forms import Terminator
from pyopt.syntax.grammar import Grammar

GRAMMAR = Grammar("scf.lark")


class Yield(Terminator, name="scf.yield"):
    parents = ("scf.execute_region", "scf.for", "scf.if", "scf.index_switch", "scf.while")


class RegionBranch(HoldsRegions):
    """Its results and region arguments each take one of the values that are passed along its edges."""

    def edges(self) -> list[ControlTransfer]:
        """By default each region runs at most once, and yields the results."""
        ends = [block.last for region in self.regions for block in region.blocks]
        return [ControlTransfer(end, 0, self.results) for end in ends if isinstance(end, Yield)]

    def verify_regions(self) -> None:
        for edge in self.edges():
            edge.verify(self)


def require_end(op: Op, block: Block, kind: type[Op], message: str) -> None:
    if not isinstance(block.last, kind):
        raise op.error(message).note("terminator here", block.terminator.place())
