"""Bufferizes one op into a new buffer, in a program that otherwise stays on tensors."""

from __future__ import annotations

from typing import NamedTuple

from pyopt.dialects import memref, tensor, vector
from pyopt.dialects.bufferization import AllocTensor, Materialize, ToBuffer, ToTensor
from pyopt.ir.attributes import UNIT, Attribute
from pyopt.ir.core import Op, Value
from pyopt.ir.mixed import as_mixed, constant_int
from pyopt.transforms.bufferize.buffer_types import any_strides, contiguous, is_tensor, tensor_positions
from pyopt.transforms.bufferize.bufferizer import Bufferizer, new_copy, plain_space
from pyopt.transforms.bufferize.flow import Flow
from pyopt.transforms.bufferize.options import Options
from pyopt.transforms.layouts.destinations import fill_with_padding

_SOLE_OWNER = {"restrict": UNIT, "writable": UNIT}


class Placement(NamedTuple):
    space: Attribute | None = None
    on_stack: bool = False
    frees: bool = False
    """Free the buffer at the end of its block."""
    copy_op: str | None = None
    """The op that copies buffers. With none, copies are left to `materialize_in_destination`."""
    destination_only: bool = False
    """Move only the op's destination, and leave the op on tensors."""


def bufferize_to_allocation(op: Op, placement: Placement) -> Value | None:
    """The new buffer. None, with nothing changed, unless the op pads, allocates, or works in exactly one operand."""
    rewriter = Bufferizer(Flow(Options()))
    rewriter.before(op)
    rewriter.location = op.location
    if isinstance(op, (tensor.Pad, AllocTensor)):
        return _replace_by_allocation(op, placement, rewriter)
    masked = op.masked_op if isinstance(op, vector.Mask) else None
    steps = [masked, op.body.terminator, op] if masked else [op]
    rules = [rule for step in steps if (rule := rewriter.flow.rule(step))]
    index = _only_destination(steps[0], rewriter.flow)
    has_inner_tensors = not masked and any(map(rewriter.flow.has_tensors, op.walk()[1:]))
    if index is None or len(rules) < len(steps) or (has_inner_tensors and not placement.destination_only):
        return None
    destination = steps[0].operands[index]
    buffer = _allocate(destination, placement, rewriter)
    if rewriter.flow.definitions(destination):
        _copy(destination, buffer, placement, rewriter)
    view = ToTensor([buffer], [destination.type], _SOLE_OWNER if placement.destination_only else None)
    rewriter.set_operand(steps[0], index, rewriter.add(view))
    if not placement.destination_only:
        uses = [use for result in op.results if is_tensor(result) for use in result.uses]
        for rule in rules:
            rewriter.before(rule.op)
            rule.rewrite(rewriter)
        for user, position in uses:
            if isinstance(result := user.operands[position].producer, ToTensor):
                result.attributes = _SOLE_OWNER
                rewriter.modified(result)
    return buffer


def _only_destination(op: Op, flow: Flow) -> int | None:
    results = list(filter(is_tensor, op.results))
    if flow.rule(op) is None or not all(result.type.has_rank and flow.sources(result) for result in results):
        return None
    uses = {alias.use for result in results for alias in flow.sources(result)}
    uses.update((op, index) for index in tensor_positions(op) if flow.writes((op, index)))
    match list(uses):
        case [(user, index)] if user is op and op.operands[index].type.has_rank:
            return index
    return None


def _allocate(like: Value, placement: Placement, rewriter: Bufferizer) -> Value:
    sizes = [] if like.type.is_static else rewriter.reified_sizes(like)
    kind = memref.Alloca if placement.on_stack else memref.Alloc
    buffer = rewriter.add(kind.from_groups([sizes, []], [contiguous(like.type, plain_space(placement.space))]))
    if placement.frees and not placement.on_stack and buffer.block:
        with rewriter.inside(buffer.block):
            rewriter.insert(memref.Dealloc([buffer]))
    return buffer


def _copy(source: Value, target: Value, placement: Placement, rewriter: Bufferizer) -> None:
    if placement.copy_op is None:
        rewriter.insert(Materialize([source, target], (), {"writable": UNIT}))
    else:
        buffer = rewriter.add(ToBuffer([source], [any_strides(source.type, None)], {"read_only": UNIT}))
        rewriter.insert(new_copy(placement.copy_op, buffer, target))


def _replace_by_allocation(op: tensor.Pad | AllocTensor, placement: Placement, rewriter: Bufferizer) -> Value:
    buffer = _allocate(op.result, placement, rewriter)
    if isinstance(op, tensor.Pad):
        if any(constant_int(edge) != 0 for edge in (*op.mixed_low, *op.mixed_high)):
            fill_with_padding(op, buffer, rewriter)
        sizes = tensor.sizes_of(rewriter, op.source)
        inner = rewriter.add(memref.SubView.build(buffer, [*map(as_mixed, op.mixed_low)], sizes, [1] * len(sizes)))
        _copy(op.source, inner, placement, rewriter)
    elif op.copy:
        _copy(op.copy, buffer, placement, rewriter)
    rewriter.replace(op, ToTensor([buffer], op.result_types, _SOLE_OWNER))
    return buffer
