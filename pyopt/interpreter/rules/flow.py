"""Dispatches, and the tensor ops between them."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from pyopt.dialects.flow import dispatches, tensors
from pyopt.dialects.iree_tensor_ext import DispatchTensor
from pyopt.interpreter import indexing
from pyopt.interpreter.errors import UndefinedBehaviour, Unsupported
from pyopt.interpreter.machine import Frame, evaluates
from pyopt.interpreter.rules import util
from pyopt.interpreter.rules.iree_tensor_ext import Binding, bitcast, first_operand, reshaped, stated_shape
from pyopt.interpreter.values import Array, Shape
from pyopt.ir.core import Op, Value

evaluates(tensors.Constant, tensors.DynamicConstant)(util.constant_op)
evaluates(tensors.Bitcast)(bitcast)
evaluates(tensors.TieShape, tensors.Clone, tensors.Transfer, tensors.Barrier)(first_operand)


@evaluates(tensors.Empty, tensors.Alloca)
def empty(op: tensors.Allocation, frame: Frame, *_: Array) -> Array:
    return Array.uninitialised(stated_shape(op, frame, op.output), op.output.type)


@evaluates(tensors.Splat)
def splat(op: tensors.Splat, frame: Frame, value: Array, *_: Array) -> Array:
    return value.broadcast(stated_shape(op, frame, op.output))


@evaluates(tensors.Reshape, tensors.Encode)
def reshape(op: tensors.Reshape, frame: Frame, source: Array, *_: Array) -> Array:
    return reshaped(op, source, stated_shape(op, frame, op.output))


@evaluates(tensors.Load)
def load(op: tensors.Load, frame: Frame, source: Array, *_: Array) -> Array:
    return indexing.gather(op, frame, source, [frame[index] for index in op.indices])


@evaluates(tensors.Store)
def store(op: tensors.Store, frame: Frame, value: Array, target: Array, *_: Array) -> Array:
    result = target.copy()
    result[indexing.subscript(op, frame, target.shape, [frame[index] for index in op.indices])] = value
    return result


def _box(op: Op, starts: list[int], lengths: list[int], shape: Shape) -> tuple[Any, ...]:
    spans = [(start, start + length) for start, length in zip(starts, lengths, strict=True)]
    pairs = zip(spans, shape, strict=True)
    if conflicts := [
        (start, 0) if start < 0 else (size, end) for (start, end), size in pairs if start < 0 or end > size
    ]:
        raise UndefinedBehaviour(op, f"the part {lengths} at {starts} is out of bounds for {list(shape)}", conflicts)
    return *[slice(*span) for span in spans], ...


@evaluates(tensors.Slice)
def slice_op(op: tensors.Slice, frame: Frame, source: Array, *_: Array) -> Array:
    return source[_box(op, frame.integers(op, op.starts), frame.sizes(op, op.lengths), source.shape)].settled()


@evaluates(tensors.Update)
def update(op: tensors.Update, frame: Frame, target: Array, *_: Array) -> Array:
    result, source = target.copy(), frame[op.source]
    result[_box(op, frame.integers(op, op.starts), list(source.shape), target.shape)] = source
    return result.settled()


@evaluates(tensors.Trace)
def trace(op: Op, frame: Frame, *_: Array) -> None:
    """A log is no part of what a program computes."""


@evaluates(dispatches.DispatchRegion)
def region(op: Op, frame: Frame, *_: Array) -> list[Any]:
    return frame.run_region(op.regions[0])


class Workgroup(NamedTuple):
    id: Shape
    grid: Shape


def _asks_for_workgroups(op: Op) -> bool:
    return any(isinstance(inner, dispatches.WorkgroupQuery) for inner in op.walk())


def _grid(op: dispatches.DispatchWorkgroups, frame: Frame) -> Shape:
    """A body that never asks which workgroup it is describes the work of them all."""
    if not frame.machine.derived(_asks_for_workgroups, op):
        return 1, 1, 1
    counts = [frame[value] for value in op.workload]
    if op.regions[1].blocks:
        counts = frame.run_region(op.regions[1], counts)
    return tuple(frame.sizes(op, [*[int(count.data) for count in counts], 1, 1, 1][:3]))


@evaluates(dispatches.DispatchWorkgroups)
def workgroups(op: dispatches.DispatchWorkgroups, frame: Frame, *_: Any) -> list[Array]:
    if fault := op.binding_fault():
        raise UndefinedBehaviour(op, fault)
    passed: dict[Value, Any] = {
        argument: Binding(frame[value]) if isinstance(argument.type, DispatchTensor) else frame[value]
        for argument, value in zip(op.body.arguments, op.source, strict=False)
    }
    shapes = [stated_shape(op, frame, result) for result in op.results]
    for argument, result, shape in zip(op.result_arguments, op.results, shapes, strict=True):
        passed.setdefault(argument, Binding(Array.uninitialised(shape, result.type)))
    grid = _grid(op, frame)
    for position in np.ndindex(grid):
        frame.machine.globals[op] = Workgroup(position, grid)
        frame.run_region(op.regions[0], passed.values())
    pairs = zip(op.result_arguments, shapes, strict=True)
    return [reshaped(op, passed[argument].contents, shape) for argument, shape in pairs]


@evaluates(dispatches.TieShape)
def tie_shape(op: Op, frame: Frame, binding: Binding, *_: Array) -> Binding:
    return binding


def _workgroup(op: Op, frame: Frame) -> Workgroup:
    for holder in op.ancestors():
        if isinstance(holder, dispatches.DispatchWorkgroups):
            current: Workgroup = frame.machine.globals[holder]
            return current
    raise Unsupported(f"'{op.name}' can be executed only inside a 'flow.dispatch.workgroups'")


@evaluates(dispatches.WorkgroupId, lanewise=True)
def workgroup_id(op: dispatches.WorkgroupQuery, frame: Frame) -> Array:
    return Array.index(_workgroup(op, frame).id[op.dimension.value])


@evaluates(dispatches.WorkgroupCount, lanewise=True)
def workgroup_count(op: dispatches.WorkgroupQuery, frame: Frame) -> Array:
    return Array.index(_workgroup(op, frame).grid[op.dimension.value])


@evaluates(dispatches.WorkgroupSize, lanewise=True)
def workgroup_size(op: Op, frame: Frame) -> Array:
    return Array.index(1)
