"""Transfers, loads, stores, gathers and scatters. A lane that is masked off touches nothing, wherever it points."""

from __future__ import annotations

import math
from collections.abc import Container, Sequence
from typing import Any

import numpy as np

from pyopt.dialects import vector
from pyopt.interpreter import indexing
from pyopt.interpreter.errors import UndefinedBehaviour, Unsupported
from pyopt.interpreter.indexing import readable, subscript, writable
from pyopt.interpreter.machine import Frame, evaluates
from pyopt.interpreter.numbers import Data, format_of
from pyopt.interpreter.pointwise import signed
from pyopt.interpreter.rules.vector.masks import enclosing_mask, enclosing_passthru
from pyopt.interpreter.values import (
    Allocation,
    Array,
    Buffer,
    Shape,
    check_size,
    choose,
    row_major_strides,
    running_shape,
)
from pyopt.ir.core import Op
from pyopt.ir.types import VectorType


def _active_lanes(op: Op, frame: Frame, shape: Shape, *masks: Array | None) -> Data:
    """Those that every mask sets. A mask has the shape's lanes, in its order."""
    check_size(shape)
    active = np.ones(shape, bool)
    for mask in filter(None, masks):
        frame.forbid(op, mask.undefined, "has a mask that is uninitialised or poison")
        active &= mask.data.reshape(shape)
    return active


class Box:
    """The elements from `op.indices` on, as far as they lie inside the base. `shape` has the base's rank.

    Lanes may run past the end of the `guarded` axes, and are then left out. No other active lane may lie outside.
    """

    def __init__(
        self, op: vector.Access, frame: Frame, shape: Shape, masks: Sequence[Array | None], guarded: Container[int] = ()
    ) -> None:
        if isinstance(op.base.type.element, VectorType):
            raise Unsupported(f"'{op.name}' cannot be executed on elements that are vectors")
        self.shape = shape
        active = _active_lanes(op, frame, shape, *masks)
        axes = list(zip(frame.integers(op, op.indices), shape, frame[op.base].shape, strict=True))
        for axis, (start, _, extent) in enumerate(axes):
            if axis in guarded:
                np.moveaxis(active, axis, 0)[max(extent - start, 0) :] = False
        lanes, elements = [], []
        for axis, (start, size, extent) in enumerate(axes):
            if not 0 <= start <= extent - size and active.any():
                reached = np.nonzero(active)[axis]
                for index in start + int(reached.min()), start + int(reached.max()):
                    if not 0 <= index < extent:
                        message = f"index {index} is out of bounds for dimension {axis} of size {extent}"
                        raise UndefinedBehaviour(op, message, [(extent, index + 1)])
            low = min(max(-start, 0), size)
            high = min(max(extent - start, low), size)
            lanes.append(slice(low, high))
            elements.append(slice(start + low, start + high))
        self.lanes: tuple[Any, ...] = (*lanes, ...)
        self.elements = (*elements, ...)
        self.active = Array(active[self.lanes])

    def read(self, source: Array, otherwise: Array) -> Array:
        result = otherwise.broadcast(self.shape).copy()
        result[self.lanes] = choose(self.active, source[self.elements], result[self.lanes])
        return result.settled()

    def write(self, target: Array, value: Array) -> None:
        target[self.elements] = choose(self.active, value.reshape(self.shape)[self.lanes], target[self.elements])


def _destination(op: Op, base: Array | Buffer) -> Array:
    return base.copy() if isinstance(base, Array) else writable(op, base)


def _transferred_box(op: vector.Transfer, frame: Frame) -> Box:
    """A transfer's mask follows the order of the base's axes, not the vector's."""
    dims = op.permutation_map.result_dims
    sizes = dict(zip(dims, running_shape(op.vector.type), strict=True))
    shape = tuple([sizes.get(axis, 1) for axis in range(op.base.type.rank)])
    guarded = [dim for dim, is_inside in zip(dims, op.axes_in_bounds, strict=True) if dim is not None and not is_inside]
    return Box(op, frame, shape, [frame[op.mask] if op.mask else None, enclosing_mask(op, frame)], guarded)


def _in_vector_order(op: vector.Transfer, box: Array) -> Array:
    map = op.permutation_map
    unused = [axis for axis in range(map.dim_count) if axis not in map.bare_dims]
    sizes = [1 if dim is None else box.shape[dim] for dim in map.result_dims]
    return box.transpose([*map.bare_dims, *unused]).reshape(sizes).broadcast(running_shape(op.vector.type))


@evaluates(vector.TransferRead)
def transfer_read(op: vector.TransferRead, frame: Frame, base: Array | Buffer, *_: Array) -> Array:
    box = _transferred_box(op, frame)
    result = _in_vector_order(op, box.read(readable(op, base), frame[op.padding]))
    mask, passthru = enclosing_mask(op, frame), enclosing_passthru(op, frame)
    if mask is None or passthru is None:
        return result
    return choose(_in_vector_order(op, mask.reshape(box.shape)), result, passthru)


@evaluates(vector.TransferWrite)
def transfer_write(op: vector.TransferWrite, frame: Frame, value: Array, base: Array | Buffer, *_: Array) -> Array:
    target = _destination(op, base)
    _transferred_box(op, frame).write(target, value.transpose(np.argsort(op.permutation_map.bare_dims).tolist()))
    return target.settled()


def _minor_shape(op: vector.Access) -> Shape:
    """The vector's shape, along the last axes of the base."""
    shape, rank = running_shape(op.vector.type), op.base.type.rank
    if any(size != 1 for size in shape[: max(len(shape) - rank, 0)]):
        raise Unsupported(f"'{op.name}' cannot be executed on a memref of lower rank than its vector")
    return ((1,) * rank + shape)[len(shape) :]


@evaluates(vector.Load)
def load(op: vector.Load, frame: Frame, base: Buffer, *indices: Array) -> Array:
    """Nothing may be assumed of lanes past the end."""
    if isinstance(op.base.type.element, VectorType):
        return indexing.gather(op, frame, readable(op, base), indices).settled()
    box, type = Box(op, frame, _minor_shape(op), [], guarded=range(len(base.shape))), op.result.type
    return box.read(readable(op, base), Array.uninitialised((), type)).reshape(running_shape(type))


@evaluates(vector.Store)
def store(op: vector.Store, frame: Frame, value: Array, base: Buffer, *indices: Array) -> None:
    if isinstance(op.base.type.element, VectorType):
        writable(op, base)[subscript(op, frame, base.shape, indices)] = value
    else:
        Box(op, frame, _minor_shape(op), []).write(writable(op, base), value)


@evaluates(vector.MaskedLoad)
def masked_load(op: vector.MaskedLoad, frame: Frame, base: Buffer, *_: Array) -> Array:
    box, otherwise = Box(op, frame, _minor_shape(op), [frame[op.mask]]), frame[op.pass_thru]
    return box.read(readable(op, base), otherwise.reshape(box.shape)).reshape(otherwise.shape)


@evaluates(vector.MaskedStore)
def masked_store(op: vector.MaskedStore, frame: Frame, base: Buffer, *_: Array) -> None:
    Box(op, frame, _minor_shape(op), [frame[op.mask]]).write(writable(op, base), frame[op.vector])


def _addresses(op: vector.Access, frame: Frame, distances: Data) -> tuple[Data, ...]:
    """The elements at these distances from `op.indices`. A distance runs on from the end of a row into the next."""
    base = frame[op.base]
    starts, strides = frame.integers(op, op.indices), row_major_strides(base.shape)
    if isinstance(base, Buffer) and base.strides != strides:
        strides = base.strides
    remaining = distances.astype(np.int64) + np.dot(np.array(starts, np.int64), np.array(strides, np.int64))
    key: list[Any] = [None] * len(strides)
    outside = np.zeros(remaining.shape, bool)
    for axis in sorted(range(len(strides)), key=lambda axis: -strides[axis]):
        key[axis] = remaining // (strides[axis] or 1) if base.shape[axis] != 1 else np.zeros_like(remaining)
        remaining = remaining - key[axis] * strides[axis]
        outside |= (key[axis] < 0) | (key[axis] >= base.shape[axis])
    if (outside := outside | (remaining != 0)).any():
        distance = int(distances[outside][0])
        raise UndefinedBehaviour(op, f"offset {distance} from {starts} is out of bounds for shape {list(base.shape)}")
    return tuple(key)


def _indexed(op: vector.Indexed, frame: Frame, *masks: Array | None) -> tuple[Data, tuple[Data, ...]]:
    """The active lanes, and the elements that they name."""
    distances = frame[op.index_vector]
    active = _active_lanes(op, frame, distances.shape, frame[op.mask], *masks)
    frame.forbid(op, distances.mask & active, "has an index that is uninitialised or poison")
    return active, _addresses(op, frame, signed(distances.data, op.index_vector.type)[active])


@evaluates(vector.Gather)
def gather(op: vector.Gather, frame: Frame, base: Array | Buffer, *_: Array) -> Array:
    """Under `vector.mask`, the lanes that it clears are its passthru, or zero."""
    result: Array = frame[op.pass_thru].copy()
    mask = enclosing_mask(op, frame)
    active, elements = _indexed(op, frame, mask)
    result[active] = readable(op, base)[elements]
    if mask is not None:
        result = choose(mask, result, enclosing_passthru(op, frame) or Array(format_of(op.result.type).fit(0)))
    return result.settled()


def _store_each(target: Array, elements: tuple[Data, ...], values: Array) -> None:
    """Of several lanes that name one element, the last counts."""
    if values.shape[0]:
        target[elements] = values if elements else values[-1]


@evaluates(vector.Scatter)
def scatter(op: vector.Scatter, frame: Frame, base: Array | Buffer, *_: Array) -> Array:
    target, (active, elements) = _destination(op, base), _indexed(op, frame)
    _store_each(target, elements, frame[op.vector][active])
    return target


def _packed(op: vector.ExpandLoad | vector.CompressStore, frame: Frame) -> tuple[Data, tuple[Data, ...]]:
    """The active lanes, and as many consecutive elements."""
    shape = running_shape(op.vector.type)
    if len(shape) != 1:
        raise Unsupported(f"'{op.name}' can be executed only on a vector of rank 1")
    active = _active_lanes(op, frame, shape, frame[op.mask])
    return active, _addresses(op, frame, np.arange(active.sum()))


@evaluates(vector.ExpandLoad)
def expand_load(op: vector.ExpandLoad, frame: Frame, base: Buffer, *_: Array) -> Array:
    result: Array = frame[op.pass_thru].copy()
    active, elements = _packed(op, frame)
    result[active] = readable(op, base)[elements]
    return result.settled()


@evaluates(vector.CompressStore)
def compress_store(op: vector.CompressStore, frame: Frame, base: Buffer, *_: Array) -> None:
    active, elements = _packed(op, frame)
    _store_each(writable(op, base), elements, frame[op.vector][active])


class _Regrouped(Allocation):
    """The same memory as another allocation, in cells of another shape."""

    def __init__(self, original: Allocation, cells: Array) -> None:
        self.original, self.cells = original, cells

    def __getattr__(self, name: str) -> Any:
        return getattr(self.original, name)


@evaluates(vector.TypeCast)
def type_cast(op: vector.TypeCast, frame: Frame, source: Buffer) -> Buffer:
    type = op.result.type
    if running_shape(type.element) != type.element.shape:
        raise Unsupported("a cast to scalable elements cannot be executed")
    cells = readable(op, source).reshape([math.prod(type.shape), *type.element.shape])
    return Buffer(_Regrouped(source.allocation, cells), 0, type.shape, row_major_strides(type.shape))
