"""Ops that make, reshape or reorder whole vectors."""

from __future__ import annotations

import math
from collections.abc import Sequence

from pyopt.dialects.vector.common import (
    A_FIXED_VECTOR,
    A_VECTOR,
    A_VECTOR_WITH_AXES,
    GRAMMAR,
    HARMLESS,
    Axis,
    axes_of,
    require,
    require_inferred,
    require_same_element,
    vector_of,
)
from pyopt.dialects.vector.elements import POISON_INDEX
from pyopt.interfaces.scalars import is_vector_scale
from pyopt.ir import field
from pyopt.ir.constraints import AN_INDEX
from pyopt.ir.inference import TypeRule
from pyopt.ir.types import INDEX, Type, VectorType, bit_width
from pyopt.syntax.forms import CastForm, CustomOp


def _spell(axis: Axis) -> str:
    size, is_scalable = axis
    return f"[{size}]" if is_scalable else str(size)


class Broadcast(CastForm, name="vector.broadcast"):
    traits = HARMLESS
    source = field.operand()
    vector = field.result(A_VECTOR)

    def verify_types(self) -> None:
        require_same_element(self, self.source, "source operand")
        source = self.source.type
        if source is not self.vector.type.element and not isinstance(source, VectorType):
            raise self.error("source type is not a vector")
        old, new = axes_of(source), axes_of(self.vector.type)
        if len(old) > len(new):
            raise self.error("source rank higher than destination rank")
        for before, after in zip(old, new[len(new) - len(old) :], strict=True):
            # One lane stretches to any axis, and `[1]` to any scalable one.
            if before not in (after, (1, False), (1, after[1])):
                raise self.error(f"dimension mismatch ({_spell(before)} vs. {_spell(after)})")


class ShapeCast(CastForm, name="vector.shape_cast"):
    traits = HARMLESS
    source = field.operand(A_VECTOR)
    vector = field.result(A_VECTOR)

    def verify_types(self) -> None:
        types = self.source.type, self.vector.type
        if types[0].element is not types[1].element:
            raise self.error("has different source and result element types")
        counts = {
            "elements": [math.prod(type.shape) for type in types],
            "scalable dims": [sum(is_scalable for _, is_scalable in axes_of(type)) for type in types],
        }
        for noun, (old, new) in counts.items():
            if old != new:
                raise self.error(f"has different number of {noun} at source ({old}) and result ({new})")


class BitCast(CastForm, name="vector.bitcast"):
    traits = HARMLESS
    source = field.operand(A_VECTOR)
    vector = field.result(A_VECTOR)

    def verify_types(self) -> None:
        old, new = self.source.type, self.vector.type
        require(self, old.rank == new.rank, "all of {source, result} have same rank")
        for axis in range(old.rank - 1):
            if old.shape[axis] != new.shape[axis]:
                raise self.error(f"dimension size mismatch at: {axis}")
        if math.prod(old.shape) * bit_width(old.element) != math.prod(new.shape) * bit_width(new.element):
            what = "minor 1-D vectors" if old.rank else "0-D vector element types"
            raise self.error(f"source/result bitwidth of the {what} must be equal")


def _transposed(type: Type, permutation: Sequence[int]) -> VectorType:
    return vector_of([axes_of(type)[axis] for axis in permutation], type.element)


class Transpose(CustomOp, name="vector.transpose"):
    traits = HARMLESS
    syntax = GRAMMAR.rule("transpose_op")
    format = "$vector, $permutation $attributes : $type(vector) to $type(transposed)"
    vector, permutation = field.operand(A_VECTOR), field.integers()
    transposed = field.result(A_VECTOR, default=TypeRule(_transposed, "vector", "permutation"))

    def verify_types(self) -> None:
        require_same_element(self, self.vector, "operand")
        old, new = self.vector.type, self.transposed.type
        if old.rank != new.rank:
            raise self.error(f"vector result rank mismatch: {new.rank}")
        if len(self.permutation) != new.rank:
            raise self.error(f"transposition length mismatch: {len(self.permutation)}")
        for position, axis in enumerate(self.permutation):
            if not 0 <= axis < new.rank:
                raise self.error(f"transposition index out of range: {axis}")
            if axis in self.permutation[:position]:
                raise self.error(f"duplicate position index: {axis}")
            if new.shape[position] != old.shape[axis]:
                raise self.error(f"dimension size mismatch at: {axis}")


def _shuffled(first: Type, mask: Sequence[int]) -> VectorType:
    if not mask:
        raise ValueError("invalid mask length")
    return VectorType([len(mask), *first.shape[1:]], first.element)


class Shuffle(CustomOp, name="vector.shuffle"):
    traits = HARMLESS
    syntax = GRAMMAR.rule("shuffle_op")
    format = "$v1, $v2 $mask $attributes : $type(v1), $type(v2)"
    v1, v2, mask = field.operand(A_FIXED_VECTOR), field.operand(A_FIXED_VECTOR), field.integers()
    vector = field.result(A_VECTOR_WITH_AXES, default=TypeRule(_shuffled, "v1", "mask"))

    def verify_types(self) -> None:
        require_same_element(self, self.v1, "first operand v1")
        require_same_element(self, self.v2, "second operand v2")
        first, second, shuffled = [type.shape or (1,) for type in self.operand_types + self.result_types]
        if self.v1.type.rank != self.v2.type.rank or len(first) != len(shuffled):
            raise self.error("rank mismatch")
        if not first[1:] == second[1:] == shuffled[1:]:
            raise self.error("dimension mismatch")
        if len(self.mask) != shuffled[0]:
            raise self.error("mask length mismatch" if self.mask else "invalid mask length")
        for number, index in enumerate(self.mask, 1):
            if not POISON_INDEX <= index < first[0] + second[0]:
                raise self.error(f"mask index #{number} out of range")
        require_inferred(self, _shuffled(self.v1.type, self.mask))


def _doubled(type: VectorType) -> VectorType:
    *leading, last = type.shape or (1,)
    return type.with_shape([*leading, 2 * last])


class Interleave(CustomOp, name="vector.interleave"):
    traits = HARMLESS
    syntax = GRAMMAR.rule("interleave_op")
    format = "$lhs, $rhs $attributes : $type(lhs) -> $type(vector)"
    lhs = field.operand(A_VECTOR)
    rhs = field.operand(A_VECTOR, type=field.same_as("lhs", "all of {lhs, rhs} have same type"))
    vector = field.result(
        A_VECTOR_WITH_AXES,
        type=TypeRule(_doubled, "lhs", description="type of 'result' is double the width of the inputs"),
    )


def _halved(type: VectorType) -> VectorType:
    if type.shape[-1] % 2:
        raise ValueError(
            "failed to verify that the trailing dimension of the source vector has an even number of elements"
        )
    return type.with_shape([*type.shape[:-1], type.shape[-1] // 2])


class Deinterleave(CustomOp, name="vector.deinterleave"):
    traits = HARMLESS
    syntax = GRAMMAR.rule("deinterleave_op")
    format = "$source $attributes : $type(source) -> $type(even)"
    source = field.operand(A_VECTOR_WITH_AXES)
    even = field.result(
        A_VECTOR_WITH_AXES,
        type=TypeRule(
            _halved,
            "source",
            description="the trailing dimension of the results is half the width of source trailing dimension",
        ),
    )
    odd = field.result(A_VECTOR_WITH_AXES, type=field.same_as("even", "all of {res1, res2} have same type"))

    def result_names(self) -> Sequence[str]:
        return "res1", "res2"


class Step(CustomOp, name="vector.step"):
    traits = HARMLESS
    syntax = GRAMMAR.rule("step_op")
    format = "$attributes : $type(vector)"
    vector = field.result(
        A_VECTOR.where("vector of index values of ranks 1", lambda type: type.rank == 1 and type.element is INDEX)
    )


class VScale(CustomOp, name="vector.vscale"):
    traits = HARMLESS
    syntax = GRAMMAR.rule("vscale_op")
    format = "$attributes"
    result_name = "vscale"
    scale = field.result(AN_INDEX)


is_vector_scale.always(True, VScale)
