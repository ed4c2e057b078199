"""Canonicalisations of `memref.subview` and `memref.view`.

None may give a window whose numbers lie out of bounds. Each keeps the op's own choice of the unit axes to drop.
"""

from __future__ import annotations

from pyopt.dialects.memref import Cast, SubView, View, before_cast, can_cast, cast_to
from pyopt.dialects.memref.subview import window_type
from pyopt.families.buffers import layout_of
from pyopt.families.slicing import Window, fold_constants
from pyopt.ir.core import Value
from pyopt.ir.mixed import constant_int, split_mixed
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter


def _rebuild(op: SubView, source: Value, window: Window, rewriter: Rewriter) -> bool:
    type = window_type(source.type, window, op.dropped_axes)
    if window.overrun(source.type.shape) or not can_cast(type, op.view.type):
        return False
    rewriter.replace(op, Cast.build(rewriter.add(SubView.with_window([source], window, [type])), op.view.type))
    return True


@pattern(SubView)
def constants_into_subview(op: SubView, rewriter: Rewriter) -> bool:
    """Constant offsets, sizes and strides become numbers, behind a cast. As upstream, no stride becomes 0."""
    window = op.window.fold_constants()
    return window is not None and 0 not in window.strides and _rebuild(op, op.source, window, rewriter)


@pattern(SubView)
def subview_of_cast(op: SubView, rewriter: Rewriter) -> bool:
    """subview(cast(x)) = cast(subview(x)), if the cast only forgets."""
    source = before_cast(op.source)
    if source is op.source or any(constant_int(value) is not None for value in op.operands[1:]):
        return False
    return _rebuild(op, source, op.window, rewriter)


@pattern(SubView)
def whole_subview(op: SubView, rewriter: Rewriter) -> bool:
    """A window on the whole of a static shape, dropping no axis, is a cast."""
    if not (op.window.covers(op.source.type.shape) and can_cast(op.source.type, op.view.type)):
        return False
    rewriter.replace(op, cast_to(rewriter, op.source, op.view.type))
    return True


@pattern(View)
def constants_into_view(op: View, rewriter: Rewriter) -> bool:
    """Constant sizes that are not negative move into the type, behind a cast."""
    type = op.view.type
    shape, sizes = split_mixed(fold_constants(op.mixed_sizes))
    if shape == type.shape:
        return False
    view = rewriter.add(View([op.source, op.byte_shift, *sizes], [type.with_shape(shape)]))
    rewriter.replace(op, Cast.build(view, type))
    return True


@pattern(View)
def view_of_cast(op: View, rewriter: Rewriter) -> bool:
    """view(cast(x)) = view(x), if x is ranked and has no layout."""
    cast = op.source.producer
    if not isinstance(cast, Cast) or not cast.source.type.has_rank or layout_of(cast.source.type):
        return False
    rewriter.replace(op, View([cast.source, *op.operands[1:]], op.result_types))
    return True


SUBVIEW_PATTERNS = [constants_into_subview, subview_of_cast, whole_subview]
VIEW_PATTERNS = [constants_into_view, view_of_cast]
