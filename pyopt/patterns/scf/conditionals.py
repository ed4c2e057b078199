"""Canonicalisation of `scf.if`."""

from __future__ import annotations

from pyopt.dialects import arith
from pyopt.dialects.scf import If, Yield
from pyopt.ir.attributes import FALSE, TRUE
from pyopt.ir.core import Block, Region, Value
from pyopt.patterns.scf.edits import boolean, replace_yield, users_in
from pyopt.rewrite.blocks import only_yields, replace_by_block
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter


def _yielded(block: Block | None) -> list[Value]:
    return list(block.terminator.operands) if block else []


@pattern(If)
def combine_adjacent_ifs(second: If, rewriter: Rewriter) -> bool:
    """if c A else B; if c C else D = if c (A; C) else (B; D), and likewise when one condition negates the other."""
    first = second.previous
    if not isinstance(first, If):
        return False
    additions: tuple[Block | None, Block | None]
    if second.condition is first.condition:
        additions = second.then_block, second.else_block
    elif second.negated_condition is first.condition or first.negated_condition is second.condition:
        additions = second.else_block, second.then_block
    else:
        return False
    for block, addition in zip((first.then_block, first.else_block), additions, strict=True):
        if addition and addition.region:
            for result, value in zip(first.results, _yielded(block), strict=True):
                rewriter.replace_uses(result, value, set(users_in(addition.region, result)).__contains__)
    types = first.result_types + second.result_types
    combined = rewriter.insert(If.build(types, first.condition, *[region.take() for region in first.regions]))
    for region, addition in zip(combined.regions, additions, strict=True):
        if addition and addition.region and not region.blocks:
            region.insert(addition.region.take().blocks[0])
        elif addition:
            block, end = region.blocks[0], region.blocks[0].terminator
            rewriter.inline_block(addition, block, None)
            replace_yield(block, end.operands + _yielded(block), rewriter)
            rewriter.erase(end)
    count = len(first.results)
    rewriter.replace(first, combined.results[:count])
    rewriter.replace(second, combined.results[count:])
    return True


@pattern(If)
def combine_nested_ifs(op: If, rewriter: Rewriter) -> bool:
    """if a (if b X) = if (a and b) X, when the else branches do nothing and agree on what the inner one yields."""
    inner = op.then_block.first
    if not (isinstance(inner, If) and inner.next is op.then_block.last):
        return False
    if not (only_yields(op.else_block) and only_yields(inner.else_block)):
        return False
    taken, other = _yielded(op.then_block), _yielded(op.else_block)
    from_outside = [index for index, value in enumerate(taken) if value.producer is not inner]
    for index, value in enumerate(taken):
        if value.producer is inner:
            if _yielded(inner.else_block)[value.index] is not other[index]:
                return False
            taken[index] = _yielded(inner.then_block)[value.index]
    both = rewriter.add(arith.AndI.build(op.condition, inner.condition))
    new = rewriter.insert(If.build(op.result_types, both, Region(Block())))
    results = list(new.results)
    rewriter.before(new)
    for index in from_outside:
        results[index] = rewriter.add(arith.Select.build(op.condition, taken[index], other[index]))
    rewriter.inline_block(inner.then_block, new.then_block, None)
    replace_yield(new.then_block, taken, rewriter)
    if other:
        rewriter.at_end(new.regions[1].insert(Block()))
        rewriter.insert(Yield.build(other))
    rewriter.replace(op, results)
    return True


@pattern(If)
def propagate_condition(op: If, rewriter: Rewriter) -> bool:
    """The condition is true throughout the first region, and false throughout the second."""
    if op.condition.constant:
        return False
    known: dict[bool, Value] = {}
    inside = {user: region is op.regions[0] for region in op.regions for user in users_in(region, op.condition)}
    for user, index in [use for use in reversed(op.condition.uses) if use[0] in inside] if inside else ():
        if inside[user] not in known:
            known[inside[user]] = boolean(inside[user], rewriter)
        rewriter.set_operand(user, index, known[inside[user]])
    return bool(known)


@pattern(If)
def select_outside_values(op: If, rewriter: Rewriter) -> bool:
    """A result for which both branches yield values from outside is select(condition, x, y)."""
    pairs = list(zip(_yielded(op.then_block), _yielded(op.else_block), strict=True))
    computed = [index for index, (x, y) in enumerate(pairs) if x.block is op.then_block or y.block is op.else_block]
    if len(computed) == len(pairs):
        return False
    types = [op.results[index].type for index in computed]
    new = rewriter.insert(If.build(types, op.condition, *[region.take() for region in op.regions]))
    results = dict(zip(computed, new.results, strict=True))
    rewriter.before(new)
    for index, (x, y) in enumerate(pairs):
        if index not in results:
            results[index] = x if x is y else rewriter.add(arith.Select.build(op.condition, x, y))
    for side, region in enumerate(new.regions):
        replace_yield(region.blocks[0], [pairs[index][side] for index in computed], rewriter)
    rewriter.replace(op, [results[index] for index in range(len(pairs))])
    return True


@pattern(If)
def remove_empty_else(op: If, rewriter: Rewriter) -> bool:
    """if c A else {} = if c A, when there is nothing to yield."""
    if op.results or op.else_block is None or not only_yields(op.else_block):
        return False
    rewriter.replace(op, If(op.operands, (), op.attributes, [op.regions[0].take(), Region()]))
    return True


@pattern(If)
def inline_constant_branch(op: If, rewriter: Rewriter) -> bool:
    """if true A else B = A, and if false A else B = B."""
    condition = op.condition.constant
    if condition not in (TRUE, FALSE):
        return False
    if block := op.then_block if condition is TRUE else op.else_block:
        replace_by_block(op, block, rewriter)
    else:
        rewriter.erase(op)
    return True


@pattern(If)
def replace_result_by_condition(op: If, rewriter: Rewriter) -> bool:
    """if c true else false = c, and if c false else true = not c."""
    changed = False
    for result, x, y in zip(op.results, _yielded(op.then_block), _yielded(op.else_block), strict=True):
        if result.uses and {x.constant, y.constant} == {TRUE, FALSE}:
            value = op.condition
            if x.constant is FALSE:
                value = rewriter.add(arith.XOrI.build(value, boolean(True, rewriter)))
            rewriter.replace_uses(result, value)
            changed = True
    return changed


PATTERNS = [
    combine_adjacent_ifs,
    combine_nested_ifs,
    propagate_condition,
    select_outside_values,
    remove_empty_else,
    inline_constant_branch,
    replace_result_by_condition,
]
