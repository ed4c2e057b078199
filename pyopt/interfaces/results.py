"""What ops of different dialects have in common, for the patterns that treat them alike."""

from __future__ import annotations

from pyopt.ir.core import Op, Value
from pyopt.ir.mixed import Mixed
from pyopt.rewrite.builder import Builder


class DestinationStyle(Op):
    """Each tensor result starts as one of the `inits` and has its type."""

    @property
    def init_positions(self) -> range:
        raise NotImplementedError

    @property
    def inits(self) -> list[Value]:
        positions = self.init_positions
        return self.operands[positions.start : positions.stop]


class ReifiesShapes(Op):
    """Can compute its results' sizes from its operands."""

    def reify_shapes(self, builder: Builder) -> list[list[Mixed]] | None:
        """One list of sizes for each result: a number where the type is static, otherwise a value."""
        raise NotImplementedError
