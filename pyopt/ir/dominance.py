"""Where ops and values lie: which hold others, and which are sure to come before others."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cmp_to_key
from typing import TYPE_CHECKING

from pyopt.ir.core import Block, Op, Region, Value

if TYPE_CHECKING:
    from pyopt.ir.core import AnOp


def post_order(region: Region) -> list[Block]:
    """The reachable blocks, successors first."""
    order: list[Block] = []
    seen = set(region.blocks[:1])
    stack = [(block, iter(block.successors)) for block in region.blocks[:1]]
    while stack:
        successor = next((block for block in stack[-1][1] if block not in seen), None)
        if successor is None:
            order.append(stack.pop()[0])
        else:
            seen.add(successor)
            stack.append((successor, iter(successor.successors)))
    return order


def immediate_dominators(region: Region) -> dict[Block, Block]:
    """Map each reachable block, in reverse post-order, to its immediate dominator, and the entry to itself."""
    order = post_order(region)
    height = {block: position for position, block in enumerate(order)}
    predecessors = region.predecessors()
    dominator = {block: block for block in order[-1:]}

    def meet(a: Block, b: Block) -> Block:
        while a is not b:
            a, b = (dominator[a], b) if height[a] < height[b] else (a, dominator[b])
        return a

    changed = True
    while changed:
        changed = False
        for block in reversed(order[:-1]):
            common, *others = [branch.block for branch, _ in predecessors[block] if branch.block in dominator]
            for other in others:
                common = meet(common, other)
            changed |= dominator.get(block) is not common
            dominator[block] = common
    return dominator


def dominated_spans(region: Region) -> dict[Block, range]:
    """Numbers the reachable blocks so that each comes first in the range of those that it dominates."""
    dominators = immediate_dominators(region)
    entry, *others = dominators
    sizes = dict.fromkeys(dominators, 1)
    for block in reversed(others):
        sizes[dominators[block]] += sizes[block]
    spans = {entry: range(sizes[entry])}
    for block in others:
        dominator = dominators[block]
        sizes[dominator] -= sizes[block]  # Each child takes the end of what is left.
        start = spans[dominator].start + sizes[dominator]
        spans[block] = range(start, start + sizes[block])
    return spans


def block_dominates(spans: dict[Block, range], above: Block, below: Block) -> bool:
    return below not in spans or spans[below].start in spans.get(above, ())


def is_available(value: Value, user: Op) -> bool:
    """Whether `user` could take the value as an operand."""
    home = value.block
    if home is None or home.region is None:
        return False
    for op in (user, *user.ancestors()):
        if op.block is home:
            return value.producer is None or value.producer.is_before(op)
        if op.block and op.block.region is home.region:
            return block_dominates(dominated_spans(home.region), home, op.block)
    return False


def in_block_order(ops: Iterable[AnOp]) -> list[AnOp]:
    """Sort ops of one block by their position in it."""

    def compare(a: Op, b: Op) -> int:
        return -1 if a.is_before(b) else 1

    return sorted(ops, key=cmp_to_key(compare))


def lies_in(op: Op, region: Region) -> bool:
    """Whether the op is in the region, at any depth."""
    return any(holder.block and holder.block.region is region for holder in (op, *op.ancestors()))


def holder_in(block: Block | None, op: Op) -> Op | None:
    """The op of this block that is `op`, or that holds it."""
    return next((holder for holder in (op, *op.ancestors()) if holder.block is block), None)


def all_operands(op: Op) -> list[Value]:
    """The operands of the op and of all that it holds."""
    return [value for inner in op.walk() for value in inner.operands]
