"""Buffers: allocation, access and views."""

from __future__ import annotations

import math
from typing import Any

from pyopt.dialects.arith import CmpI
from pyopt.dialects.memref import Store, View
from pyopt.families.reshaping import Collapse, Expand
from pyopt.families.slicing import SlicingOp
from pyopt.interpreter import indexing
from pyopt.interpreter.errors import UndefinedBehaviour, Unsupported, require_equal
from pyopt.interpreter.indexing import readable, writable
from pyopt.interpreter.machine import Frame, evaluates
from pyopt.interpreter.overlays import Overlay
from pyopt.interpreter.rules import arith
from pyopt.interpreter.values import Array, Buffer, constant, row_major_strides
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import StridedLayout
from pyopt.ir.core import Op
from pyopt.ir.elements import ElementsAttr
from pyopt.ir.types import DYNAMIC

evaluates("memref.dim", lanewise=True)(indexing.dim)
evaluates("memref.rank", lanewise=True)(indexing.rank)


def on_heap(op: Op, frame: Frame, buffer: Buffer) -> Buffer:
    """Record that the program has to free or return this new buffer."""
    frame.machine.unfreed[buffer.allocation.address] = op
    return buffer


@evaluates("memref.alloc")
def alloc(op: Op, frame: Frame, *_: Array) -> Buffer:
    return on_heap(op, frame, Buffer.allocate(indexing.allocated_shape(op, frame), op.result.type))


@evaluates("memref.alloca")
def alloca(op: Op, frame: Frame, *_: Array) -> Buffer:
    buffer = Buffer.allocate(indexing.allocated_shape(op, frame), op.result.type)
    buffer.allocation.can_be_freed = False
    return buffer


@evaluates("memref.dealloc")
def dealloc(op: Op, frame: Frame, buffer: Buffer) -> None:
    whole = buffer.allocation.whole
    if whole.freer:
        raise UndefinedBehaviour(op, "frees a buffer twice").note("it was first freed here", whole.freer.place())
    if not whole.can_be_freed:
        raise UndefinedBehaviour(op, "frees a global, or a buffer on the stack")
    whole.freer = op
    frame.machine.unfreed.pop(whole.address, None)


@evaluates("memref.realloc")
def realloc(op: Op, frame: Frame, source: Buffer, *_: Array) -> Buffer:
    result = Buffer.allocate(indexing.allocated_shape(op, frame, first=1), op.result.type)
    common = slice(min(source.shape[0], result.shape[0]))
    result.window[common] = readable(op, source)[common]
    dealloc(op, frame, source)
    return on_heap(op, frame, result)


@evaluates("memref.alloca_scope")
def alloca_scope(op: Op, frame: Frame) -> list[Any]:
    return frame.run_region(op.regions[0])


@evaluates("memref.get_global")
def get_global(op: Op, frame: Frame) -> Any:
    machine = frame.machine
    definition = machine.symbols.lookup(op, op.attributes["name"])
    assert definition is not None
    if definition not in machine.globals:
        initial, type = definition.attributes.get("initial_value"), op.result.type
        if initial is None:
            raise Unsupported("the contents of an external global are not known")
        buffer = machine.globals[definition] = Buffer.allocate(type.shape, type)
        if isinstance(initial, ElementsAttr):
            buffer.window[...] = constant(initial, initial.type)
        buffer.allocation.is_constant = "constant" in definition.attributes
        buffer.allocation.can_be_freed = False
    return machine.globals[definition]


@evaluates("memref.load", lanewise=True)
def load(op: Op, frame: Frame, buffer: Buffer, *indices: Array) -> Array:
    return indexing.gather(op, frame, readable(op, buffer), indices).settled()


@evaluates("memref.store")
def store(op: Op, frame: Frame, element: Array, buffer: Buffer, *indices: Array) -> None:
    writable(op, buffer)[indexing.subscript(op, frame, buffer.shape, indices)] = element


@evaluates("memref.atomic_rmw")
def atomic_rmw(op: Op, frame: Frame, element: Array, buffer: Buffer, *indices: Array) -> Array:
    old = load(op, frame, buffer, *indices)
    store(op, frame, arith.accumulate(op.attributes["kind"], op.result.type, old, element), buffer, *indices)
    return old


@evaluates("memref.generic_atomic_rmw")
def generic_atomic_rmw(op: Op, frame: Frame, buffer: Buffer, *indices: Array) -> Array:
    old = load(op, frame, buffer, *indices)
    store(op, frame, frame.run_block(op.body, [old])[0], buffer, *indices)
    return old


@evaluates("memref.copy")
def copy(op: Op, frame: Frame, source: Array | Buffer, target: Buffer) -> None:
    require_equal(op, "target", target.shape, source.shape)
    writable(op, target)[...] = readable(op, source)


@evaluates("memref.prefetch")
def prefetch(op: Op, frame: Frame, *_: object) -> None:
    """A hint, with no effect on values."""


@evaluates("memref.assume_alignment", "memref.distinct_objects", "memref.memory_space_cast")
def unchanged(op: Op, frame: Frame, *buffers: Buffer) -> list[Buffer]:
    return list(buffers)


@evaluates("memref.cast")
def cast(op: Op, frame: Frame, source: Buffer) -> Buffer:
    layout = getattr(op.result.type, "layout", None)
    if isinstance(layout, StridedLayout) and 0 not in source.shape:
        moving = zip(source.strides, layout.strides, source.shape, strict=False)
        pairs = [(source.offset, layout.offset), *[(found, stated) for found, stated, size in moving if size > 1]]
        if conflicts := [(found, stated) for found, stated in pairs if stated not in (found, DYNAMIC)]:
            found = f"offset {source.offset} and strides {list(source.strides)}"
            raise UndefinedBehaviour(op, f"source has {found}, which '{op.result.type}' does not allow", conflicts)
    return source


@evaluates("memref.subview")
def subview(op: SlicingOp, frame: Frame, source: Buffer, *_: Array) -> Buffer:
    part = indexing.Slice(op, frame, source.shape)
    offset = source.offset + sum([start * stride for start, stride in zip(part.offsets, source.strides, strict=True)])
    kept = indexing.kept_axes(op.mixed_sizes, op.result.type.shape)
    strides = [source.strides[axis] * part.strides[axis] for axis in kept]
    return Buffer(source.allocation, offset, [part.sizes[axis] for axis in kept], strides)


@evaluates("memref.reinterpret_cast")
def reinterpret_cast(op: SlicingOp, frame: Frame, source: Buffer, *_: Array) -> Buffer:
    (offset,) = frame.integers(op, op.mixed_offsets)
    return Buffer(source.allocation, offset, frame.sizes(op, op.mixed_sizes), frame.integers(op, op.mixed_strides))


@evaluates("memref.extract_strided_metadata")
def extract_strided_metadata(op: Op, frame: Frame, source: Buffer) -> list[Any]:
    return [Buffer(source.allocation, 0, (), ()), *map(Array.index, (source.offset, *source.shape, *source.strides))]


@evaluates("memref.extract_aligned_pointer_as_index")
def aligned_pointer(op: Op, frame: Frame, source: Buffer) -> Array:
    """Addresses differ from run to run, so a program may only compare them, or store them to do so later."""
    if not all(isinstance(user, (CmpI, Store)) for user in op.result.users):
        raise Unsupported("arithmetic on the address of a buffer cannot be executed")
    allocation = source.allocation
    return Array.index(allocation.whole.address + (allocation.bytes.start if isinstance(allocation, Overlay) else 0))


@evaluates("memref.view")
def view(op: View, frame: Frame, source: Buffer, *_: Array) -> Buffer:
    shift, shape, outer = frame.integer(op, op.byte_shift), frame.sizes(op, op.mixed_sizes), source.allocation
    start = source.offset + shift + (outer.bytes.start if isinstance(outer, Overlay) else 0)
    overlay = Overlay(outer.whole, start, math.prod(shape), op.view.type)
    end = shift + overlay.bytes.stop - start
    if shift < 0 or end > source.shape[0]:
        message = f"views bytes {shift} to {end}, but its source has {source.shape[0]}"
        raise UndefinedBehaviour(op, message, [(shift, 0) if shift < 0 else (source.shape[0], end)])
    return Buffer(overlay, 0, shape, row_major_strides(shape))


@evaluates("memref.transpose")
def transpose(op: Op, frame: Frame, source: Buffer) -> Buffer:
    permutation = op.attributes["permutation"]
    assert isinstance(permutation, AffineMap)
    order = permutation.bare_dims
    return Buffer(
        source.allocation, source.offset, [source.shape[at] for at in order], [source.strides[at] for at in order]
    )


@evaluates("memref.expand_shape")
def expand_shape(op: Expand, frame: Frame, source: Buffer, *_: Array) -> Buffer:
    shape, strides = indexing.expanded_shape(op, frame, source.shape), []
    for group, stride in zip(op.groups, source.strides, strict=True):
        strides += [stride * step for step in row_major_strides([shape[axis] for axis in group])]
    return Buffer(source.allocation, source.offset, shape, strides or [1] * len(shape))


@evaluates("memref.collapse_shape")
def collapse_shape(op: Collapse, frame: Frame, source: Buffer) -> Buffer:
    strides = []
    for group in op.groups:
        moving = [axis for axis in group if source.shape[axis] != 1] or [group[-1]]
        strides.append(source.strides[moving[-1]])
        contiguous = [strides[-1] * step for step in row_major_strides([source.shape[axis] for axis in moving])]
        if math.prod(source.shape) and contiguous != [source.strides[axis] for axis in moving]:
            raise UndefinedBehaviour(op, f"collapses dimensions {list(group)}, which are not contiguous")
    return Buffer(source.allocation, source.offset, indexing.collapsed_shape(op, source.shape), strides)


@evaluates("memref.reshape")
def reshape(op: Op, frame: Frame, source: Buffer, sizes: Buffer) -> Buffer:
    shape = indexing.reshaped_shape(op, frame, source.shape, readable(op, sizes))
    return Buffer(source.allocation, source.offset, shape, row_major_strides(shape))
