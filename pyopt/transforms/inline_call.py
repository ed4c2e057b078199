"""Replaces one call by its callee's body."""

from __future__ import annotations

from pyopt import registry
from pyopt.analysis.call_graph import calls_in
from pyopt.dialects.func import DirectCall, Function, FunctionReturn
from pyopt.interfaces.loops import follows_affine_rules
from pyopt.ir.attributes import OpaqueAttr
from pyopt.ir.core import Block, Op, Region
from pyopt.ir.effects import is_effect_free
from pyopt.ir.interned import Memo
from pyopt.ir.locations import UNKNOWN, CallSiteLocation, Location
from pyopt.ir.traits import Trait
from pyopt.patterns.cf.splicing import splice_before
from pyopt.rewrite.rewriter import Rewriter


def can_inline(call: DirectCall, callee: Function) -> bool:
    """Nothing forbids it, every op involved is understood, and the call's region can hold the body."""
    parent = call.parent
    assert parent is not None
    if _is_kept_apart(call) or _is_kept_apart(callee) or not _is_understood(parent):
        return False
    if not _is_straight(callee) and parent.traits & (Trait.SINGLE_BLOCK | Trait.UNREGISTERED):
        return False
    ops = callee.walk()[1:]
    if not all(map(_is_understood, ops)):
        return False
    if any(op.traits & Trait.ALLOCATES_ON_STACK for op in ops) and _may_repeat(call):
        return False  # Each return frees the callee's stack. Inlined, it would grow with each turn.
    if follows_affine_rules(parent):
        return all(_stays_affine(op, call, callee) for op in callee.body.ops)
    # Affine ops take their symbols from the top level of a function.
    return bool(parent.traits & Trait.AFFINE_SCOPE) or not any(map(follows_affine_rules, ops))


def _may_repeat(op: Op) -> bool:
    """Whether it lies in a loop of its function, structured or made of branches."""
    for parent in op.ancestors():
        if op.block is not None and _lies_on_a_cycle(op.block):
            return True
        if not parent.traits & Trait.RUNS_REGIONS_ONCE:
            return not isinstance(parent, Function)
        op = parent
    return False


def _lies_on_a_cycle(start: Block) -> bool:
    reached, pending = set(), [start]
    while pending:
        for block in pending.pop().terminator.successors:
            if block not in reached:
                reached.add(block)
                pending.append(block)
    return start in reached


def _is_kept_apart(op: Op) -> bool:
    return "no_inline" in op.attributes or op.attributes.get("inlining_policy") is OpaqueAttr("#util.inline.never")


def _is_understood(op: Op) -> bool:
    return op.dialect in registry.DIALECTS and not op.traits & Trait.SYMBOL_TABLE


def _is_straight(callee: Function) -> bool:
    return len(callee.regions[0].blocks) == 1 and isinstance(callee.body.last, FunctionReturn)


def _stays_affine(op: Op, call: DirectCall, callee: Function) -> bool:
    """Inside an affine loop, the callee's top-level values are no longer symbols by position alone."""
    from pyopt.dialects import affine
    from pyopt.dialects.affine.accesses import Load, Store

    if not isinstance(op, (affine.Apply, Load, Store)):
        return is_effect_free(op) and not any(follows_affine_rules(inner) for inner in op.walk())
    inputs, map = op.map_operands if isinstance(op, affine.Apply) else op.indices, op.map
    for position, value in enumerate(inputs):
        is_valid = affine.is_valid_dim if position < map.dim_count else affine.is_valid_symbol
        if not (value.constant if value.producer else is_valid(call.operands[value.index])):
            return False
    return True


def inline_call(call: DirectCall, callee: Function, *, consume: bool) -> list[DirectCall]:
    """Give the calls that came with the body. `consume` moves the body instead of copying it."""
    rewriter, is_straight = Rewriter(), _is_straight(callee)
    if consume:
        body = callee.regions[0].take()
    else:
        body = callee.regions[0].clone(dict(zip(callee.body.arguments, call.operands, strict=True)))
    _note_call_site(body, call.location)
    calls = calls_in(body.blocks)
    entry = body.blocks[0]
    if is_straight:
        end = entry.terminator
        rewriter.inline_before(entry, call, call.operands)
        rewriter.replace(call, end.operands)
        end.erase()
        return calls
    head, tail = _split_before(call, rewriter)
    splice_before(tail, body, FunctionReturn, rewriter)
    rewriter.inline_block(entry, head, None, call.operands)
    rewriter.replace(call, [tail.add_argument(type, call.location) for type in call.result_types])
    return calls


def _split_before(call: Op, rewriter: Rewriter) -> tuple[Block, Block]:
    """Calls are inlined first to last, so it is the ops before the call that move: each then moves only once."""
    tail = call.block
    assert tail is not None
    assert tail.region is not None
    head = tail.region.insert(Block(), tail.region.blocks.index(tail))
    head.name, tail.name = tail.name, None
    head.set_arguments(tail.arguments)
    tail.set_arguments(())
    for branch, _ in list(tail.uses):
        branch.set_successors([head if block is tail else block for block in branch.successors])
    while call.previous is not None:
        rewriter.move(call.previous, head, head.first)
    return head, tail


def _note_call_site(body: Region, site: Location) -> None:
    if site.resolved() is UNKNOWN:
        return
    called: Memo[Location, Location] = Memo(lambda location: CallSiteLocation(location, site))
    ops = body.collect([])
    for op in ops:
        op.location = called[op.location]
    for region in body, *[region for op in ops for region in op.regions]:
        for block in region.blocks:
            for argument in block.arguments:
                argument.location = called[argument.location]
