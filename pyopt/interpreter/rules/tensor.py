"""Tensors. Where NumPy can, a result is a view of its source."""

from __future__ import annotations

from functools import partial

import numpy as np

from pyopt.dialects import tensor
from pyopt.interpreter import indexing
from pyopt.interpreter.errors import UndefinedBehaviour, require_equal
from pyopt.interpreter.machine import Frame, evaluates, is_lanewise
from pyopt.interpreter.numbers import Data
from pyopt.interpreter.rules import arith
from pyopt.interpreter.values import Array, Shape, concatenate
from pyopt.ir.core import Op

evaluates("tensor.bitcast")(arith.bitcast)
evaluates("tensor.dim", lanewise=True)(indexing.dim)
evaluates("tensor.rank", lanewise=True)(indexing.rank)


@evaluates("tensor.cast")
def cast(op: Op, frame: Frame, source: Array) -> Array:
    """The frame checks every result against its type."""
    return source


@evaluates("tensor.empty")
def empty(op: Op, frame: Frame, *_: Array) -> Array:
    return Array.uninitialised(indexing.allocated_shape(op, frame), op.result.type)


@evaluates("tensor.splat")
def splat(op: Op, frame: Frame, element: Array, *_: Array) -> Array:
    return element.broadcast(indexing.allocated_shape(op, frame, first=1))


@evaluates("tensor.from_elements")
def from_elements(op: Op, frame: Frame, *elements: Array) -> Array:
    parts = [element.reshape([1]) for element in elements] or [Array.uninitialised([0], op.result.type)]
    return concatenate(parts).reshape(op.result.type.shape)


@evaluates("tensor.extract", lanewise=True)
def extract(op: Op, frame: Frame, source: Array, *indices: Array) -> Array:
    return indexing.gather(op, frame, source, indices)


@evaluates("tensor.insert")
def insert(op: Op, frame: Frame, element: Array, dest: Array, *indices: Array) -> Array:
    result = dest.copy()
    result[indexing.subscript(op, frame, dest.shape, indices)] = element
    return result


@evaluates("tensor.extract_slice")
def extract_slice(op: tensor.ExtractSlice, frame: Frame, source: Array, *_: Array) -> Array:
    part = indexing.Slice(op, frame, source.shape)
    kept = indexing.kept_axes(op.mixed_sizes, op.result.type.shape)
    return source[part.key].reshape([part.sizes[axis] for axis in kept]).settled()


def write_slice(op: tensor.InsertSlice | tensor.ParallelInsertSlice, frame: Frame, dest: Array) -> None:
    part, source = indexing.Slice(op, frame, dest.shape), op.operands[0]
    kept = indexing.kept_axes(op.mixed_sizes, source.type.shape)
    require_equal(op, "source", frame[source].shape, [part.sizes[axis] for axis in kept])
    dest[part.key] = frame[source].reshape(part.sizes)


@evaluates("tensor.insert_slice")
def insert_slice(op: tensor.InsertSlice, frame: Frame, source: Array, dest: Array, *_: Array) -> Array:
    result = dest.copy()
    write_slice(op, frame, result)
    return result.settled()


@evaluates("tensor.collapse_shape")
def collapse_shape(op: tensor.CollapseShape, frame: Frame, source: Array) -> Array:
    return source.reshape(indexing.collapsed_shape(op, source.shape))


@evaluates("tensor.expand_shape")
def expand_shape(op: tensor.ExpandShape, frame: Frame, source: Array, *_: Array) -> Array:
    return source.reshape(indexing.expanded_shape(op, frame, source.shape))


@evaluates("tensor.reshape")
def reshape(op: Op, frame: Frame, source: Array, sizes: Array) -> Array:
    return source.reshape(indexing.reshaped_shape(op, frame, source.shape, sizes))


@evaluates("tensor.concat")
def concat(op: tensor.Concat, frame: Frame, *parts: Array) -> Array:
    axis, first = op.dim.value, parts[0].shape
    for position, part in enumerate(parts):
        require_equal(op, f"operand #{position}", part.shape, [*first[:axis], part.shape[axis], *first[axis + 1 :]])
    return concatenate(parts, axis)


def _generated(op: Op, frame: Frame, shape: Shape, skipped: tuple[slice, ...] | None = None) -> Array:
    """A new tensor that holds what the op's region yields for each position, except in the `skipped` box."""
    wanted = None
    if skipped is not None:
        wanted = np.ones(shape, bool)
        wanted[skipped] = False
    result = Array.uninitialised(shape, op.result.type).copy()
    if 0 in shape or (wanted is not None and not wanted.any()):
        return result
    if frame.machine.strategy != "reference" and frame.machine.derived(is_lanewise, op):
        with frame.at(None, wanted):
            (result[...],) = frame.run_block(op.body, map(Array, np.indices(shape, sparse=True)))
    else:
        for position in np.ndindex(shape):
            if wanted is None or wanted[position]:
                (result[position],) = frame.run_block(op.body, map(Array.index, position))
    return result


@evaluates("tensor.generate")
def generate(op: Op, frame: Frame, *_: Array) -> Array:
    return _generated(op, frame, tuple(indexing.allocated_shape(op, frame))).settled()


@evaluates("tensor.pad")
def pad(op: tensor.Pad, frame: Frame, source: Array, *_: Array) -> Array:
    low, high = frame.integers(op, op.mixed_low), frame.integers(op, op.mixed_high)
    if negative := [(amount, 0) for amount in low + high if amount < 0]:
        raise UndefinedBehaviour(op, f"has negative padding: low {low}, high {high}", negative)
    shape = frame.sizes(op, map(sum, zip(low, source.shape, high, strict=True)))
    interior = tuple([slice(start, start + size) for start, size in zip(low, source.shape, strict=True)])
    result = _generated(op, frame, tuple(shape), interior)
    result[interior] = source
    return result.settled()


def _selection(op: Op, frame: Frame, shape: Shape, axes: Shape, indices: Array) -> tuple[Data, ...]:
    """The key that picks one slice for each row of coordinates, keeping the indexed axes with size 1."""
    rows = indices.rearranged(partial(np.expand_dims, axis=tuple(range(-1 - len(shape), -1))))
    columns = [rows[..., column] for column in range(len(axes))]
    picked = dict(zip(axes, indexing.subscript(op, frame, tuple([shape[at] for at in axes]), columns), strict=True))
    return tuple([picked.get(axis, whole) for axis, whole in enumerate(np.indices(shape, sparse=True))])


def _slices_shape(indices: Shape, shape: Shape, axes: Shape, rank: int) -> list[int]:
    full = [*indices[:-1], *[1 if axis in axes else size for axis, size in enumerate(shape)]]
    return (
        full if len(full) == rank else [*indices[:-1], *[size for axis, size in enumerate(shape) if axis not in axes]]
    )


@evaluates("tensor.gather")
def gather(op: tensor.Gather, frame: Frame, source: Array, indices: Array) -> Array:
    slices = source[_selection(op, frame, source.shape, op.axes, indices)]
    return slices.reshape(_slices_shape(indices.shape, source.shape, op.axes, op.result.type.rank))


@evaluates("tensor.scatter")
def scatter(op: tensor.Scatter, frame: Frame, source: Array, dest: Array, indices: Array) -> Array:
    key, axes = _selection(op, frame, dest.shape, op.axes, indices), op.axes
    require_equal(op, "source", source.shape, _slices_shape(indices.shape, dest.shape, axes, len(source.shape)))
    rows = indices.data.reshape(-1, len(axes))
    if len(np.unique(rows, axis=0)) < len(rows):
        raise UndefinedBehaviour(op, "has indices that are not unique")
    result = dest.copy()
    result[key] = source.reshape(np.broadcast_shapes(*[part.shape for part in key]))
    return result.settled()
