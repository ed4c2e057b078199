"""What ops of different dialects have in common, for the patterns that treat them alike."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.interfaces import interface
from pyopt.ir.core import Block, Op, Value
from pyopt.ir.mixed import Mixed
from pyopt.ir.types import TensorType, Type
from pyopt.rewrite.builder import Builder
from pyopt.support.diagnostics import Error


class DestinationStyle(Op):
    """Each tensor result starts as one of the `inits` and has its type."""

    @property
    def init_positions(self) -> range:
        raise NotImplementedError

    @property
    def inits(self) -> list[Value]:
        positions = self.init_positions
        return self.operands[positions.start : positions.stop]

    def accepts_operand_types(self, types: Sequence[Type]) -> bool:
        """Whether it stays valid with more static sizes. In code that never runs, they may contradict each other."""
        trial = self.clone()
        trial.set_operands(Block(types).arguments)
        trial.retype_results()
        try:
            trial.verify_types()
            trial.verify()
            trial.verify_body_types()
            trial.verify_regions()
        except Error:
            return False
        finally:
            trial.erase()
        return True

    def retype_results(self) -> None:
        """Give each tensor result the type of its init again."""
        results, inits = ([v for v in side if isinstance(v.type, TensorType)] for side in (self.results, self.inits))
        for result, init in zip(results, inits, strict=True):
            result.type = init.type


class ReifiesShapes(Op):
    """Can compute its results' sizes from its operands."""

    def reify_shapes(self, builder: Builder) -> list[list[Mixed]] | None:
        """One list of sizes for each result: a number where the type is static, otherwise a value."""
        raise NotImplementedError


@interface
def is_tensor_computation(op: Op) -> bool:
    """Whether it can become part of a kernel, unlike a constant, a call or an op that passes a tensor in or out."""
    return False


@interface
def extends_linalg(op: Op) -> bool:
    """Whether it is no linalg op, but IREE tiles it and prepares its `outs` as if it were one."""
    return False
