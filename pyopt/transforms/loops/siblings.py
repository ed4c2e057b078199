"""Fuses two independent loops over the same range into one."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from pyopt.analysis.loop_ranges import loop_ranges
from pyopt.dialects import scf
from pyopt.interfaces.memory import accessed_element, viewed
from pyopt.ir.core import CloneMap, Op, Value
from pyopt.ir.dominance import holder_in
from pyopt.ir.traits import Effect
from pyopt.rewrite.rewriter import Rewriter

Refusal = tuple[str, Op]
"""A sentence, and the op that it is about."""


def why_not_siblings(target: Op, source: Op) -> Refusal | None:
    """Why `target` cannot run together with `source`, in the place of `source`."""
    if target is source:
        return "target and source need to be different loops", source
    if target.block is not source.block:
        return "target and source are not in the same block", source
    if refusal := _broken_use(target, source):
        return refusal
    if not _have_same_range(target, source):
        return "operations cannot be fused", target
    return _broken_access(target, source)


def _broken_use(target: Op, source: Op) -> Refusal | None:
    if target.is_before(source):
        holders = [holder_in(source.block, user) for result in target.results for user in result.users]
        if any(holder and not source.is_before(holder) for holder in holders):
            return "user of results of target should be properly dominated by source", target
        return None

    def comes_late(value: Value) -> bool:
        return bool(value.producer and value.block is source.block and not value.producer.is_before(source))

    if any(map(comes_late, target.operands)):
        return "operands of target should be properly dominated by source", target
    for op in reversed(target.walk_post_order()):
        if any(map(comes_late, op.operands)):
            return "values used inside regions of target should be properly dominated by source", op
    return None


def _have_same_range(target: Op, source: Op) -> bool:
    if isinstance(target, scf.For) and isinstance(source, scf.For):
        return target.operands[:3] == source.operands[:3] and target.unsigned_cmp == source.unsigned_cmp
    if isinstance(target, scf.Forall) and isinstance(source, scf.Forall):
        return target.ranges == source.ranges and target.mapping is source.mapping
    return False


def buffer_accesses(root: Op) -> Iterator[tuple[Op, str, Value]]:
    """Each op that is known to touch a buffer, how it does, and the buffer behind any views."""
    for op in root.walk():
        for effect, value in op.effects() or ():
            while value and value.producer and (whole := viewed(value.producer)):
                value = whole
            if value and effect != Effect.ALLOCATE:
                yield op, effect, value


def _broken_access(target: Op, source: Op) -> Refusal | None:
    """Finds the dependences that show in the IR. That different buffers do not overlap is the caller's promise."""
    assert source.block is not None
    first, last = (target, source) if target.is_before(source) else (source, target)
    moved = list(buffer_accesses(target))
    for passed in source.block.ops if moved else ():
        if passed is target or passed.is_before(first) or last.is_before(passed):
            continue
        for theirs, their_effect, buffer in buffer_accesses(passed):
            for ours, effect, our_buffer in moved:
                if buffer is not our_buffer or effect == their_effect == Effect.READ:
                    continue
                if (
                    passed is not source
                    or first is source
                    or not _meet_in_one_iteration([(ours, target), (theirs, source)])
                ):
                    return f"fusion would reorder this access and that of '{theirs.name}' to the same buffer", ours
    return None


def _meet_in_one_iteration(accesses: Sequence[tuple[Op, Op]]) -> bool:
    """Whether each op touches one element, the same for both, and another in each iteration of its loop."""
    places = []
    for op, loop in accesses:
        element, variables = accessed_element(op), [range.variable for range in loop_ranges(loop)]
        if not element or not variables or not all(variable in element.indices for variable in variables):
            return False
        places.append([element[0], *[variables.index(at) if at in variables else at for at in element.indices]])
    return places[0] == places[1]


def fuse_siblings(target: Op, source: Op, rewriter: Rewriter) -> Op:
    """One loop, whose body is that of `target` and then that of `source`. Legal unless `why_not_siblings` objects."""
    rewriter.after(source)
    rewriter.location = source.location
    fused: Op
    if isinstance(source, scf.Forall):
        assert isinstance(target, scf.Forall)
        lower, upper, step = source.ranges
        fused = scf.Forall.build(lower, upper, step, target.outputs + source.outputs)
        fused.set_attribute("mapping", source.mapping)
    else:
        fused = scf.For.build(
            source.operands[0], source.operands[1], source.operands[2], target.operands[3:] + source.operands[3:]
        )
        fused.set_attribute("unsignedCmp", source.attributes.get("unsignedCmp"))
    rewriter.insert(fused)
    rank, split = len(fused.body.arguments) - len(fused.results), len(target.results)
    variables, carried = fused.body.arguments[:rank], fused.body.arguments[rank:]
    mapping: CloneMap = dict(zip(target.body.arguments, variables + carried[:split], strict=True))
    mapping.update(zip(source.body.arguments, variables + carried[split:], strict=True))
    ends = target.body.terminator, source.body.terminator
    with rewriter.inside(fused.body):
        for op in target.body.ops[:-1] + source.body.ops[:-1]:
            rewriter.clone(op, mapping)
        if isinstance(fused, scf.Forall):
            rewriter.at_end(fused.body.terminator.body)
            for op in ends[0].body.ops + ends[1].body.ops:
                rewriter.clone(op, mapping)
        elif fused.results:
            rewriter.insert(scf.Yield.build([mapping.get(value, value) for end in ends for value in end.operands]))
    rewriter.replace(target, fused.results[:split])
    rewriter.replace(source, fused.results[split:])
    return fused
