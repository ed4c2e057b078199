"""Canonicalisations of the shape dialect."""

from __future__ import annotations

from pyopt.dialects import arith, tensor
from pyopt.dialects.shape import SHAPE, ConstShape, ShapeOf, is_extent_tensor
from pyopt.ir.types import INDEX, ShapedType, TensorType, shapes_compatible
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter


@pattern(tensor.Cast)
def cast_of_const_shape(op: tensor.Cast, rewriter: Rewriter) -> bool:
    """A cast of constant sizes to their static type is that constant."""
    constant = op.source.producer
    if not isinstance(constant, ConstShape) or op.dest.type is not constant.shape.type:
        return False
    rewriter.replace(op, ConstShape((), op.result_types, {"shape": constant.shape}))
    return True


@pattern(tensor.Cast)
def cast_of_shape_of(op: tensor.Cast, rewriter: Rewriter) -> bool:
    """cast(shape_of(x)) = shape_of(x), if x has a rank and the cast does not contradict it."""
    query, type = op.source.producer, op.dest.type
    if not isinstance(query, ShapeOf) or not is_extent_tensor(type):
        return False
    source = query.source.type
    if not (isinstance(source, TensorType) and source.has_rank):
        return False
    if not shapes_compatible(type, type.with_shape([source.rank])):
        return False
    rewriter.replace(op, ShapeOf([query.source], [type]))
    return True


@pattern(ShapeOf)
def shape_of_reshape(op: ShapeOf, rewriter: Rewriter) -> bool:
    """shape_of(reshape(x, shape)) = shape, as indices."""
    reshape, type = op.source.producer, op.extents.type
    if not isinstance(reshape, tensor.Reshape) or type is SHAPE or not shapes_compatible(reshape.shape.type, type):
        return False
    shape = reshape.shape
    if shape.type.element is not INDEX:
        shape = rewriter.add(arith.IndexCast.build(shape, shape.type.with_element(INDEX)))
    rewriter.replace(op, tensor.cast_to(rewriter, shape, type))
    return True


@pattern(tensor.Extract)
def extract_of_shape_of(op: tensor.Extract, rewriter: Rewriter) -> bool:
    """shape_of(x)[i] = dim(x, i), for a tensor x that may have axes."""
    query = op.tensor.producer
    if not isinstance(query, ShapeOf) or not isinstance(type := query.source.type, TensorType):
        return False
    if type.has_rank and not type.rank:
        return False
    rewriter.replace(op, tensor.Dim.build(query.source, op.indices[0]))
    return True


@pattern(ShapeOf)
def static_shape_of(op: ShapeOf, rewriter: Rewriter) -> bool:
    """The sizes of a static shape are a constant."""
    source, type = op.source.type, op.extents.type
    if not (isinstance(source, ShapedType) and source.is_static and is_extent_tensor(type)):
        return False
    rewriter.replace(op, tensor.cast_to(rewriter, rewriter.add(ConstShape.build(source.shape)), type))
    return True


PATTERNS = [cast_of_const_shape, cast_of_shape_of, shape_of_reshape, extract_of_shape_of, static_shape_of]
