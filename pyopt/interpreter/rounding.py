"""Results that are rounded exactly once, and rounding in modes other than NumPy's, which is to the nearest even."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from pyopt.interpreter.numbers import Data, Floats

NEAREST_EVEN, DOWNWARD, UPWARD, TOWARD_ZERO, NEAREST_AWAY = range(5)
"""The values of `roundingmode`."""
_ORDINARY = 2.0**400
"""Products of doubles between this and its reciprocal, and their rounding errors, neither overflow nor underflow."""


def round_half_away(x: Data) -> Any:
    whole = np.trunc(x)
    return np.where(np.abs(x - whole) >= 0.5, whole + np.sign(x), whole)


def _half_away(x: Fraction) -> int:
    return math.floor(x + Fraction(1, 2)) if x > 0 else math.ceil(x - Fraction(1, 2))


_ARRAY_TO_WHOLE: list[Callable[[Data], Any]] = [np.rint, np.floor, np.ceil, np.trunc, round_half_away]
_FRACTION_TO_WHOLE: list[Callable[[Fraction], int]] = [round, math.floor, math.ceil, math.trunc, _half_away]


def _beyond_range(negative: Any, format: Floats, mode: int) -> Any:
    """What a finite number that is too large for the format becomes."""
    is_toward_zero = (mode == TOWARD_ZERO) | np.where(negative, mode == UPWARD, mode == DOWNWARD)
    return np.where(negative, -1, 1) * np.where(is_toward_zero, float(format.info.max), np.inf)


def round_to(format: Floats, data: Data, mode: int) -> Data:
    """To a format narrower than f64: a whole number of steps, whose size depends on the exponent."""
    exact = data.astype(np.float64)
    exponent = np.maximum(np.frexp(exact)[1] - 1, format.info.minexp)
    step = np.ldexp(1.0, exponent - format.info.nmant)
    rounded = _ARRAY_TO_WHOLE[mode](exact / step) * step
    overflows = np.isfinite(exact) & (np.abs(rounded) > float(format.info.max))
    return format.fit(np.where(overflows, _beyond_range(exact < 0, format, mode), rounded))


def _round_fraction(exact: Fraction, format: Floats, mode: int) -> float:
    exponent = exact.numerator.bit_length() - exact.denominator.bit_length()
    if abs(exact) < Fraction(2) ** exponent:
        exponent -= 1
    step = Fraction(2) ** int(max(exponent, format.info.minexp) - format.info.nmant)
    rounded = _FRACTION_TO_WHOLE[mode](exact / step) * step
    if abs(rounded) > float(format.info.max):
        return float(_beyond_range(exact < 0, format, mode))
    return math.copysign(rounded, -1 if exact < 0 else 1)


def exactly(
    compute: Callable[..., Any], operands: Sequence[Data], format: Floats, mode: int, *, adds: bool = False
) -> Data:
    """`compute` on fractions, element by element, rounded once. `adds` says that its last operand is added."""

    def element(*numbers: float) -> float:
        plain = compute(*map(np.float64, numbers))
        if not all(map(math.isfinite, numbers)):
            # No finite product, however large, cancels an infinity.
            is_addend_alone = adds and all(map(math.isfinite, numbers[:-1]))
            return float(compute(*[np.float64(0)] * (len(numbers) - 1), numbers[-1]) if is_addend_alone else plain)
        try:
            exact = compute(*map(Fraction, numbers))
        except ZeroDivisionError:
            return float(plain)
        if exact == 0 and adds and mode == DOWNWARD:  # Terms that cancel give -0 in this mode.
            return float(-compute(-numbers[0], *numbers[1:-1], -numbers[-1]))
        return _round_fraction(exact, format, mode) if exact else float(plain)

    return np.asarray(np.frompyfunc(element, len(operands), 1)(*operands), np.float64)


def _sum_and_error(a: Data, b: Data) -> tuple[Data, Data]:
    """Knuth's: the rounded sum, and exactly what rounding took from it."""
    total = a + b
    added = total - a
    return total, (a - (total - added)) + (b - added)


def _product_and_error(a: Data, b: Data) -> tuple[Data, Data]:
    """Dekker's, from halves of 26 bits each."""

    def halves(x: Data) -> tuple[Data, Data]:
        scaled = x * (2.0**27 + 1)
        high = scaled - (scaled - x)
        return high, x - high

    product, (a_high, a_low), (b_high, b_low) = a * b, halves(a), halves(b)
    return product, (a_high * b_high - product) + a_high * b_low + a_low * b_high + a_low * b_low


def _sum_rounded_to_odd(a: Data, b: Data) -> Data:
    """The last bit says whether anything was lost, so that rounding once more is still correct."""
    total, error = _sum_and_error(a, b)
    is_even = np.asarray(total).view(np.uint64) % 2 == 0
    is_inexact = np.isfinite(total) & (error != 0)
    return np.where(is_inexact & is_even, np.nextafter(total, np.copysign(np.inf, error)), total)


def multiply_add(a: Data, b: Data, c: Data, format: Floats, mode: int = NEAREST_EVEN) -> Data:
    """a * b + c of doubles that hold numbers of the format, ready to be fitted to it."""
    if format.exact != np.float64:  # A double holds the product exactly.
        if mode == NEAREST_EVEN:
            return _sum_rounded_to_odd(a * b, c)
        return exactly(_multiply_add, [a, b, c], format, mode, adds=True)
    a, b, c = np.broadcast_arrays(a, b, c)
    product, product_error = _product_and_error(a, b)
    total, sum_error = _sum_and_error(c, product)
    lost = _sum_rounded_to_odd(sum_error, product_error)  # Boldo and Melquiond's emulation.
    result = np.where(lost == 0, total, total + lost)
    sizes = np.abs(np.stack([a, b, c]))
    is_ordinary = ((sizes == 0) | ((sizes > 1 / _ORDINARY) & (sizes < _ORDINARY))).all(axis=0)
    hard = ~is_ordinary | (mode != NEAREST_EVEN)
    result[hard] = exactly(_multiply_add, [a[hard], b[hard], c[hard]], format, mode, adds=True)
    return result


def _multiply_add(a: Any, b: Any, c: Any) -> Any:
    return a * b + c
