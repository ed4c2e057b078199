"""Canonicalisations of copy, transpose and broadcast."""

from __future__ import annotations

from pyopt.dialects import tensor
from pyopt.dialects.linalg import Broadcast, Copy, Transpose
from pyopt.families.shaped import unfolded_sizes
from pyopt.patterns.linalg.structured import erase_identity
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter


@pattern(Copy)
def erase_self_copy(op: Copy, rewriter: Rewriter) -> bool:
    """copy(a, a) = a"""
    if op.inputs != op.inits:
        return False
    rewriter.replace(op, op.inputs if op.results else [])
    return True


@pattern(Transpose)
def merge_transposes(op: Transpose, rewriter: Rewriter) -> bool:
    """transpose(transpose(a, p), q) = transpose(a, p after q)"""
    inner = op.input.producer
    if not isinstance(inner, Transpose):
        return False
    rewriter.replace(op, Transpose.build(inner.input, op.init, [inner.permutation[axis] for axis in op.permutation]))
    return True


@pattern(Transpose)
def transpose_before_broadcast(op: Transpose, rewriter: Rewriter) -> bool:
    """transpose(broadcast(a)) = broadcast(transpose(a)), which moves less data if the broadcast has no other user."""
    broadcast = op.input.producer
    if not isinstance(broadcast, Broadcast) or len(op.input.uses) != 1:
        return False
    source, kept = broadcast.input, broadcast.maps[0].bare_dims
    permutation = [kept.index(axis) for axis in op.permutation if axis in kept]
    sizes = unfolded_sizes(rewriter, source)
    empty = rewriter.add(tensor.Empty.build([sizes[axis] for axis in permutation], source.type.element))
    transposed = rewriter.add(Transpose.build(source, empty, permutation))
    rewriter.replace(op, Broadcast.build(transposed, op.init, map(op.permutation.index, broadcast.dimensions)))
    return True


@pattern(Broadcast)
def merge_broadcasts(op: Broadcast, rewriter: Rewriter) -> bool:
    """Two broadcasts are one that adds the axes of both, counted in the final result."""
    inner = op.input.producer
    if not isinstance(inner, Broadcast):
        return False
    kept = op.maps[0].bare_dims
    added = sorted([*op.dimensions, *[kept[axis] for axis in inner.dimensions]])
    rewriter.replace(op, Broadcast.build(inner.input, op.init, added))
    return True


BROADCAST_PATTERNS = [erase_identity._replace(roots=(Broadcast,)), merge_broadcasts]
COPY_PATTERNS = [erase_self_copy]
TRANSPOSE_PATTERNS = [merge_transposes, transpose_before_broadcast]
