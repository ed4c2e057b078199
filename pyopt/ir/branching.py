"""Terminators that pass some of their operands to the arguments of other blocks."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from pyopt.ir.core import Block, Op, Value
from pyopt.ir.traits import Trait


class Destination(NamedTuple):
    block: Block
    values: list[Value]


class Branching(Op):
    traits = Trait.PURE | Trait.TERMINATOR

    def successor_operand_range(self, successor: int) -> range:
        raise NotImplementedError

    def set_destinations(self, destinations: Sequence[Destination]) -> None:
        """Replace every successor and what is passed to it; their number stays."""
        raise NotImplementedError

    def passed(self, successor: int) -> list[Value]:
        positions = self.successor_operand_range(successor)
        return self.operands[positions.start : positions.stop]

    @property
    def destinations(self) -> list[Destination]:
        return [Destination(block, self.passed(index)) for index, block in enumerate(self.successors)]

    def set_destination(self, successor: int, block: Block, values: list[Value]) -> None:
        destinations = self.destinations
        destinations[successor] = Destination(block, values)
        self.set_destinations(destinations)
