"""The ops between tensors and buffers. Each takes a copy, since a tensor never changes."""

from __future__ import annotations

from pyopt.dialects.bufferization import Dealloc
from pyopt.interpreter import indexing
from pyopt.interpreter.errors import require_equal
from pyopt.interpreter.machine import Frame, evaluates
from pyopt.interpreter.rules import memref
from pyopt.interpreter.values import Array, Buffer
from pyopt.ir.core import Op


@evaluates("bufferization.alloc_tensor")
def alloc_tensor(op: Op, frame: Frame, *operands: Array) -> Array:
    sizes, copies, _ = op.segments
    return operands[sizes] if copies else Array.uninitialised(indexing.allocated_shape(op, frame), op.result.type)


@evaluates("bufferization.dealloc_tensor")
def dealloc_tensor(op: Op, frame: Frame, tensor: Array) -> None:
    """A hint, with no effect on values."""


@evaluates("bufferization.to_tensor")
def to_tensor(op: Op, frame: Frame, buffer: Buffer) -> Array:
    return indexing.readable(op, buffer).copy().settled()


@evaluates("bufferization.to_buffer")
def to_buffer(op: Op, frame: Frame, source: Array | Buffer) -> Buffer:
    return Buffer.holding(indexing.readable(op, source), op.result.type)


@evaluates("bufferization.clone")
def clone(op: Op, frame: Frame, source: Buffer) -> Buffer:
    return memref.on_heap(op, frame, to_buffer(op, frame, source))


@evaluates("bufferization.dealloc")
def dealloc(op: Dealloc, frame: Frame, *_: Array | Buffer) -> list[Array]:
    """An allocation is freed once, however often it is listed."""
    listed = zip(op.memrefs, frame.integers(op, op.conditions), strict=True)
    due = {frame[value].allocation.whole: frame[value] for value, is_owned in listed if is_owned}
    retained = [frame[value].allocation.whole for value in op.retained]
    for allocation, buffer in due.items():
        if allocation not in retained:
            memref.dealloc(op, frame, buffer)
    return [Array(allocation in due) for allocation in retained]


@evaluates("bufferization.materialize_in_destination")
def materialize_in_destination(op: Op, frame: Frame, source: Array, dest: Array | Buffer) -> Array:
    require_equal(op, "destination", dest.shape, source.shape)
    if isinstance(dest, Buffer):
        memref.copy(op, frame, source, dest)
    return source
