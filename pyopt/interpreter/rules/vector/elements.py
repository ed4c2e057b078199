"""Ops that only move lanes."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from pyopt.dialects import vector
from pyopt.interpreter.errors import UndefinedBehaviour, Unsupported, require_equal
from pyopt.interpreter.machine import Frame, evaluates
from pyopt.interpreter.numbers import Floats, Integers, format_of
from pyopt.interpreter.values import VSCALE, Array, check_size, concatenate, running_shape
from pyopt.ir.core import Op, Value
from pyopt.ir.mixed import Mixed
from pyopt.ir.types import Type, bit_width


def _poison(type: Type) -> Array:
    return Array.uninitialised(running_shape(type), type)


def _position(frame: Frame, position: Sequence[Mixed], whole: Array) -> tuple[int, ...] | None:
    """None if an index is poison or out of bounds, which makes the result poison."""
    indices = [Array.index(item) if isinstance(item, int) else frame[item] for item in position]
    if all(not index.mask and 0 <= index.data < size for index, size in zip(indices, whole.shape, strict=False)):
        return tuple([int(index.data) for index in indices])
    return None


def _replaced(whole: Array, key: object, part: Array) -> Array:
    result = whole.copy()
    result[key] = part
    return result.settled()


@evaluates(vector.Extract)
def extract(op: vector.Extract, frame: Frame, source: Array, *_: Array) -> Array:
    key, type = _position(frame, op.position, source), op.result.type
    return _poison(type) if key is None else source[key].reshape(running_shape(type)).settled()


@evaluates(vector.Insert)
def insert(op: vector.Insert, frame: Frame, value: Array, dest: Array, *_: Array) -> Array:
    require_equal(op, "the inserted value", value.shape, dest.shape[len(op.position) :])
    key = _position(frame, op.position, dest)
    return _poison(op.result.type) if key is None else _replaced(dest, key, value)


def _subvector(op: Op, position: int, part: Value, whole: Array) -> slice:
    (size,) = running_shape(part.type)
    start = position * (size // part.type.shape[0])
    if not 0 <= start <= whole.shape[0] - size:
        raise UndefinedBehaviour(op, f"has {size} lanes at {start}, which do not fit in {whole.shape[0]}")
    return slice(start, start + size)


@evaluates(vector.ScalableExtract)
def scalable_extract(op: vector.ScalableExtract, frame: Frame, source: Array) -> Array:
    return source[_subvector(op, op.pos.value, op.result, source)]


@evaluates(vector.ScalableInsert)
def scalable_insert(op: vector.ScalableInsert, frame: Frame, value: Array, dest: Array) -> Array:
    return _replaced(dest, _subvector(op, op.pos.value, op.value, dest), value)


def _window(offsets: Sequence[int], sizes: Sequence[int]) -> tuple[slice, ...]:
    return tuple([slice(offset, offset + size) for offset, size in zip(offsets, sizes, strict=False)])


@evaluates(vector.ExtractStridedSlice)
def extract_strided_slice(op: vector.ExtractStridedSlice, frame: Frame, source: Array) -> Array:
    return source[_window(op.start, running_shape(op.result.type))].settled()


@evaluates(vector.InsertStridedSlice)
def insert_strided_slice(op: vector.InsertStridedSlice, frame: Frame, value: Array, dest: Array) -> Array:
    leading = len(dest.shape) - len(value.shape)
    return _replaced(dest, op.start[:leading] + _window(op.start[leading:], value.shape), value)


@evaluates(vector.ToElements)
def to_elements(op: Op, frame: Frame, source: Array) -> list[Array]:
    lanes = source.reshape([-1])
    return [lanes[position].settled() for position in range(len(op.results))]


@evaluates(vector.FromElements)
def from_elements(op: Op, frame: Frame, *elements: Array) -> Array:
    return concatenate([element.reshape([1]) for element in elements]).reshape(op.result.type.shape)


@evaluates(vector.Broadcast)
def broadcast(op: Op, frame: Frame, source: Array) -> Array:
    return source.broadcast(running_shape(op.result.type))


@evaluates(vector.ShapeCast)
def shape_cast(op: Op, frame: Frame, source: Array) -> Array:
    return source.reshape(running_shape(op.result.type))


@evaluates(vector.Transpose)
def transpose(op: vector.Transpose, frame: Frame, source: Array) -> Array:
    return source.transpose(op.permutation)


@evaluates(vector.Shuffle)
def shuffle(op: vector.Shuffle, frame: Frame, *sources: Array) -> Array:
    """A row of poison goes last, where the poison index -1 finds it."""
    row = sources[0].shape[1:]
    rows = [source.reshape([-1, *row]) for source in sources] + [Array.uninitialised([1, *row], op.result.type)]
    return concatenate(rows)[list(op.mask)].settled()


@evaluates(vector.Interleave)
def interleave(op: Op, frame: Frame, *sources: Array) -> Array:
    pairs = concatenate([source[..., np.newaxis] for source in sources], axis=-1)
    return pairs.reshape(running_shape(op.result.type))


@evaluates(vector.Deinterleave)
def deinterleave(op: Op, frame: Frame, source: Array) -> list[Array]:
    return [source[..., 0::2], source[..., 1::2]]


@evaluates(vector.BitCast)
def bitcast(op: Op, frame: Frame, source: Array) -> Array:
    """Little-endian: the first lane holds the lowest bits. A lane is undefined if any of its bits is."""
    types = op.operands[0].type, op.result.type
    (old, new), (old_width, new_width) = map(format_of, types), [bit_width(type.element) for type in types]
    if not (isinstance(old, (Integers, Floats)) and isinstance(new, (Integers, Floats))):
        raise Unsupported(f"a bitcast of '{types[0]}' cannot be executed")
    holder = np.uint64 if max(old_width, new_width) <= 64 else object
    words = old.to_bits(source.data.reshape(-1, 1)).astype(holder)
    bits = (words >> np.arange(old_width).astype(holder) & 1).reshape(-1, new_width)
    data = new.from_bits((bits << np.arange(new_width).astype(holder)).sum(axis=1))
    undefined = np.repeat(source.mask, old_width).reshape(-1, new_width).any(axis=1)
    return Array(data, undefined).reshape(running_shape(op.result.type)).settled()


@evaluates(vector.Step)
def step(op: Op, frame: Frame) -> Array:
    shape = running_shape(op.result.type)
    check_size(shape)
    return Array(np.arange(shape[0], dtype=np.int64))


@evaluates(vector.VScale, lanewise=True)
def vscale(op: Op, frame: Frame) -> Array:
    return Array.index(VSCALE)
