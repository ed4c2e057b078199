"""The float formats, against `struct` and `ml_dtypes`."""

import math
import random
import struct
from fractions import Fraction

import ml_dtypes
import numpy as np
import pytest

from pyopt.support.floats import FORMATS

SMALL = {
    "f16": np.float16,
    "bf16": ml_dtypes.bfloat16,
    **{name: getattr(ml_dtypes, f"float{name[1]}_{name[2:].lower()}") for name in FORMATS if name[2] == "E"},
}


@pytest.mark.parametrize("name", SMALL)
def test_every_bit_pattern_decodes_and_encodes(name):
    format = FORMATS[name]
    patterns = np.arange(1 << format.width, dtype=np.uint16 if format.width > 8 else np.uint8)
    with np.errstate(invalid="ignore"):
        values = patterns.view(SMALL[name]).astype(np.float64).tolist()
    for bits, value in enumerate(values):
        assert format.is_nan(bits) == math.isnan(value)
        if not math.isnan(value):
            assert format.decode(bits) == value
            assert format.encode(value) == bits


@pytest.mark.parametrize(("name", "code"), [("f16", "e"), ("f32", "f"), ("f64", "d")])
def test_rounding_matches_struct(name, code):
    format, generator = FORMATS[name], random.Random(0)
    for _ in range(3000):
        # Few digits beyond the format's make ties common.
        digits = generator.getrandbits(min(53, format.precision + 2))
        value = -math.ldexp(digits, generator.randint(format.min_exponent - 2 * format.precision - 4, 1))
        assert format.encode(value) == int.from_bytes(struct.pack(f"<{code}", value), "little")


@pytest.mark.parametrize(
    ("rounding", "tie", "overflow"),
    [
        ("to_nearest_even", (2048, -2048), (math.inf, -math.inf)),
        ("to_nearest_away", (2050, -2050), (math.inf, -math.inf)),
        ("toward_zero", (2048, -2048), (65504, -65504)),
        ("upward", (2050, -2048), (math.inf, -65504)),
        ("downward", (2048, -2050), (65504, -math.inf)),
    ],
)
def test_rounding_modes(rounding, tie, overflow):
    half = FORMATS["f16"]
    assert [half.decode(half.encode(value, rounding)) for value in (2049, -2049, 1e9, -1e9)] == [*tie, *overflow]


def test_a_fraction_is_rounded_once():
    assert FORMATS["f32"].encode(1 + Fraction(1, 2**24) + Fraction(1, 2**80)) == 0x3F800001


def test_wide_formats():
    assert FORMATS["f80"].encode(-1.5) == 0xBFFF_C000_0000_0000_0000
    assert FORMATS["f128"].encode(Fraction(1, 3)) == 0x3FFD_5555_5555_5555_5555_5555_5555_5555
    assert FORMATS["f128"].decode(FORMATS["f128"].largest()) == math.inf
