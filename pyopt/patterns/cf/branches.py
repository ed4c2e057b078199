"""Canonicalisation of `cf.br` and `cf.cond_br`."""

from __future__ import annotations

from pyopt.dialects import arith
from pyopt.dialects.cf import Branch, CondBranch
from pyopt.dialects.ub import Unreachable
from pyopt.ir.attributes import FALSE, TRUE
from pyopt.ir.branching import Destination
from pyopt.patterns.cf.edges import jump, only_edge_into, past_forwarding_block
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter


@pattern(Branch)
def merge_with_successor(op: Branch, rewriter: Rewriter) -> bool:
    """A block that nothing else leads to continues the one before it."""
    block, (successor, values) = op.block, op.destinations[0]
    if block is None or successor is block or only_edge_into(successor) is None:
        return False
    if any(value.block is successor for value in values):  # Only in a loop that is never entered.
        return False
    rewriter.erase(op)
    rewriter.inline_block(successor, block, None, values)
    return True


@pattern(Branch)
def skip_forwarding_block(op: Branch, rewriter: Rewriter) -> bool:
    """br ^a; ^a: br ^b = br ^b, if ^a does nothing else and no other block reads its arguments."""
    destination = past_forwarding_block(op.destinations[0])
    return destination.block is not op.successors[0] and jump(op, destination, rewriter)


@pattern(CondBranch)
def take_constant_branch(op: CondBranch, rewriter: Rewriter) -> bool:
    """cond_br true, ^a, ^b = br ^a, and `false` leads to ^b."""
    condition = op.condition.constant
    return condition in (TRUE, FALSE) and jump(op, op.destinations[condition is FALSE], rewriter)


@pattern(CondBranch)
def skip_forwarding_blocks(op: CondBranch, rewriter: Rewriter) -> bool:
    """Like `skip_forwarding_block`, for either side."""
    taken, other = map(past_forwarding_block, op.destinations)
    if [taken, other] == op.destinations:
        return False
    rewriter.replace(op, CondBranch.build(op.condition, taken, other, op.branch_weights))
    return True


@pattern(CondBranch)
def select_between_equal_successors(op: CondBranch, rewriter: Rewriter) -> bool:
    """cond_br c, ^b(x), ^b(y) = br ^b(select(c, x, y)); selects are made only if nothing else leads to ^b."""
    taken, other = op.destinations
    if taken.block is not other.block or (taken != other and len(taken.block.uses) > 2):
        return False
    values = [
        x if x is y else rewriter.add(arith.Select.build(op.condition, x, y))
        for x, y in zip(taken.values, other.values, strict=True)
    ]
    return jump(op, Destination(taken.block, values), rewriter)


@pattern(CondBranch)
def repeat_earlier_branch(op: CondBranch, rewriter: Rewriter) -> bool:
    """When the only way here tested the same condition, it goes the same way again."""
    match only_edge_into(op.block):
        case (CondBranch(condition=condition), side) if condition is op.condition:
            return jump(op, op.destinations[side], rewriter)
    return False


@pattern(CondBranch)
def propagate_branch_condition(op: CondBranch, rewriter: Rewriter) -> bool:
    """In a block that only one side leads to, the condition is known."""
    changed = False
    for block, truth in zip(op.successors, (TRUE, FALSE), strict=True):
        if only_edge_into(block) and (users := {user for user in block.ops if op.condition in user.operands}):
            rewriter.replace_uses(op.condition, rewriter.add(arith.Constant.build(truth)), users.__contains__)
            changed = True
    return changed


@pattern(CondBranch)
def avoid_unreachable_branch(op: CondBranch, rewriter: Rewriter) -> bool:
    """A side that holds only `ub.unreachable` is never taken."""
    for side, block in enumerate(op.successors):
        if isinstance(block.first, Unreachable):
            return jump(op, op.destinations[1 - side], rewriter)
    return False


PATTERNS = [
    merge_with_successor,
    skip_forwarding_block,
    take_constant_branch,
    skip_forwarding_blocks,
    select_between_equal_successors,
    repeat_earlier_branch,
    propagate_branch_condition,
    avoid_unreachable_branch,
]
