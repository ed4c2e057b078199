"""Handles, such as IREE's buffer views, and other ways in which values enter and leave a region."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from pyopt.interfaces import interface
from pyopt.ir.core import Op, Value
from pyopt.ir.parametrized import DialectType
from pyopt.ir.types import Type


class Handle(DialectType):
    """A type whose values refer to something that the runtime owns."""


class Carried(NamedTuple):
    tensor: Value
    type: Type
    """What the caller takes it for."""
    is_written: bool = False
    """Whether the op puts the tensor into the caller's storage."""


@interface
def carried_tensor(op: Op, handle: Value) -> Carried | None:
    """The tensor behind one of the op's operands or results."""
    return None


@interface
def carried_size(op: Op) -> tuple[Value, int] | None:
    """The handle and the axis whose size is the op's result."""
    return None


@interface
def is_input(op: Op) -> bool:
    """Whether its result is data that was made elsewhere, as an argument's is."""
    return False


@interface
def forwarded(op: Op) -> Iterable[tuple[Value, Value]]:
    """Each result or region argument that holds just what an operand does, with that operand. No fold joins them."""
    return ()
