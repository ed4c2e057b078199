"""Where a tensor's elements come from: one scalar, constants alone, or a narrower tensor."""

from __future__ import annotations

from pyopt.analysis.work import Reshape, behind_reshapes, only_moves_data
from pyopt.dialects import tensor
from pyopt.dialects.linalg import Fill, Structured
from pyopt.interfaces.constants import constant_value
from pyopt.interfaces.scalars import ScalarKind, scalar_kind
from pyopt.ir.attributes import Attribute, FloatAttr, IntegerAttr
from pyopt.ir.core import Op, Value
from pyopt.ir.elements import DenseElements, ResourceElements

_MOST_STEPS = 64
"""A search up the graph gives up after this many values, so that passes stay linear."""


def filled_with(value: Value) -> Value | None:
    """The scalar that a fill, named or generic, has put in every element."""
    op = behind_reshapes(value)
    if isinstance(op, Fill):
        return op.value
    if not (isinstance(op, Structured) and len(op.results) == 1 and only_moves_data(op) and op.maps[-1].is_permutation):
        return None
    scalar = op.yielded[0]
    if scalar.block is not op.body:
        return scalar
    operand = op.operands[scalar.index]
    return operand if operand.type is scalar.type else None


def uniform_constant(value: Value) -> Attribute | None:
    """The number in every element of a fill or a splat."""
    if isinstance(value.constant, DenseElements):
        return value.constant.splat
    scalar = filled_with(value)
    return scalar.constant if scalar else None


def is_all_zeros(value: Value) -> bool:
    number = uniform_constant(value)
    return isinstance(number, (FloatAttr, IntegerAttr)) and number.value == 0


def has_data(constant: Attribute | None) -> bool:
    """Whether the file holds the elements of this constant."""
    if isinstance(constant, ResourceElements):
        return constant.resource.hex is not None
    return isinstance(constant, (DenseElements, FloatAttr, IntegerAttr))


def captured_values(op: Op) -> list[Value]:
    """What the op's regions use from outside."""
    return [value for inner in op.walk()[1:] for value in inner.operands if not op.defines(value)]


def is_weight(value: Value) -> bool:
    """Whether it has a static shape and is computed from constants alone."""
    pending = [value]
    for _ in range(_MOST_STEPS):
        if not pending:
            return True
        value = pending.pop()
        op = value.producer
        if not value.type.is_static:
            return False
        if isinstance(op, Structured):
            pending += [operand for at, operand in enumerate(op.operands) if at < op.input_count or op.reads(at)]
            pending += captured_values(op)
        elif isinstance(op, (*Reshape, tensor.Concat, tensor.ExtractSlice)):
            pending += op.operands
        elif op is None or not has_data(constant_value(op)):
            return False
    return False


def is_dequantised(value: Value) -> bool:
    """Whether elementwise ops make each element from one of a narrower type."""
    pending = [value]
    for _ in range(_MOST_STEPS):
        if not pending:
            break
        op = behind_reshapes(pending.pop())
        if isinstance(op, Structured) and op.is_all_parallel:
            whole = [at for at, map in enumerate(op.maps[: op.input_count]) if len(map.used_dims) == op.loop_count]
            kinds = {scalar_kind(scalar) for scalar in op.body.ops}
            if whole and kinds & {ScalarKind.WIDENING, ScalarKind.INTEGER_TO_FLOAT}:
                return True
            pending += [op.operands[position] for position in whole]
    return False
