"""Bitcasts, barriers, and a dispatch's loads and stores."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from pyopt.dialects import iree_tensor_ext as ext
from pyopt.families.sized import Sized
from pyopt.interpreter import indexing
from pyopt.interpreter.errors import UndefinedBehaviour, Unsupported, require_equal
from pyopt.interpreter.machine import Frame, evaluates
from pyopt.interpreter.numbers import Complexes, Data, Floats, Integers, format_of
from pyopt.interpreter.values import Array, Shape
from pyopt.ir.core import Op, Value
from pyopt.ir.types import Type, bit_width


class Binding:
    """What a dispatch tensor holds. Each store replaces the contents, so that earlier loads keep theirs."""

    def __init__(self, contents: Array) -> None:
        self.contents = contents


def stated_shape(op: Sized, frame: Frame, value: Value) -> list[int]:
    return frame.sizes(op, op.sizes_of(value) or ())


def require_stated_sizes(op: Sized, frame: Frame, value: Value, shape: Shape) -> None:
    require_equal(op, "the tensor", shape, stated_shape(op, frame, value))


@evaluates(ext.ComputeBarrierStart, ext.ComputeBarrierEnd)
def first_operand(op: Sized, frame: Frame, source: Array, *_: Any) -> Array:
    require_stated_sizes(op, frame, op.operands[0], source.shape)
    return source


def reshaped(op: Op, source: Array, shape: Sequence[int]) -> Array:
    have, want = math.prod(source.shape), math.prod(shape)
    if have != want:
        raise UndefinedBehaviour(op, f"cannot reshape {list(source.shape)} to {list(shape)}", [(have, want)])
    return source.reshape(shape)


def _scalar_format(type: Type) -> Integers | Floats:
    format = format_of(type)
    format = format.part if isinstance(format, Complexes) else format
    if not isinstance(format, (Integers, Floats)) or format.dtype == object:
        raise Unsupported(f"a bitcast of '{type}' cannot be executed")
    return format


def _to_bits(data: Data, type: Type) -> Data:
    """Every bit in memory order: each element's lowest comes first."""
    is_complex = data.dtype.kind == "c"
    words = _scalar_format(type).to_bits(np.stack([data.real, data.imag], -1) if is_complex else data).ravel()
    octets = words.view(np.uint8).reshape(-1, words.itemsize)
    return np.unpackbits(octets, 1, bit_width(type.element) // (2 if is_complex else 1), "little").ravel()


def _from_bits(bits: Data, type: Type) -> Data:
    whole, format = format_of(type), _scalar_format(type)
    width = bit_width(type.element) // (2 if isinstance(whole, Complexes) else 1)
    octets = np.packbits(bits.reshape(-1, width), 1, "little")
    size = 1 << (octets.shape[1] - 1).bit_length()
    scalars = format.from_bits(np.pad(octets, [(0, 0), (0, size - octets.shape[1])]).view(f"<u{size}").ravel())
    return whole.join(scalars[::2], scalars[1::2]) if isinstance(whole, Complexes) else scalars


@evaluates(ext.Bitcast)
def bitcast(op: ext.Bitcasting, frame: Frame, source: Array, *_: Array) -> Array:
    old, new, shape = op.source.type, op.output.type, stated_shape(op, frame, op.output)
    old_width, new_width = bit_width(old.element), bit_width(new.element)
    have, want = source.data.size * old_width, math.prod(shape) * new_width
    if have != want:
        raise UndefinedBehaviour(op, f"cannot turn {have} bits into {want}", [(have, want)])
    undefined = None if source.undefined is None else source.undefined.repeat(old_width).reshape(-1, new_width).any(1)
    return Array(_from_bits(_to_bits(source.data, old), new), undefined).reshape(shape)


def _window(op: ext.Access, frame: Frame, shape: Shape, part: Type) -> tuple[Any, list[int], list[int]]:
    """The key of the window, its sizes, and those of them that the loaded or stored tensor has."""
    if not op.static_sizes:
        return ..., list(shape), list(shape)
    window = indexing.Slice(op, frame, shape)
    return window.key, window.sizes, [window.sizes[axis] for axis in indexing.kept_axes(op.mixed_sizes, part.shape)]


@evaluates(ext.Load)
def load(op: ext.Load, frame: Frame, binding: Binding, *_: Array) -> Array:
    """The body may see a tensor under another shape than its caller does."""
    contents = reshaped(op, binding.contents, stated_shape(op, frame, op.source))
    key, _sizes, kept = _window(op, frame, contents.shape, op.output.type)
    return reshaped(op, contents[key], kept).settled()


@evaluates(ext.Store)
def store(op: ext.Store, frame: Frame, value: Array, binding: Binding, *_: Array) -> None:
    contents = reshaped(op, binding.contents, stated_shape(op, frame, op.target)).copy()
    key, sizes, kept = _window(op, frame, contents.shape, op.value.type)
    require_equal(op, "the stored tensor", value.shape, kept)
    contents[key] = reshaped(op, value, sizes)
    binding.contents = contents.settled()


@evaluates(ext.WorkloadOrdinal, lanewise=True)
def ordinal(op: Op, frame: Frame, value: Array) -> Array:
    return value


@evaluates(ext.CountFromSlice, ext.SplitCount)
def workgroup_count(op: Op, frame: Frame, *_: Array) -> list[Array]:
    """Until code generation divides the work, one workgroup does all of it."""
    return [Array.index(1)] * 3
