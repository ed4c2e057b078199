"""The bases of a dialect's own types and attributes."""

from __future__ import annotations

from collections.abc import Hashable
from functools import cache
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar, get_args, get_origin, get_type_hints

from pyopt.ir.attributes import ArrayAttr, IntegerAttr, StringAttr, TypeAttr
from pyopt.ir.interned import Attribute, Interned, Speller, Type
from pyopt.ir.types import I1
from pyopt.support.spelling import quote

if TYPE_CHECKING:
    Self = TypeVar("Self", bound="Parametrized")


class Parametrized(Interned):
    """The annotations in a subclass's body are its parameters, and their values there are the defaults.

    It is written `<3, "a", f32, [1, 2]>`. For any other form, set `syntax`, and define `read` and `write`.
    """

    name: ClassVar[str]
    sigil: ClassVar[str]
    syntax: ClassVar[tuple[Any, str] | None] = None
    """A grammar's rule for all that follows the name. The rule's name ends in `_parameters`."""
    _defaults: ClassVar[dict[str, Hashable]] = {}

    def __init_subclass__(cls, name: str = "") -> None:
        own = [key for key, annotation in cls.__annotations__.items() if "ClassVar" not in str(annotation)]
        cls.name = name
        cls.__match_args__ = (*cls.__match_args__, *own)  # type: ignore[misc]
        cls._defaults = cls._defaults | {key: vars(cls)[key] for key in own if key in vars(cls)}
        for key in own:
            setattr(cls, key, None)  # A parameter may hide a property, such as a type's `element`.

    def __new__(cls: type[Self], *positional: Any, **named: Any) -> Self:
        given = cls._defaults | dict(zip(cls.__match_args__, positional, strict=False)) | named
        if len(positional) > len(cls.__match_args__) or given.keys() != set(cls.__match_args__):
            raise ValueError(f"{cls.sigil}{cls.name} takes the parameters <{', '.join(cls.__match_args__)}>")
        instance = cls.intern(*[_frozen(given[key]) for key in cls.__match_args__])
        instance.verify()
        return instance

    @property
    def parameters(self) -> tuple[Any, ...]:
        return tuple(getattr(self, key) for key in self.__match_args__)

    def verify(self) -> None:
        """Raise ValueError if the parameters are invalid."""

    @classmethod
    def read(cls, p: Any, *children: Any) -> Any:
        """Build from the children of the `syntax` rule, which is not run if no `<` follows the name."""
        return cls(*children)

    @classmethod
    def from_attributes(cls, *written: Attribute) -> Any:
        """Build from the default form, in which each parameter is read as an attribute."""
        kind: type = cls  # mypy takes the class's `__hash__` for that of its instances.
        hints = _type_hints(kind)
        converted = [_parameter(item, hints[key], key) for item, key in zip(written, cls.__match_args__, strict=False)]
        return cls(*converted, *written[len(converted) :])

    def write(self, p: Speller) -> str:
        """All that follows the name. Parameters at the end that have their defaults are left out."""
        keys = [key for key in self.__match_args__ if key != "stated_type"]
        while keys and keys[-1] in self._defaults and getattr(self, keys[-1]) == self._defaults[keys[-1]]:
            keys.pop()
        return f"<{', '.join([_spell(getattr(self, key), p) for key in keys])}>" if keys else ""

    def spell(self, speller: Speller) -> str:
        return f"{self.sigil}{self.name}{self.write(speller)}"


class DialectType(Parametrized, Type):
    """`class Fixed(DialectType, name="toy.fixed")` with `bits: int` in its body declares `!toy.fixed<8>`."""

    sigil = "!"
    storage: ClassVar[Type | None] = None
    """The builtin type that holds its values when a program is executed."""


class DialectAttribute(Parametrized, Attribute):
    """`class Tile(DialectAttribute, name="toy.tile")` with `size: int` in its body declares `#toy.tile<8>`."""

    sigil = "#"

    def with_type(self, type: Type) -> Attribute:
        raise ValueError(f"attribute '#{self.name}' takes no type")


class TypedDialectAttribute(DialectAttribute):
    """One that may be followed by `: type`, as a constant's value is."""

    stated_type: Type | None = None

    def __init_subclass__(cls, name: str = "") -> None:
        super().__init_subclass__(name)
        cls.__match_args__ = tuple(sorted(cls.__match_args__, key="stated_type".__eq__))  # type: ignore[misc]

    @property
    def value_type(self) -> Type | None:
        return self.stated_type

    def with_type(self, type: Type) -> Attribute:
        return self.intern(*self.parameters[:-1], type)

    def spell(self, speller: Speller) -> str:
        return super().spell(speller) + (f" : {speller.type(self.stated_type)}" if self.stated_type else "")


@cache
def _type_hints(kind: type) -> dict[str, Any]:
    return get_type_hints(kind)


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, (list, tuple)) else value


def _parameter(written: Attribute, kind: Any, name: str) -> Any:
    """The value of a parameter that is annotated as `kind`."""
    if get_origin(kind) is tuple:
        if not isinstance(written, ArrayAttr):
            raise ValueError(f"expected a list for parameter '{name}', but got '{written}'")
        return tuple(_parameter(item, get_args(kind)[0], name) for item in written.items)
    if isinstance(written, IntegerAttr) and kind is (bool if written.type is I1 else int):
        return kind(written.value)
    if isinstance(written, (StringAttr, TypeAttr)) and isinstance(written.value, kind):
        return written.value
    if isinstance(written, kind):
        return written
    raise ValueError(f"expected {getattr(kind, '__name__', kind)} for parameter '{name}', but got '{written}'")


def _spell(value: Any, speller: Speller) -> str:
    match value:
        case tuple():
            return f"[{', '.join([_spell(item, speller) for item in value])}]"
        case Type():
            return speller.type(value)
        case Attribute():
            return value.spell_bare(speller)
        case str():
            return quote(value)
        case _:
            return str(value).lower()
