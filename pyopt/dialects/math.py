"""Elementary functions. Constants fold only where upstream folds them."""

from __future__ import annotations

import operator
from typing import TYPE_CHECKING, Any, ClassVar

from pyopt.dialects.arith import FloatBinary, FloatUnary, materialize
from pyopt.dialects.arith.base import (
    BOOL_LIKE,
    FLOAT_LIKE,
    INTEGER_LIKE,
    MAPPABLE,
    Binary,
    Predicate,
    RoundsToNearest,
    Scalar,
    Unary,
    joined,
    same_shape,
    width_of,
)
from pyopt.dialects.arith.flags import GRAMMAR, fastmath_field
from pyopt.dialects.arith.folding import fold_bits, fold_floats, fold_signed, uniform_bits, uniform_int
from pyopt.interfaces.scalars import ScalarKind, is_arithmetic, is_library_call, needs_positive_operand, scalar_kind
from pyopt.ir import field
from pyopt.ir.attributes import Attribute
from pyopt.ir.core import OP_CLASSES, Folded, Op, Value
from pyopt.ir.dialect import Dialect
from pyopt.ir.types import Type
from pyopt.support import float_arithmetic, libm
from pyopt.support.floats import FloatFormat
from pyopt.support.integers import ceil_div, truncating_div
from pyopt.syntax.parser import Parser, Token
from pyopt.syntax.printer import Printer

if TYPE_CHECKING:
    from pyopt.dialects.arith.base import Self

DIALECT = Dialect(materialize=materialize, execution="pyopt.interpreter.rules.math", is_complete=True)


class Elementary(Scalar):
    """Folds at f32 and f64, by the C function of the same name."""

    c_name: ClassVar[str | None] = None

    def is_in_domain(self, format: FloatFormat, bits: int) -> bool:
        return True

    def compute(self, format: FloatFormat, *elements: int) -> int | None:
        if format not in libm.C_FORMATS or not self.is_in_domain(format, elements[0]):
            return None
        return libm.function(self.c_name or self.name.removeprefix("math."), format)(*elements)

    def fold(self) -> Folded:
        return fold_floats(self, self.compute)


class ElementaryUnary(Elementary, FloatUnary): ...


class OfNonNegative(ElementaryUnary):
    def is_in_domain(self, format: FloatFormat, bits: int) -> bool:
        return not format.is_negative(bits)


class Acos(ElementaryUnary, name="math.acos"): ...


class Acosh(ElementaryUnary, name="math.acosh"): ...


class Asin(ElementaryUnary, name="math.asin"): ...


class Asinh(ElementaryUnary, name="math.asinh"): ...


class Atan(ElementaryUnary, name="math.atan"): ...


class Atanh(ElementaryUnary, name="math.atanh"): ...


class Cos(ElementaryUnary, name="math.cos"): ...


class Cosh(ElementaryUnary, name="math.cosh"): ...


class Erf(ElementaryUnary, name="math.erf"): ...


class Erfc(ElementaryUnary, name="math.erfc"): ...


class Exp(ElementaryUnary, name="math.exp"): ...


class Exp2(ElementaryUnary, name="math.exp2"): ...


class ExpM1(ElementaryUnary, name="math.expm1"): ...


class Sin(ElementaryUnary, name="math.sin"): ...


class Sinh(ElementaryUnary, name="math.sinh"): ...


class Tan(ElementaryUnary, name="math.tan"): ...


class Tanh(ElementaryUnary, name="math.tanh"): ...


class Log(OfNonNegative, name="math.log"): ...


class Log10(OfNonNegative, name="math.log10"): ...


class Log2(OfNonNegative, name="math.log2"): ...


class Sqrt(OfNonNegative, name="math.sqrt"): ...


class Log1p(ElementaryUnary, name="math.log1p"):
    def is_in_domain(self, format: FloatFormat, bits: int) -> bool:
        return not format.is_negative(bits) or format.decode(bits) >= -1


class Cbrt(FloatUnary, name="math.cbrt"): ...


class Rsqrt(FloatUnary, name="math.rsqrt"): ...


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

    def result_names(self) -> tuple[str, str]:
        return "sin", "cos"

    def verify_types(self) -> None:
        self.require_same_types("operand, sin, cos", self.operand, *self.results)


class Classification(Predicate, FloatUnary):
    syntax = GRAMMAR.rule("unary_op")
    keywords = ()
    result = field.result(BOOL_LIKE)
    test: ClassVar[staticmethod[[FloatFormat, int], bool]]

    def fold(self) -> Folded:
        return None if uniform_bits(self.operand) is None else fold_floats(self, self.test)


class IsFinite(Classification, name="math.isfinite"):
    test = staticmethod(FloatFormat.is_finite)


class IsInf(Classification, name="math.isinf"):
    test = staticmethod(FloatFormat.is_infinite)


class IsNaN(Classification, name="math.isnan"):
    test = staticmethod(FloatFormat.is_nan)


class IsNormal(Classification, name="math.isnormal"):
    test = staticmethod(float_arithmetic.is_normal)


class Atan2(Elementary, FloatBinary, name="math.atan2"): ...


class PowF(Elementary, FloatBinary, name="math.powf"):
    c_name = "pow"


class CopySign(FloatBinary, name="math.copysign"):
    def fold(self) -> Folded:
        return fold_floats(self, lambda format, a, b: float_arithmetic.with_sign(format, a, format.is_negative(b)))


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

    def verify_types(self) -> None:
        if not same_shape(self.lhs.type, self.rhs.type):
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


class Fma(FloatTernary, RoundsToNearest, name="math.fma"):
    syntax = GRAMMAR.rule("rounded_ternary_op")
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

    def is_speculatable(self) -> bool:
        """A negative power of zero divides by it."""
        exponent = uniform_int(self.rhs)
        return exponent is not None and exponent >= 0 and super().is_speculatable()


scalar_kind.always(ScalarKind.FUNCTION, *[kind for kind in OP_CLASSES.values() if kind.dialect == Sqrt.dialect])
needs_positive_operand.always(True, OfNonNegative, Rsqrt)
is_arithmetic.throughout(DIALECT, True)
is_library_call.throughout(DIALECT, True)
