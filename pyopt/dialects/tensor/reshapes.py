"""Ops that keep a tensor's elements and change its shape."""

from __future__ import annotations

import math

from pyopt.dialects import affine
from pyopt.dialects.tensor.common import holds_indices, resized_splat
from pyopt.dialects.tensor.creation import FromElements
from pyopt.dialects.tensor.sizes import Dim
from pyopt.families.reassociation import GroupsLike, collapsed_shape
from pyopt.families.reshaping import Collapse, Expand, Regroup
from pyopt.families.shaped import ReshapeOp, dim_of
from pyopt.interfaces.results import ReifiesShapes
from pyopt.ir import field
from pyopt.ir.affine_expr import Const, Symbol
from pyopt.ir.constraints import A_TENSOR, AN_INDEX, Constraint
from pyopt.ir.core import IN_PLACE, Folded, Value
from pyopt.ir.mixed import Mixed, constant_int
from pyopt.ir.types import DYNAMIC, Type
from pyopt.rewrite.builder import Builder

_A_SHAPE = Constraint(
    "1D tensor of signless integer or index values", lambda type: holds_indices(type) and type.rank == 1
)


def _verify_element(op: Regroup) -> None:
    if op.expanded_type.element is not op.collapsed_type.element:
        expected = CollapseShape.infer_type(op.expanded_type, op.groups)
        raise op.error(f"expected collapsed type to be '{expected}', but got '{op.collapsed_type}'")


class CollapseShape(Collapse, ReifiesShapes, name="tensor.collapse_shape"):
    result_name = "collapsed"
    src, collapsed = field.operand(A_TENSOR), field.result(A_TENSOR)

    @staticmethod
    def infer_type(source: Type, groups: GroupsLike) -> Type:
        return source.with_shape(collapsed_shape(source.shape, groups))

    def verify_types(self) -> None:
        if not all(self.groups):
            raise self.error("reassociation indices must not be empty")
        super().verify_types()
        _verify_element(self)

    def reify_shapes(self, builder: Builder) -> list[list[Mixed]]:
        sizes: list[Mixed] = [*self.result.type.shape]
        for axis, group in enumerate(self.groups):
            if sizes[axis] == DYNAMIC:
                factors = [dim_of(builder, self.src, member) for member in group]
                product = math.prod(map(Symbol, range(len(group))), start=Const(1))
                sizes[axis] = builder.add(affine.build_composed_apply(product, factors))
        return [sizes]

    def is_speculatable(self) -> bool:
        return True


class ExpandShape(Expand, ReifiesShapes, name="tensor.expand_shape"):
    result_name = "expanded"
    src, output_shape = field.operand(A_TENSOR), field.operands(AN_INDEX)
    expanded = field.result(A_TENSOR)

    def verify_types(self) -> None:
        super().verify_types()
        _verify_element(self)

    def reify_shapes(self, builder: Builder) -> list[list[Mixed]]:
        sizes = zip(self.result.type.shape, self.mixed_output_shape, strict=True)
        return [[builder.index(given) if size == DYNAMIC else size for size, given in sizes]]


def expand(builder: Builder, source: Value, groups: GroupsLike, type: Type) -> Value:
    """Expand to a type whose sizes follow from the source's (`ExpandShape.sizes_follow`)."""
    sizes = ExpandShape.infer_sizes(builder, source, groups, type)
    return builder.add(ExpandShape.build(source, groups, type, sizes))


def _counts_differ(first: Type, second: Type) -> bool:
    return first.is_static and second.is_static and math.prod(first.shape) != math.prod(second.shape)


def _is_size_of(size: Value, tensor: Value, axis: int) -> bool:
    dim = size.producer
    if isinstance(dim, Dim):
        return dim.source is tensor and dim.axis == axis
    return constant_int(size) == tensor.type.shape[axis]


class Reshape(ReshapeOp, name="tensor.reshape"):
    source, shape = field.operand(A_TENSOR), field.operand(_A_SHAPE)
    reshaped = field.result(A_TENSOR)

    def verify(self) -> None:
        source, type, length = self.source.type, self.result.type, self.shape.type.shape[0]
        if source.element is not type.element:
            raise self.error("element types of source and destination tensor types should be the same")
        if _counts_differ(source, type):
            raise self.error("source and destination tensor should have the same number of elements")
        if type.has_rank and length == DYNAMIC:
            raise self.error("cannot use shape operand with dynamic length to reshape to statically-ranked tensor type")
        if type.has_rank and length != type.rank:
            raise self.error("length of shape operand differs from the result's tensor rank")

    def fold(self) -> Folded:
        source, type = self.source, self.result.type
        if splat := resized_splat(source, type):
            return splat
        earlier = source.producer
        if isinstance(earlier, Reshape) and earlier is not self and not _counts_differ(earlier.source.type, type):
            self.set_operand(0, earlier.source)
            return IN_PLACE
        if source.type is not type or not type.has_rank:
            return None
        if type.rank <= 1:
            return source
        shape = self.shape.producer
        if isinstance(shape, FromElements):
            return source if all(_is_size_of(size, source, axis) for axis, size in enumerate(shape.operands)) else None
        return None
