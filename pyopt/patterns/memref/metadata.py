"""Canonicalisations of the ops that take a descriptor apart and put it together."""

from __future__ import annotations

from itertools import chain

from pyopt.dialects.memref import Cast, ExtractStridedMetadata, ReinterpretCast, can_cast, cast_to
from pyopt.families.buffers import absorb_casts
from pyopt.families.slicing import Window, fold_constants
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter


@pattern(ExtractStridedMetadata)
def stated_metadata(op: ExtractStridedMetadata, rewriter: Rewriter) -> bool:
    """What the source's type states is a constant; and a cast changes none of the metadata."""
    known = zip(op.results[1:], chain(*op.known_window), strict=True)
    stated = [(result, number) for result, number in known if isinstance(number, int) and result.uses]
    for result, number in stated:
        rewriter.replace_uses(result, rewriter.index(number))
    if not absorb_casts(op) and not stated:
        return False
    rewriter.modified(op)
    return True


@pattern(ReinterpretCast)
def reinterpret_of_base(op: ReinterpretCast, rewriter: Rewriter) -> bool:
    """reinterpret(base(x), w) = reinterpret(x, w), which is x if w is the metadata of x."""
    metadata = op.source.producer
    if not isinstance(metadata, ExtractStridedMetadata):
        return False
    if metadata.known_window == op.known_window and can_cast(metadata.source.type, op.view.type):
        rewriter.replace(op, cast_to(rewriter, metadata.source, op.view.type))
    else:
        rewriter.set_operand(op, 0, metadata.source)
    return True


@pattern(ReinterpretCast)
def constants_into_reinterpret_cast(op: ReinterpretCast, rewriter: Rewriter) -> bool:
    """Constants become numbers, behind a cast. An offset or a size cannot be a negative number."""
    offsets, sizes, strides = op.window
    window = Window(fold_constants(offsets), fold_constants(sizes), fold_constants(strides, negative=True))
    if window == op.window:
        return False
    view = rewriter.add(ReinterpretCast.build(op.source, *window))
    rewriter.replace(op, Cast.build(view, op.view.type))
    return True


METADATA_PATTERNS = [stated_metadata, reinterpret_of_base, constants_into_reinterpret_cast]
