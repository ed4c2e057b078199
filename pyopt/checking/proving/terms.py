"""Scalars whose values are formulas over a function's arguments."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NoReturn, TypeAlias

import numpy as np
import z3

from pyopt.interpreter.errors import Unsupported
from pyopt.interpreter.numbers import Integers, floats_of, format_of
from pyopt.ir.types import FloatType, Type

Formula: TypeAlias = Any
TRUE, FALSE = z3.BoolVal(True), z3.BoolVal(False)
_IEEE_SORTS = {"f16": (5, 11), "bf16": (8, 8), "f32": (8, 24), "f64": (11, 53)}


class Term:
    """An integer is a vector of bits, even an `i1`.

    The interpreter's own rules move terms about in arrays of objects. One that looks at a term gets an error.
    """

    __slots__ = ("poison", "value")

    def __init__(self, value: Formula, poison: Formula = FALSE) -> None:
        self.value, self.poison = value, poison

    def _refuse(self, *_: object) -> NoReturn:
        raise Unsupported("a branch, size or index here depends on the inputs")

    __bool__ = __int__ = __index__ = __float__ = __eq__ = __ne__ = __invert__ = __lt__ = __ge__ = _refuse


def any_of(conditions: Iterable[Formula]) -> Formula:
    possible = [condition for condition in conditions if not z3.is_false(condition)]
    return z3.Or(possible) if possible else FALSE


def as_bit(condition: Formula) -> Formula:
    return z3.If(condition, z3.BitVecVal(1, 1), z3.BitVecVal(0, 1))


def choose(condition: Formula, if_true: Term, if_false: Term) -> Term:
    """The side that is not chosen may be poison."""
    is_clean = z3.is_false(if_true.poison) and z3.is_false(if_false.poison)
    poison = FALSE if is_clean else z3.If(condition, if_true.poison, if_false.poison)
    return Term(z3.If(condition, if_true.value, if_false.value), poison)


def sort_of(type: Type) -> Any:
    """Of a scalar type, or of a shaped type's elements."""
    element, format = type.element, format_of(type)
    if isinstance(format, Integers):
        return z3.BitVecSort(format.width)
    if isinstance(element, FloatType) and element.name in _IEEE_SORTS:
        return z3.FPSort(*_IEEE_SORTS[element.name])
    raise Unsupported(f"nothing can be proved about values of type '{element}'")


def width_of(sort: Any) -> int:
    return int(sort.ebits() + sort.sbits() if isinstance(sort, z3.FPSortRef) else sort.size())


def from_bits(bits: Formula, sort: Any) -> Formula:
    return z3.fpBVToFP(bits, sort) if isinstance(sort, z3.FPSortRef) else bits


def to_bits(value: Formula) -> Formula:
    """Z3 has one NaN. One that was computed may have any sign and payload."""
    if not z3.is_fp(value):
        return value
    if z3.is_app_of(value, z3.Z3_OP_FPA_TO_FP) and value.num_args() == 1:
        return value.arg(0)
    sort, width = value.sort(), width_of(value.sort())
    any_nan = z3.BitVec(f"nan{value.get_id()}", width) | ((1 << sort.ebits() + 1) - 1 << sort.sbits() - 2)
    return z3.If(z3.fpIsNaN(value), any_nan, z3.fpToIEEEBV(value))


def as_term(element: Any, is_undefined: bool, type: Type) -> Term:
    """An element of an array: a term already, or a number."""
    if isinstance(element, Term):
        return Term(element.value, TRUE) if is_undefined else element
    sort, format = sort_of(type), format_of(type)
    bits = element if isinstance(format, Integers) else floats_of(type).to_bits(np.asarray(element, format.dtype))
    return Term(from_bits(z3.BitVecVal(int(bits), width_of(sort)), sort), z3.BoolVal(bool(is_undefined)))
