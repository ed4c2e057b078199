"""Reorders a block so that a fused op has its operands before it and its users after it."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from pyopt.ir.core import Op, Value
from pyopt.ir.dominance import all_operands, holder_in, in_block_order, is_available
from pyopt.ir.effects import is_effect_free, is_movable

_FARTHEST_MOVE = 256
"""In ops. It keeps the search linear in the length of the function."""


def ops_to_hoist(values: Sequence[Value], above: Op, may_move: Callable[[Op], bool]) -> list[Op] | None:
    """What must move above an op for these values to be defined there, in order; None if that cannot be."""
    needed: dict[Op, None] = {}
    pending = list(values)
    while pending:
        value = pending.pop()
        producer = value.producer
        if producer in needed or is_available(value, above):
            continue
        if producer is None or producer is above or producer.block is not above.block:
            return None
        if not (may_move(producer) and is_movable(producer)):
            return None
        needed[producer] = None
        pending += [read for read in all_operands(producer) if not producer.defines(read)]
    return in_block_order(needed)


def plan_hoist(producer: Op, consumer: Op) -> list[Op] | str:
    """The ops that must move, in order, before the producer's first other user, which comes last in the list.

    Empty when the consumer is the first user already; a reason when it cannot become so.
    """
    earlier = []
    for result in producer.results:
        for user, _ in result.uses:
            sibling = holder_in(consumer.block, user)
            if sibling is None:
                return "the producer is used in another block"
            if sibling is consumer and user is not consumer:
                return "the consumer's body also reads the producer"
            if sibling.is_before(consumer):
                earlier.append(sibling)
    if not earlier:
        return []

    between = _back_to_all(consumer, set(earlier))
    if between is None:
        return "the producer's users are too far apart"
    moved, needed = [consumer], set(all_operands(consumer))
    for op in between:
        if not needed.isdisjoint(op.results):
            if op in earlier:
                return "would form a cycle"
            moved.append(op)
            needed.update(all_operands(op))
        if not is_effect_free(op):
            return "an op with effects lies between the producer's users"
    return [*reversed(moved), between[-1]]


def _back_to_all(start: Op, wanted: set[Op]) -> list[Op] | None:
    """The ops before `start`, nearest first, as far as the first of `wanted`; None if that is too far."""
    ops: list[Op] = []
    op = start.previous
    while op is not None and len(ops) < _FARTHEST_MOVE:
        ops.append(op)
        if op in wanted:
            wanted.remove(op)
            if not wanted:
                return ops
        op = op.previous
    return None
