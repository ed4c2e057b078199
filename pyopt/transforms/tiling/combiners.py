"""The op by which a structured op accumulates, and the value that leaves a partial result as it is."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

from pyopt.dialects import arith, linalg
from pyopt.interfaces import interface
from pyopt.interfaces.scalars import ScalarKind, scalar_kind
from pyopt.ir.attributes import Attribute, FloatAttr, IntegerAttr
from pyopt.ir.core import Block, Op, Region, Value
from pyopt.ir.effects import is_effect_free
from pyopt.ir.types import INDEX, FloatType, IndexType, IntegerType
from pyopt.rewrite.builder import Builder
from pyopt.transforms.refusal import RefusalError


@interface
def identity_element(op: Op) -> Attribute | None:
    """For an associative and commutative op of two scalars, the operand that gives the other back."""
    return None


def _float_identity(number: float) -> Callable[[arith.FloatBinary], Attribute | None]:
    def identity(op: arith.FloatBinary) -> Attribute | None:
        type = op.result.type
        if not isinstance(type, FloatType):
            return None
        attribute = FloatAttr(number, type)
        if math.isinf(number) and "ninf" in arith.FASTMATH.members(op.fastmath):
            return FloatAttr.from_bits(attribute.bits - 1, type)  # The largest finite number comes just before.
        return attribute

    return identity


def _integer_identity(of_width: Callable[[int], int]) -> Callable[[Op], Attribute | None]:
    def identity(op: Op) -> Attribute | None:
        type = op.result.type
        if not isinstance(type, (IntegerType, IndexType)):
            return None
        return IntegerAttr(of_width(64 if type is INDEX else type.width), type)

    return identity


identity_element.of(arith.AddF)(_float_identity(0.0))
identity_element.of(arith.MulF)(_float_identity(1.0))
identity_element.of(arith.MaximumF)(_float_identity(-math.inf))
identity_element.of(arith.MinimumF)(_float_identity(math.inf))
identity_element.of(arith.MaxNumF)(_float_identity(-math.nan))
identity_element.of(arith.MinNumF)(_float_identity(math.nan))
identity_element.of(arith.AddI, arith.OrI, arith.XOrI, arith.MaxUI)(_integer_identity(lambda width: 0))
identity_element.of(arith.MulI)(_integer_identity(lambda width: 1))
identity_element.of(arith.AndI, arith.MinUI)(_integer_identity(lambda width: -1))
identity_element.of(arith.MaxSI)(_integer_identity(lambda width: -(1 << width - 1)))
identity_element.of(arith.MinSI)(_integer_identity(lambda width: (1 << width - 1) - 1))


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
