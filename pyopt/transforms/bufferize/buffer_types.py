"""The buffer types that can hold a tensor."""

from __future__ import annotations

from pyopt.ir.attributes import Attribute, StridedLayout
from pyopt.ir.core import Op, Value
from pyopt.ir.types import (
    DYNAMIC,
    MemRefType,
    RankedTensorType,
    TensorType,
    Type,
    UnrankedMemRefType,
    UnrankedTensorType,
)


def is_tensor(value: Value) -> bool:
    return isinstance(value.type, TensorType)


def tensor_positions(op: Op) -> list[int]:
    return [index for index, value in enumerate(op.operands) if isinstance(value.type, TensorType)]


def owner_of(value: Value) -> Op:
    """The op that has the value as a result or as an argument of one of its blocks."""
    owner = value.block.parent if value.block and not value.producer else value.producer
    assert owner is not None
    return owner


def with_layout(shaped: Type, layout: Attribute | None, space: Attribute | None) -> Type:
    if not shaped.has_rank:
        return UnrankedMemRefType(shaped.element, space)
    return MemRefType(shaped.shape, shaped.element, layout, space)


def contiguous(shaped: Type, space: Attribute | None) -> Type:
    """The type of a new allocation."""
    return with_layout(shaped, None, space)


def any_strides(shaped: Type, space: Attribute | None) -> Type:
    """The type that every strided buffer of this shape can be cast to."""
    return with_layout(shaped, StridedLayout([DYNAMIC] * len(shaped.shape), DYNAMIC), space)


def tensor_type(buffer: Type) -> Type:
    return RankedTensorType(buffer.shape, buffer.element) if buffer.has_rank else UnrankedTensorType(buffer.element)
