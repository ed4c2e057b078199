"""Canonicalisations of `memref.alloca_scope`. Neither lets the stack grow with each turn of a loop."""

from __future__ import annotations

from pyopt.dialects.memref import Alloca, AllocaScope
from pyopt.interfaces.memory import frees_allocas
from pyopt.ir.core import Op
from pyopt.ir.traits import Trait
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter


def _owned_ops(scope: Op) -> list[Op]:
    """The ops inside a scope, in order, less those inside a further scope."""
    ops, pending = [], scope.body.ops[::-1]
    while pending:
        ops.append(op := pending.pop())
        if not frees_allocas(op):
            pending += [inner for region in op.regions for block in region.blocks for inner in block.ops][::-1]
    return ops


def _frees_on_exit(op: Op) -> bool:
    """A loop counts as a scope, but once it is lowered it frees nothing between its turns."""
    return frees_allocas(op) and bool(op.traits & (Trait.ISOLATED | Trait.RUNS_REGIONS_ONCE))


def _ends_region(op: Op) -> bool:
    """Whether only the terminator follows, in a region of one block."""
    block = op.block
    if block is None or block.region is None or len(block.region.blocks) != 1:
        return False
    return op.next is block.last and bool(block.terminator.traits & (Trait.TERMINATOR | Trait.UNREGISTERED))


@pattern(AllocaScope)
def inline_scope(op: AllocaScope, rewriter: Rewriter) -> bool:
    """A scope is just its body if that cannot allocate on the stack, or if another scope ends when it does."""
    may_allocate = any(isinstance(inner, Alloca) or inner.effects() is None for inner in _owned_ops(op))
    if may_allocate and not (op.parent and _frees_on_exit(op.parent) and _ends_region(op)):
        return False
    end = op.body.terminator
    rewriter.inline_before(op.body, op)
    rewriter.replace(op, list(end.operands))
    rewriter.erase(end)
    return True


@pattern(AllocaScope)
def hoist_allocas(op: AllocaScope, rewriter: Rewriter) -> bool:
    """An alloca moves out to the next scope if that ends when its own does, and its sizes are known there."""
    outermost: Op = op
    for parent in op.ancestors():
        if not _ends_region(outermost):
            return False
        if frees_allocas(parent):
            break
        outermost = parent
    else:
        return False
    if outermost is op or not _frees_on_exit(parent):
        return False
    allocas = [inner for inner in _owned_ops(op) if isinstance(inner, Alloca)]
    movable = [alloca for alloca in allocas if not any(map(outermost.defines, alloca.operands))]
    rewriter.before(outermost)
    for alloca in movable:
        rewriter.replace(alloca, rewriter.clone(alloca))
    return bool(movable)


SCOPE_PATTERNS = [inline_scope, hoist_allocas]
