"""The builtin attributes, apart from tensor data, affine maps and locations."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from typing import Any

from pyopt.ir.interned import UNIT as UNIT
from pyopt.ir.interned import Attribute as Attribute
from pyopt.ir.interned import Attributes as Attributes
from pyopt.ir.interned import Speller
from pyopt.ir.interned import UnitAttr as UnitAttr
from pyopt.ir.types import F64, I1, I64, FloatType, IntegerType, Type, bit_width, spell_size
from pyopt.support import integers
from pyopt.support.floats import Rational
from pyopt.support.spelling import name_or_string, quote, spell_float


class TypedAttr(Attribute):
    type: Type

    @property
    def value_type(self) -> Type:
        return self.type


class IntegerAttr(TypedAttr):
    """`value` is wrapped to the type's width and read as signed (so `true` is -1), except for `uiN`."""

    __match_args__ = ("value", "type")
    value: int

    def __new__(cls, value: int, type: Type = I64) -> IntegerAttr:
        is_unsigned = isinstance(type, IntegerType) and type.signedness == "u"
        wrap = integers.unsigned if is_unsigned else integers.signed
        return cls.intern(wrap(value, bit_width(type)), type)

    @classmethod
    def exactly(cls, value: int, type: Type) -> IntegerAttr:
        """Refuses a number that the type holds neither as signed nor as unsigned."""
        if not -(1 << bit_width(type) - 1) <= value < 1 << bit_width(type):
            raise ValueError("integer constant out of range for attribute")
        return cls(int(value), type)

    @property
    def bits(self) -> int:
        """The value read as unsigned."""
        return integers.unsigned(self.value, bit_width(self.type))

    @property
    def literal(self) -> str:
        return str(bool(self.value)).lower() if self.type is I1 else str(self.value)

    def spell(self, speller: Speller) -> str:
        return self.literal if self.type is I1 else f"{self.value} : {speller.type(self.type)}"

    def spell_bare(self, speller: Speller) -> str:
        return self.literal if self.type is I64 else speller.attribute(self)


class FloatAttr(TypedAttr):
    """A float. It is interned by its bits, which tells 0.0 from -0.0 and one NaN from another."""

    __match_args__ = ("bits", "type")
    bits: int
    type: FloatType

    def __new__(cls, value: Rational, type: Type = F64) -> FloatAttr:
        assert isinstance(type, FloatType)
        return cls.intern(type.format.encode(value), type)

    @classmethod
    def from_bits(cls, bits: int, type: Type) -> FloatAttr:
        return cls.intern(bits, type)

    @cached_property
    def value(self) -> float:
        return self.type.format.decode(self.bits)

    def equals(self, number: float) -> bool:
        """Exactly, which comparing `value` is not for a type wider than f64. Both zeros equal 0."""
        return self.value == number and self is FloatAttr(self.value, self.type)

    @property
    def literal(self) -> str:
        return spell_float(self.bits, self.type.format)

    def spell(self, speller: Speller) -> str:
        return f"{self.literal} : {self.type.name}"

    def spell_bare(self, speller: Speller) -> str:
        return self.literal if self.type is F64 and "x" not in self.literal else speller.attribute(self)


class StringAttr(Attribute):
    __match_args__ = ("value", "type")
    value: str
    type: Type | None

    def __new__(cls, value: str, type: Type | None = None) -> StringAttr:
        return cls.intern(value, type)

    @property
    def value_type(self) -> Type | None:
        return self.type

    def spell(self, speller: Speller) -> str:
        return quote(self.value) + (f" : {speller.type(self.type)}" if self.type else "")


class TypeAttr(Attribute):
    __match_args__ = ("value",)
    value: Type

    def __new__(cls, value: Type) -> TypeAttr:
        return cls.intern(value)

    def spell(self, speller: Speller) -> str:
        return speller.type(self.value)


class ArrayAttr(Attribute):
    __match_args__ = ("items",)
    items: tuple[Attribute, ...]

    def __new__(cls, items: Iterable[Attribute]) -> ArrayAttr:
        return cls.intern(tuple(items))

    @property
    def value(self) -> list[Any]:
        return [item.value for item in self.items]

    def spell(self, speller: Speller) -> str:
        return f"[{', '.join([item.spell_bare(speller) for item in self.items])}]"


class DictionaryAttr(Attribute):
    __match_args__ = ("items",)
    items: tuple[tuple[str, Attribute], ...]

    def __new__(cls, entries: Attributes) -> DictionaryAttr:
        return cls.intern(tuple(sorted(entries.items())))

    @cached_property
    def entries(self) -> Attributes:
        return dict(self.items)

    @property
    def value(self) -> dict[str, Any]:
        return {name: item.value for name, item in self.items}

    def spell(self, speller: Speller) -> str:
        return speller.dictionary(self.items)


class SymbolRef(Attribute):
    __match_args__ = ("path",)
    path: tuple[str, ...]

    def __new__(cls, *path: str) -> SymbolRef:
        return cls.intern(path)

    @property
    def value(self) -> str:
        return "::".join(self.path)

    def spell(self, speller: Speller) -> str:
        return "::".join([f"@{name_or_string(name)}" for name in self.path])


class DenseArray(Attribute):
    """`array<i64: 1, 2>`. Floats are held as bit patterns."""

    __match_args__ = ("values", "element")
    values: tuple[int, ...]
    element: Type

    def __new__(cls, values: Iterable[int], element: Type = I64) -> DenseArray:
        return cls.intern(tuple(values), element)

    @property
    def value(self) -> list[Any]:
        return [
            bool(bits) if self.element is I1 else scalar_from_bits(bits, self.element).value for bits in self.values
        ]

    def spell(self, speller: Speller) -> str:
        element = I1 if bit_width(self.element) == 1 else self.element
        values = ", ".join([scalar_from_bits(bits, element).literal for bits in self.values])
        return f"array<{speller.type(self.element)}{': ' if values else ''}{values}>"


class StridedLayout(Attribute):
    __match_args__ = ("strides", "offset")
    strides: tuple[int, ...]
    offset: int

    def __new__(cls, strides: Iterable[int], offset: int = 0) -> StridedLayout:
        return cls.intern(tuple(strides), offset)

    def spell(self, speller: Speller) -> str:
        offset = f", offset: {spell_size(self.offset)}" if self.offset else ""
        return f"strided<[{', '.join(map(spell_size, self.strides))}]{offset}>"


class EnumAttr(Attribute):
    """A dialect's keyword or set of flags, such as `#arith.fastmath<nnan,ninf>`."""

    __match_args__ = ("kind", "value")
    kind: str
    value: str

    def __new__(cls, kind: str, value: str) -> EnumAttr:
        return cls.intern(kind, value)

    def spell(self, speller: Speller) -> str:
        return f"#{self.kind}<{self.value}>"


_OPAQUE_ALIASES = {"#sparse_tensor.encoding": "sparse", "#ml_program.extern": "extern"}


class OpaqueAttr(Attribute):
    """An attribute of a dialect that pyopt does not model, kept as its text."""

    __match_args__ = ("text", "type")
    text: str
    type: Type | None

    def __new__(cls, text: str, type: Type | None = None) -> OpaqueAttr:
        attribute = cls.intern(text, type)
        attribute.alias = _OPAQUE_ALIASES.get(text.partition("<")[0])
        return attribute

    @property
    def value(self) -> str:
        return self.text

    @property
    def value_type(self) -> Type | None:
        return self.type

    def spell(self, speller: Speller) -> str:
        return self.text + (f" : {speller.type(self.type)}" if self.type else "")


class DistinctAttr(Attribute):
    """Equal to nothing but itself, so it is never interned."""

    def __init__(self, referenced: Attribute) -> None:
        self.referenced = referenced
        self.alias = None if referenced is UNIT else "distinct"

    def spell(self, speller: Speller) -> str:
        number = speller.distinct_ids.setdefault(self, len(speller.distinct_ids))
        return f"distinct[{number}]<{'' if self.referenced is UNIT else speller.attribute(self.referenced)}>"


def scalar_from_bits(bits: int, type: Type) -> IntegerAttr | FloatAttr:
    return FloatAttr.from_bits(bits, type) if isinstance(type, FloatType) else IntegerAttr(bits, type)


def bool_attr(value: object) -> IntegerAttr:
    return TRUE if value else FALSE


TRUE, FALSE = IntegerAttr(1, I1), IntegerAttr(0, I1)
POISON = OpaqueAttr("#ub.poison")
