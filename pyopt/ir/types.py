"""The builtin types."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Literal

from pyopt.ir.interned import DYNAMIC as DYNAMIC
from pyopt.ir.interned import Attribute, Speller
from pyopt.ir.interned import Type as Type
from pyopt.support.floats import FORMATS, FloatFormat

Signedness = Literal["", "s", "u"]


def spell_size(size: int) -> str:
    return "?" if size == DYNAMIC else str(size)


class IntegerType(Type):
    __match_args__ = ("width", "signedness")
    width: int
    signedness: Signedness

    def __new__(cls, width: int, signedness: Signedness = "") -> IntegerType:
        return cls.intern(width, signedness)

    def spell(self, speller: Speller) -> str:
        return f"{self.signedness}i{self.width}"


class IndexType(Type):
    width = 64

    def __new__(cls) -> IndexType:
        return cls.intern()

    def spell(self, speller: Speller) -> str:
        return "index"


class FloatType(Type):
    __match_args__ = ("name",)
    name: str

    def __new__(cls, name: str) -> FloatType:
        return cls.intern(name)

    @cached_property
    def format(self) -> FloatFormat:
        return FORMATS[self.name]

    @property
    def width(self) -> int:
        return self.format.width

    def spell(self, speller: Speller) -> str:
        return self.name


class NoneType(Type):
    def __new__(cls) -> NoneType:
        return cls.intern()

    def spell(self, speller: Speller) -> str:
        return "none"


class ComplexType(Type):
    __match_args__ = ("part",)
    part: Type

    def __new__(cls, part: Type) -> ComplexType:
        return cls.intern(part)

    def spell(self, speller: Speller) -> str:
        return f"complex<{speller.type(self.part)}>"


class TupleType(Type):
    __match_args__ = ("members",)
    members: tuple[Type, ...]

    def __new__(cls, members: Iterable[Type]) -> TupleType:
        self = cls.intern(tuple(members))
        self.alias = "tuple" if len(self.members) > 16 else None
        return self

    def spell(self, speller: Speller) -> str:
        return f"tuple<{speller.types(self.members)}>"


def spell_results(speller: Speller, results: Sequence[Type]) -> str:
    """What follows `->`: in parentheses, unless it is one type that is not a function."""
    if len(results) == 1 and not isinstance(results[0], FunctionType):
        return speller.type(results[0])
    return f"({speller.types(results)})"


class FunctionType(Type):
    __match_args__ = ("inputs", "results")
    inputs: tuple[Type, ...]
    results: tuple[Type, ...]

    def __new__(cls, inputs: Iterable[Type], results: Iterable[Type]) -> FunctionType:
        return cls.intern(tuple(inputs), tuple(results))

    def spell(self, speller: Speller) -> str:
        return f"({speller.types(self.inputs)}) -> {spell_results(speller, self.results)}"


class OpaqueType(Type):
    """A type of a dialect that pyopt does not model, kept as its text."""

    __match_args__ = ("text",)
    text: str

    def __new__(cls, text: str) -> OpaqueType:
        return cls.intern(text)

    def spell(self, speller: Speller) -> str:
        return self.text


class ShapedType(Type):
    element: Type = NoneType()

    @property
    def size(self) -> int:
        """The number of elements of a static shape."""
        return math.prod(self.shape)

    def _contents(self, speller: Speller, *extras: Attribute | None) -> str:
        sizes = "".join([f"{spell_size(size)}x" for size in self.shape]) if self.has_rank else "*x"
        suffix = "".join([f", {extra.spell_bare(speller)}" for extra in extras if extra])
        return f"{sizes}{speller.type(self.element)}{suffix}"


class TensorType(ShapedType):
    encoding: Attribute | None = None

    def with_shape(self, shape: Iterable[int]) -> RankedTensorType:
        return RankedTensorType(shape, self.element, self.encoding)

    def spell(self, speller: Speller) -> str:
        contents = self._contents(speller)
        encoding = f", {speller.attribute(self.encoding)}" if self.encoding else ""
        return f"tensor<{contents}{encoding}>"


class RankedTensorType(TensorType):
    __match_args__ = ("shape", "element", "encoding")

    def __new__(cls, shape: Iterable[int], element: Type, encoding: Attribute | None = None) -> RankedTensorType:
        return cls.intern(tuple(shape), element, encoding)

    def with_element(self, element: Type) -> RankedTensorType:
        return RankedTensorType(self.shape, element, self.encoding)


class UnrankedTensorType(TensorType):
    __match_args__ = ("element",)
    has_rank = False

    def __new__(cls, element: Type) -> UnrankedTensorType:
        return cls.intern(element)

    def with_element(self, element: Type) -> UnrankedTensorType:
        return UnrankedTensorType(element)


class BufferType(ShapedType):
    """A ranked or unranked memref. The identity layout and the default space are None."""

    layout: Attribute | None = None
    space: Attribute | None

    def with_shape(self, shape: Iterable[int]) -> MemRefType:
        return MemRefType(shape, self.element, self.layout, self.space)

    def spell(self, speller: Speller) -> str:
        return f"memref<{self._contents(speller, self.layout, self.space)}>"


class MemRefType(BufferType):
    __match_args__ = ("shape", "element", "layout", "space")

    def __new__(
        cls, shape: Iterable[int], element: Type, layout: Attribute | None = None, space: Attribute | None = None
    ) -> MemRefType:
        return cls.intern(tuple(shape), element, layout, space)

    def with_element(self, element: Type) -> MemRefType:
        return MemRefType(self.shape, element, self.layout, self.space)


class UnrankedMemRefType(BufferType):
    __match_args__ = ("element", "space")
    has_rank = False

    def __new__(cls, element: Type, space: Attribute | None = None) -> UnrankedMemRefType:
        return cls.intern(element, space)

    def with_element(self, element: Type) -> UnrankedMemRefType:
        return UnrankedMemRefType(element, self.space)


class VectorType(ShapedType):
    __match_args__ = ("shape", "element", "scalable")
    scalable: frozenset[int]

    def __new__(cls, shape: Iterable[int], element: Type, scalable: Iterable[int] = ()) -> VectorType:
        return cls.intern(tuple(shape), element, frozenset(scalable))

    def with_element(self, element: Type) -> VectorType:
        return VectorType(self.shape, element, self.scalable)

    def with_shape(self, shape: Iterable[int]) -> VectorType:
        return VectorType(shape, self.element, self.scalable)

    def spell(self, speller: Speller) -> str:
        sizes = [f"[{size}]x" if axis in self.scalable else f"{size}x" for axis, size in enumerate(self.shape)]
        return f"vector<{''.join(sizes)}{speller.type(self.element)}>"


def bit_width(scalar: Type) -> int:
    if isinstance(scalar, ComplexType):
        return 2 * bit_width(scalar.part)
    if isinstance(scalar, (IntegerType, IndexType, FloatType)):
        return scalar.width
    raise TypeError(f"{scalar} has no width")


def shapes_compatible(first: Type, second: Type) -> bool:
    """Whether the two could have the same shape at run time."""
    if isinstance(first, ShapedType) != isinstance(second, ShapedType):
        return False
    if not (first.has_rank and second.has_rank):
        return True
    return first.rank == second.rank and all(
        a == b or DYNAMIC in (a, b) for a, b in zip(first.shape, second.shape, strict=True)
    )


INDEX = IndexType()
NONE = NoneType()
I1, I8, I16, I32, I64 = map(IntegerType, (1, 8, 16, 32, 64))
F16, BF16, F32, F64 = map(FloatType, ("f16", "bf16", "f32", "f64"))
