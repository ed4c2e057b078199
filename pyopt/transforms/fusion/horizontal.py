"""Merges contractions that share their left-hand side, such as Q, K and V, into one generic with several results."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from pyopt.analysis.bodies import has_pure_body
from pyopt.analysis.forms import has_contraction_form
from pyopt.analysis.weights import captured_values
from pyopt.dialects.linalg import Generic, Structured, Yield
from pyopt.dialects.linalg.structured import scalar_type
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.core import Block, CloneMap, Op, Region
from pyopt.ir.dominance import in_block_order
from pyopt.ir.types import DYNAMIC
from pyopt.rewrite.observers import accept, decline, rewritten
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.fusion.control import Control
from pyopt.transforms.fusion.scheduling import ops_to_hoist


class _Member(NamedTuple):
    op: Structured
    loops: list[int]
    """For each of its loops, the first member's loop that stands for it."""


def _is_candidate(op: Op) -> bool:
    return isinstance(op, Structured) and bool(op.results) and has_contraction_form(op) and has_pure_body(op)


def _aligned_loops(first: Structured, op: Structured) -> list[int] | None:
    """Swaps of pairs of loops after which both read their left-hand side alike, if there are such."""
    loops = list(range(op.loop_count))
    for wanted, loop in zip(first.maps[0].bare_dims, op.maps[0].bare_dims, strict=True):
        if loops[loop] == loop and loops[wanted] == wanted:
            loops[loop], loops[wanted] = wanted, loop
    return loops if [loops[loop] for loop in op.maps[0].bare_dims] == [*first.maps[0].bare_dims] else None


def _align(first: Structured, op: Structured) -> list[int] | str:
    """How the op's loops line up with the first's, or why they do not."""
    if op.iterators != first.iterators or op.index_ops or first.index_ops:
        return "the loops differ"
    for ours, theirs in zip(op.operand_types, first.operand_types, strict=True):
        if (ours.rank, ours.element) != (theirs.rank, theirs.element):
            return "the operands differ in rank or element type"
    loops = _aligned_loops(first, op)
    if loops is None or [first.iterators[loop] for loop in loops] != [*op.iterators]:
        return "they read the shared operand along different loops"
    reductions = [loop for own, loop in enumerate(loops) if own not in op.maps[-1].used_dims]
    if reductions != sorted(reductions):
        return "they sum in different orders"
    for own, loop in enumerate(loops):
        sizes = {op.known_loop_sizes[own], first.known_loop_sizes[loop]}
        if own not in op.maps[0].used_dims and (len(sizes) > 1 or DYNAMIC in sizes):
            return "the right-hand sides may differ in size"
        if len(sizes - {DYNAMIC}) > 1:
            return "the loops differ"
    return loops


def _preparation(ops: Sequence[Structured]) -> list[Op] | None:
    """What must move above the first op for all of them to run there; None if one needs another's result."""
    needed = [value for op in ops for value in (*op.operands, *captured_values(op))]
    return ops_to_hoist(needed, ops[0], lambda op: op not in ops)


def _group(first: Structured, taken: set[Op], control: Control, limit: int) -> list[_Member]:
    members = [_Member(first, list(range(first.loop_count)))]
    users = [user for user, position in first.operands[0].uses if position == 0 and user.block is first.block]
    for op in in_block_order([user for user in users if first.is_before(user) and user not in taken]):
        if not (isinstance(op, Structured) and _is_candidate(op)):
            continue
        loops = control(op, 0) or _align(first, op)
        if isinstance(loops, str):
            decline("fuse", loops, op, first)
        elif _preparation([*[member.op for member in members], op]) is None:
            decline("fuse", "its operands cannot be computed before the first contraction", op, first)
        else:
            members.append(_Member(op, loops))
            if len(members) >= limit:
                break
    return members


def _depth_first(users: Sequence[Op], wanted: set[Op]) -> list[Op]:
    """The wanted ops, each just after those that it needs, which is the order that IREE leaves them in."""
    order: list[Op] = []
    pending = [(user, False) for user in reversed(users)]
    while pending:
        op, is_ready = pending.pop()
        if is_ready:
            order.append(op)
        elif op in wanted or op in users:
            pending += [(op, True)] if op in wanted else []
            wanted.discard(op)
            needed = [value.producer for value in (*captured_values(op), *op.operands)]
            pending += [(producer, False) for producer in reversed(needed) if producer and producer in wanted]
    return order


def _merge(members: Sequence[_Member], rewriter: Rewriter) -> None:
    ops = [member.op for member in members]
    first = ops[0]
    if any(op.is_before(first) for op in ops[1:]):  # An earlier merge has moved it up, to above a user.
        return
    hoisted = _preparation(ops)
    if hoisted is None:  # An earlier merge has made one member depend on another.
        return
    for op in ops[1:]:
        accept("fuse", "contraction with the same left-hand side", op, first)
    for needed in _depth_first(ops, set(hoisted)):
        rewriter.move_before(needed, first)
    inputs, inits = [first.operands[0], *[op.operands[1] for op in ops]], [op.operands[2] for op in ops]
    maps = [
        op.maps[position].compose(AffineMap.projection(op.loop_count, loops))
        for position in (1, 2)
        for op, loops in members
    ]
    body = Block([scalar_type(value.type) for value in inputs + inits])
    shared, *own = body.arguments
    totals = []
    for number, op in enumerate(ops):
        scalars: CloneMap = dict(zip(op.body.arguments, [shared, *own[number :: len(ops)]], strict=True))
        for step in op.body.ops[:-1]:
            body.insert(step.clone(scalars))
        totals.append(scalars[op.yielded[0]])
    body.insert(Yield.build(totals))
    rewriter.before(first)
    rewriter.location = first.location
    merged = rewriter.insert(Generic.build(inputs, inits, [first.maps[0], *maps], first.iterators, Region(body)))
    for op, result in zip(ops, merged.results, strict=True):
        rewriter.replace(op, result)
    rewritten("fuse_horizontal_contractions", merged)


def fuse_horizontal_contractions(root: Op, control: Control, limit: int) -> None:
    """Merge groups of up to `limit` contractions. `control` is asked about each, and its operand 0.

    Legal when their loops have the same sizes, each sum keeps its order, and none needs another's result.
    """
    groups: list[list[_Member]] = []
    taken: set[Op] = set()
    for op in root.walk_post_order():
        if isinstance(op, Structured) and op not in taken and _is_candidate(op) and not control(op, 0):
            members = _group(op, taken, control, limit)
            if len(members) > 1:
                groups.append(members)
                taken.update([member.op for member in members])
    for members in groups:
        _merge(members, Rewriter())
