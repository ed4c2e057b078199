"""Canonicalisations of `tensor.expand_shape` and `tensor.collapse_shape`."""

from __future__ import annotations

import math

from pyopt.dialects.tensor import Cast, CollapseShape, ExpandShape, FromElements, Splat, before_cast
from pyopt.families.reassociation import collapsed_shape
from pyopt.families.reshaping import Regroup
from pyopt.families.slicing import fold_constants
from pyopt.ir.types import DYNAMIC, RankedTensorType, shapes_compatible
from pyopt.patterns.tensor.regrouping import collapse_patterns, expand_patterns
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter


@pattern(ExpandShape)
def expand_of_cast(op: ExpandShape, rewriter: Rewriter) -> bool:
    """Behind a cast that forgets a size, the constants that split that size move into the type."""
    known = before_cast(op.src).type
    if known is op.src.type:
        return False
    given = op.mixed_output_shape
    constants, shape, sizes = fold_constants(given), [*op.result.type.shape], [*given]
    for total, group in zip(known.shape, op.groups, strict=True):
        for axis in group:
            if total != DYNAMIC and shape[axis] == DYNAMIC and isinstance(size := constants[axis], int):
                shape[axis] = sizes[axis] = size
    type = RankedTensorType(shape, known.element)
    source_type = CollapseShape.infer_type(type, op.groups)
    if type.shape == op.result.type.shape or not shapes_compatible(source_type, op.src.type):
        return False
    source = rewriter.add(Cast.build(op.src, source_type))
    rewriter.replace(op, Cast.build(rewriter.add(ExpandShape.build(source, op.groups, type, sizes)), op.result.type))
    return True


@pattern(CollapseShape)
def collapse_of_cast(op: CollapseShape, rewriter: Rewriter) -> bool:
    """collapse(cast(x)) = cast(collapse(x)), if the cast only forgets sizes."""
    source = before_cast(op.src)
    if source is op.src:
        return False
    type = RankedTensorType(collapsed_shape(source.type.shape, op.groups), source.type.element)
    if type is op.result.type:
        rewriter.set_operand(op, 0, source)
    else:
        rewriter.replace(op, Cast.build(rewriter.add(CollapseShape.build(source, op.groups, type)), op.result.type))
    return True


def reshape_of_scalars(op: Regroup, rewriter: Rewriter) -> bool:
    """A static reshape of a `splat` or a `from_elements` is that op at the new shape."""
    producer, source, type = op.src.producer, op.src.type, op.result.type
    if not isinstance(producer, (Splat, FromElements)) or not (source.is_static and type.is_static):
        return False
    if math.prod(source.shape) != math.prod(type.shape):
        return False
    rewriter.replace(op, producer.__class__(producer.operands, [type]))
    return True


EXPAND_SHAPE_PATTERNS = [*expand_patterns(ExpandShape), expand_of_cast, pattern(ExpandShape)(reshape_of_scalars)]
COLLAPSE_SHAPE_PATTERNS = [
    *collapse_patterns(CollapseShape, Cast.build),
    pattern(CollapseShape)(reshape_of_scalars),
    collapse_of_cast,
]
