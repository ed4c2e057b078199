"""Ops that take lanes out of a vector, or put them in."""

from __future__ import annotations

import math
from collections.abc import Sequence

from pyopt.dialects.vector.common import (
    A_FIXED_VECTOR,
    A_VECTOR,
    A_VECTOR_WITH_AXES,
    GRAMMAR,
    HARMLESS,
    axes_of,
    require,
    require_inferred,
    require_same_element,
    vector_or_scalar,
)
from pyopt.ir import field
from pyopt.ir.attributes import ArrayAttr, IntegerAttr
from pyopt.ir.constraints import AN_INDEX
from pyopt.ir.core import Op, Value
from pyopt.ir.inference import TypeRule
from pyopt.ir.mixed import Mixed, merge_mixed
from pyopt.ir.traits import Trait
from pyopt.ir.types import DYNAMIC, I64, Type, VectorType
from pyopt.syntax.forms import CastForm, CustomOp

POISON_INDEX = -1
_DEST_TYPE = field.same_as("dest", "all of {dest, result} have same type")
_A_ROW = A_VECTOR.where(" of ranks 1", lambda type: type.rank == 1)
_A_SCALABLE_ROW = _A_ROW.where(_A_ROW.description, lambda type: bool(type.scalable))
_MAX_ELEMENTS = 1 << 20


class Positioned(CustomOp):
    """Names a lane or a subvector by its leading indices. One that is out of bounds makes the result poison."""

    traits = HARMLESS
    static_position = field.integers()
    dynamic_position: list[Value]

    @property
    def position(self) -> list[Mixed]:
        return merge_mixed(self.static_position, self.dynamic_position)

    def verify_position(self, whole: Type, noun: str) -> None:
        if self.static_position.count(DYNAMIC) != len(self.dynamic_position):
            raise self.error(
                "mismatch between dynamic and static positions (kDynamic marker but no corresponding dynamic "
                "position) -- this can only happen due to an incorrect fold/rewrite"
            )
        for number, (index, size) in enumerate(zip(self.static_position, whole.shape, strict=False), 1):
            if index != DYNAMIC and not POISON_INDEX <= index < size:
                raise self.error(
                    f"expected position attribute #{number} to be a non-negative integer smaller than the "
                    f"corresponding {noun}"
                )


def _is_rank_0_vector(type: Type) -> bool:
    return isinstance(type, VectorType) and not type.shape


def _part_type(whole: Type, position: Sequence[int]) -> Type:
    return vector_or_scalar(axes_of(whole)[len(position) :], whole.element)


class Extract(Positioned, name="vector.extract"):
    syntax = GRAMMAR.rule("extract_op")
    format = "$source$dynamic_position $attributes : $type(part) from $type(source)"
    source, dynamic_position = field.operand(A_VECTOR), field.operands(AN_INDEX, static="static_position")
    part = field.result(default=TypeRule(_part_type, "source", "static_position"))

    def verify_types(self) -> None:
        require_same_element(self, self.source, "operand")
        if _is_rank_0_vector(self.part.type):
            raise self.plain_error("expected a scalar instead of a 0-d vector as the result type")
        if len(self.static_position) > self.source.type.rank:
            raise self.error("expected position attribute of rank no greater than vector rank")
        self.verify_position(self.source.type, "vector dimension or poison (-1)")
        inferred = _part_type(self.source.type, self.static_position)
        if {inferred, self.part.type} != {inferred.element, VectorType([1], inferred.element)}:
            require_inferred(self, inferred)


class Insert(Positioned, name="vector.insert"):
    syntax = GRAMMAR.rule("insert_op")
    format = "$value, $dest $dynamic_position $attributes : $type(value) into $type(dest)"
    value, dest = field.operand(), field.operand(A_VECTOR)
    dynamic_position = field.operands(AN_INDEX, static="static_position")
    updated = field.result(A_VECTOR, type=_DEST_TYPE)

    def verify_types(self) -> None:
        require_same_element(self, self.value, "source operand")
        value, dest, count = self.value.type, self.dest.type, len(self.static_position)
        if _is_rank_0_vector(value):
            raise self.plain_error("expected a scalar instead of a 0-d vector as the source operand")
        if count > dest.rank:
            raise self.error("expected position attribute of rank no greater than dest vector rank")
        if count + len(axes_of(value)) != dest.rank:
            what = "+ source rank to match" if isinstance(value, VectorType) else "to match the"
            raise self.error(f"expected position attribute rank {what} dest vector rank")
        self.verify_position(dest, "dest vector dimension")


class ScalableExtract(CustomOp, name="vector.scalable.extract"):
    traits = Trait.PURE
    syntax = GRAMMAR.rule("scalable_extract_op")
    format = "$source[$pos] $attributes : $type(part) from $type(source)"
    source, pos = field.operand(_A_SCALABLE_ROW), field.integer()
    part = field.result(_A_ROW)

    def verify_types(self) -> None:
        same_element = self.source.type.element is self.part.type.element
        require(self, same_element, "all of {source, result} have same element type")
        require(self, self.pos.bits % self.part.type.shape[0] == 0, "position is a multiple of the result length.")


class ScalableInsert(CustomOp, name="vector.scalable.insert"):
    traits = Trait.PURE
    syntax = GRAMMAR.rule("scalable_insert_op")
    format = "$value, $dest[$pos] $attributes : $type(value) into $type(dest)"
    value, dest, pos = field.operand(_A_ROW), field.operand(_A_SCALABLE_ROW), field.integer()
    updated = field.result(_A_SCALABLE_ROW, type=_DEST_TYPE)

    def verify_types(self) -> None:
        same_element = self.value.type.element is self.dest.type.element
        require(self, same_element, "all of {valueToStore, dest} have same element type")
        require(self, self.pos.bits % self.value.type.shape[0] == 0, "position is a multiple of the source length.")


def _numbers_field() -> ArrayAttr:
    return field.attribute(
        ArrayAttr,
        where=lambda array: all(isinstance(item, IntegerAttr) and item.type is I64 for item in array.items),
        description="64-bit integer array attribute",
        wrap=lambda numbers: ArrayAttr(map(IntegerAttr, numbers)),
    )


def _numbers(array: ArrayAttr) -> tuple[int, ...]:
    return tuple([item.value for item in array.items if isinstance(item, IntegerAttr)])


def _confine(op: Op, what: str, numbers: Sequence[int], least: int, ends: Sequence[int]) -> None:
    for axis, (number, end) in enumerate(zip(numbers, ends, strict=False)):
        if not least <= number < end:
            raise op.error(f"expected {what} dimension {axis} to be confined to [{least}, {end})")


class StridedSlice(CustomOp):
    """Names a box of lanes. Despite the name, every stride is 1."""

    traits = HARMLESS
    offsets = _numbers_field()

    @property
    def start(self) -> tuple[int, ...]:
        return _numbers(self.offsets)

    def verify_box(self, strides: ArrayAttr, sizes: Sequence[int], noun: str, shape: Sequence[int]) -> None:
        if any(stride != 1 for stride in _numbers(strides)):
            raise self.error("expected strides to be confined to [1, 2)")
        ends = [offset + size for offset, size in zip(self.start, sizes, strict=True)]
        _confine(self, f"sum(offsets, {noun})", ends, 1, [size + 1 for size in shape])


def _slice_type(source: Type, sizes: ArrayAttr) -> Type:
    assert isinstance(source, VectorType)
    return source.with_shape(_numbers(sizes) + source.shape[len(sizes.items) :])


class ExtractStridedSlice(StridedSlice, CastForm, name="vector.extract_strided_slice"):
    syntax = GRAMMAR.rule("extract_strided_slice_op")
    source = field.operand(A_VECTOR_WITH_AXES)
    sizes, strides = _numbers_field(), _numbers_field()
    part = field.result(A_VECTOR_WITH_AXES, default=TypeRule(_slice_type, "source", "sizes"))

    def verify_types(self) -> None:
        require_same_element(self, self.source, "operand")
        source, sizes = self.source.type, _numbers(self.sizes)
        if not len(self.start) == len(sizes) == len(self.strides.items):
            raise self.error("expected offsets, sizes and strides attributes of same size")
        if len(sizes) > source.rank:
            raise self.error("expected offsets attribute of rank no greater than vector rank")
        _confine(self, "offsets", self.start, 0, source.shape)
        _confine(self, "sizes", sizes, 1, [size + 1 for size in source.shape])
        self.verify_box(self.strides, sizes, "sizes", source.shape)
        if self.part.type is not (expected := _slice_type(source, self.sizes)):
            raise self.error(f"expected result type to be '{expected}'")
        for axis, (size, (whole, is_scalable)) in enumerate(zip(sizes, axes_of(source), strict=False)):
            if is_scalable and size != whole:
                raise self.error(_partial_scalable_axis(axis, size, whole))


def _partial_scalable_axis(axis: int, size: int, whole: int) -> str:
    return f"expected size at idx={axis} to match the corresponding base size from the input vector ({size} vs {whole})"


class InsertStridedSlice(StridedSlice, name="vector.insert_strided_slice"):
    syntax = GRAMMAR.rule("insert_strided_slice_op")
    format = "$value, $dest $attributes : $type(value) into $type(dest)"
    value, dest = field.operand(A_VECTOR_WITH_AXES), field.operand(A_VECTOR_WITH_AXES)
    strides = _numbers_field()
    updated = field.result(A_VECTOR_WITH_AXES, type=_DEST_TYPE)

    def verify_types(self) -> None:
        require_same_element(self, self.value, "operand #0")
        value, dest = self.value.type, self.dest.type
        if len(self.start) != dest.rank:
            raise self.error("expected offsets of same size as destination vector rank")
        if len(self.strides.items) != value.rank:
            raise self.error("expected strides of same size as source vector rank")
        if (leading := dest.rank - value.rank) < 0:
            raise self.error("expected source rank to be no greater than destination rank")
        _confine(self, "offsets", self.start, 0, dest.shape)
        self.verify_box(self.strides, (1,) * leading + value.shape, "source vector shape", dest.shape)
        pairs = zip(axes_of(value), axes_of(dest)[leading:], strict=True)
        for axis, ((size, is_scalable), (whole, whole_is_scalable)) in enumerate(pairs):
            if is_scalable != whole_is_scalable:
                raise self.error(f"mismatching scalable flags (at source vector idx={axis})")
            if is_scalable and size != whole:
                raise self.error(_partial_scalable_axis(axis, size, whole))


def _lane_types(type: VectorType) -> list[Type]:
    if type.size > _MAX_ELEMENTS:
        raise ValueError(f"has more than {_MAX_ELEMENTS} elements")
    return [type.element] * type.size


def _lanes_of(name: str) -> TypeRule:
    return TypeRule(_lane_types, name, description=f"shaped type '{name}' matches 'elements' element count and types")


class ToElements(CustomOp, name="vector.to_elements"):
    traits = HARMLESS
    syntax = GRAMMAR.rule("to_elements_op")
    format = "$source $attributes : $type(source)"
    source = field.operand(A_VECTOR)
    elements = field.results(type=_lanes_of("source"))


class FromElements(CustomOp, name="vector.from_elements"):
    traits = HARMLESS
    syntax = GRAMMAR.rule("from_scalars_op")
    format = "$elements $attributes : $type(dest)"
    elements = field.operands(type=_lanes_of("dest"))
    dest = field.result(A_FIXED_VECTOR)

    def verify_types(self) -> None:
        require(self, len(self.elements) == math.prod(self.dest.type.shape), _lanes_of("dest").description)
