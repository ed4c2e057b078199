"""Elementary functions, computed in double precision and rounded once."""

from __future__ import annotations

import math
from functools import cache
from typing import Any

import numpy as np

from pyopt.interpreter.machine import Frame, evaluates
from pyopt.interpreter.numbers import Data, floats_of, integers_of
from pyopt.interpreter.pointwise import (
    define,
    finish,
    precise,
    read,
    require_same_shapes,
    rounding_mode,
    signed,
    stored,
    unsigned,
)
from pyopt.interpreter.rounding import NEAREST_EVEN, multiply_add, round_half_away
from pyopt.interpreter.values import Array
from pyopt.ir.core import Op

_ERF_NODES_PER_UNIT, _ERF_IS_ONE = 1024, 6


@cache
def _erf_table() -> Data:
    return np.array([math.erf(node / _ERF_NODES_PER_UNIT) for node in range(_ERF_IS_ONE * _ERF_NODES_PER_UNIT + 1)])


def erf(x: Data) -> Any:
    """NumPy has none. Take the nearest tabulated value, and integrate the Gaussian from there around the midpoint."""
    magnitude = np.minimum(np.abs(x), _ERF_IS_ONE)
    node = np.rint(magnitude * _ERF_NODES_PER_UNIT)
    step = magnitude - node / _ERF_NODES_PER_UNIT
    square = np.square(magnitude - step / 2)
    area = np.exp(-square) * step * (2 / math.sqrt(math.pi)) * (1 + step * step * (square / 6 - 1 / 12))
    return np.copysign(_erf_table().take(node.astype(np.intp), mode="clip") + area, x)


def _power(base: Data, exponent: Data) -> Any:
    """NumPy takes a square root for 0.5, which differs at -0 and -inf."""
    if np.any(exponent == 0.5):
        base = np.where((exponent == 0.5) & ((base == 0) | np.isinf(base)), np.abs(base), base)
    return np.power(base, exponent)


_SAME_NAME = "cbrt", "cos", "cosh", "sin", "sinh", "tan", "tanh"
_EXPONENTIALS = "exp", "exp2", "expm1", "log", "log10", "log1p", "log2"
_INVERSES = "cos", "cosh", "sin", "sinh", "tan", "tan2", "tanh"
define("math", precise, {name: getattr(np, name) for name in (*_SAME_NAME, *_EXPONENTIALS)}, rounds=True)
define("math", precise, {f"a{name}": getattr(np, f"arc{name}") for name in _INVERSES}, rounds=True)
define(
    "math",
    precise,
    {
        "erf": erf,
        "erfc": np.vectorize(math.erfc, otypes=[float]),
        "powf": _power,
        "rsqrt": lambda x: 1 / np.sqrt(x),
    },
    rounds=True,
)
define("math", stored, {"sqrt": np.sqrt}, rounds=True)
define(
    "math",
    stored,
    {
        "absf": np.abs,
        "ceil": np.ceil,
        "clampf": lambda x, low, high: np.maximum(np.minimum(x, high), low),
        "copysign": np.copysign,
        "floor": np.floor,
        "isfinite": np.isfinite,
        "isinf": np.isinf,
        "isnan": np.isnan,
        "round": round_half_away,
        "roundeven": np.rint,
        "trunc": np.trunc,
    },
)
define("math", signed, {"absi": np.abs})


@evaluates("math.fma", lanewise=True, rounds=True)
def fma(op: Op, frame: Frame, *operands: Array) -> Array:
    a, b, c = read(op, operands, precise)
    return finish(op, operands, multiply_add(a, b, c, floats_of(op.result.type), rounding_mode(op) or NEAREST_EVEN))


@evaluates("math.isnormal", lanewise=True)
def isnormal(op: Op, frame: Frame, x: Array) -> Array:
    smallest = float(floats_of(op.operands[0].type).info.smallest_normal)
    return finish(op, [x], np.isfinite(x.data) & (np.abs(x.data) >= smallest))


@evaluates("math.sincos", lanewise=True, rounds=True)
def sincos(op: Op, frame: Frame, x: Array) -> list[Array]:
    (angle,) = read(op, [x], precise)
    return [finish(op, [x], np.sin(angle)), finish(op, [x], np.cos(angle), result=1)]


@evaluates("math.fpowi", lanewise=True, rounds=True)
def fpowi(op: Op, frame: Frame, base: Array, power: Array) -> Array:
    require_same_shapes(op, [base, power])
    x, n = base.data.astype(np.float64), signed(power.data, op.operands[1].type)
    # The sign comes from the integer, whose last bit a float may lose.
    magnitude = np.power(np.abs(x), n.astype(np.float64))
    return finish(op, [base, power], np.where(n % 2 == 1, np.copysign(magnitude, x), magnitude))


@evaluates("math.ipowi", lanewise=True)
def ipowi(op: Op, frame: Frame, *operands: Array) -> Array:
    modulus = 1 << integers_of(op.result.type).width
    base, power = read(op, operands, signed)

    def raised(x: int, n: int) -> int:
        return pow(x, abs(n), modulus) if n >= 0 or abs(x) == 1 else 0

    return finish(op, operands, np.frompyfunc(raised, 2, 1)(base, power), (base == 0) & (power < 0))


_BIT_COUNTS = {
    "math.ctpop": lambda bits, width: bits.bit_count(),
    "math.ctlz": lambda bits, width: width - bits.bit_length(),
    "math.cttz": lambda bits, width: (bits & -bits).bit_length() - 1 if bits else width,
}


@evaluates(*_BIT_COUNTS, lanewise=True)
def count_bits(op: Op, frame: Frame, x: Array) -> Array:
    count = np.frompyfunc(_BIT_COUNTS[op.name], 2, 1)
    return finish(op, [x], count(unsigned(x.data, op.result.type), integers_of(op.result.type).width))
