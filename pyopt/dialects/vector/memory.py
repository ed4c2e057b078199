"""Loads, stores, gathers and scatters."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects.memref.common import alignment_field
from pyopt.dialects.memref.layout import canonical, is_strided, space_of, strided
from pyopt.dialects.vector.common import (
    A_MASK_WITH_AXES,
    A_VECTOR,
    A_VECTOR_WITH_AXES,
    GRAMMAR,
    HARMLESS,
    Maskable,
    axes_of,
    vector_of,
)
from pyopt.families.buffers import absorb_casts, layout_of
from pyopt.interfaces.memory import viewed
from pyopt.interfaces.sizes import size_operands
from pyopt.ir import field
from pyopt.ir.attributes import FALSE
from pyopt.ir.constraints import A_MEMREF, A_RANKED_TENSOR, AN_INDEX, instance
from pyopt.ir.core import Effects, Folded, Value
from pyopt.ir.inference import TypeRule
from pyopt.ir.traits import Effect
from pyopt.ir.types import I1, BufferType, IndexType, IntegerType, TensorType, Type, VectorType
from pyopt.syntax.forms import CastForm, CustomOp

_A_FIXED_MASK = A_MASK_WITH_AXES.where(f"fixed-length {A_MASK_WITH_AXES.description}", lambda type: not type.scalable)
_AN_INDEX_VECTOR = A_VECTOR_WITH_AXES.where(
    "vector of integer or index values", lambda type: isinstance(type.element, (IntegerType, IndexType))
)
_A_TENSOR_OR_MEMREF = instance("Tensor or MemRef of any type values", TensorType, BufferType)
UPDATED_TENSOR = TypeRule(lambda base: [base] if isinstance(base, TensorType) else [], "base")


class Access(CustomOp):
    """Moves `vector` from or to `base`, starting at `indices`. Writing to a tensor gives a new one."""

    base: Value
    indices: list[Value]
    vector: Value
    effect = Effect.READ

    def effects(self) -> Effects:
        return [(self.effect, self.base)] if isinstance(self.base.type, BufferType) else ()

    def verify_index_count(self) -> None:
        if len(self.indices) != self.base.type.rank:
            raise self.error(f"requires {self.base.type.rank} indices")


class Contiguous(Access):
    """A load or store of every lane."""

    nontemporal = field.optional(field.integer(type=I1))
    alignment = alignment_field()

    def unspoken_attributes(self) -> Sequence[str]:
        return ["nontemporal"] if self.nontemporal is FALSE else []

    def verify_types(self) -> None:
        base, vector, is_load = self.base.type, self.vector.type, self.effect == Effect.READ
        assert isinstance(base, BufferType)
        noun = "result" if is_load else "valueToStore"
        is_one_lane = all(axis == (1, False) for axis in axes_of(vector))
        if not is_one_lane and base.rank and not (is_strided(base) and strided(base).strides[-1] == 1):
            raise self.error("most minor memref dim must have unit stride")
        if base.rank < vector.rank:
            raise self.error(
                "destination memref has lower rank than the result vector"
                if is_load
                else "source memref has lower rank than the vector to store"
            )
        if isinstance(base.element, VectorType) and base.element is not vector:
            raise self.error(f"base memref and {noun} vector types should match")
        if base.element.element is not vector.element:
            raise self.error(f"base and {noun} element {'types' if is_load else 'type'} should match")
        self.verify_index_count()

    def fold(self) -> Folded:
        return absorb_casts(self)


class Load(Contiguous, name="vector.load"):
    syntax = GRAMMAR.rule("load_op")
    format = "$base[$indices] $attributes : $type(base), $type(vector)"
    base, indices = field.operand(A_MEMREF), field.operands(AN_INDEX)
    vector = field.result(A_VECTOR)


class Store(Contiguous, name="vector.store"):
    syntax = GRAMMAR.rule("store_op")
    format = "$vector, $base[$indices] $attributes : $type(base), $type(vector)"
    effect = Effect.WRITE
    vector, base, indices = field.operand(A_VECTOR), field.operand(A_MEMREF), field.operands(AN_INDEX)


class Selective(Access):
    """Touches only the lanes that `mask` sets. A read takes the others from `pass_thru`."""

    mask: Value
    pass_thru: Value
    alignment = alignment_field()
    mask_must_match = "dim to match mask dim"

    @property
    def vector_noun(self) -> str:
        return "result" if self.effect == Effect.READ else "valueToStore"

    def verify_types(self) -> None:
        if not self.base.type.has_rank:
            raise self.error("requires base to be a memref or ranked tensor type")
        if self.base.type.element is not self.vector.type.element:
            raise self.error(f"base and {self.vector_noun} element type should match")
        self.verify_index_count()
        self.verify_lanes()
        if self.effect == Effect.READ and self.pass_thru.type is not self.vector.type:
            raise self.error("expected pass_thru of same type as result type")

    def verify_lanes(self) -> None:
        if axes_of(self.mask.type) != axes_of(self.vector.type):
            raise self.error(f"expected {self.vector_noun} {self.mask_must_match}")


_LOAD_FORMAT = (
    "$base[$indices], $mask, $pass_thru $attributes : $type(base), $type(mask), $type(pass_thru) into $type(vector)"
)
_STORE_FORMAT = "$base[$indices], $mask, $vector $attributes : $type(base), $type(mask), $type(vector)"


class MaskedLoad(Selective, name="vector.maskedload"):
    syntax, format = GRAMMAR.rule("masked_load_op"), _LOAD_FORMAT
    mask_must_match = "shape to match mask shape"
    base, indices = field.operand(A_MEMREF), field.operands(AN_INDEX)
    mask, pass_thru = field.operand(A_MASK_WITH_AXES), field.operand(A_VECTOR_WITH_AXES)
    vector = field.result(A_VECTOR_WITH_AXES, default=field.same_as("pass_thru"))

    def fold(self) -> Folded:
        return absorb_casts(self)


class MaskedStore(Selective, name="vector.maskedstore"):
    syntax, format = GRAMMAR.rule("masked_store_op"), _STORE_FORMAT
    mask_must_match = "shape to match mask shape"
    effect = Effect.WRITE
    base, indices = field.operand(A_MEMREF), field.operands(AN_INDEX)
    mask, vector = field.operand(A_MASK_WITH_AXES), field.operand(A_VECTOR_WITH_AXES)

    def fold(self) -> Folded:
        return absorb_casts(self)


class ExpandLoad(Selective, name="vector.expandload"):
    syntax, format = GRAMMAR.rule("masked_load_op"), _LOAD_FORMAT
    base, indices = field.operand(A_MEMREF), field.operands(AN_INDEX)
    mask, pass_thru = field.operand(_A_FIXED_MASK), field.operand(A_VECTOR_WITH_AXES)
    vector = field.result(A_VECTOR_WITH_AXES, default=field.same_as("pass_thru"))


class CompressStore(Selective, name="vector.compressstore"):
    syntax, format = GRAMMAR.rule("masked_store_op"), _STORE_FORMAT
    effect = Effect.WRITE
    base, indices = field.operand(A_MEMREF), field.operands(AN_INDEX)
    mask, vector = field.operand(_A_FIXED_MASK), field.operand(A_VECTOR_WITH_AXES)


class Indexed(Selective):
    """Each lane has its own distance from `indices`, in `index_vector`."""

    index_vector: Value

    def verify_lanes(self) -> None:
        if axes_of(self.index_vector.type) != axes_of(self.vector.type):
            raise self.error(f"expected {self.vector_noun} dim to match indices dim")
        super().verify_lanes()


class Gather(Indexed, Maskable, name="vector.gather"):
    syntax = GRAMMAR.rule("gather_op")
    format = (
        "$base[$indices] [$index_vector], $mask, $pass_thru $attributes"
        " : $type(base), $type(index_vector), $type(mask), $type(pass_thru) into $type(vector)"
    )
    base, indices = field.operand(_A_TENSOR_OR_MEMREF), field.operands(AN_INDEX)
    index_vector = field.operand(_AN_INDEX_VECTOR)
    mask, pass_thru = field.operand(A_MASK_WITH_AXES), field.operand(A_VECTOR_WITH_AXES)
    vector = field.result(A_VECTOR_WITH_AXES, default=field.same_as("pass_thru"))

    @property
    def mask_type(self) -> VectorType:
        return vector_of(axes_of(self.index_vector.type), I1)


class Scatter(Indexed, name="vector.scatter"):
    syntax = GRAMMAR.rule("scatter_op")
    format = (
        "$base[$indices] [$index_vector], $mask, $vector $attributes"
        " : $type(base), $type(index_vector), $type(mask), $type(vector){ -> $type(updated)}"
    )
    effect = Effect.WRITE
    base, indices = field.operand(_A_TENSOR_OR_MEMREF), field.operands(AN_INDEX)
    index_vector = field.operand(_AN_INDEX_VECTOR)
    mask, vector = field.operand(A_MASK_WITH_AXES), field.operand(A_VECTOR_WITH_AXES)
    updated = field.results(A_RANKED_TENSOR)


def _has_identity_layout(type: Type) -> bool:
    return is_strided(type) and layout_of(canonical(type)) is None


class TypeCast(CastForm, name="vector.type_cast"):
    """Views a buffer with its last axes as the lanes of a vector element, or the reverse."""

    traits = HARMLESS
    memref = field.operand(A_MEMREF.where("statically shaped memref of any type values", lambda type: type.is_static))
    view = field.result(A_MEMREF)

    def verify_types(self) -> None:
        old, new = self.memref.type, self.view.type
        if not _has_identity_layout(old):
            raise self.error("expects operand to be a memref with identity layout")
        if layout_of(new):
            raise self.error("expects result to be a memref with identity layout")
        if space_of(old) is not space_of(new):
            raise self.error("expects result in same memory space")
        if old.element.element is not new.element.element:
            raise self.error(f"expects result and operand with same underlying scalar type: '{new}'")
        if old.shape + old.element.shape != new.shape + new.element.shape:
            raise self.error(f"expects concatenated result and operand shapes to be equal: '{new}'")


@viewed.of(TypeCast)
def _cast_buffer(op: TypeCast) -> Value:
    return op.memref


@size_operands.of(Access)
def _start(op: Access) -> list[Value]:
    return op.indices
