"""Canonicalisations of `tensor.dim`, and of the ops that take their sizes as operands."""

from __future__ import annotations

from pyopt.dialects import arith
from pyopt.dialects.tensor import (
    Cast,
    Dim,
    Empty,
    Extract,
    Generate,
    Reshape,
    encoding_of,
    preserves_static_information,
)
from pyopt.families.slicing import fold_constants
from pyopt.interfaces.results import DestinationStyle
from pyopt.ir.core import Value
from pyopt.ir.mixed import split_mixed
from pyopt.ir.types import DYNAMIC, INDEX
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter


@pattern(Dim)
def dim_of_cast(op: Dim, rewriter: Rewriter) -> bool:
    """dim(cast(x), i) = dim(x, i), unless x is known to have no axes."""
    cast = op.source.producer
    if not isinstance(cast, Cast) or (cast.source.type.has_rank and not cast.source.type.rank):
        return False
    rewriter.replace(op, Dim.build(cast.source, op.index))
    return True


@pattern(Dim)
def dim_of_destination_style(op: Dim, rewriter: Rewriter) -> bool:
    """A result has the shape of the init that it starts as."""
    producer = op.source.producer
    if not isinstance(producer, DestinationStyle):
        return False
    rewriter.set_operand(op, 0, producer.inits[op.source.index])
    return True


@pattern(Dim)
def dim_of_reshape(op: Dim, rewriter: Rewriter) -> bool:
    """dim(reshape(x, shape), i) = shape[i]"""
    reshape = op.source.producer
    if not isinstance(reshape, Reshape):
        return False
    rewriter.after(op)
    size = rewriter.add(Extract.build(reshape.shape, [op.index]))
    rewriter.replace(op, size if size.type is INDEX else arith.IndexCast.build(size, INDEX))
    return True


@pattern(Cast)
def cast_of_empty(op: Cast, rewriter: Rewriter) -> bool:
    """cast(empty) is an empty tensor of the cast's type, if the cast only adds sizes."""
    empty, type = op.source.producer, op.result.type
    if not isinstance(empty, Empty) or not preserves_static_information(op.source.type, type):
        return False
    sizes = [old if new == DYNAMIC else new for old, new in zip(empty.mixed_sizes, type.shape, strict=True)]
    rewriter.replace(op, Empty.build(sizes, type.element, encoding_of(type)))
    return True


@pattern(Dim)
def dim_of_empty(op: Dim, rewriter: Rewriter) -> bool:
    """dim(empty(sizes), i) = sizes[i], for a constant i in range."""
    empty, axis = op.source.producer, op.axis
    if not isinstance(empty, Empty) or axis is None or not isinstance(size := empty.mixed_sizes[axis], Value):
        return False
    rewriter.replace(op, size)
    return True


def constant_sizes_into_type(op: Empty | Generate, rewriter: Rewriter) -> bool:
    """Constant sizes that are not negative move into the type, behind a cast."""
    if not op.operands:
        return False
    shape, dynamic = split_mixed(fold_constants(op.mixed_sizes))
    if shape == op.result.type.shape:
        return False
    static = type(op)(dynamic, [op.result.type.with_shape(shape)], None, [region.take() for region in op.regions])
    rewriter.replace(op, Cast.build(rewriter.add(static), op.result.type))
    return True


DIM_PATTERNS = [dim_of_cast, dim_of_destination_style, dim_of_reshape]
EMPTY_PATTERNS = [cast_of_empty, dim_of_empty, pattern(Empty)(constant_sizes_into_type)]
GENERATE_PATTERNS = [pattern(Generate)(constant_sizes_into_type)]
