"""The C library's answers, where Python's `math` raises instead or lacks the function."""

from __future__ import annotations

import math
from collections.abc import Callable

from pyopt.support.float_arithmetic import quiet
from pyopt.support.floats import FORMATS, FloatFormat

C_FORMATS = FORMATS["f32"], FORMATS["f64"]


def call(function: Callable[..., float], format: FloatFormat, *operands: int) -> int | None:
    """Compute in double precision and round to `format`, if that is C's float or double."""
    if format not in C_FORMATS:
        return None
    try:
        answer = function(*map(format.decode, operands))
    except OverflowError:
        answer = math.inf
    except ValueError:
        answer = math.nan if function in (math.acos, math.asin) else -math.nan  # The signs that glibc gives on x86.
    if math.isnan(answer):
        for bits in operands:
            if format.is_nan(bits):
                return quiet(format, bits)
    return format.encode(answer)


def _with_pole(function: Callable[[float], float], pole: float) -> Callable[[float], float]:
    return lambda x: -math.inf if x == pole else function(x)


log, log2, log10 = (_with_pole(function, 0) for function in (math.log, math.log2, math.log10))
log1p = _with_pole(math.log1p, -1)


def atanh(x: float) -> float:
    return x * math.inf if abs(x) == 1 else math.atanh(x)


def sinh(x: float) -> float:
    try:
        return math.sinh(x)
    except OverflowError:
        return x * math.inf


def exp2(x: float) -> float:
    return math.pow(2, x)


def power(base: float, exponent: float) -> float:
    infinity = math.copysign(math.inf, base) if exponent % 2 == 1 else math.inf
    try:
        return infinity if base == 0 and exponent < 0 else math.pow(base, exponent)
    except OverflowError:
        return infinity
