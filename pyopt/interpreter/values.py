"""What an SSA value holds while a program runs."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, reduce
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import as_strided

from pyopt.interpreter.errors import OverLimit, Unsupported
from pyopt.interpreter.numbers import Complexes, Data, Floats, format_of
from pyopt.interpreter.weights import missing_name, stand_in
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import POISON, ArrayAttr, Attribute, FloatAttr, IntegerAttr
from pyopt.ir.core import Op
from pyopt.ir.elements import DenseElements, ResourceElements, SparseElements, storage_bytes
from pyopt.ir.types import DYNAMIC, Type, VectorType

MAX_ELEMENTS = 1 << 30
VSCALE = 2
"""How many times its stated size a scalable axis has. 1 would hide code that forgets to scale."""
Shape = tuple[int, ...]
_ADDRESSES = itertools.count(1 << 34, 1 << 34)


def running_shape(type: Type) -> Shape:
    """The type's shape, with scalable axes at the size that they have here."""
    if isinstance(type, VectorType) and type.scalable:
        return tuple([size * VSCALE if axis in type.scalable else size for axis, size in enumerate(type.shape)])
    return type.shape


def check_size(shape: Sequence[int]) -> None:
    if math.prod([size or 1 for size in shape]) > MAX_ELEMENTS:
        raise OverLimit(f"shape {list(shape)} is too large to execute: the limit is {MAX_ELEMENTS} elements")


def either(masks: Iterable[Data | np.bool_ | None]) -> Data | None:
    """The union of masks, where None is the empty one."""
    present = [mask for mask in masks if mask is not None]
    return np.asarray(reduce(np.logical_or, present)) if present else None


class Array:
    """A scalar, vector or tensor. Arrays share memory, so only the maker of a `copy` may write to one.

    In a body that runs on whole arrays, a scalar has one axis for each loop, of size 1 where it does not vary.
    """

    __slots__ = ("data", "undefined")

    def __init__(self, data: Any, undefined: Any = None) -> None:
        self.data: Data = np.asarray(data)
        self.undefined: Data | None = None if undefined is None else np.asarray(undefined)
        """Marks the elements that are uninitialised or poison. None marks none."""
        if self.undefined is not None and self.undefined.shape != self.data.shape:
            self.data, self.undefined = np.broadcast_arrays(self.data, self.undefined)

    @staticmethod
    def index(number: int) -> Array:
        return Array(np.int64(number))

    @staticmethod
    def uninitialised(shape: Sequence[int], type: Type) -> Array:
        return Array(np.zeros((), format_of(type).dtype), True).broadcast(shape)

    @property
    def shape(self) -> Shape:
        return self.data.shape

    @property
    def mask(self) -> Data:
        """`undefined`, as an array even when nothing is."""
        return np.broadcast_to(False, self.shape) if self.undefined is None else self.undefined

    def rearranged(self, move: Callable[[Data], Any]) -> Array:
        """Move elements, and their marks with them."""
        data = np.asarray(move(self.data), self.data.dtype)
        return Array(data, None if self.undefined is None else move(self.undefined))

    def __getitem__(self, key: Any) -> Array:
        return self.rearranged(lambda data: data[key])

    def __setitem__(self, key: Any, value: Array) -> None:
        self.data[key] = value.data if value.shape else value.data[()]
        if self.undefined is None and value.undefined is not None:
            self.undefined = np.zeros(self.shape, bool)
        if self.undefined is not None:
            self.undefined[key] = False if value.undefined is None else value.undefined

    def broadcast(self, shape: Sequence[int]) -> Array:
        if self.shape == shape:
            return self
        check_size(shape)
        return self.rearranged(lambda data: np.broadcast_to(data, shape))

    def reshape(self, shape: Sequence[int]) -> Array:
        return self.rearranged(lambda data: data.reshape(shape))

    def transpose(self, axes: Sequence[int]) -> Array:
        return self.rearranged(lambda data: data.transpose(axes))

    def copy(self) -> Array:
        return self.rearranged(np.ndarray.copy)

    def settled(self) -> Array:
        """Without a mask that marks nothing, which later ops would carry along."""
        return self if self.undefined is None or self.undefined.any() else Array(self.data)


def choose(condition: Array, if_true: Array, if_false: Array) -> Array:
    """The side that is not chosen may be undefined."""
    undefined = condition.undefined
    if if_true.undefined is not None or if_false.undefined is not None:
        undefined = either([undefined, np.where(condition.data, if_true.mask, if_false.mask)])
    return Array(np.where(condition.data, if_true.data, if_false.data), undefined)


def concatenate(parts: Sequence[Array], axis: int = 0) -> Array:
    has_undefined = any(part.undefined is not None for part in parts)
    undefined = np.concatenate([part.mask for part in parts], axis) if has_undefined else None
    return Array(np.concatenate([part.data for part in parts], axis), undefined)


def row_major_strides(shape: Sequence[int]) -> Shape:
    return tuple([math.prod(shape[axis + 1 :]) for axis in range(len(shape))])


class Allocation:
    """The flat memory behind any number of buffers. Cells that are vectors have further axes, for their lanes."""

    def __init__(self, size: int, type: Type) -> None:
        shape = size, *running_shape(type.element)
        check_size(shape)
        self.cells = Array(np.zeros(shape, format_of(type.element).dtype), np.ones(shape, bool))
        self.address = next(_ADDRESSES)
        self.is_constant = False
        self.can_be_freed = True
        self.first_writer: Op | None = None
        self.freer: Op | None = None
        self.overlays_in_use: list[Allocation] = []
        """Parts of it, under other types, whose cells may be newer than its own."""

    @property
    def whole(self) -> Allocation:
        """What was allocated. It tells of freeing and writing for its overlays too."""
        return self

    def overlaps(self, other: Allocation) -> bool:
        return other.whole is self

    def refresh(self) -> None:
        """Bring the cells up to date."""
        overlays = self.whole.overlays_in_use
        for overlay in [overlay for overlay in overlays if self.overlaps(overlay)]:
            overlay.write_back()
            overlays.remove(overlay)

    def write_back(self) -> None:
        """Bring the whole up to date with this part of it."""


class Buffer:
    """A memref: a strided window on an allocation."""

    def __init__(self, allocation: Allocation, offset: int, shape: Sequence[int], strides: Sequence[int]) -> None:
        self.allocation = allocation
        self.offset = offset
        self.shape = tuple(shape)
        self.strides = tuple(strides)

    @staticmethod
    def allocate(shape: Sequence[int], type: Type) -> Buffer:
        """Uninitialised, with the strides and offset that the type's layout fixes."""
        layout = getattr(type, "layout", None)
        if isinstance(layout, AffineMap):
            from pyopt.dialects.memref.layout import is_strided, strided  # A program on tensors never loads memref.

            layout = strided(type) if is_strided(type) else layout
        fixed = getattr(layout, "strides", [DYNAMIC] * len(shape))
        offset = max(getattr(layout, "offset", 0), 0)
        strides, pairs = list(fixed), zip(shape, fixed, strict=True)
        span = 1 + sum([abs(stride) * max(size - 1, 0) for size, stride in pairs if stride != DYNAMIC])
        for axis in reversed(range(len(shape))):
            if fixed[axis] == DYNAMIC:
                strides[axis], span = span, span * shape[axis]
        buffer = Buffer(Allocation(offset + span, type), offset, shape, strides)
        if not buffer.fits:
            raise Unsupported(f"the layout of '{type}' cannot be executed")
        return buffer

    @staticmethod
    def holding(contents: Array, type: Type) -> Buffer:
        buffer = Buffer.allocate(contents.shape, type)
        buffer.window[...] = contents
        return buffer

    @cached_property
    def fits(self) -> bool:
        """Whether every element lies inside the allocation."""
        reaches = [stride * (size - 1) for size, stride in zip(self.shape, self.strides, strict=True)]
        lowest = self.offset + sum([reach for reach in reaches if reach < 0])
        highest = self.offset + sum([reach for reach in reaches if reach > 0])
        return 0 in self.shape or 0 <= lowest <= highest < self.allocation.cells.shape[0]

    @cached_property
    def window(self) -> Array:
        """The elements, to read or write in place. The buffer must fit."""

        def view(cells: Data) -> Data:
            strides = [step * cells.strides[0] for step in self.strides]
            return as_strided(cells[self.offset :], self.shape + cells.shape[1:], [*strides, *cells.strides[1:]])

        return self.allocation.cells.rearranged(view)

    def final_contents(self) -> Array:
        """What a caller finds in it after a run."""
        if self.fits and not self.allocation.whole.freer:
            self.allocation.refresh()
            return self.window
        return Array(np.zeros((), self.allocation.cells.data.dtype), True).broadcast(self.shape)


def constant(attribute: Attribute, type: Type) -> Array:
    format = format_of(type)
    if (name := missing_name(attribute)) is not None:
        shaped = attribute.value_type or type
        if not shaped.is_static:
            raise Unsupported(f"the weight '{name}' has no data, and no static shape for a stand-in")
        check_size(shaped.shape)
        return Array(stand_in(name, shaped))
    match attribute:
        case IntegerAttr(value):
            return Array(format.fit(value))
        case FloatAttr(bits) if isinstance(format, Floats):
            return Array(format.from_bits(bits))
        case ArrayAttr((FloatAttr(real), FloatAttr(imaginary))) if isinstance(format, Complexes):
            return Array(format.join(format.part.from_bits(real), format.part.from_bits(imaginary)))
        case DenseElements(stated, is_splat=True):
            return Array(format.decode(attribute.data).reshape(())).broadcast(running_shape(stated))
        case DenseElements(stated):
            return Array(format.decode(attribute.data).reshape(stated.shape))
        case ResourceElements(stated, resource):
            raw = resource.data
            if raw is None or len(raw) != attribute.count * storage_bytes(type.element):
                raise Unsupported(f"the data of resource '{resource.key}' has the wrong length")
            return Array(format.decode(raw).reshape(stated.shape))
        case SparseElements(stated, indices, values):
            dense = Array(np.zeros((), format.dtype)).broadcast(stated.shape).copy()
            if indices.count:
                positions = constant(indices, indices.type).data.reshape(-1, stated.rank)
                dense[tuple(positions.T)] = constant(values, values.type)
            return dense
    if attribute is POISON and type.has_rank and DYNAMIC not in type.shape:
        return Array.uninitialised(running_shape(type), type)
    raise Unsupported(f"this constant of type '{type}' cannot be executed")
