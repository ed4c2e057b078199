"""Integer and float arithmetic, comparisons and casts."""

from __future__ import annotations

import operator
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from pyopt.dialects import arith
from pyopt.interpreter.errors import Unsupported
from pyopt.interpreter.machine import Frame, evaluates
from pyopt.interpreter.numbers import Data, Floats, Integers, floats_of, format_of, integers_of
from pyopt.interpreter.pointwise import (
    Kernel,
    Reader,
    define,
    finish,
    flags,
    read,
    require_same_shapes,
    rounding_mode,
    signed,
    stored,
    unsigned,
)
from pyopt.interpreter.rounding import TOWARD_ZERO, exactly, round_to
from pyopt.interpreter.values import Array, choose, constant, either
from pyopt.ir.attributes import Attribute, IntegerAttr
from pyopt.ir.core import Op
from pyopt.ir.types import I1, BufferType, FloatType, Type


def maximum(a: Data, b: Data) -> Data:
    """IEEE 754's: a NaN wins, and 0.0 is above -0.0."""
    return np.where((a > b) | (a != a) | ((a == b) & np.signbit(b)), a, b)


def minimum(a: Data, b: Data) -> Data:
    return np.where((a < b) | (a != a) | ((a == b) & np.signbit(a)), a, b)


def _ignoring_nan(pick: Kernel) -> Kernel:
    return lambda a, b: np.where(a != a, b, np.where(b != b, a, pick(a, b)))


define("arith", stored, {"xori": operator.xor})
define("arith", signed, {"maxsi": np.maximum, "minsi": np.minimum, "extsi": np.asarray})
define("arith", unsigned, {"maxui": np.maximum, "minui": np.minimum})
define("arith", signed, {"sitofp": np.asarray})
define(
    "arith",
    stored,
    {
        "remf": np.fmod,
        "negf": np.negative,
        "extf": np.asarray,
        "maximumf": maximum,
        "minimumf": minimum,
        "maxnumf": _ignoring_nan(maximum),
        "minnumf": _ignoring_nan(minimum),
        "maximumnumf": _ignoring_nan(maximum),
        "minimumnumf": _ignoring_nan(minimum),
    },
)


@evaluates("arith.andi", "arith.ori", lanewise=True)
def connective(op: Op, frame: Frame, *operands: Array) -> Array:
    is_or, (a, b) = isinstance(op, arith.OrI), read(op, operands, stored)
    result = finish(op, operands, a | b if is_or else a & b)
    if result.undefined is None or not frame.machine.short_circuits or op.result.type.element is not I1:
        return result
    first, second = ((operand.data.astype(bool) == is_or) & ~operand.mask for operand in operands)
    return Array(result.data, result.undefined & ~(first | second))


def _arithmetic(kernel: Kernel, op: Op, frame: Frame, *operands: Array) -> Array:
    data = read(op, operands, stored)
    if mode := rounding_mode(op):
        adds = kernel in (operator.add, operator.sub)
        return finish(op, operands, exactly(kernel, data, floats_of(op.result.type), mode, adds=adds))
    return finish(op, operands, kernel(*data))


for _op, _kernel in ("addf", operator.add), ("subf", operator.sub), ("mulf", operator.mul), ("divf", operator.truediv):
    evaluates(f"arith.{_op}", lanewise=True, rounds=True)(partial(_arithmetic, _kernel))


def _cast_source(op: Op) -> Type:
    """Some casts take a memref, and nothing says whether the result is then a view or a copy."""
    type = op.operands[0].type
    if isinstance(type, BufferType):
        raise Unsupported(f"'{op.name}' cannot be executed on a memref", op.place())
    return type


@evaluates("arith.index_cast", lanewise=True)
def index_cast(op: Op, frame: Frame, operand: Array) -> Array:
    type = _cast_source(op)
    return finish(op, [operand], signed(operand.data, type))


@evaluates("arith.extui", "arith.index_castui", "arith.uitofp", lanewise=True)
def from_unsigned(op: Op, frame: Frame, operand: Array) -> Array:
    type = _cast_source(op)
    poison = signed(operand.data, type) < 0 if "nonNeg" in op.attributes else None
    return finish(op, [operand], unsigned(operand.data, type), poison)


@evaluates("arith.flush_denormals", lanewise=True)
def flush_denormals(op: Op, frame: Frame, x: Array) -> Array:
    is_subnormal = np.abs(x.data) < float(floats_of(op.result.type).info.smallest_normal)
    return finish(op, [x], np.where(is_subnormal, np.copysign(0, x.data), x.data))


def _value(op: Op) -> Array:
    return constant(op.attributes["value"], op.result.type)


@evaluates("arith.constant", lanewise=True)
def constant_op(op: Op, frame: Frame) -> Any:
    return frame.machine.derived(_value, op)


@evaluates("arith.select", lanewise=True)
def select(op: Op, frame: Frame, *operands: Array) -> Array:
    type = op.result.type
    takes_whole = type.element is not type and op.operands[0].type is I1  # The two need not have one shape then.
    if isinstance(type, BufferType) or (takes_whole and operands[1].shape != operands[2].shape):
        return operands[1 if frame.integer(op, op.operands[0]) else 2]
    require_same_shapes(op, operands)
    return choose(*operands)


def _overflow(op: Op, operands: tuple[Array, ...], exact: Kernel) -> Data | None:
    """Where the op breaks its promise of `nsw` or `nuw`."""
    source, target, masks = integers_of(op.operands[0].type), integers_of(op.result.type), []
    for flag, reader, low, high in ("nsw", signed, target.lowest, target.highest), ("nuw", unsigned, 0, target.mask):
        if flag in flags(op, "overflowFlags"):
            value = exact(*map(source.widened, read(op, operands, reader)))
            masks.append(np.asarray((value < low) | (value > high)))
    return either(masks)


_WRAPPING: dict[str, Kernel] = {
    "arith.addi": operator.add,
    "arith.subi": operator.sub,
    "arith.muli": operator.mul,
    "arith.trunci": np.asarray,
}


@evaluates(*_WRAPPING, lanewise=True)
def wrapping(op: Op, frame: Frame, *operands: Array) -> Array:
    kernel = _WRAPPING[op.name]
    poison = _overflow(op, operands, kernel) if op.attributes else None
    return finish(op, operands, kernel(*read(op, operands, signed)), poison)


SHIFTS: dict[str, tuple[Reader, Kernel]] = {
    "arith.shli": (unsigned, operator.lshift),
    "arith.shrui": (unsigned, operator.rshift),
    "arith.shrsi": (signed, operator.rshift),
}


def shift(name: str, op: Op, frame: Frame, *operands: Array) -> Array:
    """Shifting by the width or more gives poison."""
    (reader, kernel), format = SHIFTS[name], integers_of(op.result.type)
    value, amount = read(op, operands, reader)
    too_far = np.asarray(format.unsigned(operands[1].data) >= format.width)
    amount = np.where(too_far, 0, amount).astype(amount.dtype)
    shifted = np.asarray(kernel(value, amount), value.dtype)
    inexact = np.asarray(shifted << amount != value) if "isExact" in op.attributes else None
    overflow = _overflow(op, operands, lambda exact, _: exact << format.widened(amount))
    return finish(op, operands, shifted, either([too_far, inexact, overflow]))


def _divide_toward_zero(a: Data, b: Data) -> Any:
    return a // b + ((a % b != 0) & ((a < 0) != (b < 0)))


def _divide_up(a: Data, b: Data) -> Any:
    return a // b + (a % b != 0)


DIVISIONS: dict[str, tuple[Reader, Kernel]] = {
    "arith.divsi": (signed, _divide_toward_zero),
    "arith.divui": (unsigned, operator.floordiv),
    "arith.floordivsi": (signed, operator.floordiv),
    "arith.ceildivsi": (signed, _divide_up),
    "arith.ceildivui": (unsigned, _divide_up),
    "arith.remsi": (signed, lambda a, b: a - _divide_toward_zero(a, b) * b),
    "arith.remui": (unsigned, operator.mod),
}


def divide(name: str, op: Op, frame: Frame, *operands: Array) -> Array:
    reader, kernel = DIVISIONS[name]
    a, b = read(op, operands, reader)
    is_zero, known = b == 0, ~operands[1].mask
    frame.forbid(op, is_zero & known, "divides by zero", [(0, 1)])
    if reader is signed and name != "arith.remsi":
        overflows = (a == integers_of(op.result.type).lowest) & (b == -1)
        frame.forbid(op, overflows & known & ~operands[0].mask, "overflows: it divides the lowest integer by -1")
    b = np.where(is_zero, 1, b).astype(b.dtype)
    return finish(op, operands, kernel(a, b), a % b != 0 if "isExact" in op.attributes else None)


for _names, _rule in (SHIFTS, shift), (DIVISIONS, divide):
    for _name in _names:
        evaluates(_name, lanewise=True)(partial(_rule, _name))


@evaluates("arith.addui_extended", lanewise=True)
def add_with_carry(op: Op, frame: Frame, *operands: Array) -> list[Array]:
    format = integers_of(op.result.type)
    a, b = map(format.widened, read(op, operands, unsigned))
    return [finish(op, operands, a + b), finish(op, operands, a + b > format.mask, result=1)]


@evaluates("arith.subui_extended", lanewise=True)
def subtract_with_borrow(op: Op, frame: Frame, *operands: Array) -> list[Array]:
    a, b = map(integers_of(op.result.type).widened, read(op, operands, unsigned))
    return [finish(op, operands, a - b), finish(op, operands, a < b, result=1)]


@evaluates("arith.mulsi_extended", "arith.mului_extended", lanewise=True)
def multiply_extended(op: Op, frame: Frame, *operands: Array) -> list[Array]:
    format = integers_of(op.result.type)
    a, b = map(format.widened, read(op, operands, signed if isinstance(op, arith.MulSIExtended) else unsigned))
    return [finish(op, operands, a * b), finish(op, operands, a * b >> format.width, result=1)]


def _number(op: Op, name: str) -> int:
    attribute = op.attributes[name]
    assert isinstance(attribute, IntegerAttr)
    return attribute.value


_ORDERINGS = {"lt": np.less, "le": np.less_equal, "gt": np.greater, "ge": np.greater_equal}
INTEGER_PREDICATES: dict[str, tuple[Reader, Kernel]] = {
    "eq": (stored, np.equal),
    "ne": (stored, np.not_equal),
    **{f"s{name}": (signed, kernel) for name, kernel in _ORDERINGS.items()},
    **{f"u{name}": (unsigned, kernel) for name, kernel in _ORDERINGS.items()},
}


def compare_integers(predicate: str, op: Op, operands: tuple[Array, ...]) -> Array:
    reader, kernel = INTEGER_PREDICATES[predicate]
    return finish(op, operands, kernel(*read(op, operands, reader)))


@evaluates("arith.cmpi", lanewise=True)
def cmpi(op: Op, frame: Frame, *operands: Array) -> Array:
    return compare_integers(list(INTEGER_PREDICATES)[_number(op, "predicate")], op, operands)


_FLOAT_PREDICATES: list[Kernel] = [
    lambda a, b: (a < b) & False,
    lambda a, b: a == b,
    lambda a, b: a > b,
    lambda a, b: a >= b,
    lambda a, b: a < b,
    lambda a, b: a <= b,
    lambda a, b: (a < b) | (a > b),
    lambda a, b: (a == a) & (b == b),
    lambda a, b: ~((a < b) | (a > b)),
    lambda a, b: ~(a <= b),
    lambda a, b: ~(a < b),
    lambda a, b: ~(a >= b),
    lambda a, b: ~(a > b),
    lambda a, b: a != b,
    lambda a, b: (a != a) | (b != b),
    lambda a, b: (a < b) | True,
]
"""false, oeq, ogt, oge, olt, ole, one, ord, ueq, ugt, uge, ult, ule, une, uno, true."""


@evaluates("arith.cmpf", lanewise=True)
def cmpf(op: Op, frame: Frame, *operands: Array) -> Array:
    return finish(op, operands, _FLOAT_PREDICATES[_number(op, "predicate")](*read(op, operands, stored)))


@evaluates("arith.fptosi", "arith.fptoui", lanewise=True)
def float_to_integer(op: Op, frame: Frame, operand: Array) -> Array:
    """A value that the result cannot hold gives poison."""
    format, is_signed = integers_of(op.result.type), isinstance(op, arith.FPToSI)
    low, end = (format.lowest, format.highest + 1) if is_signed else (0, format.mask + 1)
    whole = np.trunc(operand.data.astype(np.float64))
    fits = (whole >= float(low)) & (whole < float(end))
    whole = np.where(fits, whole, 0)
    exact = np.frompyfunc(int, 1, 1)(whole) if format.width > 64 else whole.astype(np.int64 if is_signed else np.uint64)
    return finish(op, [operand], exact, ~fits)


_SCALE = FloatType("f8E8M0FNU")


def _narrowed(data: Data, type: Type, mode: int | None) -> Data:
    """With no mode, a scale is the exponent's bits, as upstream's lowering takes them."""
    format = floats_of(type)
    if type.element is _SCALE:
        size = np.abs(data) if mode is None else data
        size = np.where(size < 0, np.nan, np.maximum(size, float(format.info.min)))
        return round_to(format, size, TOWARD_ZERO if mode is None else mode)
    return round_to(format, data, mode) if mode else format.fit(data)


@evaluates("arith.truncf", "arith.convertf", lanewise=True, rounds=True)
def truncf(op: Op, frame: Frame, operand: Array) -> Array:
    if frame.machine.strategy == "backward" and {"contract", "fast"}.intersection(flags(op, "fastmath")):
        return operand  # The flag allows this rounding to be left out.
    return finish(op, [operand], _narrowed(operand.data, op.result.type, rounding_mode(op)))


@evaluates("arith.scaling_extf", lanewise=True)
def scaling_extf(op: Op, frame: Frame, *operands: Array) -> Array:
    """Only the exponent of the scale counts."""
    value, scale = read(op, operands, stored)
    wide = floats_of(op.result.type)
    return finish(op, operands, wide.fit(value) * wide.fit(_narrowed(scale, _SCALE, None)))


@evaluates("arith.scaling_truncf", lanewise=True)
def scaling_truncf(op: Op, frame: Frame, *operands: Array) -> Array:
    value, scale = read(op, operands, stored)
    wide = floats_of(op.operands[0].type)
    quotient = wide.fit(value / wide.fit(_narrowed(scale, _SCALE, None)))
    return finish(op, operands, _narrowed(quotient, op.result.type, rounding_mode(op)))


@evaluates("arith.bitcast", lanewise=True)
def bitcast(op: Op, frame: Frame, operand: Array) -> Array:
    source, target = format_of(_cast_source(op)), format_of(op.result.type)
    if not (isinstance(source, (Integers, Floats)) and isinstance(target, (Integers, Floats))):
        raise Unsupported(f"a bitcast of '{op.operands[0].type}' cannot be executed")
    return Array(target.from_bits(source.to_bits(operand.data)), operand.undefined)


_ASSIGN = 3
_ACCUMULATIONS: list[tuple[Reader, Kernel, Callable[[Any], Any]]] = [
    (stored, np.add, lambda format: 0),
    (signed, np.add, lambda format: 0),
    (stored, operator.and_, lambda format: -1),
    (stored, lambda old, new: new, lambda format: 0),
    (stored, maximum, lambda format: -np.inf),
    (stored, _ignoring_nan(maximum), lambda format: np.nan),
    (signed, np.maximum, lambda format: format.lowest),
    (unsigned, np.maximum, lambda format: 0),
    (stored, minimum, lambda format: np.inf),
    (stored, _ignoring_nan(minimum), lambda format: np.nan),
    (signed, np.minimum, lambda format: format.highest),
    (unsigned, np.minimum, lambda format: -1),
    (stored, np.multiply, lambda format: 1),
    (signed, np.multiply, lambda format: 1),
    (stored, operator.or_, lambda format: 0),
    (stored, operator.xor, lambda format: 0),
]
"""How each atomic kind reads and combines its operands, and its neutral element, in the order of their numbers.

addf, addi, andi, assign, maximumf, maxnumf, maxs, maxu, minimumf, minnumf, mins, minu, mulf, muli, ori, xori.
"""


def accumulate(kind: Attribute, type: Type, old: Array, new: Array) -> Array:
    assert isinstance(kind, IntegerAttr)
    reader, kernel, _ = _ACCUMULATIONS[kind.value]
    data = format_of(type).fit(kernel(reader(old.data, type), reader(new.data, type)))
    return Array(data, new.undefined if kind.value == _ASSIGN else either([old.undefined, new.undefined]))


def neutral(kind: Attribute, type: Type) -> Array:
    assert isinstance(kind, IntegerAttr)
    format = format_of(type)
    return Array(format.fit(_ACCUMULATIONS[kind.value][2](format)))
