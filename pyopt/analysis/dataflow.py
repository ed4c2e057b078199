"""A program as a graph: the ops that compute tensors are its nodes, and its edges look through views."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from pyopt.analysis.cost import is_fill, is_kernel
from pyopt.dialects import tensor
from pyopt.interfaces.constants import is_constant
from pyopt.interfaces.handles import is_input
from pyopt.interfaces.results import DestinationStyle
from pyopt.ir.core import Op, Value
from pyopt.ir.types import ShapedType, TensorType

VIEWS = (tensor.ExpandShape, tensor.CollapseShape, tensor.Reshape, tensor.ExtractSlice, tensor.Cast)


class Flow(NamedTuple):
    """One way in which a node reads the result of another."""

    producer: Op
    consumer: Op
    reader: Op
    """The consumer, or an op in its body."""
    is_destination: bool
    views: list[Op]
    """From the producer to the consumer."""


def is_node(op: Op) -> bool:
    if isinstance(op, (*VIEWS, tensor.Empty)) or is_constant(op) or is_input(op):
        return False
    return is_kernel(op) or any(isinstance(result.type, TensorType) for result in op.results)


def behind_views(value: Value) -> tuple[Value, list[Op]]:
    """The value that this one is a view of, and the views that lead from it."""
    views: list[Op] = []
    while isinstance(value.producer, VIEWS) and value.producer not in views[:1]:  # A graph region may hold a cycle.
        views.append(value.producer)
        value = value.producer.operands[0]
    return value, views[::-1]


def readers_past_views(view: Op) -> list[Op]:
    found, pending = {view: None}, [view]
    while pending:
        for user in pending.pop().result.users:
            if user not in found and isinstance(user, VIEWS):
                pending.append(user)
            found[user] = None
    return [user for user in found if not isinstance(user, VIEWS)]


def shaped_reads(op: Op) -> Iterator[tuple[Op, int]]:
    """The uses of tensors and buffers by an op, and by the body of a kernel."""
    for reader in op.walk() if is_kernel(op) else (op,):
        for position, value in enumerate(reader.operands):
            if isinstance(value.type, ShapedType) and not isinstance(reader, tensor.Dim):
                yield reader, position


def outside_kernels(root: Op) -> Iterator[Op]:
    """The op and all inside it, leaving out what is inside a kernel's body."""
    yield root
    for region in () if is_kernel(root) else root.regions:
        for block in region.blocks:
            for op in block.ops:
                yield from outside_kernels(op)


def flows(root: Op) -> Iterator[Flow]:
    """Every edge inside `root`, but for those from a fill to the op whose start value it is."""
    for consumer in filter(is_node, outside_kernels(root)):
        destinations = consumer.init_positions if isinstance(consumer, DestinationStyle) else ()
        for reader, position in shaped_reads(consumer):
            source, views = behind_views(reader.operands[position])
            producer, is_destination = source.producer, reader is consumer and position in destinations
            if producer is None or not is_node(producer) or (is_destination and is_fill(producer)):
                continue
            if reader is consumer or not consumer.contains(producer):
                yield Flow(producer, consumer, reader, is_destination, views)
