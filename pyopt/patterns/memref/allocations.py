"""Canonicalisations of allocations and copies."""

from __future__ import annotations

from pyopt.dialects.memref import Allocation, Cast, Copy, Dealloc, Realloc, Store, before_cast
from pyopt.families.slicing import fold_constants
from pyopt.ir.mixed import split_mixed
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.syntax.parser import merged


@pattern(Allocation)
def constants_into_allocation(op: Allocation, rewriter: Rewriter) -> bool:
    """Constant sizes that are not negative move into the type, behind a cast."""
    type = op.memref.type
    shape, sizes = split_mixed(fold_constants(op.mixed_sizes))
    if shape == type.shape:
        return False
    allocation = op.from_groups([sizes, op.symbols], [type.with_shape(shape)], merged(None, alignment=op.alignment))
    rewriter.replace(op, Cast.build(rewriter.add(allocation), type))
    return True


@pattern(Allocation, Realloc)
def unread_allocation(op: Allocation | Realloc, rewriter: Rewriter) -> bool:
    """A buffer that is only stored into and freed goes, together with those ops."""
    buffer = op.result
    for user, _ in buffer.uses:
        if not (isinstance(user, Dealloc) or (isinstance(user, Store) and user.value is not buffer)):
            return False
    for user in buffer.users:
        rewriter.erase(user)
    rewriter.erase(op)
    return True


@pattern(Copy)
def idle_copy(op: Copy, rewriter: Rewriter) -> bool:
    """A copy of no elements, or of a buffer to itself, does nothing."""
    if op.source is not op.target and 0 not in before_cast(op.source).type.shape + before_cast(op.target).type.shape:
        return False
    rewriter.erase(op)
    return True


ALLOCATION_PATTERNS = [constants_into_allocation, unread_allocation]
COPY_PATTERNS = [idle_copy]
