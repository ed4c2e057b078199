"""How each element type is held in NumPy, and how a result is wrapped or rounded to it."""

from __future__ import annotations

from functools import cache
from types import ModuleType
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pyopt.interpreter.errors import Unsupported
from pyopt.ir.arrays import ML_FLOATS, NUMPY_FLOATS
from pyopt.ir.parametrized import DialectType
from pyopt.ir.types import ComplexType, FloatType, IndexType, IntegerType, Type

Data: TypeAlias = NDArray[Any]

_QUIET_NAN = np.uint32(0x7FC00000)
_MANY = 2048


class Format:
    dtype: np.dtype[Any]
    """What holds an element while the program runs."""
    is_narrow = False
    """Whether it is a float type with less precision than `dtype`."""

    def fit(self, data: Any) -> Data:
        """Wrap or round to this type."""
        raise NotImplementedError

    def decode(self, raw: bytes) -> Data:
        """The elements of a dense attribute."""
        raise NotImplementedError

    def encode(self, data: Data) -> bytes:
        """The inverse of `decode`."""
        raise NotImplementedError

    def export(self, data: Data) -> Data:
        """The data in the dtype that users see."""
        return data


class Integers(Format):
    """Held sign-extended in the next dtype up; `i1` as bool, and beyond 64 bits as Python integers."""

    def __init__(self, width: int, is_unsigned: bool = False) -> None:
        self.width = width
        self.is_unsigned = is_unsigned
        self.lowest, self.highest, self.mask = -(1 << width - 1), (1 << width - 1) - 1, (1 << width) - 1
        size = next((size for size in (1, 2, 4, 8) if width <= 8 * size), 0)
        self.signed_dtype = np.dtype(f"i{size}" if size else object)
        self.unsigned_dtype = np.dtype(f"u{size}" if size else object)
        self.dtype = np.dtype(bool) if width == 1 else self.signed_dtype
        self.spare_bits = 8 * size - width

    def fit(self, data: Any) -> Data:
        data = np.asarray(data, object if isinstance(data, int) else None)
        if self.width > 64:
            return np.asarray((data.astype(object) - self.lowest & self.mask) + self.lowest, object)
        if self.width == 1:
            return data if data.dtype == bool else np.asarray(data & 1 != 0)
        if data.dtype == object:
            data = np.asarray(data & self.mask, np.uint64)
        data = data.astype(self.dtype, copy=False)
        return np.asarray(data << self.spare_bits >> self.spare_bits, self.dtype) if self.spare_bits else data

    def signed(self, data: Data) -> Data:
        return np.asarray(-data.astype(np.int8)) if self.width == 1 else data

    def unsigned(self, data: Data) -> Data:
        if self.width > 64:
            return np.asarray(data & self.mask, object)
        bits = data.view(self.unsigned_dtype)
        return np.asarray(bits & self.unsigned_dtype.type(self.mask)) if self.spare_bits else bits

    def widened(self, data: Data) -> Data:
        """In a dtype where the product of two such numbers is exact."""
        return data.astype(np.int64 if self.width < 32 else object)

    to_bits, from_bits = unsigned, fit

    def decode(self, raw: bytes) -> Data:
        size = (self.width + 7) // 8
        if size in (1, 2, 4, 8):
            return self.fit(np.frombuffer(raw, f"<u{size}"))
        starts = range(0, len(raw), size)
        return self.fit(np.array([int.from_bytes(raw[at : at + size], "little") for at in starts], object))

    def encode(self, data: Data) -> bytes:
        size = (self.width + 7) // 8
        if size in (1, 2, 4, 8):
            return self.unsigned(data).astype(f"<u{size}").tobytes()
        return b"".join([int(number).to_bytes(size, "little") for number in self.unsigned(data)])

    def export(self, data: Data) -> Data:
        return self.unsigned(data) if self.is_unsigned and self.width > 1 else data


class Floats(Format):
    """Types narrower than f32 are held as f32, which is wide enough for + - * / and sqrt to round correctly."""

    def __init__(self, library: ModuleType, name: str) -> None:
        self.exact: np.dtype[Any] = np.dtype(getattr(library, name))
        self.info = library.finfo(self.exact)
        self.is_narrow = self.exact.itemsize < 4
        self.dtype = np.dtype(np.float32) if self.is_narrow else self.exact
        self.bits_dtype: np.dtype[Any] = np.dtype(f"u{self.exact.itemsize}")

    def fit(self, data: Any) -> Data:
        if not self.is_narrow:
            return np.asarray(data, self.dtype)
        data = np.asarray(data)
        if data.dtype != np.float32:
            data = _round_to_odd(_as_double(data))
        if self.exact == np.float16 and data.size > _MANY:
            return _round_to_half(data)
        return np.asarray(data.astype(self.exact), self.dtype)

    def to_bits(self, data: Data) -> Data:
        bits = data.astype(self.exact).view(self.bits_dtype)
        if not self.is_narrow:
            return bits
        payload = data.astype(self.dtype).view(np.uint32).astype(self.bits_dtype)
        return np.where(np.isnan(data) & np.isnan(payload.view(self.exact).astype(self.dtype)), payload, bits)

    def from_bits(self, data: Any) -> Data:
        """A narrow NaN keeps its bits as the payload of an f32 one, so that a bitcast gives them back."""
        bits = np.asarray(data, self.bits_dtype)
        values: Data = bits.view(self.exact).astype(self.dtype, copy=False)
        if self.is_narrow and (is_nan := np.isnan(values)).any():
            marked = np.asarray(bits.astype(np.uint32) | _QUIET_NAN).view(self.dtype)
            return np.where(is_nan, np.copysign(marked, values), values)
        return values

    def decode(self, raw: bytes) -> Data:
        return self.from_bits(np.frombuffer(raw, self.bits_dtype.newbyteorder("<")))

    def encode(self, data: Data) -> bytes:
        return self.to_bits(data).astype(self.bits_dtype.newbyteorder("<")).tobytes()

    def export(self, data: Data) -> Data:
        return data.astype(np.float16) if self.exact == np.float16 else data


def _round_to_half(data: Data) -> Data:
    """What a cast to f16 and back gives, but NumPy's casts take 40 times as long on subnormals, as in a softmax.

    Adding a number 2**13 times as large drops the bits that f16 lacks, and scaling up overflows where f16 does.
    """
    power = (data.view(np.uint32) & np.uint32(0x7F800000)).view(np.float32)
    shifter = np.clip(power, 2.0**-14, 2.0**16, out=power)
    shifter *= 1.5 * 2**13
    rounded = data + shifter
    rounded -= shifter
    rounded *= np.float32(2.0**112)
    rounded *= np.float32(2.0**-112)
    return np.copysign(rounded, data, out=rounded)


def _as_double(data: Data) -> Data:
    """An integer that f64 cannot hold keeps in its last bit whether anything was lost."""
    wide = data.astype(np.float64, copy=False)
    if data.dtype.kind not in "iu" or data.dtype.itemsize < 8:
        return wide
    high, is_inexact = data // 2048, (data % 2048 != 0).astype(data.dtype)
    return np.where(np.abs(wide) < 2.0**53, wide, (high | is_inexact) * 2048.0)


def _round_to_odd(wide: Data) -> Data:
    """To f32, keeping in the last bit whether anything was lost, so that rounding once more is still correct."""
    narrow = wide.astype(np.float32)
    # Only a number that ends in many zeros can be a tie in a narrower type.
    suspect = (narrow.view(np.uint32) & np.uint32(0xFFF) == 0) & (narrow != wide) & np.isfinite(narrow)
    nearest = narrow[suspect]
    narrow[suspect] = np.nextafter(nearest, np.where(wide[suspect] > nearest, np.inf, -np.inf).astype(np.float32))
    return narrow


class Complexes(Format):
    def __init__(self, part: Floats) -> None:
        self.part = part
        self.is_narrow = part.is_narrow
        self.dtype = np.dtype(f"c{2 * part.dtype.itemsize}")

    def join(self, real: Data, imaginary: Data) -> Data:
        data = np.empty(np.broadcast_shapes(real.shape, imaginary.shape), self.dtype)
        data.real, data.imag = real, imaginary
        return data

    def fit(self, data: Any) -> Data:
        data = np.asarray(data)
        if self.is_narrow:
            return self.join(self.part.fit(data.real), self.part.fit(data.imag))
        return np.asarray(data, self.dtype)

    def decode(self, raw: bytes) -> Data:
        parts = self.part.decode(raw)
        return self.join(parts[::2], parts[1::2])

    def encode(self, data: Data) -> bytes:
        return self.part.encode(np.stack([data.real, data.imag], -1).ravel())


@cache
def format_of(type: Type) -> Format:
    """The format of a scalar type, or of a shaped type's elements."""
    match type.element:
        case IntegerType(width, signedness) if width:
            return Integers(width, signedness == "u")
        case IndexType():
            return Integers(64)
        case FloatType(name) if name in NUMPY_FLOATS:
            return Floats(np, NUMPY_FLOATS[name])
        case FloatType(name) if name in ML_FLOATS:
            import ml_dtypes  # Loading it takes longer than running a small model.

            return Floats(ml_dtypes, ML_FLOATS[name])
        case ComplexType(FloatType() as part):
            return Complexes(floats_of(part))
        case DialectType(storage=Type() as storage):
            return format_of(storage)
    raise Unsupported(f"values of type '{type}' cannot be executed")


def integers_of(type: Type) -> Integers:
    format = format_of(type)
    assert isinstance(format, Integers)
    return format


def floats_of(type: Type) -> Floats:
    """For a complex type, the format of its parts."""
    format = format_of(type)
    format = format.part if isinstance(format, Complexes) else format
    if not isinstance(format, Floats):
        raise Unsupported(f"arithmetic on floats cannot be executed on '{type}'")
    return format
