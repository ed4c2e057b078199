"""What an op says about the sizes of its operands and results."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TypeAlias

from pyopt.interfaces import interface
from pyopt.ir.core import Op, Value
from pyopt.ir.mixed import Mixed
from pyopt.ir.types import INDEX

Size: TypeAlias = int | Value | tuple[Value, int]
"""A number, an integer value, or an axis of a shaped value."""


@interface
def result_sizes(op: Op) -> Sequence[Mixed] | None:
    """The sizes of its one result, if its operands and type state them outright."""
    return None


@interface
def size_operands(op: Op) -> Sequence[Value]:
    """The operands that are sizes, offsets, strides or loop bounds, and not data."""
    return ()


@interface
def equal_sizes(op: Op) -> Iterable[tuple[Size, Size]]:
    """Pairs of sizes that agree whenever the op is defined, beyond what `result_sizes` and its inits imply."""
    return ()


@interface
def accepts_refined_operands(op: Op) -> bool:
    """Whether a destination-style op stays valid when its operands' types gain static sizes, and its results' too.

    One whose attributes or block arguments repeat those sizes does not.
    """
    return False


def index_operands(op: Op) -> list[Value]:
    """The usual answer to `size_operands`."""
    return [value for value in op.operands if value.type is INDEX]
