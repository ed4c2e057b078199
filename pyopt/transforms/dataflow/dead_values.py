"""Removes the values that a program does not need: results, block arguments, and private functions' parameters."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import compress

from pyopt.analysis.control_flow import region_edges
from pyopt.analysis.needed_values import NeededValues, steering_operands
from pyopt.dialects import ub
from pyopt.dialects.func import Func, FunctionReturn
from pyopt.ir.attributes import ArrayAttr, DictionaryAttr, TypeAttr
from pyopt.ir.branching import Branching
from pyopt.ir.core import Block, Op, Value
from pyopt.ir.effects import is_effect_free
from pyopt.ir.traits import Trait
from pyopt.ir.types import FunctionType
from pyopt.patterns import CanonicalPatterns
from pyopt.rewrite.driver import apply_to_ops
from pyopt.rewrite.liveness import keep_arguments
from pyopt.rewrite.observers import rewritten
from pyopt.rewrite.pattern import Pattern, PatternSet


def remove_dead_values(root: Op) -> None:
    """What an op passes into or out of its regions for nothing becomes poison; see `tidy_region_ops`."""
    needed = NeededValues(root)
    ops = root.walk_post_order()[:-1]
    dead = [op for op in ops if _is_dead(op, needed)]
    going = set(dead)
    gone = [result for op in dead for result in op.results]
    for op in ops:
        if op.regions and op not in going:
            _poison_idle_operands(op, needed)
    for block in dict.fromkeys([successor for op in ops for successor in op.successors]):
        gone += _drop_block_arguments(block, needed)
    for function, calls in needed.internal.items():
        gone += _narrow_signature(function, calls, needed)
    for op in dead:
        for inner in op.walk():
            inner.set_operands(())
    for value in gone:
        for user, position in list(value.uses):  # Only code that cannot run still uses it.
            _poison(user, position)
    for op in dead:
        if op.traits & Trait.TERMINATOR and op.block:
            op.block.insert(ub.Unreachable(location=op.location), op)
        op.erase()
    if dead or gone:
        rewritten("remove_dead_values", root)


def tidy_region_ops(root: Op) -> None:
    """Canonicalise the loops and conditionals alone, which drops the values that they carry for nothing."""
    ops = [op for op in root.walk_post_order()[:-1] if op.regions and region_edges(op) is not None]
    if ops:
        canonical, kinds = CanonicalPatterns(root), {type(op) for op in ops}
        patterns: list[Pattern] = []
        for kind in sorted(kinds, key=lambda kind: kind.name):
            patterns += [pattern._replace(roots=(kind,)) for pattern in canonical[kind]]
        apply_to_ops(root, ops, PatternSet(patterns))


def _is_dead(op: Op, needed: NeededValues) -> bool:
    if isinstance(op, Branching):
        return any(value not in needed for value in steering_operands(op))
    if op.traits & Trait.TERMINATOR or op.successors or op in needed.callees or "sym_name" in op.attributes:
        return False
    if needed.any_of(op.results):
        return False
    if op.regions and needed.fed[op] is not None:
        return is_effect_free(op)
    is_last = op.next is None and op.traits & Trait.UNREGISTERED
    return not is_last and (is_effect_free(op) or any(value not in needed for value in op.operands))


def _poison(user: Op, position: int) -> None:
    poison, anchor = ub.Poison.build(user.operands[position].type), user
    while anchor.parent and anchor.parent.traits & Trait.TERMINATOR:
        anchor = anchor.parent  # Such a region may admit only its own kind of op.
    assert anchor.block is not None
    poison.location = user.location
    anchor.block.insert(poison, anchor)
    user.set_operand(position, poison.result)


def _poison_idle_operands(op: Op, needed: NeededValues) -> None:
    for (source, position), inputs in (needed.fed[op] or {}).items():
        if source.operands[position] not in needed or not needed.any_of(inputs):
            _poison(source, position)


def _drop_block_arguments(block: Block, needed: NeededValues) -> list[Value]:
    """An argument goes if it is not needed, and neither is one of the values passed for it."""
    branches = [(branch, number) for branch, number in block.uses if isinstance(branch, Branching)]
    if len(branches) != len(block.uses):
        return []
    passed = [branch.passed(number) for branch, number in branches]
    dropped: list[Value] = [
        argument
        for argument in block.arguments
        if argument not in needed and any(values[argument.index] not in needed for values in passed)
    ]
    going = set(dropped)
    keep_arguments(block, lambda argument: argument not in going)
    return dropped


def _narrow_signature(function: Func, calls: Sequence[Op], needed: NeededValues) -> list[Value]:
    """Gives the arguments and the calls' results that it drops."""
    entry, signature = function.body, function.signature
    inputs = [argument in needed for argument in entry.arguments]
    outputs = [needed.any_of([call.results[at] for call in calls]) for at in range(len(signature.results))]
    if all(inputs) and all(outputs):
        return []
    dropped: list[Value] = [argument for argument in entry.arguments if argument not in needed]
    entry.set_arguments(compress(entry.arguments, inputs))
    narrow = FunctionType(tuple(compress(signature.inputs, inputs)), tuple(compress(signature.results, outputs)))
    function.set_attribute("function_type", TypeAttr(narrow))
    for block in function.regions[0].blocks:
        if isinstance(end := block.last, FunctionReturn):
            end.set_operands(compress(end.operands, outputs))
    for call in calls:
        call.set_operands(compress(call.operands, inputs))
        dropped += [result for result in call.results if not outputs[result.index]]
        call.results = list(compress(call.results, outputs))
        for index, result in enumerate(call.results):
            result.index = index
    for op in (function, *calls):
        _keep_dictionaries(op, "arg_attrs", inputs)
        _keep_dictionaries(op, "res_attrs", outputs)
    return dropped


def _keep_dictionaries(op: Op, name: str, kept: Iterable[bool]) -> None:
    if isinstance(array := op.attributes.get(name), ArrayAttr):
        items = list(compress(array.items, kept))
        says_something = any(isinstance(item, DictionaryAttr) and item.items for item in items)
        op.set_attribute(name, ArrayAttr(items) if says_something else None)
