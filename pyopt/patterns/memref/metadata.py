"""Canonicalisations of the ops that take a descriptor apart and put it together."""

from __future__ import annotations

from pyopt.dialects.memref import Cast, ExtractStridedMetadata, ReinterpretCast, can_cast, cast_to
from pyopt.families.slicing import Window, fold_constants
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter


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


METADATA_PATTERNS = [reinterpret_of_base, constants_into_reinterpret_cast]
