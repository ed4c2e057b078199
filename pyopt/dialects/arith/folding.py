"""Reads constant operands, and computes on them element by element."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import repeat

from pyopt.dialects.arith.base import format_of, width_of
from pyopt.ir.attributes import POISON, Attribute, FloatAttr, IntegerAttr, scalar_from_bits
from pyopt.ir.core import Op, Value
from pyopt.ir.elements import DenseElements, SparseElements, storage_bytes
from pyopt.ir.types import ShapedType, Type, bit_width
from pyopt.rewrite.folding import any_constant
from pyopt.support.integers import signed

Compute = Callable[..., "int | None"]
"""From one element of each operand to the result's; None leaves the op unfolded."""


def scalar_constant(value: Value) -> Attribute | None:
    """A scalar constant, or the element of a splat."""
    constant = value.constant
    return constant.splat if isinstance(constant, DenseElements) else constant


def uniform_int(value: Value) -> int | None:
    """The number in an integer constant or splat, read as signed, so that all ones is -1."""
    constant = scalar_constant(value)
    return constant.value if isinstance(constant, IntegerAttr) else None


def uniform_bits(value: Value) -> int | None:
    """The bit pattern of a constant or splat, which reads an integer as unsigned."""
    constant = scalar_constant(value)
    return constant.bits if isinstance(constant, (IntegerAttr, FloatAttr)) else None


def is_float(value: Value, number: float) -> bool:
    """Whether the value is exactly this number throughout; zeros differ by sign."""
    constant = scalar_constant(value)
    return isinstance(constant, FloatAttr) and constant.value == number and constant is FloatAttr(number, constant.type)


def filled(type: Type, bits: int) -> Attribute | None:
    """A scalar or splat with this bit pattern; None for a shape that no constant can have."""
    if not isinstance(type, ShapedType):
        return scalar_from_bits(bits, type)
    return DenseElements.from_bits(type, [bits]) if type.is_static else None


def _stored_bits(constant: Attribute | None) -> list[int] | None:
    if isinstance(constant, (IntegerAttr, FloatAttr)):
        return [constant.bits]
    if isinstance(constant, SparseElements):
        return _scattered_bits(constant)
    if not isinstance(constant, DenseElements):
        return None
    data, size = constant.data, storage_bytes(constant.type.element)
    mask = (1 << bit_width(constant.type.element)) - 1
    return [int.from_bytes(data[start : start + size], "little") & mask for start in range(0, len(data), size)]


def _scattered_bits(constant: SparseElements) -> list[int] | None:
    """Zeros, but for the listed positions. Where one is listed twice, the first value counts."""
    indices, values, shape = _stored_bits(constant.indices), _stored_bits(constant.values), constant.type.shape
    if indices is None or values is None:
        return None
    elements = [0] * constant.count
    for entry in reversed(range(constant.values.count)):
        position = 0
        for axis, size in enumerate(shape):
            position = position * size + indices[(entry * len(shape) + axis) % len(indices)]
        elements[position] = values[entry % len(values)]
    return elements


def map_constants(operands: Sequence[Value], type: Type, compute: Compute) -> Attribute | None:
    """Apply `compute` to bit patterns if all operands are constant. Poison in any of them gives poison."""
    constants = [operand.constant for operand in operands]
    if POISON in constants:
        return POISON
    if None in constants or not type.is_static:
        return None
    stored = [bits for bits in map(_stored_bits, constants) if bits is not None]
    if len(stored) != len(constants):
        return None
    count = max(map(len, stored))
    columns: list[Iterable[int]] = [repeat(bits[0], count) if len(bits) == 1 else bits for bits in stored]
    answers = []
    for answer in map(compute, *columns):
        if answer is None:
            return None
        answers.append(answer)
    if isinstance(type, ShapedType):
        return DenseElements.from_bits(type, answers)
    return scalar_from_bits(answers[0], type)


def fold_bits(op: Op, compute: Compute) -> Attribute | None:
    return map_constants(op.operands, op.results[0].type, compute)


def fold_signed(op: Op, compute: Compute) -> Attribute | None:
    if not any_constant(op.operands):
        return None
    width = width_of(op.operands[0])
    return fold_bits(op, lambda *elements: compute(*[signed(bits, width) for bits in elements]))


def fold_floats(op: Op, compute: Compute) -> Attribute | None:
    """`compute` takes the operands' format, then their bit patterns."""
    return fold_bits(op, partial(compute, format_of(op.operands[0]))) if any_constant(op.operands) else None
