"""The op by which a structured op accumulates, and how partial results start and are merged."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects import linalg
from pyopt.interfaces.scalars import ScalarKind, scalar_kind
from pyopt.ir.core import Block, Op, Region, Value
from pyopt.ir.effects import is_effect_free
from pyopt.rewrite.builder import Builder
from pyopt.transforms.identities import identity_element
from pyopt.transforms.refusal import RefusalError


def _accumulation(op: linalg.Structured, result: int) -> Op | None:
    """The op that makes a result's next partial value, if no other op sees that or the previous one."""
    arguments, total = op.body.arguments[op.input_count :], op.yielded[result]
    return (
        total.producer if arguments and arguments[result].users == [total.producer] and len(total.uses) == 1 else None
    )


def ignores_order(op: linalg.Structured, result: int) -> bool:
    """Whether a result is the same, up to rounding, in whatever order its terms come."""
    step, partial = _accumulation(op, result), op.body.arguments[op.input_count + result :][:1]
    if step is None:
        return partial == [op.yielded[result]] or not op.defines(op.yielded[result])
    is_subtraction = scalar_kind(step) is ScalarKind.DIFFERENCE and step.operands[:1] == partial
    return (
        is_subtraction
        or identity_element(step) is not None
        or scalar_kind(step) in (ScalarKind.SUM, ScalarKind.PRODUCT)
    )


class Combiner:
    """The `+` of a body that yields `accumulator + term` for one result, where nothing else sees either."""

    def __init__(self, op: linalg.Structured, result: int) -> None:
        if not op.on_tensors:
            raise RefusalError("expected operation to have tensor semantics", op)
        step = _accumulation(op, result)
        if step is None:
            raise RefusalError(f"result #{result} is not accumulated by one op that alone reads the partial result", op)
        identity = identity_element(step)
        if identity is None:
            raise RefusalError("Failed to get an identity value for the reduction operation.", op)
        if not all(map(is_effect_free, op.body.ops)):
            raise RefusalError("the body has effects, whose order would change", op)
        self.op, self.identity = step, identity

    def start(self, builder: Builder, storage: Value) -> Op:
        """Insert a fill with the identity."""
        return builder.insert(linalg.Fill.build(builder.constant(self.identity), storage))

    def region(self) -> Region:
        """A body that combines a partial result with the total."""
        step = self.op.clone()
        block = Block(step.operand_types, [step, linalg.Yield.build(step.results)])
        step.set_operands(block.arguments)
        return Region(block)


def combiners(op: linalg.Structured) -> Sequence[Combiner]:
    if not all(map.is_projected_permutation for map in op.maps[op.input_count :]):
        raise RefusalError("a result is not indexed by a permutation of some of its loops", op)
    if any(op.iterators[loop] != linalg.PARALLEL for map in op.maps[op.input_count :] for loop in map.used_dims):
        raise RefusalError("a result is indexed by a reduction loop", op)
    return [Combiner(op, result) for result in range(len(op.inits))]
