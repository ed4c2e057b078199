"""A buffer view is the tensor that it carries, or a buffer if the function writes to it. Nothing is asynchronous."""

from __future__ import annotations

from typing import Any

import numpy as np

from pyopt.dialects.hal import fences, tensors
from pyopt.interpreter import indexing
from pyopt.interpreter.errors import Unsupported, require_equal
from pyopt.interpreter.machine import Frame, evaluates
from pyopt.interpreter.rules import util
from pyopt.interpreter.rules.iree_tensor_ext import first_operand, require_stated_sizes
from pyopt.interpreter.values import Array, Buffer
from pyopt.ir.core import Op

evaluates(fences.GetDevice, fences.CreateFence, fences.JoinFences)(util.handle)
evaluates(tensors.Export, tensors.Transients)(first_operand)
evaluates(tensors.Rank)(indexing.rank)


@evaluates(tensors.Import)
def import_op(op: tensors.Import, frame: Frame, view: Array | Buffer, *_: Any) -> Array:
    if op.byte_offset is not None and frame.integer(op, op.byte_offset):
        raise Unsupported("an import at an offset cannot be executed")
    require_stated_sizes(op, frame, op.output, view.shape)
    return indexing.readable(op, view).copy().settled() if isinstance(view, Buffer) else view


@evaluates(tensors.Alias)
def alias(op: tensors.Alias, frame: Frame, source: Array, *_: Any) -> Array:
    storage = frame[op.storage]
    if not isinstance(storage, Buffer):
        raise Unsupported("only storage that the caller passes can be written to")
    require_equal(op, "storage", storage.shape, source.shape)
    indexing.writable(op, storage)[...] = source
    return source


@evaluates(tensors.Barrier)
def barrier(op: Op, frame: Frame, *operands: Array) -> list[Array]:
    return list(operands[:-1])


@evaluates(tensors.Dim)
def dim(op: tensors.Dim, frame: Frame, view: Array | Buffer) -> Array:
    return indexing.dim(op, frame, view, Array.index(op.index.value))


@evaluates(fences.CountDevices)
def count_devices(op: Op, frame: Frame) -> Array:
    return Array.index(1)


@evaluates(fences.AwaitFences, fences.SignalFence)
def succeed(op: Op, frame: Frame, *_: Array) -> Array:
    return Array(np.int32(0))
