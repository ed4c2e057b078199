"""Elementary functions. Constants fold only where upstream folds them."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from typing import Any, ClassVar

from pyopt.dialects.arith import FloatBinary, FloatUnary, materialize
from pyopt.dialects.arith.base import (
    BOOL_LIKE,
    FLOAT_LIKE,
    INTEGER_LIKE,
    MAPPABLE,
    Binary,
    Predicate,
    Scalar,
    Self,
    Unary,
    joined,
    width_of,
)
from pyopt.dialects.arith.flags import GRAMMAR, fastmath_field
from pyopt.dialects.arith.folding import fold_bits, fold_floats, fold_signed
from pyopt.ir import field
from pyopt.ir.attributes import POISON, Attribute
from pyopt.ir.core import Folded, Op, Value
from pyopt.ir.dialect import Dialect
from pyopt.ir.types import Type, shapes_compatible
from pyopt.support import float_arithmetic, libm
from pyopt.support.floats import FloatFormat
from pyopt.support.integers import ceil_div, truncating_div
from pyopt.syntax.parser import Parser, Token
from pyopt.syntax.printer import Printer

DIALECT = Dialect(materialize=materialize)


class Elementary(FloatUnary):
    """Folds at f32 and f64, as the C library computes it."""

    function: ClassVar[Callable[[float], float]]
    least: ClassVar[float | None] = None
    """Nothing below this folds, nor anything negative that equals it."""

    def compute(self, format: FloatFormat, bits: int) -> int | None:
        if self.least is not None and format.is_negative(bits) and not format.decode(bits) >= self.least < 0:
            return None
        return libm.call(type(self).function, format, bits)

    def fold(self) -> Folded:
        return fold_floats(self, self.compute)


def _elementary(name: str, function: Callable[[float], float], least: float | None = None) -> type[Elementary]:
    return type(name.title(), (Elementary,), {"function": function, "least": least}, name=f"math.{name}")


Acos = _elementary("acos", math.acos)
Acosh = _elementary("acosh", math.acosh)
Asin = _elementary("asin", math.asin)
Asinh = _elementary("asinh", math.asinh)
Atan = _elementary("atan", math.atan)
Atanh = _elementary("atanh", libm.atanh)
Cos = _elementary("cos", math.cos)
Cosh = _elementary("cosh", math.cosh)
Erf = _elementary("erf", math.erf)
Erfc = _elementary("erfc", math.erfc)
Exp = _elementary("exp", math.exp)
Exp2 = _elementary("exp2", libm.exp2)
ExpM1 = _elementary("expm1", math.expm1)
Log = _elementary("log", libm.log, least=0)
Log10 = _elementary("log10", libm.log10, least=0)
Log1p = _elementary("log1p", libm.log1p, least=-1)
Log2 = _elementary("log2", libm.log2, least=0)
Sin = _elementary("sin", math.sin)
Sinh = _elementary("sinh", libm.sinh)
Sqrt = _elementary("sqrt", math.sqrt, least=0)
Tan = _elementary("tan", math.tan)
Tanh = _elementary("tanh", math.tanh)


class Cbrt(FloatUnary, name="math.cbrt"):
    pass


class Rsqrt(FloatUnary, name="math.rsqrt"):
    pass


class AbsF(FloatUnary, name="math.absf"):
    def fold(self) -> Folded:
        return fold_floats(self, lambda format, bits: float_arithmetic.with_sign(format, bits, False))


class Rounding(FloatUnary):
    round: ClassVar[staticmethod[[int, int], int]]
    """From a numerator and a positive denominator."""
    any_format: ClassVar[bool] = True

    def compute(self, format: FloatFormat, bits: int) -> int | None:
        folds = self.any_format or format in libm.C_FORMATS
        return float_arithmetic.round_to_integral(format, bits, self.round) if folds else None

    def fold(self) -> Folded:
        return fold_floats(self, self.compute)


class Ceil(Rounding, name="math.ceil"):
    round = staticmethod(ceil_div)


class Floor(Rounding, name="math.floor"):
    round = staticmethod(operator.floordiv)


class RoundEven(Rounding, name="math.roundeven"):
    round = staticmethod(lambda top, bottom: (2 * top + bottom - (top // bottom + 1) % 2) // (2 * bottom))


class Round(Rounding, name="math.round"):
    round = staticmethod(lambda top, bottom: truncating_div(2 * top + (bottom if top > 0 else -bottom), 2 * bottom))
    any_format = False


class Trunc(Rounding, name="math.trunc"):
    round = staticmethod(truncating_div)
    any_format = False


class Sincos(FloatUnary, name="math.sincos"):
    sin, cos = field.result(FLOAT_LIKE), field.result(FLOAT_LIKE)
    traits = MAPPABLE

    @classmethod
    def infer(cls, type: Type) -> list[Type]:
        return [type, type]

    def verify(self) -> None:
        self.require_same_types("operand, sin, cos", self.operand, *self.results)


class Classification(Predicate, FloatUnary):
    syntax = GRAMMAR.rule("unary_op")
    keywords = ()
    result = field.result(BOOL_LIKE)
    test: ClassVar[staticmethod[[FloatFormat, int], bool]]

    def fold(self) -> Folded:
        return None if self.operand.constant is POISON else fold_floats(self, self.test)


class IsFinite(Classification, name="math.isfinite"):
    test = staticmethod(FloatFormat.is_finite)


class IsInf(Classification, name="math.isinf"):
    test = staticmethod(FloatFormat.is_infinite)


class IsNaN(Classification, name="math.isnan"):
    test = staticmethod(FloatFormat.is_nan)


class IsNormal(Classification, name="math.isnormal"):
    test = staticmethod(float_arithmetic.is_normal)


class Atan2(FloatBinary, name="math.atan2"):
    @staticmethod
    def compute(format: FloatFormat, y: int, x: int) -> int | None:
        return libm.call(math.atan2, format, y, x)


class PowF(FloatBinary, name="math.powf"):
    compute = staticmethod(lambda format, base, exponent: libm.call(libm.power, format, base, exponent))


class CopySign(FloatBinary, name="math.copysign"):
    compute = staticmethod(
        lambda format, size, sign: float_arithmetic.with_sign(format, size, format.is_negative(sign))
    )


class IntegerExponent(Binary):
    """`%base, %exponent flags {attributes} : f32, i32`"""

    traits = MAPPABLE
    syntax = GRAMMAR.rule("integer_power_op")

    @classmethod
    def read(cls, p: Parser, operands: list[Token], *rest: Any) -> Op:
        *dictionaries, types = rest
        return p.create(cls, p.resolve_each(operands, types), types[:1], joined(dictionaries))

    def write_types(self, p: Printer) -> str:
        return p.types_of(self.operands)

    def verify(self) -> None:
        if not shapes_compatible(self.lhs.type, self.rhs.type):
            raise self.error("requires the same shape for all operands and results")
        self.require_same_types("lhs, result", self.lhs, self.result)


class FPowI(IntegerExponent, name="math.fpowi"):
    lhs, rhs = field.operand(FLOAT_LIKE), field.operand(INTEGER_LIKE)
    result = field.result(FLOAT_LIKE)
    fastmath = fastmath_field()


class FloatTernary(Scalar):
    syntax = GRAMMAR.rule("float_ternary_op")
    result = field.result(FLOAT_LIKE)
    fastmath = fastmath_field()

    @classmethod
    def build(cls: type[Self], a: Value, b: Value, c: Value, **inherent: Attribute | None) -> Self:
        return cls.create([a, b, c], [a.type], **inherent)


class Fma(FloatTernary, name="math.fma"):
    a, b, c = field.operand(FLOAT_LIKE), field.operand(FLOAT_LIKE), field.operand(FLOAT_LIKE)


class ClampF(FloatTernary, name="math.clampf"):
    syntax = GRAMMAR.rule("clamp_op")
    value, min, max = field.operand(FLOAT_LIKE), field.operand(FLOAT_LIKE), field.operand(FLOAT_LIKE)

    def write(self, p: Printer) -> str:
        operands = f"{p.value(self.value)} to [{p.values(self.operands[1:])}]"
        return f" {operands}{self.write_attributes(p)} : {self.write_types(p)}"


class AbsI(Unary, name="math.absi"):
    def fold(self) -> Folded:
        return fold_signed(self, abs)


class CountLeadingZeros(Unary, name="math.ctlz"):
    def fold(self) -> Folded:
        return fold_bits(self, lambda bits: width_of(self.operand) - bits.bit_length())


class CountTrailingZeros(Unary, name="math.cttz"):
    def fold(self) -> Folded:
        return fold_bits(self, lambda bits: (bits & -bits).bit_length() - 1 if bits else width_of(self.operand))


class CtPop(Unary, name="math.ctpop"):
    def fold(self) -> Folded:
        return fold_bits(self, int.bit_count)


class IPowI(Binary, name="math.ipowi"):
    def compute(self, base: int, exponent: int) -> int | None:
        if exponent >= 0 or abs(base) == 1:
            return pow(base, abs(exponent), 1 << width_of(self.lhs))
        return 0 if base else None

    def fold(self) -> Folded:
        return fold_signed(self, self.compute)
