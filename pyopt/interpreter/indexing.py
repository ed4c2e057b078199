"""Affine expressions, subscripts and slices, on numbers or on arrays of them."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from pyopt.families.reshaping import Expand, Regroup
from pyopt.families.slicing import SlicingOp
from pyopt.interpreter.errors import UndefinedBehaviour, Unsupported, require_equal
from pyopt.interpreter.machine import Frame
from pyopt.interpreter.numbers import Data
from pyopt.interpreter.values import Array, Buffer, Shape, either
from pyopt.ir.affine_expr import Add, AffineExpr, Binary, CeilDiv, Const, Dim, FloorDiv, Mod, Mul, Symbol
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.core import Op
from pyopt.ir.mixed import Mixed, merge_mixed

_OPERATORS: dict[type[AffineExpr], Callable[[Any, Any], Any]] = {
    Add: np.add,
    Mul: np.multiply,
    Mod: np.mod,
    FloorDiv: np.floor_divide,
    CeilDiv: lambda a, b: -np.floor_divide(-a, b),
}


def evaluate(op: Op, frame: Frame, map: AffineMap, inputs: Sequence[Any]) -> list[Data]:
    """The map's results, given its dims and then its symbols."""
    return [np.asarray(_value(op, frame, expr, inputs, map.dim_count)) for expr in map.results]


def _value(op: Op, frame: Frame, expr: AffineExpr, inputs: Sequence[Any], dim_count: int) -> Any:
    match expr:
        case Dim(position):
            return inputs[position]
        case Const(number):
            return np.int64(number)
        case Symbol(position):
            return inputs[dim_count + position]
    assert isinstance(expr, Binary)
    lhs, rhs = _value(op, frame, expr.lhs, inputs, dim_count), _value(op, frame, expr.rhs, inputs, dim_count)
    if not isinstance(expr, (Add, Mul)):
        # Upstream folds a quotient by a negative number, but its lowering takes a symbol to be positive.
        may_be_negative = isinstance(expr.rhs, Const) and not isinstance(expr, Mod)
        frame.forbid(op, rhs == 0 if may_be_negative else rhs <= 0, f"has an invalid divisor in '{expr.keyword}'")
    return _OPERATORS[type(expr)](lhs, rhs)


def apply_map(op: Op, frame: Frame, map: AffineMap, operands: Sequence[Array]) -> list[Array]:
    """Each result is undefined where an operand that it uses is."""
    results = evaluate(op, frame, map, [operand.data for operand in operands])
    used = [[*expr.dims, *[map.dim_count + symbol for symbol in expr.symbols]] for expr in map.results]
    return [
        Array(data, either([operands[at].undefined for at in positions]))
        for data, positions in zip(results, used, strict=True)
    ]


def readable(op: Op, value: Array | Buffer) -> Array:
    """The elements of a tensor or a buffer."""
    if isinstance(value, Array):
        return value
    if value.allocation.whole.freer:
        raise UndefinedBehaviour(op, "uses a buffer that has been deallocated")
    if not value.fits:
        raise Unsupported(f"'{op.name}' uses a view that reaches outside its allocation")
    value.allocation.refresh()
    return value.window


def writable(op: Op, buffer: Buffer) -> Array:
    whole = buffer.allocation.whole
    if whole.is_constant:
        raise UndefinedBehaviour(op, "writes to a constant")
    whole.first_writer = whole.first_writer or (None if 0 in buffer.shape else op)
    return readable(op, buffer)


def subscript(op: Op, frame: Frame, shape: Shape, indices: Sequence[Array]) -> tuple[Data, ...]:
    """A NumPy key, checked against the shape. Points outside the running branch get position 0."""
    key = []
    for axis, (index, size) in enumerate(zip(indices, shape, strict=True)):
        frame.forbid(op, index.undefined, "has an index that is uninitialised or poison")
        if not index.shape and 0 <= int(index.data) < size:
            key.append(index.data)
            continue
        outside = (index.data < 0) | (index.data >= size)
        executed = outside if frame.active is None else outside & frame.active
        if executed.any():
            found = int(np.broadcast_to(index.data, executed.shape)[executed][0])
            message = f"index {found} is out of bounds for dimension {axis} of size {size}"
            raise UndefinedBehaviour(op, message, [(size, found + 1)])
        key.append(np.where(outside, 0, index.data))
    return tuple(key)


def gather(op: Op, frame: Frame, source: Array, indices: Sequence[Array]) -> Array:
    """An element that is a vector is copied, or it would change with the buffer."""
    element = source[subscript(op, frame, source.shape[: len(indices)], indices)]
    return element.copy() if len(source.shape) > len(indices) else element


class Slice:
    """The offsets, sizes and strides of a slicing op, checked against the shape that they index."""

    def __init__(self, op: SlicingOp, frame: Frame, shape: Shape) -> None:
        self.offsets = frame.integers(op, op.mixed_offsets)
        self.sizes = frame.sizes(op, op.mixed_sizes)
        self.strides = frame.integers(op, op.mixed_strides)
        conflicts = []
        for offset, size, stride, extent in zip(self.offsets, self.sizes, self.strides, shape, strict=True):
            ends = offset, offset + (size - 1) * stride
            if size and not 0 <= min(ends) <= max(ends) < extent:
                conflicts.append((min(ends), 0) if min(ends) < 0 else (extent, max(ends) + 1))
        if conflicts:
            described = f"offsets {self.offsets}, sizes {self.sizes} and strides {self.strides}"
            raise UndefinedBehaviour(op, f"slice with {described} is out of bounds for shape {list(shape)}", conflicts)

    @property
    def key(self) -> tuple[Any, ...]:
        triples = list(zip(self.offsets, self.sizes, self.strides, strict=True))
        if 0 in self.strides:
            return np.ix_(*[offset + stride * np.arange(size) for offset, size, stride in triples])
        return (*[_python_slice(*triple) for triple in triples], ...)


def _python_slice(offset: int, size: int, stride: int) -> slice:
    stop = offset + size * stride
    return slice(offset, stop if stop >= 0 else None, stride) if size else slice(0, 0)


def kept_axes(sizes: Sequence[Mixed], reduced: Shape) -> list[int]:
    """The axes of a slice that survive in its rank-reduced type; the others have the static size 1."""
    kept: list[int] = []
    for axis, size in enumerate(sizes):
        remaining = reduced[len(kept) :]
        if remaining and (size != 1 or remaining[0] == 1 or len(remaining) == len(sizes) - axis):
            kept.append(axis)
    return kept


def dim(op: Op, frame: Frame, source: Array | Buffer, axis: Array) -> Array:
    return gather(op, frame, Array(np.array(source.shape, np.int64)), [axis])


def rank(op: Op, frame: Frame, source: Array | Buffer) -> Array:
    return Array.index(len(source.shape))


def collapsed_shape(op: Regroup, shape: Sequence[int]) -> list[int]:
    if not op.groups:
        require_equal(op, "the side of higher rank", shape, [1] * len(shape))
    return [math.prod([shape[axis] for axis in group]) for group in op.groups]


def expanded_shape(op: Expand, frame: Frame, source: Shape) -> list[int]:
    shape = frame.sizes(op, merge_mixed(op.static_output_shape, op.operands[1:]))
    require_equal(op, "source", source, collapsed_shape(op, shape))
    return shape


def allocated_shape(op: Op, frame: Frame, first: int = 0) -> list[int]:
    """The result's shape, for an op whose operands from `first` on begin with its dynamic sizes."""
    return frame.sizes(op, merge_mixed(op.result.type.shape, op.operands[first:]))


def reshaped_shape(op: Op, frame: Frame, source: Shape, sizes: Array) -> list[int]:
    frame.forbid(op, sizes.undefined, "has a size that is uninitialised or poison")
    shape = frame.sizes(op, sizes.data.tolist())
    have, want = math.prod(source), math.prod(shape)
    if have != want:
        raise UndefinedBehaviour(op, f"cannot reshape {list(source)} to {shape}", [(have, want)])
    return shape
