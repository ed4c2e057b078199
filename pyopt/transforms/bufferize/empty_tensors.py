"""Lets a computation that starts from `tensor.empty` start where its result is going, which saves a buffer."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from pyopt.analysis.coverage import reaches_every_element
from pyopt.dialects import linalg, tensor
from pyopt.dialects.bufferization import AllocTensor
from pyopt.ir.core import Op, Use, Value
from pyopt.ir.dominance import is_available
from pyopt.ir.traits import Trait
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.bufferize.buffer_types import is_tensor
from pyopt.transforms.bufferize.conflicts import keeps_type, used
from pyopt.transforms.bufferize.flow import Flow
from pyopt.transforms.bufferize.interface import Alias, Insertion
from pyopt.transforms.bufferize.one_shot import analyze
from pyopt.transforms.bufferize.options import Options
from pyopt.transforms.fusion.scheduling import ops_to_hoist


def as_alloc_tensor(op: tensor.Empty) -> AllocTensor:
    return AllocTensor.from_groups([op.dynamic_sizes, [], []], op.result_types)


@pattern(tensor.Empty)
def empty_to_alloc_tensor(op: tensor.Empty, rewriter: Rewriter) -> bool:
    """empty(sizes) = alloc_tensor(sizes), which nothing merges or folds away."""
    rewriter.replace(op, as_alloc_tensor(op))
    return True


def _empty_starts(use: Use, flow: Flow, follow: Callable[[Alias], bool]) -> dict[Value, Use]:
    """The empty tensors in whose buffers the operand may be made, each with its use on the way there."""
    uses = {used(use): use}

    def note(alias: Alias) -> bool:
        return follow(alias) and bool(uses.setdefault(alias.source, alias.use))

    ends = list(flow.trace([used(use)], lambda value: False, note))
    return {end: uses[end] for end in ends if isinstance(end.producer, tensor.Empty)}


def _first_place(empty: Op, user: Op, needed: Sequence[Value], rewriter: Rewriter) -> Op | None:
    """An op, `user` at the latest, before which all the needed values exist. They are moved up if need be."""
    if not all(is_available(value, user) for value in needed):
        hoisted = ops_to_hoist(needed, user, lambda op: True)
        for op in hoisted or ():
            rewriter.move_before(op, user)
        return None if hoisted is None else user
    places = [value.producer.next if value.producer else value.block and value.block.first for value in needed]
    return next((op for op in (empty, *places) if op and all(is_available(value, op) for value in needed)), user)


def eliminate_before_insertions(root: Op, rewriter: Rewriter) -> None:
    """insert(f(empty), d) = insert(f(the same part of d), d), if that part can be named before `f`.

    An empty tensor may hold anything, so no value changes. It is done where the source is used in place.
    """
    is_module = bool(root.traits & Trait.SYMBOL_TABLE)
    analysis = analyze(root, Options(allow_return_allocs_from_loops=True, bufferize_function_boundaries=is_module))
    for op in root.walk_post_order():
        rule, source = analysis.rule(op), (op, Insertion.SOURCE)
        if not isinstance(rule, Insertion) or not is_tensor(used(source)) or not analysis.is_in_place(source):
            continue
        for empty, (user, index) in _empty_starts(source, analysis, keeps_type).items():
            assert empty.producer is not None
            is_alike = empty.type.element is op.operands[Insertion.DESTINATION].type.element
            place = _first_place(empty.producer, user, rule.part_operands(), rewriter) if is_alike else None
            if place is None:
                continue
            rewriter.before(place)
            rewriter.location = empty.producer.location
            part = rule.extract_part(rewriter)
            if part is not None and part is not empty:
                rewriter.after_value(part)
                rewriter.set_operand(user, index, tensor.cast_to(rewriter, part, empty.type))


def eliminate_before_inputs(root: Op, rewriter: Rewriter) -> None:
    """generic(ins f(empty), outs d) = generic(outs f(d)), with the body reading the init for the input.

    The loops must be parallel, and overwrite all of `d` through the input's map without reading it.
    """
    analysis = analyze(root, Options(allow_return_allocs_from_loops=True))
    for op in root.walk_post_order():
        if isinstance(op, linalg.Generic) and op.is_all_parallel:
            for index, value in enumerate(op.inputs):
                if is_tensor(value):
                    _move_into_init(op, index, analysis, rewriter)


def _move_into_init(op: linalg.Generic, index: int, flow: Flow, rewriter: Rewriter) -> None:
    value = op.operands[index]
    starts = [end for end in _empty_starts((op, index), flow, lambda alias: alias.is_whole) if end.type is value.type]
    alike = [n for n in op.init_positions if op.operands[n].type is value.type and op.maps[n] is op.maps[index]]
    position = next((n for n in alike if not op.reads(n) and reaches_every_element(op, n)), None)
    if not starts or position is None:
        return
    init = op.operands[position]
    if not all(empty.producer and is_available(init, empty.producer) for empty in starts):
        return
    for empty in starts:
        rewriter.replace_uses(empty, init)
    rewriter.set_operand(op, position, op.operands[index])
    rewriter.set_operand(op, index, starts[0])
    rewriter.replace_uses(op.body.arguments[index], op.body.arguments[position])
