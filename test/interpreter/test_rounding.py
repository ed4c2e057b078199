"""Results that are rounded once, in every mode, against the exact arithmetic that folds use and this does not."""

import math
import random
from fractions import Fraction

import numpy as np
import pytest
from interpreter.running import function, run

from pyopt.dialects.arith import ROUNDING_MODES
from pyopt.support.floats import FORMATS

NARROW = [name for name, format in FORMATS.items() if format.width < 32 and name not in ("tf32", "f8E8M0FNU")]


def apply(op, source, target, *columns):
    """`op` is the text before the colon, with %0, %1 and so on for the columns."""
    types = [f"tensor<{len(columns[0])}x{element}>" for element in (source, target)]
    arguments = ", ".join(f"%{position}: {types[0]}" for position in range(len(columns)))
    signature = types[0] if source == target else " to ".join(types)
    return run(function(arguments, f"%r = {op} : {signature}", types[1]), *map(np.array, columns))[0]


def spelled(values):
    """So that NaN equals itself, and -0 does not equal 0."""
    return [repr(float(value)) for value in values]


def rounded(exact, name, mode="to_nearest_even"):
    return FORMATS[name].decode(FORMATS[name].encode(exact, mode))


def finite_values(name, count, seed):
    format, draw = FORMATS[name], random.Random(seed)
    limits = [1, format.largest(), format.largest(True), format.encode(1)]
    bits = [draw.choice(limits) if draw.random() < 0.2 else draw.getrandbits(format.width) for _ in range(count)]
    return [format.decode(item) if format.is_finite(item) and format.decode(item) else 1.5 for item in bits]


@pytest.mark.parametrize("mode", ROUNDING_MODES)
@pytest.mark.parametrize("name", NARROW)
def test_truncation_in_each_mode(name, mode):
    nudges = 1, 1 + 2**-20, 1 - 2**-20, 1 + 2.0 ** -FORMATS[name].precision, 0.5, 0.25, 1.75
    values = [rounded(value * nudge, "f32") for value in finite_values(name, 40, 0) for nudge in nudges]
    found = apply(f"arith.truncf %0 {mode}", "f32", name, values)
    assert spelled(found) == spelled(rounded(value, name, mode) for value in values)


@pytest.mark.parametrize("mode", ROUNDING_MODES)
@pytest.mark.parametrize("name", ["f16", "bf16", "f32", "f64"])
def test_arithmetic_in_each_mode(name, mode):
    a, b = finite_values(name, 40, 1), finite_values(name, 40, 2)
    pairs = [(x, y) for x, y in zip(a, b, strict=True) if abs(x) != abs(y)]
    for op, method in ("addf", "__add__"), ("subf", "__sub__"), ("mulf", "__mul__"), ("divf", "__truediv__"):
        found = apply(f"arith.{op} %0, %1 {mode}", name, name, *zip(*pairs, strict=True))
        assert spelled(found) == spelled(
            rounded(getattr(Fraction(x), method)(Fraction(y)), name, mode) for x, y in pairs
        )


def test_terms_that_cancel_give_minus_zero_only_downward():
    a, b = [1.0, 0.0, -0.0, math.inf], [-1.0, 0.0, -0.0, 1.0]
    assert spelled(apply("arith.addf %0, %1 downward", "f32", "f32", a, b)) == ["-0.0", "0.0", "-0.0", "inf"]
    assert spelled(apply("arith.addf %0, %1 upward", "f32", "f32", a, b)) == ["0.0", "0.0", "-0.0", "inf"]


@pytest.mark.parametrize("mode", ["", "upward"])
@pytest.mark.parametrize("name", ["f16", "bf16", "f32", "f64"])
def test_fma_rounds_once(name, mode):
    precision, draw = FORMATS[name].precision, random.Random(3)
    triples = list(zip(*[finite_values(name, 100, seed) for seed in range(3)], strict=True))
    for _ in range(100):  # A product that is nearly or exactly a tie, and a term that cancels it or decides the tie.
        x, y = (1 + draw.randrange(8) * 2.0**-bits for bits in (precision // 2, precision - precision // 2))
        triples += [(x, y, rounded(z, name)) for z in (-x * y, 2.0 ** (-2 * precision - 2), -(2.0 ** (-3 * precision)))]
    exact = {triple: Fraction(triple[0]) * Fraction(triple[1]) + Fraction(triple[2]) for triple in triples}
    found = apply(f"math.fma %0, %1, %2 {mode}", name, name, *zip(*exact, strict=True))
    assert spelled(found) == spelled(rounded(value, name, mode or "to_nearest_even") for value in exact.values())


def test_fma_does_not_overflow_on_the_way():
    a, b, c = [1.25e308, 1e300, 0.0, -0.0], [2.0, 1e300, math.inf, 1.0], [-1.25e308, -math.inf, 1.0, -0.0]
    assert spelled(apply("math.fma %0, %1, %2", "f64", "f64", a, b, c)) == ["1.25e+308", "-inf", "nan", "-0.0"]


@pytest.mark.parametrize(("base", "power"), [(-math.inf, "inf"), (-0.0, "0.0"), (-4.0, "nan"), (9.0, "3.0")])
def test_a_power_of_a_half_is_no_square_root(base, power):
    text = function("%x: f32, %y: f32", "%r = math.powf %x, %y : f32", "f32")
    assert spelled(run(text, np.array(base), np.array(0.5))) == [power]


@pytest.mark.parametrize(("scale", "power"), [(3.5, 2.0), (-3.5, 2.0), (0.0, 2.0**-127), (math.inf, math.nan)])
def test_a_scale_is_its_exponent_whether_or_not_the_op_is_expanded(scale, power):
    whole = "%r = arith.scaling_extf %x, %s : f16, f32 to f32"
    expanded = "%e = arith.truncf %s : f32 to f8E8M0FNU  %r = arith.extf %e : f8E8M0FNU to f32"
    for body in whole, expanded:
        assert spelled(run(function("%x: f16, %s: f32", body, "f32"), np.array(1.0), np.array(scale))) == [repr(power)]


def test_the_ops_that_came_after_llvm_22():
    assert apply("arith.extui %0 nneg", "i8", "i16", [127, -1]) == [127, None]
    assert apply("arith.convertf %0 upward", "f16", "bf16", [1 + 2**-10]) == [1 + 2**-7]
    assert spelled(apply("arith.flush_denormals %0", "f16", "f16", [-(2.0**-15), 2.0**-14])) == spelled([-0.0, 2**-14])
    assert spelled(apply("arith.maximumnumf %0, %1", "f32", "f32", [math.nan, -0.0], [1.0, 0.0])) == ["1.0", "0.0"]
    for result, type, value in ("%r, %b", "i8", -1), ("%d, %r", "i1", True):
        assert run(function("%x: i8, %y: i8", f"{result} = arith.subui_extended %x, %y : i8, i1", type), 1, 2) == [
            value
        ]
