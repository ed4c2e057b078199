"""Binary float formats, converted exactly to and from their bit patterns."""

from __future__ import annotations

import math
from typing import Literal, Protocol

Rounding = Literal["to_nearest_even", "to_nearest_away", "toward_zero", "upward", "downward"]
# How a format spells its non-finite values: IEEE's top exponent, a lone all-ones NaN,
# a NaN in place of -0, or not at all.
Specials = Literal["ieee", "nan", "nan_for_minus_zero", "none"]


class Rational(Protocol):
    def as_integer_ratio(self) -> tuple[int, int]: ...


class FloatFormat:
    def __init__(
        self,
        exponent_bits: int,
        fraction_bits: int,
        specials: Specials = "ieee",
        *,
        bias: int | None = None,
        explicit_one: bool = False,
        signed: bool = True,
    ) -> None:
        self.exponent_bits = exponent_bits
        self.fraction_bits = fraction_bits
        self.precision = fraction_bits + 1
        self.specials = specials
        self.bias = (1 << exponent_bits - 1) - 1 if bias is None else bias
        self.explicit_one = explicit_one
        self.width = signed + exponent_bits + explicit_one + fraction_bits
        self.sign_bit = signed << self.width - 1
        # A format of bare exponents has neither zero nor subnormals.
        self.has_zero = fraction_bits > 0
        self.min_exponent = self.has_zero - self.bias
        self._top = ((1 << exponent_bits) - 1) << fraction_bits
        self._ones = (1 << exponent_bits + fraction_bits) - 1
        self._largest = {"ieee": self._top - 1, "nan": self._ones - 1}.get(specials, self._ones)

    def _magnitude(self, bits: int) -> int:
        """Exponent and fraction fields side by side, which orders values by size."""
        bits &= ~self.sign_bit
        if self.explicit_one:
            return bits >> self.precision << self.fraction_bits | bits % (1 << self.fraction_bits)
        return bits

    def _pack(self, negative: bool, magnitude: int) -> int:
        if self.explicit_one:
            exponent, fraction = divmod(magnitude, 1 << self.fraction_bits)
            magnitude = (exponent << 1 | bool(exponent)) << self.fraction_bits | fraction
        if not magnitude and self.specials == "nan_for_minus_zero":
            return 0
        return magnitude | self.sign_bit * negative

    def is_negative(self, bits: int) -> bool:
        return bool(bits & self.sign_bit)

    def is_nan(self, bits: int) -> bool:
        if self.specials == "nan_for_minus_zero":
            return bits == self.sign_bit
        return self._magnitude(bits) > self._largest and not self.is_infinite(bits)

    def is_infinite(self, bits: int) -> bool:
        return self.specials == "ieee" and self._magnitude(bits) == self._top

    def is_finite(self, bits: int) -> bool:
        return not (self.is_nan(bits) or self.is_infinite(bits))

    def largest(self, negative: bool = False) -> int:
        return self._pack(negative, self._largest)

    def nan(self, negative: bool = False) -> int:
        """The default quiet NaN, or zero where the format has none."""
        if self.specials == "ieee":
            return self._pack(negative, self._top | 1 << self.fraction_bits - 1)
        if self.specials == "nan":
            return self._pack(negative, self._ones)
        return self.sign_bit if self.specials == "nan_for_minus_zero" else 0

    def infinity(self, negative: bool = False) -> int:
        """What overflow gives: infinity, else NaN, else the largest value."""
        if self.specials == "ieee":
            return self._pack(negative, self._top)
        return self.largest(negative) if self.specials == "none" else self.nan(negative)

    def parts(self, bits: int) -> tuple[int, int]:
        """(m, e) such that a finite value's size is exactly m * 2**e."""
        exponent, fraction = divmod(self._magnitude(bits), 1 << self.fraction_bits)
        if exponent == 0 and self.has_zero:
            return fraction, self.min_exponent - self.fraction_bits
        return fraction | 1 << self.fraction_bits, exponent - self.bias - self.fraction_bits

    def decode(self, bits: int) -> float:
        """The nearest Python float, which is exact for formats of up to 64 bits."""
        if self.is_nan(bits):
            size = math.nan
        elif self.is_infinite(bits):
            size = math.inf
        else:
            try:
                size = math.ldexp(*self.parts(bits))
            except OverflowError:
                size = math.inf
        return -size if self.is_negative(bits) else size

    def encode(self, value: Rational, rounding: Rounding = "to_nearest_even") -> int:
        """Round a float, an int or a Fraction once, to this format."""
        if isinstance(value, float) and (value == 0 or not math.isfinite(value)):
            negative = math.copysign(1, value) < 0
            if value == 0:
                return self._pack(negative, 0)
            return self.nan(negative) if math.isnan(value) else self.infinity(negative)
        return self.encode_ratio(*value.as_integer_ratio(), rounding)

    def encode_ratio(self, top: int, bottom: int, rounding: Rounding = "to_nearest_even") -> int:
        negative, top = top < 0, abs(top)
        if top == 0:
            return 0
        exponent = top.bit_length() - bottom.bit_length()
        exponent -= top << max(-exponent, 0) < bottom << max(exponent, 0)
        exponent = max(exponent, self.min_exponent)
        shift = self.fraction_bits - exponent
        bottom <<= max(-shift, 0)
        units, rest = divmod(top << max(shift, 0), bottom)
        truncates = rounding in ("toward_zero", "upward" if negative else "downward")
        if rounding == "to_nearest_even":
            units += 2 * rest + (units & 1) > bottom
        elif rounding == "to_nearest_away":
            units += 2 * rest >= bottom
        elif not truncates:
            units += rest > 0
        magnitude = max(0, ((exponent + self.bias - 1) << self.fraction_bits) + units)
        if magnitude > self._largest:
            return self.largest(negative) if truncates else self.infinity(negative)
        return self._pack(negative, magnitude)


FORMATS = {
    "f16": FloatFormat(5, 10),
    "bf16": FloatFormat(8, 7),
    "tf32": FloatFormat(8, 10),
    "f32": FloatFormat(8, 23),
    "f64": FloatFormat(11, 52),
    "f80": FloatFormat(15, 63, explicit_one=True),
    "f128": FloatFormat(15, 112),
    "f8E5M2": FloatFormat(5, 2),
    "f8E4M3": FloatFormat(4, 3),
    "f8E3M4": FloatFormat(3, 4),
    "f8E4M3FN": FloatFormat(4, 3, "nan"),
    "f8E5M2FNUZ": FloatFormat(5, 2, "nan_for_minus_zero", bias=16),
    "f8E4M3FNUZ": FloatFormat(4, 3, "nan_for_minus_zero", bias=8),
    "f8E4M3B11FNUZ": FloatFormat(4, 3, "nan_for_minus_zero", bias=11),
    "f8E8M0FNU": FloatFormat(8, 0, "nan", signed=False),
    "f6E2M3FN": FloatFormat(2, 3, "none"),
    "f6E3M2FN": FloatFormat(3, 2, "none"),
    "f4E2M1FN": FloatFormat(2, 1, "none"),
}
