"""Canonicalisation of `scf.while`."""

from __future__ import annotations

from pyopt.dialects import arith
from pyopt.dialects.scf import Condition, If, While
from pyopt.ir.core import Value
from pyopt.patterns.scf.edits import boolean
from pyopt.rewrite.blocks import only_yields
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter


@pattern(While)
def assume_loop_condition(op: While, rewriter: Rewriter) -> bool:
    """The condition, passed on to the second region, is true there."""
    end = op.condition_op
    pairs = zip(end.args, op.after.arguments, strict=True)
    known = [argument for value, argument in pairs if value is end.condition and argument.uses]
    if not known:
        return False
    true = boolean(True, rewriter)
    for argument in known:
        rewriter.replace_uses(argument, true)
    return True


@pattern(While)
def assume_loop_comparison(op: While, rewriter: Rewriter) -> bool:
    """In the second region, the comparison that let the loop go on is true, and its inverse is false."""
    test = op.condition_op.condition.producer
    if not isinstance(test, arith.CmpI):
        return False
    changed = False
    outcomes = {test.predicate: True, arith.inverted_predicate(test.predicate): False}
    for value, argument in zip(op.condition_op.args, op.after.arguments, strict=True):
        for side in 0, 1:
            for user in argument.users if test.operands[side] is value else ():
                if (
                    isinstance(user, arith.CmpI)
                    and user.operands[1 - side : 2 - side] == [test.operands[1 - side]]
                    and user.predicate in outcomes
                ):
                    rewriter.replace(user, boolean(outcomes[user.predicate], rewriter))
                    changed = True
    return changed


@pattern(While)
def align_forwarded_arguments(op: While, rewriter: Rewriter) -> bool:
    """If the first region passes on a permutation of its arguments, pass them in order and permute the results."""
    end, arguments = op.condition_op, op.before.arguments
    if end.args == arguments or len(end.args) != len(arguments) or set(end.args) != set(arguments):
        return False
    order = [value.index for value in end.args]
    with rewriter.excursion():
        rewriter.before(end)
        rewriter.replace(end, Condition.build(end.condition, arguments))
    new = rewriter.insert(While.build(op.operand_types, op.inits))
    rewriter.inline_block(op.before, new.before, None, new.before.arguments)
    rewriter.inline_block(op.after, new.after, None, [new.after.arguments[index] for index in order])
    rewriter.replace(op, [new.results[index] for index in order])
    return True


@pattern(While)
def move_if_down(op: While, rewriter: Rewriter) -> bool:
    """An `if` on the loop's own condition, just before the test and with no else work, starts the second region."""
    end, before, after = op.condition_op, op.before, op.after
    branch = end.previous
    if not (isinstance(branch, If) and branch.condition is end.condition and only_yields(branch.else_block)):
        return False
    then, count = branch.then_block, len(op.results)
    inner_ops = [inner for top in then.ops for inner in top.walk_post_order()]
    captured = list(dict.fromkeys([value for inner in inner_ops for value in inner.operands if value.block is before]))
    types = [value.type for value in op.results + captured]
    new = rewriter.insert(While(op.inits, types, None, [region.take() for region in op.regions]))
    inside = set(inner_ops)
    for value in captured:
        rewriter.replace_uses(value, after.add_argument(value.type, op.location), inside.__contains__)
    leaving: list[Value] = []
    for value, argument in zip(end.args, after.arguments, strict=False):
        if value.producer is branch and branch.else_block:
            rewriter.replace_uses(argument, then.terminator.operands[value.index])
            value = branch.else_block.terminator.operands[value.index]
        leaving.append(value)
    rewriter.set_operands(end, [end.condition, *leaving, *captured])
    rewriter.erase(then.terminator)
    rewriter.inline_block(then, after, after.first)
    rewriter.erase(branch)
    rewriter.replace(op, new.results[:count])
    return True


PATTERNS = [assume_loop_condition, assume_loop_comparison, align_forwarded_arguments, move_if_down]
