"""What the loops and conditionals of affine and scf share: implicit terminators and loop-carried values."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from pyopt.ir import field
from pyopt.ir.core import Op, Value
from pyopt.ir.speculation import has_speculatable_body
from pyopt.ir.traits import Trait
from pyopt.ir.types import Type
from pyopt.syntax.forms import CustomOp
from pyopt.syntax.parser import Argument, Parser, Token
from pyopt.syntax.printer import Printer

Assignments = list[tuple[Token, Token]] | None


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
        return has_speculatable_body(self)


class ControlTransfer(NamedTuple):
    """Control passes from `source`, whose operands from `start` on become `inputs`."""

    source: Op
    start: int
    inputs: Sequence[Value]
    region: int | None = None
    """The number of the region entered, or None when the op is done."""

    @property
    def passed(self) -> list[Value]:
        return self.source.operands[self.start :]

    def verify(self, op: Op) -> None:
        if problem := _mismatch(self.passed, self.inputs):
            source = "parent" if self.source is op else f"Operation {self.source.name}"
            target = "parent" if self.region is None else f"Region #{self.region}"
            error = op.error(f"along control flow edge from {source} to {target}: {problem}")
            raise error.note("region branch point", self.source.place())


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


def spell_assignments(p: Printer, prefix: str, arguments: Sequence[Value], values: Sequence[Value]) -> str:
    """`prefix(%argument = %value)`, or nothing."""
    pairs = [f"{p.value(argument)} = {p.value(value)}" for argument, value in zip(arguments, values, strict=True)]
    return f"{prefix}({', '.join(pairs)})" if pairs else ""


def bind(p: Parser, assignments: Assignments, types: Sequence[Type], *leading: Argument) -> list[Value]:
    """Name the next region's arguments, and give the values assigned to them."""
    pairs = list(zip(assignments or (), types, strict=True))
    p.enter([*leading, *[Argument(name, type) for (name, _), type in pairs]])
    return [p.resolve(value, type) for (_, value), type in pairs]
