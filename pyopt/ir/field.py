"""Declare an op's operands, results and inherent attributes in its class body.

Each declaration becomes a read-only property, and the verifier checks the counts and constraints.
A class that declares operands (or results) replaces those of its bases; attributes accumulate.
The functions are typed as what the property returns.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar, cast

from pyopt.ir.attributes import Attribute, DenseArray, UnitAttr
from pyopt.ir.constraints import ANY, Constraint
from pyopt.ir.types import I64, Type

if TYPE_CHECKING:
    from pyopt.ir.core import Op, Value

A = TypeVar("A", bound=Attribute)
ONE, OPTIONAL, MANY = range(3)


class Group:
    """A run of operands or results."""

    def __init__(self, side: str, arity: int, constraint: Constraint) -> None:
        self.side = side
        self.arity = arity
        self.constraint = constraint


class Inherent:
    """An attribute that generic form prints between `<{` and `}>`."""

    def __init__(
        self,
        name: str | None,
        accepts: Callable[[Attribute], bool],
        description: str,
        *,
        required: bool,
        default: Attribute | None = None,
        convert: Callable[[Any], object] | None = None,
    ) -> None:
        self.name = name
        self.accepts = accepts
        self.description = description
        self.required = required
        self.default = default
        self.convert = convert

    def getter(self, name: str) -> Callable[[Op], object]:
        default, convert = self.default, self.convert
        if convert:
            return lambda op: convert(op.attributes.get(name, default))
        return lambda op: op.attributes.get(name, default)


def operand(constraint: Constraint = ANY) -> Value:
    return cast("Value", Group("operands", ONE, constraint))


def optional_operand(constraint: Constraint = ANY) -> Value | None:
    return cast("Value", Group("operands", OPTIONAL, constraint))


def operands(constraint: Constraint = ANY) -> list[Value]:
    """Any number of operands. An op with two groups of varying size records `segments`."""
    return cast("list[Value]", Group("operands", MANY, constraint))


def result(constraint: Constraint = ANY) -> Value:
    return cast("Value", Group("results", ONE, constraint))


def results(constraint: Constraint = ANY) -> list[Value]:
    return cast("list[Value]", Group("results", MANY, constraint))


def _of_kind(kind: type[A], where: Callable[[A], bool] | None) -> Callable[[Attribute], bool]:
    return lambda value: isinstance(value, kind) and (where is None or where(value))


def attribute(
    kind: type[A],
    name: str | None = None,
    *,
    default: A | None = None,
    where: Callable[[A], bool] | None = None,
    description: str = "",
) -> A:
    """Required, unless it has a default. A default is never stored, and only generic form prints it."""
    accepts = _of_kind(kind, where)
    return cast("A", Inherent(name, accepts, description or kind.__name__, required=not default, default=default))


def optional_attribute(
    kind: type[A], name: str | None = None, *, where: Callable[[A], bool] | None = None, description: str = ""
) -> A | None:
    return cast("A", Inherent(name, _of_kind(kind, where), description or kind.__name__, required=False))


def flag(name: str | None = None) -> bool:
    """A unit attribute, read as whether it is present."""
    return cast("bool", Inherent(name, _of_kind(UnitAttr, None), "unit attribute", required=False, convert=bool))


def integers(name: str | None = None, element: Type = I64, *, required: bool = True) -> tuple[int, ...]:
    """A dense integer array, read as a tuple; empty when it is absent."""
    declared = Inherent(
        name,
        _of_kind(DenseArray, lambda array: array.element is element),
        f"{element} dense array attribute",
        required=required,
        convert=lambda array: array.values if array else (),
    )
    return cast("tuple[int, ...]", declared)


def group_getter(groups: Sequence[Group], position: int) -> Callable[[Op], object]:
    group = groups[position]
    varying = [index for index, other in enumerate(groups) if other.arity != ONE]
    from_end = position - len(groups)
    if group.arity == ONE and (not varying or not varying[0] < position < varying[-1]):
        index = from_end if varying and position > varying[-1] else position
        return (lambda op: op.operands[index]) if group.side == "operands" else (lambda op: op.results[index])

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

    return values if group.arity == MANY else lambda op: next(iter(values(op)), None)
