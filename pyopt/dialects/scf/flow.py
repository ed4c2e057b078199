"""What scf's ops share: how values flow between an op and its regions, and their implicit terminators."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from pyopt.dialects.control import HoldsRegions
from pyopt.ir.core import Block, Op, Value
from pyopt.syntax.forms import Terminator
from pyopt.syntax.grammar import Grammar

GRAMMAR = Grammar("scf.lark")


class Yield(Terminator, name="scf.yield"):
    parents = ("scf.execute_region", "scf.for", "scf.if", "scf.index_switch", "scf.while")

    @classmethod
    def build(cls, values: Sequence[Value] = ()) -> Yield:
        return cls(values)


class Edge(NamedTuple):
    """Control passes from `source`, whose operands from `start` on become `inputs`."""

    source: Op
    start: int
    inputs: Sequence[Value]
    region: int | None = None
    """The number of the region entered, or None when the op is done."""

    @property
    def passed(self) -> list[Value]:
        return self.source.operands[self.start :]


class RegionBranch(HoldsRegions):
    """Its results and region arguments each take one of the values that are passed along its edges."""

    def edges(self) -> list[Edge]:
        """By default each region runs at most once, and yields the results."""
        ends = [block.last for region in self.regions for block in region.blocks]
        return [Edge(end, 0, self.results) for end in ends if isinstance(end, Yield)]

    def verify_regions(self) -> None:
        for edge in self.edges():
            if problem := _mismatch(edge.passed, edge.inputs):
                source = "parent" if edge.source is self else f"Operation {edge.source.name}"
                target = "parent" if edge.region is None else f"Region #{edge.region}"
                error = self.error(f"along control flow edge from {source} to {target}: {problem}")
                raise error.note("region branch point", edge.source.place())


def _mismatch(passed: Sequence[Value], inputs: Sequence[Value]) -> str | None:
    if len(passed) != len(inputs):
        return f"region branch point has {len(passed)} operands, but region successor needs {len(inputs)} inputs"
    for index, (value, input) in enumerate(zip(passed, inputs, strict=True)):
        if value.type is not input.type:
            return (
                f"successor operand type #{index} '{value.type}' "
                f"should match successor input type #{index} '{input.type}'"
            )
    return None


def require_end(op: Op, block: Block, kind: type[Op], message: str) -> None:
    if not isinstance(block.last, kind):
        raise op.error(message).note("terminator here", block.terminator.place())
