"""Poison and unreachable code."""

from __future__ import annotations

from pyopt.interpreter.errors import UndefinedBehaviour, Unsupported
from pyopt.interpreter.machine import Frame, evaluates
from pyopt.interpreter.values import Array, Buffer, constant
from pyopt.ir.attributes import POISON
from pyopt.ir.core import Op
from pyopt.ir.types import DYNAMIC, BufferType


@evaluates("ub.poison", lanewise=True)
def poison(op: Op, frame: Frame) -> Array | Buffer:
    """A poison memref is like one that has been freed: it may be passed on, but not used."""
    type = op.result.type
    if DYNAMIC in type.shape and not op.result.uses:  # Nothing can ask for its size.
        type = type.with_shape([0 if size == DYNAMIC else size for size in type.shape])
    if not isinstance(type, BufferType):
        return constant(POISON, type)
    if not type.is_static:
        raise Unsupported("a poison memref of unknown size cannot be executed")
    buffer = Buffer.allocate(type.shape, type)
    buffer.allocation.freer = op
    return buffer


@evaluates("ub.unreachable")
def unreachable(op: Op, frame: Frame) -> None:
    raise UndefinedBehaviour(op, "was reached")
