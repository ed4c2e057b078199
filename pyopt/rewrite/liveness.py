"""Erases ops and block arguments that nothing needs, even when they feed each other around a loop."""

from __future__ import annotations

from collections.abc import Callable

from pyopt.ir.branching import Branching
from pyopt.ir.core import Block, BlockArgument, Op, Region, Value
from pyopt.ir.effects import is_removable
from pyopt.rewrite.rewriter import Rewriter


def erase_dead_code(root: Region, rewriter: Rewriter) -> bool:
    """True if an op went. As in upstream, dropping only arguments does not ask the driver for another iteration."""
    ops = root.collect([])
    live = _find_live(ops)
    dead = [op for op in reversed(ops) if op not in live]
    for block in dict.fromkeys([successor for op in ops for successor in op.successors]):
        keep_arguments(block, live.__contains__)
    for op in dead:
        rewriter.drop(op)
    return bool(dead)


def _find_live(ops: list[Op]) -> set[Op | Value]:
    """What must stay, and all that it needs. A value passed to a block is needed only if the argument is."""
    pending: list[Op | Value] = [op for op in ops if not is_removable(op)]
    live: set[Op | Value] = set()
    while pending:
        item = pending.pop()
        if item in live:
            continue
        live.add(item)
        if isinstance(item, BlockArgument):
            pending += [op.passed(index)[item.index] for op, index in item.owner.uses if isinstance(op, Branching)]
        elif isinstance(item, Value):
            pending += [item.producer] if item.producer else []
        elif isinstance(item, Branching):
            passed = {at for index in range(len(item.successors)) for at in item.successor_operand_range(index)}
            pending += [value for position, value in enumerate(item.operands) if position not in passed]
        else:
            pending += item.operands
            pending += [argument for successor in item.successors for argument in successor.arguments]
    return live


def keep_arguments(block: Block, keep: Callable[[Value], bool]) -> bool:
    """Drop the block's other arguments, and what the branches to it pass for them; True if there were any."""
    kept = [argument for argument in block.arguments if keep(argument)]
    if len(kept) == len(block.arguments):
        return False
    for branch, index in list(block.uses):
        assert isinstance(branch, Branching)
        passed = branch.passed(index)
        branch.set_destination(index, block, [passed[argument.index] for argument in kept])
    block.set_arguments(kept)
    return True
