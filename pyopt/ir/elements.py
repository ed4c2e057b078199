"""Attributes that hold a tensor's data."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

from pyopt.ir.attributes import ArrayAttr, Attribute, FloatAttr, IntegerAttr, TypedAttr, scalar_from_bits
from pyopt.ir.interned import Speller
from pyopt.ir.types import I1, ComplexType, IntegerType, Type, bit_width
from pyopt.support.excerpts import Excerpt
from pyopt.support.spelling import name_or_string, quote


def storage_bytes(element: Type) -> int:
    if isinstance(element, ComplexType):
        return 2 * storage_bytes(element.part)
    return max(1, (bit_width(element) + 7) // 8)


def is_boolean(element: Type) -> bool:
    return isinstance(element, IntegerType) and element.width == 1


def _nest(literals: list[str], shape: Sequence[int]) -> str:
    for size in reversed(shape):
        literals = [f"[{', '.join(literals[start : start + size])}]" for start in range(0, len(literals), size)]
    return literals[0]


class ElementsAttr(TypedAttr):
    is_splat = False

    @property
    def value(self) -> Any:
        return self.to_numpy()

    @property
    def count(self) -> int:
        return math.prod(self.type.shape)

    def spell_data(self, speller: Speller) -> str:
        raise NotImplementedError

    def spell_untyped(self, speller: Speller) -> str:
        elided = speller.elide_above is not None and self.count > speller.elide_above and not self.is_splat
        return "dense_resource<__elided__>" if elided else self.spell_data(speller)

    def spell(self, speller: Speller) -> str:
        return f"{self.spell_untyped(speller)} : {speller.type(self.type)}"


class DenseElements(ElementsAttr):
    """Numbers, held as upper-case hex text so that a weight which no pass reads is never decoded.

    Elements are little-endian whole bytes, `i1` included. A splat holds one element.
    """

    __match_args__ = ("type", "hex", "is_splat")
    hex: Excerpt

    def __new__(cls, type: Type, hex: Excerpt) -> DenseElements:
        first = hex[: 2 * storage_bytes(type.element)]
        is_splat = bool(first) and hex.repeats(first)
        return cls.intern(type, Excerpt(first) if is_splat else hex, is_splat)

    @classmethod
    def from_bytes(cls, type: Type, data: bytes) -> DenseElements:
        return cls(type, _as_hex(data))

    @classmethod
    def from_bits(cls, type: Type, scalars: Iterable[int]) -> DenseElements:
        """From integers or float bit patterns; a complex element takes two. One element makes a splat."""
        part = _part(type)
        size, mask = storage_bytes(part), (1 << bit_width(part)) - 1
        return cls.from_bytes(type, b"".join([(bits & mask).to_bytes(size, "little") for bits in scalars]))

    @classmethod
    def from_elements(cls, type: Type, elements: Iterable[Attribute]) -> DenseElements:
        """From integer or float attributes, or pairs of them in arrays. One element makes a splat."""
        scalars = []
        for element in elements:
            for scalar in element.items if isinstance(element, ArrayAttr) else (element,):
                assert isinstance(scalar, (IntegerAttr, FloatAttr))
                scalars.append(scalar.bits)
        return cls.from_bits(type, scalars)

    @property
    def data(self) -> bytes:
        return bytes.fromhex(str(self.hex))

    def reshaped(self, type: Type) -> DenseElements:
        """The same data under another shape; a splat may change its size."""
        return DenseElements(type, self.hex)

    def element(self, position: int) -> Attribute:
        """The element at a row-major position; a complex one is an array of two."""
        width = 2 * storage_bytes(self.type.element)
        start = 0 if self.is_splat else position * width
        scalars = self._scalars(self.hex[start : start + width])
        return ArrayAttr(scalars) if len(scalars) == 2 else scalars[0]

    def elements(self) -> list[Attribute]:
        return [self.element(position) for position in range(self.count)]

    @cached_property
    def splat(self) -> Attribute | None:
        return self.element(0) if self.is_splat else None

    def _scalars(self, hex: str) -> list[IntegerAttr | FloatAttr]:
        part, data = _part(self.type), bytes.fromhex(hex)
        size = storage_bytes(part)
        starts = range(0, len(data), size)
        return [scalar_from_bits(int.from_bytes(data[start : start + size], "little"), part) for start in starts]

    def spell_contents(self, speller: Speller, hex_above: int | None) -> str:
        if not self.is_splat and hex_above is not None and self.count > hex_above:
            if not is_boolean(self.type.element) or speller.boolean_form == "bytes":
                return f'"0x{speller.bulk(self.hex)}"'
            if speller.boolean_form == "bits":
                return f'"0x{speller.bulk(_as_hex(pack_bits(self.data)))}"'
        if is_boolean(self.type.element) and not self.is_splat and self.count:  # Masks are large.
            return _nest(["true" if byte else "false" for byte in self.data], self.type.shape)
        scalars = self._scalars(str(self.hex))
        if bit_width(_part(self.type)) == 1:  # Signed and unsigned ones too.
            scalars = [IntegerAttr(scalar.bits, I1) for scalar in scalars]
        literals = [scalar.literal for scalar in scalars]
        if isinstance(self.type.element, ComplexType):
            literals = [f"({re},{im})" for re, im in zip(literals[::2], literals[1::2], strict=True)]
        return _nest(literals, () if self.is_splat else self.type.shape) if literals else ""

    def spell_data(self, speller: Speller) -> str:
        return f"dense<{self.spell_contents(speller, speller.hex_above)}>"


def _as_hex(data: bytes) -> Excerpt:
    return Excerpt(data.hex().upper())


def _part(type: Type) -> Type:
    return type.element.part if isinstance(type.element, ComplexType) else type.element


def pack_bits(booleans: bytes) -> bytes:
    """Pack `i1` data into one bit for each element, as LLVM 22's hex form has it."""
    digits = booleans[::-1].translate(bytes.maketrans(b"\0\1", b"01"))
    return int(digits, 2).to_bytes((len(booleans) + 7) // 8, "little")


def unpack_bits(packed: bytes, count: int) -> bytes:
    digits = f"{int.from_bytes(packed, 'little'):0{count}b}".encode()
    return digits[::-1][:count].translate(bytes.maketrans(b"01", b"\0\1"))


class DenseStrings(ElementsAttr):
    __match_args__ = ("type", "strings", "is_splat")
    strings: tuple[str, ...]

    def __new__(cls, type: Type, strings: Sequence[str]) -> DenseStrings:
        is_splat = len(set(strings)) == 1
        return cls.intern(type, tuple(strings[:1] if is_splat else strings), is_splat)

    def spell_contents(self, speller: Speller, hex_above: int | None) -> str:
        literals = [quote(string) for string in self.strings]
        return _nest(literals, () if self.is_splat else self.type.shape) if literals else ""

    def spell_data(self, speller: Speller) -> str:
        return f"dense<{self.spell_contents(speller, None)}>"


class SparseElements(ElementsAttr):
    __match_args__ = ("type", "indices", "values")
    indices: DenseElements
    values: DenseElements | DenseStrings

    def __new__(cls, type: Type, indices: DenseElements, values: DenseElements | DenseStrings) -> SparseElements:
        return cls.intern(type, indices, values)

    def spell_data(self, speller: Speller) -> str:
        if not self.indices.count:
            return "sparse<>"
        indices = self.indices.spell_contents(speller, None)
        return f"sparse<{indices}, {self.values.spell_contents(speller, speller.hex_above)}>"


class Resource:
    """A named blob of the `{-# ... #-}` section, which follows its uses in the file."""

    is_bulky = True

    def __init__(self, key: str) -> None:
        self.key = key
        self.hex: Excerpt | None = None
        """Four bytes of alignment, then the data."""

    @property
    def data(self) -> bytes | None:
        return None if self.hex is None else bytes.fromhex(self.hex[8:])


class ResourceElements(ElementsAttr):
    __match_args__ = ("type", "resource")
    resource: Resource

    def __new__(cls, type: Type, resource: Resource) -> ResourceElements:
        return cls.intern(type, resource)

    def spell_untyped(self, speller: Speller) -> str:
        speller.resources[self.resource] = None
        return f"dense_resource<{name_or_string(self.resource.key)}>"
