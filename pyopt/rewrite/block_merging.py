"""Aggressive region simplification: merges blocks that do the same, and drops arguments that never vary."""

from __future__ import annotations

from collections.abc import Hashable

from pyopt.ir.branching import Branching
from pyopt.ir.core import Block, Region, Use, Value
from pyopt.rewrite.liveness import keep_arguments
from pyopt.rewrite.rewriter import Rewriter


def merge_identical_blocks(region: Region, rewriter: Rewriter) -> bool:
    """Blocks that differ only in values from outside become one, which takes those values as arguments."""
    clusters: dict[Hashable, list[Block]] = {}
    for block in region.blocks[1:]:
        if (shape := _shape(block)) is not None:
            clusters.setdefault(shape, []).append(block)
    merged = [_merge(blocks, rewriter) for blocks in clusters.values() if len(blocks) > 1]
    return any(merged)


def _shape(block: Block) -> Hashable | None:
    """Equal for blocks that can merge; None if the block holds regions, or others use its values."""
    ops = block.ops
    defined = [*block.arguments, *[result for op in ops for result in op.results]]
    if any(region.blocks for op in ops for region in op.regions):
        return None
    if any(user.block is not block for value in defined for user, _ in value.uses):
        return None
    numbers = {value: number for number, value in enumerate(defined)}
    shape: list[Hashable] = [len(block.arguments), *[value.type for value in defined]]
    for op in ops:
        operands = tuple([numbers.get(value, value.type) for value in op.operands])
        shape += type(op), frozenset(op.attributes.items()), op.segments, len(op.results), operands, *op.successors
    return tuple(shape)


def _merge(blocks: list[Block], rewriter: Rewriter) -> bool:
    leader = blocks[0]
    differences: dict[tuple[Value, ...], list[Use]] = {}
    """For the values that the blocks read in the same position, where the leader reads its own."""
    for ops in zip(*[block.ops for block in blocks], strict=True):
        for index, values in enumerate(zip(*[op.operands for op in ops], strict=True)):
            if values[0].block is not leader and any(value is not values[0] for value in values):
                differences.setdefault(values, []).append((ops[0], index))
    edges = [list(block.uses) for block in blocks]
    if differences and not all(isinstance(branch, Branching) for incoming in edges for branch, _ in incoming):
        return False
    for values, uses in differences.items():
        argument = leader.add_argument(values[0].type)
        for user, index in uses:
            user.set_operand(index, argument)
    for position, incoming in enumerate(edges):
        for branch, index in incoming:
            if isinstance(branch, Branching):
                extra = [values[position] for values in differences]
                branch.set_destination(index, leader, branch.passed(index) + extra)
            else:
                branch.set_successors([*branch.successors[:index], leader, *branch.successors[index + 1 :]])
    for block in blocks[1:]:
        rewriter.erase_block(block)
    return True


def drop_redundant_arguments(region: Region, rewriter: Rewriter) -> bool:
    """Where every branch passes the same value for a block argument, use that value in its place."""
    changed = False
    for block in region.blocks:
        branches = [(branch, index) for branch, index in block.uses if isinstance(branch, Branching)]
        if not branches or len(branches) != len(block.uses):
            continue
        varying: set[Value] = set()
        for argument in block.arguments:
            first, *others = [branch.passed(index)[argument.index] for branch, index in branches]
            if all(other is first for other in others):
                rewriter.replace_uses(argument, first)
            else:
                varying.add(argument)
        changed |= keep_arguments(block, varying.__contains__)
    return changed
