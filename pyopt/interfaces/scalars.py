"""What kind of arithmetic a scalar op does."""

from __future__ import annotations

from collections.abc import Callable
from enum import Enum, auto
from operator import attrgetter

from pyopt.interfaces import interface
from pyopt.ir.core import Op, Value
from pyopt.ir.types import ComplexType, FloatType


class ScalarKind(Enum):
    SUM = auto()
    DIFFERENCE = auto()
    PRODUCT = auto()
    DIVISION = auto()
    """A quotient or a remainder."""
    AND = auto()
    OR = auto()
    XOR = auto()
    EXTREMUM = auto()
    COMPARISON = auto()
    SELECTION = auto()
    """Its first operand chooses among the others."""
    WIDENING = auto()
    NARROWING = auto()
    INTEGER_TO_FLOAT = auto()
    FLOAT_TO_INTEGER = auto()
    FUNCTION = auto()
    """One that a math library has."""
    OTHER = auto()


_DISTRIBUTES_OVER = {ScalarKind.SUM: ScalarKind.PRODUCT, ScalarKind.OR: ScalarKind.AND}


@interface
def scalar_kind(op: Op) -> ScalarKind:
    return ScalarKind.OTHER


@interface
def is_arithmetic(op: Op) -> bool:
    """Whether it computes with integers or real floats, and so counts as one step of a kernel's work."""
    return False


@interface
def is_library_call(op: Op) -> bool:
    """Whether back ends may leave it to a math library, even in a form that no rewrite takes for a `FUNCTION`."""
    return False


@interface
def needs_positive_operand(op: Op) -> bool:
    """Whether it gives NaN for a negative number, as a square root or a logarithm does."""
    return False


@interface
def is_vector_scale(op: Op) -> bool:
    """Whether it gives the factor by which scalable vectors are longer than their types state."""
    return False


def rounds(op: Op) -> bool:
    """Whether it computes with floats or complex numbers, and so not exactly."""
    return isinstance(op.result.type.element, (FloatType, ComplexType))


def added_product(total: Op | None, maker: Callable[[Value], Op | None] = attrgetter("producer")) -> Op | None:
    """The `a * b` in `total = c + a * b`, the step of a contraction. For bits these are `or` and `and`.

    `maker` gives the op behind an operand, and may look through casts.
    """
    multiplication = _DISTRIBUTES_OVER.get(scalar_kind(total)) if total else None
    if total is None or multiplication is None:
        return None
    terms = [term for term in map(maker, total.operands) if term]
    return next((term for term in terms if scalar_kind(term) is multiplication and rounds(term) == rounds(total)), None)
