"""Views that keep a buffer's elements in order and change its shape."""

from __future__ import annotations

from pyopt.dialects.memref.common import A_STRIDED_MEMREF
from pyopt.dialects.memref.layout import is_strided, may_equal, relaid, strided, times
from pyopt.families.buffers import layout_of
from pyopt.families.reassociation import GroupsLike, Shape, collapsed_shape
from pyopt.families.reshaping import Collapse, Expand
from pyopt.families.shaped import ReshapeOp
from pyopt.interfaces.results import ReifiesShapes
from pyopt.ir import field
from pyopt.ir.attributes import StridedLayout
from pyopt.ir.constraints import A_BUFFER, A_SIGNLESS_INTEGER, AN_INDEX, Constraint
from pyopt.ir.core import Effects, Op
from pyopt.ir.mixed import Mixed
from pyopt.ir.traits import Effect
from pyopt.ir.types import DYNAMIC, INDEX, MemRefType, Type
from pyopt.rewrite.builder import Builder

_A_SHAPE = Constraint(
    "1D memref of signless integer or index values",
    lambda type: (
        isinstance(type, MemRefType)
        and type.rank == 1
        and (type.element is INDEX or A_SIGNLESS_INTEGER.accepts(type.element))
    ),
)


def collapsed_type(source: Type, groups: GroupsLike, *, proven: bool = False) -> MemRefType | None:
    """None if a group's axes are not contiguous; or, with `proven`, if the type does not show that they are."""
    shape = collapsed_shape(source.shape, groups)
    if not layout_of(source):
        return relaid(source, shape, None)
    layout, strides = strided(source), []
    for group in groups:
        *outer, innermost = [axis for axis in group if source.shape[axis] != 1] or group[:1]
        # A dynamic size may be 1 at run time, and then its stride means nothing.
        is_known = source.shape[innermost] != DYNAMIC or innermost == group[0]
        stride = layout.strides[innermost] if is_known else DYNAMIC
        strides.append(stride)
        for axis in reversed(group[:-1]):
            stride = times(stride, source.shape[axis + 1])
            if proven and source.shape[axis] != 1 and DYNAMIC in (stride, layout.strides[axis]):
                return None
            if axis in outer and not may_equal(stride, layout.strides[axis]):
                return None
    return relaid(source, shape, StridedLayout(strides, layout.offset))


def is_collapsible(type: Type, groups: GroupsLike) -> bool:
    """Whether the type proves that the axes of each group are contiguous."""
    return is_strided(type) and collapsed_type(type, groups, proven=True) is not None


def expanded_type(source: Type, groups: GroupsLike, shape: Shape) -> MemRefType:
    if not layout_of(source):
        return relaid(source, shape, None)
    layout, strides = strided(source), [1] * len(shape)
    for group, stride in zip(groups, layout.strides, strict=True):
        for axis in reversed(group):
            strides[axis], stride = stride, times(stride, shape[axis])
    return relaid(source, shape, StridedLayout(strides, layout.offset))


def _verify_groups(op: Op, collapsed: Shape, expanded: Shape, groups: GroupsLike) -> None:
    if len(collapsed) != len(groups):
        raise op.error(f"invalid number of reassociation groups: found {len(groups)}, expected {len(collapsed)}")
    start = 0
    for position, (size, group) in enumerate(zip(collapsed, groups, strict=True)):
        for axis in group:
            if axis != start:
                raise op.error("reassociation indices must be contiguous")
            if axis >= len(expanded):
                raise op.error(f"reassociation index {axis} is out of bounds")
            start += 1
        (product,) = collapsed_shape(expanded, [group])
        if (size == DYNAMIC) != (product == DYNAMIC):
            raise op.error(f"collapsed dim ({position}) must be dynamic if and only if reassociation group is dynamic")
        if size != product:
            raise op.error(f"collapsed dim size ({size}) must equal reassociation group size ({product})")
    if not collapsed and any(size != 1 for size in expanded):
        raise op.error("rank 0 memrefs can only be extended/collapsed with/from ones")
    if collapsed and start != len(expanded):
        raise op.error(f"expanded rank ({len(expanded)}) inconsistent with number of reassociation indices ({start})")
    if not all(groups):
        raise op.error("reassociation indices must not be empty")


class CollapseShape(Collapse, name="memref.collapse_shape"):
    result_name = "collapse_shape"
    src, collapsed = field.operand(A_STRIDED_MEMREF), field.result(A_STRIDED_MEMREF)

    @staticmethod
    def infer_type(source: Type, groups: GroupsLike) -> Type:
        type = collapsed_type(source, groups)
        assert type is not None, "the axes are not contiguous"
        return type

    def verify_types(self) -> None:
        source, type = self.src.type, self.collapsed.type
        if source.rank < type.rank:
            raise self.error(
                f"has source rank {source.rank} and result rank {type.rank}. "
                f"This is not a collapse ({source.rank} < {type.rank})."
            )
        _verify_groups(self, type.shape, source.shape, self.groups)
        expected = collapsed_type(source, self.groups)
        if expected is None:
            raise self.error("invalid source layout map or collapsing non-contiguous dims")
        if expected is not type:
            raise self.error(f"expected collapsed type to be '{expected}' but found '{type}'")

    def is_speculatable(self) -> bool:
        """Only the default layout is sure to be contiguous."""
        type = self.src.type
        return isinstance(type, MemRefType) and type.layout is None


class ExpandShape(Expand, ReifiesShapes, name="memref.expand_shape"):
    result_name = "expand_shape"
    src, output_shape = field.operand(A_STRIDED_MEMREF), field.operands(AN_INDEX)
    expanded = field.result(A_STRIDED_MEMREF)

    def verify_types(self) -> None:
        source, type, static = self.src.type, self.expanded.type, self.static_output_shape
        if source.rank > type.rank:
            raise self.error(
                f"has source rank {source.rank} and result rank {type.rank}. "
                f"This is not an expansion ({source.rank} > {type.rank})."
            )
        _verify_groups(self, source.shape, type.shape, self.groups)
        if (expected := expanded_type(source, self.groups, type.shape)) is not type:
            raise self.error(f"expected expanded type to be '{expected}' but found '{type}'")
        if len(static) != type.rank:
            raise self.error(
                f"expected number of static shape bounds to be equal to the output rank ({type.rank}) "
                f"but found {len(static)} inputs instead"
            )
        super().verify_types()
        for axis, size in enumerate(type.shape):
            if size not in (DYNAMIC, static[axis]):
                raise self.error(f"invalid output shape provided at pos {axis}")

    def reify_shapes(self, builder: Builder) -> list[list[Mixed]]:
        sizes = zip(self.expanded.type.shape, self.mixed_output_shape, strict=True)
        return [[builder.index(given) if size == DYNAMIC else size for size, given in sizes]]


class Reshape(ReshapeOp, name="memref.reshape"):
    traits = 0
    source, shape = field.operand(A_BUFFER), field.operand(_A_SHAPE)
    reshaped = field.result(A_BUFFER)

    def verify_types(self) -> None:
        source, type, length = self.source.type, self.reshaped.type, self.shape.type.shape[0]
        if source.element is not type.element:
            raise self.error("element types of source and destination memref types should be the same")
        for role, checked in ("source", source), ("result", type):
            if layout_of(checked):
                raise self.error(f"{role} memref type should have identity affine map")
        if type.has_rank and length == DYNAMIC:
            raise self.error("cannot use shape operand with dynamic length to reshape to statically-ranked memref type")
        if type.has_rank and length != type.rank:
            raise self.error("length of shape operand differs from the result's memref rank")

    def effects(self) -> Effects:
        return [(Effect.READ, self.shape)]
