"""Erases a generic's unused and duplicate operands and results."""

from __future__ import annotations

from collections.abc import Hashable

from pyopt.analysis.coverage import reaches_each_element_once_at_most
from pyopt.dialects.linalg import Generic, Yield
from pyopt.dialects.linalg.loops import loop_sources
from pyopt.ir.effects import is_effect_free
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter

_MANY_USES = 32
"""A twin with this many more uses takes the survivor's place, so that a growing body is not rewired at each link."""


def _bounds_survive(op: Generic, dropped: set[int]) -> bool:
    """Whether the other operands still give every loop its size."""
    maps = tuple([map for position, map in enumerate(op.maps) if position not in dropped])
    if not maps:
        # A generic with no operands has no text that reads back, so only one that is about to go may lose them all.
        return op.loop_count == 0 and all(map(is_effect_free, op.body.ops))
    return loop_sources(maps) is not None


def _is_dead_result(op: Generic, position: int) -> bool:
    """Unused, and its running value feeds nothing but itself."""
    index = position - op.input_count
    return not op.results[index].uses and all(use == (op.body.last, index) for use in op.body.arguments[position].uses)


def _survivors(op: Generic, prune_results: bool) -> dict[int, int]:
    """Maps each operand that is needed to the one that will stand for it: itself, or an earlier twin."""
    survivors: dict[int, int] = {}
    twins: dict[Hashable, int] = {}
    dropped: set[int] = set()
    input_count, arguments, maps = op.input_count, op.body.arguments, op.maps
    for position, value in enumerate(op.operands):
        is_input = position < input_count
        if not (is_input or (prune_results and op.results)):
            survivors[position] = position
            continue
        is_unused = not arguments[position].uses if is_input else _is_dead_result(op, position)
        if is_unused and _bounds_survive(op, dropped | {position}):
            dropped.add(position)
            continue
        key = (value, maps[position], None if is_input else op.yielded[position - input_count])
        if key in twins and (is_input or not arguments[position].uses):
            dropped.add(position)
        else:
            twins[key] = position
        survivors[position] = twins[key]
    return survivors


def _is_plainly_needed(op: Generic) -> bool:
    """The usual case, which is worth a quick answer: distinct operands, with every input and result in use."""
    for value in op.body.arguments[: op.input_count] + op.results:
        if not value.uses:
            return False
    return len(set(op.operands)) == len(op.operands)


def _prune(op: Generic, rewriter: Rewriter, prune_results: bool) -> bool:
    if _is_plainly_needed(op):
        return False
    survivors = _survivors(op, prune_results)
    kept = [position for position, survivor in survivors.items() if position == survivor]
    if len(kept) == len(op.operands):
        return False
    input_count, body = op.input_count, op.body
    inputs = [op.operands[position] for position in kept if position < input_count]
    kept_inits = kept[len(inputs) :]
    inits, maps = [op.operands[position] for position in kept_inits], [op.maps[position] for position in kept]
    new = rewriter.insert(Generic.build(inputs, inits, maps, op.iterators, op.regions[0].take(), op.attributes))
    if len(inits) != len(op.inits):
        with rewriter.excursion():
            rewriter.at_end(body)
            yielded = new.yielded
            rewriter.replace(body.terminator, Yield.build([yielded[position - input_count] for position in kept_inits]))
    arguments = list(body.arguments)
    for position, survivor in survivors.items():
        if position != survivor:
            if len(arguments[position].uses) > len(arguments[survivor].uses) + _MANY_USES:
                arguments[position], arguments[survivor] = arguments[survivor], arguments[position]
            rewriter.replace_uses(arguments[position], arguments[survivor])
    body.set_arguments([arguments[position] for position in kept])
    rewriter.revisit(body, as_clone=False)
    for position, result in enumerate(op.results, input_count):
        if position in survivors:
            rewriter.replace_uses(result, new.results[kept_inits.index(survivors[position])])
    rewriter.erase(op)
    return True


@pattern(Generic)
def erase_unused_operands(op: Generic, rewriter: Rewriter) -> bool:
    """Drop unused inputs and results, and merge twins. Legal while every loop keeps a source for its size."""
    return _prune(op, rewriter, prune_results=True)


@pattern(Generic)
def erase_unused_inputs(op: Generic, rewriter: Rewriter) -> bool:
    """The same for inputs alone."""
    return _prune(op, rewriter, prune_results=False)


@pattern(Generic)
def erase_unused_accumulation(op: Generic, rewriter: Rewriter) -> bool:
    """out = f(out, ...) need not run when nothing else reads the result, `out` or f's value, and f has no effect."""
    changed = False
    for result in op.results:
        if result.uses:
            continue
        running = op.body.arguments[op.input_count + result.index]
        step = op.yielded[result.index].producer
        if step and running.users == [step] and len(step.results) == step.use_count == 1 and is_effect_free(step):
            rewriter.replace(step, running)
            rewriter.modified(op)
            changed = True
    return changed


@pattern(Generic)
def read_later_twin(op: Generic, rewriter: Rewriter) -> bool:
    """Read an input through a later operand with the same value and map.

    A tensor init stands in only if no element is visited twice, since the body would see its own writes.
    """
    changed, arguments = False, op.body.arguments
    for first in range(op.input_count):
        for later in reversed(range(first + 1, len(op.operands))):
            is_twin = op.operands[first] is op.operands[later] and op.maps[first] is op.maps[later]
            is_unwritten = later < op.input_count or op.on_buffers or reaches_each_element_once_at_most(op, later)
            if arguments[first].uses and is_twin and is_unwritten:
                rewriter.replace_uses(arguments[first], arguments[later])
                changed = True
    return changed


UNUSED_OPERAND_PATTERNS = [erase_unused_operands, erase_unused_accumulation]
UNNECESSARY_INPUT_PATTERNS = [erase_unused_inputs, read_later_twin]
