"""Ops that read or write one element."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects.tensor.common import GRAMMAR
from pyopt.dialects.tensor.creation import FromElements
from pyopt.interfaces.memory import Element, accessed_element
from pyopt.interfaces.results import DestinationStyle
from pyopt.interfaces.sizes import accepts_refined_operands
from pyopt.ir import field
from pyopt.ir.attributes import Attribute, IntegerAttr
from pyopt.ir.constraints import A_RANKED_TENSOR, AN_INDEX
from pyopt.ir.core import Folded, Value
from pyopt.ir.elements import DenseElements, SparseElements
from pyopt.ir.mixed import as_mixed, constant_int
from pyopt.ir.traits import Trait
from pyopt.ir.types import ComplexType
from pyopt.syntax.forms import CustomOp


def _flat_position(indices: Sequence[int], shape: Sequence[int]) -> int | None:
    """The row-major position, or None outside the shape."""
    position = 0
    for index, size in zip(indices, shape, strict=True):
        if not 0 <= index < size:
            return None
        position = position * size + index
    return position


def _is_surely_inside(indices: Sequence[Value], shape: Sequence[int]) -> bool:
    numbers = map(constant_int, indices)
    return all(number is not None and 0 <= number < size for number, size in zip(numbers, shape, strict=True))


def _sparse_element(data: SparseElements, indices: list[int]) -> Attribute | None:
    if not isinstance(data.values, DenseElements):
        return None
    stored = [item.value for item in data.indices.elements() if isinstance(item, IntegerAttr)]
    rank = len(indices)
    for entry in range(data.values.count):
        if stored[entry * rank : (entry + 1) * rank] == indices:
            return data.values.element(entry)
    zero = [0, 0] if isinstance(data.type.element, ComplexType) else [0]
    return DenseElements.from_bits(data.type, zero).splat


class Extract(CustomOp, name="tensor.extract"):
    traits = Trait.PURE
    result_name = "extracted"
    syntax = GRAMMAR.rule("extract_op")
    format = "$tensor[$indices] $attributes : $type(tensor)"
    tensor, indices = field.operand(A_RANKED_TENSOR), field.operands(AN_INDEX)
    element = field.result(type=field.element_of("tensor", "result type matches element type of tensor"))

    def verify(self) -> None:
        if len(self.indices) != self.tensor.type.rank:
            raise self.error("incorrect number of indices for extract_element")

    def fold(self) -> Folded:
        data, producer = self.tensor.constant, self.tensor.producer
        if isinstance(data, DenseElements) and data.is_splat:
            return data.splat
        indices = [index for index in map(as_mixed, self.indices) if isinstance(index, int)]
        if len(indices) != len(self.indices):
            return None
        if isinstance(producer, Insert):
            return producer.scalar if [*map(as_mixed, producer.indices)] == indices else None
        position = _flat_position(indices, self.tensor.type.shape)
        if position is None:
            return None
        if isinstance(producer, FromElements):
            return producer.operands[position]
        if isinstance(data, SparseElements):
            return _sparse_element(data, indices)
        return data.element(position) if isinstance(data, DenseElements) else None

    def is_speculatable(self) -> bool:
        return _is_surely_inside(self.indices, self.tensor.type.shape)


class Insert(CustomOp, DestinationStyle, name="tensor.insert"):
    traits = Trait.PURE
    result_name = "inserted"
    syntax = GRAMMAR.rule("insert_op")
    format = "$scalar into $dest[$indices] $attributes : $type(dest)"
    scalar = field.operand(type=field.element_of("dest", "scalar type matches element type of dest"))
    dest, indices = field.operand(A_RANKED_TENSOR), field.operands(AN_INDEX)
    updated = field.result(A_RANKED_TENSOR, type=field.same_as("dest", "result type matches type of dest"))

    @property
    def init_positions(self) -> range:
        return range(1, 2)

    def verify(self) -> None:
        if len(self.indices) != self.dest.type.rank:
            raise self.error("incorrect number of indices")

    def fold(self) -> Folded:
        data = self.dest.constant
        return data if isinstance(data, DenseElements) and data.splat and data.splat is self.scalar.constant else None

    def is_speculatable(self) -> bool:
        return _is_surely_inside(self.indices, self.dest.type.shape)


accessed_element.of(Extract)(lambda op: Element(op.tensor, op.indices))
accessed_element.of(Insert)(lambda op: Element(op.dest, op.indices))
accepts_refined_operands.always(True, Insert)
