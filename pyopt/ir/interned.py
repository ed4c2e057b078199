"""The bases of types and attributes: immutable values whose equality is identity."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Literal, TypeVar
from weakref import WeakValueDictionary

from pyopt.support.excerpts import Excerpt
from pyopt.support.integers import INT64_MIN
from pyopt.support.spelling import name_or_string

DYNAMIC = INT64_MIN
"""Stands for `?` among sizes, offsets and strides."""

BooleanForm = Literal["bits", "bytes"]
"""What one `i1` takes in hex data: LLVM 22 reads only the first, and later releases only the second."""

if TYPE_CHECKING:
    Self = TypeVar("Self", bound="Interned")

Key = TypeVar("Key")
Result = TypeVar("Result")

_instances: dict[object, Any] = {}
_bulky_instances: WeakValueDictionary[object, Any] = WeakValueDictionary()
"""Slower to search, but each goes when the last module that uses it does."""
_LONGEST_KEPT = 256


def _is_bulky(field: object) -> bool:
    if isinstance(field, (str, bytes)):
        return len(field) > _LONGEST_KEPT
    if isinstance(field, tuple):
        return len(field) > _LONGEST_KEPT or any(map(_is_bulky, field))
    return getattr(field, "is_bulky", False)


class Memo(dict[Key, Result]):
    """A dict that computes what it lacks."""

    def __init__(self, compute: Callable[[Key], Result]) -> None:
        self.compute = compute

    def __missing__(self, key: Key) -> Result:
        result = self[key] = self.compute(key)
        return result


class Interned:
    """Subclasses name their fields in `__match_args__` and call `intern` from `__new__`."""

    __match_args__: ClassVar[tuple[str, ...]] = ()
    alias: str | None = None
    """The stem of the alias that stands for this value in a printed file."""
    is_bulky = True
    """Whether it may keep much memory alive. `intern` works that out; a source location holds its whole file."""

    @classmethod
    def intern(cls: type[Self], *fields: Hashable) -> Self:
        instance: Self | None = _instances.get((cls, fields))
        if instance is not None:
            return instance
        instance = _bulky_instances.get((cls, fields))
        if instance is None:
            instance = object.__new__(cls)
            instance.is_bulky = _is_bulky(fields)
            for name, value in zip(cls.__match_args__, fields, strict=True):
                setattr(instance, name, value)
            (_bulky_instances if instance.is_bulky else _instances)[cls, fields] = instance
        return instance

    def spell(self, speller: Speller) -> str:
        raise NotImplementedError

    def __repr__(self) -> str:
        return self.spell(Speller())

    def __copy__(self: Self) -> Self:
        return self

    def __deepcopy__(self: Self, memo: object) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self).intern, tuple([getattr(self, name) for name in self.__match_args__]), {"alias": self.alias}


class Type(Interned):
    """A type. Scalars answer the questions about shape too, as rank 0 of themselves."""

    shape: tuple[int, ...] = ()
    has_rank = True

    @property
    def element(self) -> Type:
        return self

    @property
    def rank(self) -> int:
        return len(self.shape)

    @property
    def is_static(self) -> bool:
        return self.has_rank and DYNAMIC not in self.shape

    def with_element(self, element: Type) -> Type:
        return element

    def with_shape(self, shape: Iterable[int]) -> Type:
        raise TypeError(f"{self} has no shape")


class Attribute(Interned):
    """Constant data on an op."""

    @cached_property
    def value(self) -> Any:
        """What it holds, as plain Python data. One with no plainer form, such as an affine map, gives itself."""
        return self

    def to_numpy(self) -> Any:
        """The numbers that it holds, as a read-only array."""
        from pyopt.ir.arrays import to_numpy

        return to_numpy(self)

    @property
    def value_type(self) -> Type | None:
        """The type of a constant that holds this attribute, if it has one."""
        return None

    def spell_bare(self, speller: Speller) -> str:
        """The spelling inside an array, where `i64` and `f64` go without saying."""
        return speller.attribute(self)


class UnitAttr(Attribute):
    value = True

    def __new__(cls) -> UnitAttr:
        return cls.intern()

    def spell(self, speller: Speller) -> str:
        return "unit"


UNIT = UnitAttr()
Attributes = Mapping[str, Attribute]


class Speller:
    """Spells types and attributes, each once. The printer extends it with aliases."""

    hex_above: int | None = 100
    elide_above: int | None = None
    boolean_form: BooleanForm | None = None
    """None spells booleans as a list however many they are, which every release reads."""

    def __init__(self) -> None:
        spellings: Memo[Interned, str] = Memo(self._spell)
        self.type: Callable[[Type], str] = spellings.__getitem__
        self.attribute: Callable[[Attribute], str] = spellings.__getitem__
        self.distinct_ids: dict[Attribute, int] = {}
        self.resources: dict[Any, None] = {}

    def _spell(self, value: Interned) -> str:
        return value.spell(self)

    def bulk(self, text: Excerpt) -> str:
        """Stands for text that may be as long as a weight, which the printer avoids copying."""
        return str(text)

    def types(self, types: Iterable[Type]) -> str:
        return ", ".join(map(self.type, types))

    def dictionary(self, entries: Iterable[tuple[str, Attribute]]) -> str:
        spelled = [
            name_or_string(name) if value is UNIT else f"{name_or_string(name)} = {self.attribute(value)}"
            for name, value in sorted(entries)
        ]
        return f"{{{', '.join(spelled)}}}"
