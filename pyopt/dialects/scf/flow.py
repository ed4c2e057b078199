"""What scf's ops share: how values flow between an op and its regions, and their implicit terminators."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from pyopt.ir import field
from pyopt.ir.core import Block, Op, Region, Value
from pyopt.ir.traits import Trait
from pyopt.syntax.forms import CustomOp, Terminator
from pyopt.syntax.grammar import Grammar
from pyopt.syntax.parser import Parser
from pyopt.syntax.printer import Printer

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


class HoldsRegions(CustomOp):
    traits = Trait.RECURSIVE_EFFECTS | Trait.SINGLE_BLOCK
    outcomes = field.results()

    def require_terminators(self, kind: type[Op]) -> None:
        for region in self.regions:
            for block in region.blocks:
                if not isinstance(block.last, kind):
                    error = self.error(f"expects regions to end with '{kind.name}', found '{block.terminator.name}'")
                    note = f"in custom textual format, the absence of terminator implies '{kind.name}'"
                    raise error.note(note, self.place())

    def is_body_speculatable(self) -> bool:
        return all(op.is_speculatable() for region in self.regions for block in region.blocks for op in block.ops)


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


def require_block(op: Op, index: int, name: str) -> None:
    if len(op.regions[index].blocks) != 1:
        raise op.error(f"region #{index} ('{name}') failed to verify constraint: region with 1 blocks")


def require_end(op: Op, block: Block, kind: type[Op], message: str) -> None:
    if not isinstance(block.last, kind):
        raise op.error(message).note("terminator here", block.terminator.place())


def terminated(p: Parser, region: Region, build: Callable[[], Op] = Yield) -> Region:
    """Supply the terminator that custom form may leave out."""
    block = region.blocks[-1] if region.blocks else region.insert(Block())
    if block.last is None or not block.last.traits & Trait.TERMINATOR:
        terminator = build()
        terminator.location = p.locate(p.start, None)
        block.insert(terminator)
    return region


def spell_assignments(p: Printer, prefix: str, arguments: Sequence[Value], values: Sequence[Value]) -> str:
    """`prefix(%argument = %value)`, or nothing."""
    pairs = [f"{p.value(argument)} = {p.value(value)}" for argument, value in zip(arguments, values, strict=True)]
    return f"{prefix}({', '.join(pairs)})" if pairs else ""
