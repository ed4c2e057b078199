"""IEEE arithmetic on the bit patterns of any float format: computed exactly, then rounded once.

A NaN operand comes out quieted with its payload, the left one first. None means that the format
has no value for the answer.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import lru_cache

from pyopt.support.floats import FloatFormat

Binary = Callable[[FloatFormat, int, int], "int | None"]


def is_zero(format: FloatFormat, bits: int) -> bool:
    return format.is_finite(bits) and not format.parts(bits)[0]


def is_normal(format: FloatFormat, bits: int) -> bool:
    return format.is_finite(bits) and bool(format.parts(bits)[0] >> format.fraction_bits)


def quiet(format: FloatFormat, nan: int) -> int:
    return nan | format.nan() if format.specials == "ieee" else nan


def is_signalling(format: FloatFormat, bits: int) -> bool:
    return format.is_nan(bits) and quiet(format, bits) != bits


def ratio(format: FloatFormat, bits: int) -> tuple[int, int]:
    """A finite value as a signed numerator and a positive denominator."""
    units, exponent = format.parts(bits)
    units = -units if format.is_negative(bits) else units
    return (units << exponent, 1) if exponent >= 0 else (units, 1 << -exponent)


def zero(format: FloatFormat, negative: bool) -> int:
    return format.encode(-0.0 if negative else 0.0)


def negate(format: FloatFormat, bits: int) -> int | None:
    if format.specials == "nan_for_minus_zero" and not bits & ~format.sign_bit:
        return bits
    return bits ^ format.sign_bit if format.sign_bit else None


def with_sign(format: FloatFormat, bits: int, negative: bool) -> int | None:
    return bits if format.is_negative(bits) == negative else negate(format, bits)


def order(format: FloatFormat, a: int, b: int) -> int | None:
    """-1, 0 or 1 as `a` is below, equal to or above `b`; None if either is a NaN."""
    if format.is_nan(a) or format.is_nan(b):
        return None
    x, y = (-(bits ^ format.sign_bit) if format.is_negative(bits) else bits for bits in (a, b))
    return (x > y) - (x < y)


def _rounded(format: FloatFormat, top: int, bottom: int, zero_is_negative: bool) -> int | None:
    if top <= 0 and not format.has_zero:
        return None
    return format.encode_ratio(top, bottom) if top else zero(format, zero_is_negative)


def _invalid(format: FloatFormat) -> int | None:
    return None if format.specials == "none" else format.nan()


def _propagating_nans(operation: Binary) -> Binary:
    def checked(format: FloatFormat, a: int, b: int) -> int | None:
        for bits in a, b:
            if format.is_nan(bits):
                return quiet(format, bits)
        return operation(format, a, b)

    return checked


def _sum(format: FloatFormat, a: int, b: int, sign: int) -> int | None:
    a_negative, b_negative = format.is_negative(a), format.is_negative(b) != (sign < 0)
    if format.is_infinite(a):
        return format.nan() if format.is_infinite(b) and a_negative != b_negative else a
    if format.is_infinite(b):
        return format.infinity(b_negative)
    (p, q), (r, s) = ratio(format, a), ratio(format, b)
    return _rounded(format, p * s + sign * r * q, q * s, a_negative and b_negative)


add = _propagating_nans(lambda format, a, b: _sum(format, a, b, 1))
subtract = _propagating_nans(lambda format, a, b: _sum(format, a, b, -1))


@_propagating_nans
def multiply(format: FloatFormat, a: int, b: int) -> int | None:
    negative = format.is_negative(a ^ b)
    if format.is_infinite(a) or format.is_infinite(b):
        return format.nan() if is_zero(format, a) or is_zero(format, b) else format.infinity(negative)
    (p, q), (r, s) = ratio(format, a), ratio(format, b)
    return _rounded(format, p * r, q * s, negative)


@_propagating_nans
def divide(format: FloatFormat, a: int, b: int) -> int | None:
    negative = format.is_negative(a ^ b)
    if format.is_infinite(b):
        return format.nan() if format.is_infinite(a) else zero(format, negative)
    if is_zero(format, b) and (is_zero(format, a) or format.specials == "none"):
        return _invalid(format)
    if format.is_infinite(a) or is_zero(format, b):
        return format.infinity(negative)
    (p, q), (r, s) = ratio(format, a), ratio(format, b)
    return _rounded(format, p * s * (-1 if r < 0 else 1), q * abs(r), negative)


@_propagating_nans
def remainder(format: FloatFormat, a: int, b: int) -> int | None:
    """C's `fmod`, which takes the sign of `a`."""
    if format.is_infinite(a) or is_zero(format, b):
        return _invalid(format)
    if format.is_infinite(b):
        return a
    (p, q), (r, s) = ratio(format, a), ratio(format, b)
    rest = abs(p * s) % abs(r * q)
    return _rounded(format, -rest if p < 0 else rest, q * s, format.is_negative(a))


def _is_below(format: FloatFormat, a: int, b: int) -> bool:
    """Here -0.0 is below 0.0."""
    return (order(format, a, b) or format.is_negative(b) - format.is_negative(a)) < 0


def _skipping_quiet_nans(operation: Binary) -> Binary:
    def checked(format: FloatFormat, a: int, b: int) -> int | None:
        for bits in a, b:
            if is_signalling(format, bits):
                return quiet(format, bits)
        return b if format.is_nan(a) else a if format.is_nan(b) else operation(format, a, b)

    return checked


maximum = _propagating_nans(lambda format, a, b: b if _is_below(format, a, b) else a)
minimum = _propagating_nans(lambda format, a, b: b if _is_below(format, b, a) else a)
max_number, min_number = _skipping_quiet_nans(maximum), _skipping_quiet_nans(minimum)


def round_to_integral(format: FloatFormat, bits: int, round: Callable[[int, int], int]) -> int | None:
    """`round` makes an integer of a numerator and a denominator."""
    if not format.is_finite(bits):
        return quiet(format, bits) if format.is_nan(bits) else bits
    return _rounded(format, round(*ratio(format, bits)), 1, format.is_negative(bits))


@lru_cache(maxsize=256)  # A cast that does not fold is asked again at each visit.
def convert_exactly(source: FloatFormat, bits: int, target: FloatFormat) -> int | None:
    """The same value in another format, if it has it."""
    negative = source.is_negative(bits)
    if source.is_nan(bits):
        return _convert_nan(source, bits, target)
    if source.is_infinite(bits):
        return target.infinity(negative) if target.specials == "ieee" else None
    top, bottom = ratio(source, bits)
    converted = _rounded(target, top, bottom, negative)
    if converted is None or not target.is_finite(converted) or target.is_negative(converted) != negative:
        return None
    new_top, new_bottom = ratio(target, converted)
    return converted if top * new_bottom == new_top * bottom else None


def _convert_nan(source: FloatFormat, bits: int, target: FloatFormat) -> int | None:
    negative = source.is_negative(bits)
    if target.specials == "none" or is_signalling(source, bits):
        return None
    if target.specials != "ieee":
        return None if source.specials == "ieee" else target.nan(negative)
    if source.specials == "nan_for_minus_zero":
        return target.nan()
    payload, lost = divmod(bits % (1 << source.fraction_bits) << target.fraction_bits, 1 << source.fraction_bits)
    return None if lost else target.nan(negative) | payload


def holds_all_of(wide: FloatFormat, narrow: FloatFormat) -> bool:
    """Whether every value of `narrow` converts to `wide` exactly."""
    corners = narrow.largest(), narrow.largest(negative=True), 0, 1, zero(narrow, True), narrow.encode(math.inf)
    return wide.precision >= narrow.precision and all(
        wide.specials != "none" if narrow.is_nan(bits) else convert_exactly(narrow, bits, wide) is not None
        for bits in corners
    )
