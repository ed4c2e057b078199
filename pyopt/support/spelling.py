"""How MLIR spells floats, strings and names."""

from __future__ import annotations

import re
from functools import lru_cache

from pyopt.support.floats import FloatFormat

_MAX_PADDING_ZEROS = 3
_DOUBLE_PRECISION = 53
_MAX_EXPONENT_DIGITS = 4
"""With more, a literal is zero or infinite in every format."""


def read_float(text: str, format: FloatFormat) -> int:
    """The bits of a decimal literal. As in LLVM it goes through an f64, unless the format is wider."""
    exponent = text.lower().partition("e")[2].lstrip("+-0")
    if format.precision <= _DOUBLE_PRECISION or len(exponent) > _MAX_EXPONENT_DIGITS:
        return format.encode(float(text))
    from decimal import Decimal

    return format.encode(Decimal(text) or float(text))


def _decimal(mantissa: int, exponent: int, precision: int) -> tuple[str, int]:
    """Digits and power of ten of mantissa * 2**exponent, cut and then rounded as LLVM does."""
    zeros = (mantissa & -mantissa).bit_length() - 1
    mantissa, exponent = mantissa >> zeros, exponent + zeros
    number, power = (mantissa << exponent, 0) if exponent > 0 else (mantissa * 5**-exponent, exponent)
    cut = max(0, number.bit_length() - (196 * precision + 58) // 59) * 59 // 196
    number //= 10**cut
    extra = max(0, len(str(number)) - precision)
    text = str((2 * number + 10**extra) // (2 * 10**extra))
    digits = text.rstrip("0")
    return digits, power + cut + extra + len(text) - len(digits)


@lru_cache(maxsize=4096)
def spell_float(bits: int, format: FloatFormat) -> str:
    hexadecimal = f"0x{bits:X}"
    if not format.is_finite(bits):
        return hexadecimal
    if format.precision > _DOUBLE_PRECISION and format.encode(format.decode(bits)) != bits:
        return hexadecimal  # LLVM would read any decimal form as the nearest f64.
    sign = "-" if format.is_negative(bits) else ""
    mantissa, exponent = format.parts(bits)
    if mantissa == 0:
        return f"{sign}0.000000e+00"

    digits, power = _decimal(mantissa, exponent, 6)
    if format.encode_ratio(int(sign + digits) * 10 ** max(power, 0), 10 ** max(-power, 0)) == bits:
        return f"{sign}{digits[0]}.{digits[1:]:0<6}e{power + len(digits) - 1:+03}"

    precision = 2 + format.precision * 59 // 196
    digits, power = _decimal(mantissa, exponent, precision)
    whole = power + len(digits)
    if power > _MAX_PADDING_ZEROS or whole > precision or 1 - whole > _MAX_PADDING_ZEROS:
        return f"{sign}{digits[0]}.{digits[1:] or 0}E{whole - 1:+}"
    if power >= 0:
        return hexadecimal
    if whole > 0:
        return f"{sign}{digits[:whole]}.{digits[whole:]}"
    return f"{sign}0.{'0' * -whole}{digits}"


def quote(text: str) -> str:
    if not (text.isascii() and text.isprintable()) or '"' in text or "\\" in text:
        text = "".join(map(_escape, text.encode(errors="surrogateescape")))
    return f'"{text}"'


def _escape(byte: int) -> str:
    if byte == ord("\\"):
        return "\\\\"
    return chr(byte) if 32 <= byte < 127 and byte != ord('"') else f"\\{byte:02X}"


def unquote(literal: str) -> str:
    """A string literal's value; bytes that are not UTF-8 become lone surrogates."""
    if "\\" not in literal:
        return literal[1:-1]
    named = {b"n": b"\n", b"t": b"\t", b'"': b'"', b"\\": b"\\"}
    raw = re.sub(
        rb'\\([nt"\\]|..)',
        lambda escape: named.get(escape[1]) or bytes([int(escape[1], 16)]),
        literal[1:-1].encode(),
    )
    return raw.decode(errors="surrogateescape")


def name_or_string(text: str) -> str:
    plain = text.isascii() and (text[:1] + text[1:].replace(".", "_").replace("$", "_")).isidentifier()
    return text if plain else quote(text)
