"""Poison and unreachable code."""

from __future__ import annotations

from pyopt.interpreter.errors import UndefinedBehaviour, Unsupported
from pyopt.interpreter.machine import Frame, evaluates
from pyopt.interpreter.values import Array, constant
from pyopt.ir.attributes import POISON
from pyopt.ir.core import Op
from pyopt.ir.types import BufferType


@evaluates("ub.poison", lanewise=True)
def poison(op: Op, frame: Frame) -> Array:
    if isinstance(op.result.type, BufferType):
        raise Unsupported("a poison memref cannot be executed")
    return constant(POISON, op.result.type)


@evaluates("ub.unreachable")
def unreachable(op: Op, frame: Frame) -> None:
    raise UndefinedBehaviour(op, "was reached")
