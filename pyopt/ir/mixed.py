"""Sizes, offsets and strides that are each either a number or an SSA value."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TypeAlias

from pyopt.ir.attributes import IntegerAttr
from pyopt.ir.core import Value
from pyopt.ir.types import DYNAMIC

Mixed: TypeAlias = Value | int


def constant_int(item: Mixed) -> int | None:
    """The number, if this is one or is a scalar integer constant (read as signed)."""
    if isinstance(item, int):
        return item
    constant = item.constant
    return constant.value if isinstance(constant, IntegerAttr) else None


def as_mixed(item: Mixed) -> Mixed:
    """The number that a constant value holds. Any other value is returned as it is."""
    number = constant_int(item)
    return item if number is None else number


def same_mixed(a: Mixed, b: Mixed) -> bool:
    return as_mixed(a) == as_mixed(b)


def merge_mixed(static: Iterable[int], dynamic: Iterable[Value]) -> list[Mixed]:
    """Fill each DYNAMIC entry with the next value."""
    values = iter(dynamic)
    return [next(values) if number == DYNAMIC else number for number in static]


def split_mixed(items: Iterable[Mixed]) -> tuple[tuple[int, ...], list[Value]]:
    """The inverse of `merge_mixed`."""
    static, dynamic = [], []
    for item in items:
        if isinstance(item, int):
            static.append(item)
        else:
            static.append(DYNAMIC)
            dynamic.append(item)
    return tuple(static), dynamic
