"""Declare an op's operands, results and inherent attributes in its class body.

Each declaration becomes a read-only property, a parameter of `build`, a `$name` for the op's format, and a rule for the
verifier. A class that declares operands (or results) replaces those of its bases; attributes accumulate.
The functions are typed as what the property returns.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar, cast

from pyopt.ir.attributes import UNIT, Attribute, DenseArray, IntegerAttr, StringAttr, SymbolRef, UnitAttr
from pyopt.ir.constraints import ANY, Constraint, instance, like
from pyopt.ir.inference import TypeRule
from pyopt.ir.inference import element_of as element_of
from pyopt.ir.inference import same_as as same_as
from pyopt.ir.inference import shaped_like as shaped_like
from pyopt.ir.interned import Speller
from pyopt.ir.types import I1, I64, Type

if TYPE_CHECKING:
    from pyopt.ir.core import Op, Value

A = TypeVar("A", bound=Attribute)
Allowed: TypeAlias = Constraint | type[Type]
"""A class of type allows that type, and tensors and vectors of it."""
ONE, OPTIONAL, MANY = range(3)


class Group:
    """A run of operands or results."""

    field_name: str
    values: Callable[[Op], list[Value]]

    def __init__(
        self,
        side: str,
        arity: int,
        constraint: Allowed,
        type: TypeRule | None = None,
        default_type: TypeRule | None = None,
        static: str = "",
    ) -> None:
        self.side = side
        self.arity = arity
        self.constraint = constraint if isinstance(constraint, Constraint) else _of_class(constraint)
        self.rule = type or default_type
        self.rule_is_binding = type is not None
        self.static = static


def _of_class(kind: type[Type]) -> Constraint:
    noun = getattr(kind, "name", kind.__name__)
    return like(noun, instance(noun, kind))


class Inherent:
    """An attribute that generic form prints between `<{` and `}>`."""

    field_name: str

    def __init__(
        self,
        name: str | None,
        accepts: Callable[[Attribute], bool],
        description: str,
        *,
        wrap: Callable[[Any], Attribute | None],
        required: bool,
        default: Attribute | None = None,
        unwrap: Callable[[Any], object] | None = None,
        spell: Callable[[Any, Speller], str] | None = None,
    ) -> None:
        self.name = name or ""
        self.accepts = accepts
        self.description = description
        self.wrap = wrap
        """Makes the attribute from a Python value, for `build` and for reading. May raise ValueError."""
        self.required = required
        self.default = default
        self.unwrap = unwrap
        self.spell = spell or _in_full
        """Its text in a custom form."""

    def value(self, attribute: Attribute | None) -> object:
        """What the property gives."""
        return self.unwrap(attribute or self.default) if self.unwrap else attribute or self.default

    def getter(self) -> Callable[[Op], object]:
        name, default, unwrap = self.name, self.default, self.unwrap
        if unwrap:
            return lambda op: unwrap(op.attributes.get(name, default))
        return lambda op: op.attributes.get(name, default)


def _in_full(attribute: Attribute, speller: Speller) -> str:
    return speller.attribute(attribute)


def operand(constraint: Allowed = ANY, *, type: TypeRule | None = None, default: TypeRule | None = None) -> Value:
    """`type` says how its type follows from the other fields, so that the format need not spell it.

    `default` does the same, but the verifier does not hold the operand to it.
    """
    return cast("Value", Group("operands", ONE, constraint, type, default))


def optional_operand(
    constraint: Allowed = ANY, *, type: TypeRule | None = None, default: TypeRule | None = None
) -> Value | None:
    return cast("Value", Group("operands", OPTIONAL, constraint, type, default))


def operands(
    constraint: Allowed = ANY, *, type: TypeRule | None = None, default: TypeRule | None = None, static: str = ""
) -> list[Value]:
    """Any number of operands. An op with two groups of varying size records `segments`.

    `static` names an `integers` field with which they form one list of numbers and values, such as `[4, %n]`.
    """
    return cast("list[Value]", Group("operands", MANY, constraint, type, default, static))


def result(constraint: Allowed = ANY, *, type: TypeRule | None = None, default: TypeRule | None = None) -> Value:
    return cast("Value", Group("results", ONE, constraint, type, default))


def results(constraint: Allowed = ANY, *, type: TypeRule | None = None, default: TypeRule | None = None) -> list[Value]:
    return cast("list[Value]", Group("results", MANY, constraint, type, default))


def _of_kind(kind: type[A], where: Callable[[A], bool] | None) -> Callable[[Attribute], bool]:
    return lambda value: isinstance(value, kind) and (where is None or where(value))


def attribute(
    kind: type[A],
    name: str | None = None,
    *,
    default: A | None = None,
    where: Callable[[A], bool] | None = None,
    description: str = "",
    wrap: Callable[[Any], A] | None = None,
    spell: Callable[[A, Speller], str] | None = None,
) -> A:
    """Required, unless it has a default. A default is never stored, and only generic form prints it."""
    accepts, noun = _of_kind(kind, where), description or kind.__name__
    return cast(
        "A", Inherent(name, accepts, noun, wrap=wrap or kind, required=not default, default=default, spell=spell)
    )


def optional_attribute(
    kind: type[A], name: str | None = None, *, where: Callable[[A], bool] | None = None, description: str = ""
) -> A | None:
    return optional(attribute(kind, name, where=where, description=description))


def optional(declaration: A) -> A | None:
    """The same attribute, but the op may lack it."""
    cast("Inherent", declaration).required = False
    return declaration


def flag(name: str | None = None, *, keyword: str = "") -> bool:
    """A unit attribute, read as whether it is present, and spelled as its name or `keyword`."""
    declared: Inherent = Inherent(
        name,
        _of_kind(UnitAttr, None),
        "unit attribute",
        wrap=lambda is_set: UNIT if is_set else None,
        required=False,
        unwrap=bool,
        spell=lambda attribute, speller: keyword or declared.name,
    )
    return cast("bool", declared)


def integer(
    name: str | None = None,
    type: Type = I64,
    *,
    default: int | None = None,
    where: Callable[[int], bool] | None = None,
    description: str = "",
) -> IntegerAttr:
    """An integer or, for `i1`, a boolean. It is spelled without its type."""
    return attribute(
        IntegerAttr,
        name,
        default=None if default is None else IntegerAttr(default, type),
        where=lambda number: number.type is type and (where is None or where(number.value)),
        description=description or ("bool attribute" if type is I1 else f"{_integer_noun(type)} attribute"),
        wrap=lambda number: IntegerAttr.exactly(number, type),
        spell=lambda number, speller: number.literal,
    )


def _integer_noun(type: Type) -> str:
    return f"{str(type)[1:]}-bit signless integer" if str(type)[1:].isdigit() else str(type)


def choice(
    cases: Sequence[str], name: str | None = None, type: Type = I64, *, default: str = "", description: str = ""
) -> IntegerAttr:
    """One of some keywords, stored as its position."""

    def numbered(case: str) -> IntegerAttr:
        if case not in cases:
            raise ValueError(
                "expected string or keyword containing one of the following enum values for attribute "
                f"'{cast('Inherent', declared).name}' [{', '.join(cases)}]"
            )
        return IntegerAttr(cases.index(case), type)

    declared = attribute(
        IntegerAttr,
        name,
        default=numbered(default) if default else None,
        where=lambda number: number.type is type and 0 <= number.value < len(cases),
        description=description or f"allowed {_integer_noun(type)} cases: {', '.join(map(str, range(len(cases))))}",
        wrap=numbered,
        spell=lambda number, speller: cases[number.value],
    )
    return declared


def integers(name: str | None = None, element: Type = I64, *, required: bool = True) -> tuple[int, ...]:
    """A dense integer array, read as a tuple and spelled `[1, 2]`; empty when it is absent."""
    declared = Inherent(
        name,
        _of_kind(DenseArray, lambda array: array.element is element),
        f"{element} dense array attribute",
        wrap=lambda numbers: _dense_array(numbers, element),
        required=required,
        unwrap=lambda array: array.values if array else (),
        spell=lambda array, speller: str(list(array.values)),
    )
    return cast("tuple[int, ...]", declared)


def _dense_array(numbers: Sequence[int], element: Type) -> DenseArray:
    if any(IntegerAttr(number, element).value != number for number in numbers):
        raise ValueError("integer value too large")
    return DenseArray(numbers, element)


def string(name: str | None = None) -> StringAttr:
    return attribute(StringAttr, name, description="string attribute")


def symbol_name(name: str | None = None) -> StringAttr:
    """The name that the op defines, spelled `@name`."""
    return attribute(
        StringAttr, name, description="string attribute", spell=lambda text, speller: str(SymbolRef(text.value))
    )


def symbol(name: str | None = None) -> SymbolRef:
    """A reference such as `@name`."""
    noun = "flat symbol reference attribute"
    return attribute(SymbolRef, name, where=lambda symbol: len(symbol.path) == 1, description=noun)


def group_getter(groups: Sequence[Group], position: int) -> Callable[[Op], object]:
    """The property for a group. Also gives the group its `values`."""
    group = groups[position]
    varying = [index for index, other in enumerate(groups) if other.arity != ONE]
    from_end = position - len(groups)
    if group.arity == ONE and (not varying or not varying[0] < position < varying[-1]):
        index = from_end if varying and position > varying[-1] else position
        if group.side == "results":
            group.values = lambda op: [op.results[index]]
            return lambda op: op.results[index]
        group.values = lambda op: [op.operands[index]]
        return lambda op: op.operands[index]

    def values(op: Op) -> list[Value]:
        if group.side == "results":
            # Several result groups of varying size share the results equally.
            size = (len(op.results) - len(groups) + len(varying)) // len(varying)
            start = position + (size - 1) * sum(index < position for index in varying)
            return op.results[start : start + (1 if group.arity == ONE else size)]
        if len(varying) == 1:
            return op.operands[position : from_end + 1 or None]
        start = sum(op.segments[:position])
        return op.operands[start : start + op.segments[position]]

    group.values = values
    return values if group.arity == MANY else lambda op: next(iter(values(op)), None)


def install(cls: type[Op]) -> None:
    """Turn the declarations in a class body into properties and tables for the verifier."""
    inherent: dict[str, Inherent] = {}
    for base in cls.__bases__:
        inherent.update(getattr(base, "inherent", {}))
    sides: dict[str, dict[str, Group]] = {}
    for name, declared in list(vars(cls).items()):
        if isinstance(declared, Group):
            declared.field_name = name
            sides.setdefault(declared.side, {})[name] = declared
        elif isinstance(declared, Inherent):
            declared.field_name, declared.name = name, declared.name or name
            inherent[declared.name] = declared
            setattr(cls, name, property(declared.getter()))
    cls.inherent = inherent
    for side, named in sides.items():
        groups = tuple(named.values())
        for position, name in enumerate(named):
            setattr(cls, name, property(group_getter(groups, position)))
        if side == "results":
            cls.result_groups = groups
        else:
            cls.operand_groups = groups
            cls.has_segments = sum(group.arity != ONE for group in groups) > 1
