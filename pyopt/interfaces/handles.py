"""Handles, such as IREE's buffer views, through which tensors enter and leave a function."""

from __future__ import annotations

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
