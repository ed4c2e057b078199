"""Moves ops to where they run less often: out of loops, and into conditionals."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable

from pyopt.analysis.control_flow import is_conditional
from pyopt.analysis.loop_ranges import is_loop
from pyopt.ir.core import Op, Region
from pyopt.ir.dominance import lies_in
from pyopt.ir.effects import is_hoistable, is_movable
from pyopt.ir.traits import Trait
from pyopt.rewrite.observers import rewritten


def hoist_loop_invariants(root: Op, is_harmless: Callable[[Op], bool] = is_hoistable) -> None:
    """Inner loops first, so an op leaves as many as it can."""
    for op in root.walk_post_order()[:-1]:
        if op.regions and is_loop(op):
            hoist_out_of(op, is_harmless)


def hoist_out_of(loop: Op, is_harmless: Callable[[Op], bool] = is_hoistable) -> None:
    """An op on values from outside runs once, before the loop. The loop may not run, so the op must be harmless."""
    for region in loop.regions:
        pending = deque([op for block in region.blocks for op in block.ops])
        while pending:
            op = pending.popleft()
            if _lies_directly_in(op, region) and _is_invariant(op, region) and is_harmless(op):
                op.move_before(loop)
                rewritten("hoist_loop_invariant", op)
                pending += [user for result in op.results for user in result.users]


def _lies_directly_in(op: Op, region: Region) -> bool:
    return op.block is not None and op.block.region is region


def _is_invariant(op: Op, region: Region) -> bool:
    return not any(value.block and value.block.region is region for inner in op.walk() for value in inner.operands)


def sink_into_conditionals(root: Op) -> None:
    """An op without effects that only one branch uses moves to the start of that branch."""
    for op in root.walk_post_order()[:-1]:
        if op.regions and is_conditional(op):
            for region in op.regions:
                _sink_into(region)


def _sink_into(region: Region) -> None:
    pending = [op for block in region.blocks for op in block.ops]
    while pending:
        for value in pending.pop().operands:
            op = value.producer
            if op is None or _lies_directly_in(op, region) or (op.parent and op.parent.traits & Trait.GRAPH):
                continue
            # Oldest first, and lazily: a constant that every branch shares is soon refused.
            users = (user for result in op.results for user, _ in result.uses)
            if all(lies_in(user, region) for user in users) and is_movable(op):
                entry = region.blocks[0]
                op.detach()
                entry.insert(op, entry.first)
                rewritten("sink_into_conditional", op)
                pending.append(op)
