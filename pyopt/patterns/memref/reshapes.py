"""Canonicalisations of reshapes."""

from __future__ import annotations

from pyopt.dialects import arith
from pyopt.dialects.memref import Cast, CollapseShape, Dim, ExpandShape, Load, Reshape, before_cast, can_cast
from pyopt.dialects.memref.reshapes import collapsed_type, expanded_type
from pyopt.families.reassociation import collapsed_shape
from pyopt.families.slicing import fold_constants, static_sizes
from pyopt.ir.core import Op, Value
from pyopt.ir.types import INDEX
from pyopt.patterns.tensor.regrouping import collapse_patterns, expand_patterns
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter


@pattern(CollapseShape)
def collapse_of_cast(op: CollapseShape, rewriter: Rewriter) -> bool:
    """collapse(cast(x)) = cast(collapse(x)), if the cast only forgets and the type of x allows the collapse."""
    source = before_cast(op.src)
    type = None if source is op.src else collapsed_type(source.type, op.groups)
    if type is None or not can_cast(type, op.result.type):
        return False
    if type is op.result.type:
        rewriter.set_operand(op, 0, source)
    else:
        rewriter.replace(op, Cast.build(rewriter.add(CollapseShape.build(source, op.groups, type)), op.result.type))
    return True


@pattern(ExpandShape)
def expand_of_cast(op: ExpandShape, rewriter: Rewriter) -> bool:
    """expand(cast(x)) = cast(expand(x)), if the cast only forgets and the constant sizes give the shape of x."""
    source, sizes = before_cast(op.src), fold_constants(op.mixed_output_shape)
    if source is op.src or collapsed_shape(static_sizes(sizes), op.groups) != source.type.shape:
        return False
    type = expanded_type(source.type, op.groups, static_sizes(sizes))
    if type is op.result.type:
        rewriter.set_operand(op, 0, source)
    elif can_cast(type, op.result.type):
        expanded = rewriter.add(ExpandShape.build(source, op.groups, type, sizes))
        rewriter.replace(op, Cast.build(expanded, op.result.type))
    else:
        return False
    return True


def _is_known_at(value: Value, op: Op) -> bool:
    """Whether the value is defined before the op, in its block or in one around it."""
    for holder in op, *op.ancestors():
        if holder.block is value.block:
            return value.producer is None or value.producer.is_before(holder)
    return False


@pattern(Dim)
def dim_of_reshape(op: Dim, rewriter: Rewriter) -> bool:
    """dim(reshape(x, shape), i) = shape[i], loaded beside the reshape since it may change later; i must exist there."""
    reshape = op.source.producer
    if not isinstance(reshape, Reshape):
        return False
    enters_block = op.block is reshape.block and op.index.block is not op.block
    if not (enters_block or _is_known_at(op.index, reshape)):
        return False
    rewriter.after(reshape)
    size = rewriter.add(Load.build(reshape.shape, [op.index]))
    rewriter.replace(op, size if size.type is INDEX else arith.IndexCast.build(size, INDEX))
    return True


COLLAPSE_SHAPE_PATTERNS = [*collapse_patterns(CollapseShape, Cast.build), collapse_of_cast]
EXPAND_SHAPE_PATTERNS = [*expand_patterns(ExpandShape), expand_of_cast]
