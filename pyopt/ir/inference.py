"""Rules that give one field's type from the others. They serve building, reading and verifying alike."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from pyopt.ir.types import Type


class TypeRule:
    """`compute` takes the types of the `sources`, and gives a type or a list of them.

    A source is a field's name. It stands for a type, a list of types for a group of many, None for an absent
    optional operand, or an attribute's value. `compute` raises ValueError where there is no such type.
    `description` ends the verifier's sentence "failed to verify that ...".
    """

    def __init__(self, compute: Callable[..., Type | Sequence[Type]], *sources: str, description: str = "") -> None:
        self.compute = compute
        self.sources = sources
        self.description = description

    def types(self, values: Sequence[Any]) -> list[Type]:
        computed = self.compute(*values)
        return [computed] if isinstance(computed, Type) else list(computed)


def unchanged(type: Type) -> Type:
    return type


def same_as(source: str, description: str = "") -> TypeRule:
    return TypeRule(unchanged, source, description=description)


def element_of(source: str, description: str = "") -> TypeRule:
    return TypeRule(lambda type: type.element, source, description=description)


def shaped_like(source: str, element: Type, description: str = "") -> TypeRule:
    """The source's shape, or a scalar if it has none, with another element type."""
    return TypeRule(lambda type: type.with_element(element), source, description=description)
