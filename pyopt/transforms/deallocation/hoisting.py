"""Moves allocations out of loops, so that all iterations use one buffer."""

from __future__ import annotations

from pyopt.analysis.buffer_origins import BufferFlow
from pyopt.analysis.loop_ranges import is_loop
from pyopt.dialects import memref, scf
from pyopt.dialects.affine.parallel import Parallel as AffineParallel
from pyopt.dialects.bufferization import Dealloc
from pyopt.ir.core import Op, Region, Value
from pyopt.ir.traits import Effect
from pyopt.rewrite.observers import rewritten
from pyopt.rewrite.rewriter import Rewriter


def _is_sequential_loop(op: Op) -> bool:
    return is_loop(op) and not isinstance(op, (scf.Forall, scf.Parallel, AffineParallel))


def _lets_go(user: Op, buffer: Value) -> bool:
    """Whether the op frees the buffer, or puts it in memory, where it cannot be followed."""
    is_stored = isinstance(user, memref.Store) and user.value is buffer
    return is_stored or isinstance(user, Dealloc) or (Effect.FREE, buffer) in (user.effects() or ())


def _lies_in(value: Value, region: Region) -> bool:
    block = value.block
    while block and block.region is not region:
        block = block.parent.block if block.parent else None
    return block is not None


def _outermost_loop_to_leave(op: memref.Allocation, aliases: list[Value]) -> Op | None:
    """It may leave a loop that does not compute its sizes, if no alias outlives the iteration."""
    if any(_lets_go(user, alias) for alias in aliases for user in alias.users):
        return None
    inner: Op = op
    for loop in op.ancestors():
        assert inner.block is not None and inner.block.region is not None
        is_local = all(_lies_in(alias, inner.block.region) for alias in aliases)
        is_carried = any(alias.producer is None and alias.block is inner.block for alias in aliases)
        if not _is_sequential_loop(loop) or not is_local or is_carried or any(map(loop.defines, op.operands)):
            break
        inner = loop
    return None if inner is op else inner


def hoist_allocations_from_loops(root: Op, rewriter: Rewriter) -> None:
    """Put each allocation before the outermost of the sequential loops, directly around it, that it may leave."""
    flow = BufferFlow(root)
    allocations = [
        op for op in root.walk() if isinstance(op, memref.Allocation) and _is_sequential_loop(op.parent or op)
    ]
    for op in sorted(allocations, key=lambda op: isinstance(op, memref.Alloca)):
        if loop := _outermost_loop_to_leave(op, flow.aliases(op.memref)):
            rewriter.move_before(op, loop)
            rewritten("hoist_allocation", op)
