"""Arithmetic on complex scalars."""

from __future__ import annotations

import builtins
import math
import operator
from typing import Any, ClassVar

from pyopt.dialects import arith
from pyopt.dialects.arith.base import Binary, Predicate, Scalar
from pyopt.dialects.arith.flags import FASTMATH, GRAMMAR, fastmath_field, optional_fastmath_field
from pyopt.dialects.math import IntegerExponent
from pyopt.interfaces.scalars import ScalarKind, scalar_kind
from pyopt.ir import field
from pyopt.ir.attributes import ArrayAttr, Attribute, FloatAttr, IntegerAttr
from pyopt.ir.constraints import A_BOOL, A_FLOAT, A_SIGNLESS_INTEGER, Constraint, instance
from pyopt.ir.core import Folded, Op, Value
from pyopt.ir.dialect import Dialect
from pyopt.ir.traits import Trait
from pyopt.ir.types import ComplexType, FloatType, IntegerType, Type, bit_width
from pyopt.syntax.forms import CastForm, CustomOp
from pyopt.syntax.parser import Parser, Token
from pyopt.syntax.printer import Printer

A_COMPLEX = Constraint(
    "complex type with floating-point elements",
    lambda type: isinstance(type, ComplexType) and isinstance(type.part, FloatType),
)
Number = builtins.complex
_AWKWARD_PARTS = 0.0, -0.0, math.inf, math.nan


def _part_of(type: Type) -> Type:
    return type.part if isinstance(type, ComplexType) else type


def _constant_parts(value: Value) -> tuple[FloatAttr, FloatAttr] | None:
    match value.constant:
        case ArrayAttr((FloatAttr() as real, FloatAttr() as imaginary)):
            return real, imaginary
    return None


def _both_allow(flag: str, first: Arithmetic | Function, second: Arithmetic | Function) -> bool:
    return flag in FASTMATH.members(first.fastmath) & FASTMATH.members(second.fastmath)


class Constant(CustomOp, name="complex.constant"):
    traits = Trait.PURE | Trait.CONSTANT
    result_name = "cst"
    syntax = GRAMMAR.rule("complex_constant_op")
    format = "$value $attributes : $type(result)"
    result = field.result(instance("complex-type", ComplexType))
    value = field.attribute(ArrayAttr, description="array attribute")

    def verify_types(self) -> None:
        parts, part = self.value.items, _part_of(self.result.type)
        if len(parts) != 2:
            raise self.error("requires 'value' to be a complex constant, represented as array of two values")
        if not all(isinstance(item, (FloatAttr, IntegerAttr)) for item in parts):
            raise self.error("requires attribute's elements to be float or integer attributes")
        if any(item.value_type is not part for item in parts):
            raise self.error(
                f"requires attribute's element types ('{parts[0].value_type}', '{parts[1].value_type}') "
                f"to match the element type of the op's return type ('{part}')"
            )

    def fold(self) -> Folded:
        return self.value


class Create(Scalar, name="complex.create"):
    traits = Trait.PURE | Trait.SPECULATABLE
    syntax = GRAMMAR.rule("binary_op")
    real, imaginary = field.operand(A_FLOAT), field.operand(A_FLOAT)
    result = field.result(A_COMPLEX)

    @classmethod
    def build(cls, real: Value, imaginary: Value) -> Create:
        return cls([real, imaginary], [ComplexType(real.type)])

    @classmethod
    def read(cls, p: Parser, operands: list[Token], *rest: Any) -> Op:
        attributes, type = rest
        return p.create(cls, p.resolve_all(operands, _part_of(type)), [type], attributes)

    def write_types(self, p: Printer) -> str:
        return p.type(self.result.type)

    def verify_types(self) -> None:
        self.require_same_types("real, imaginary", *self.operands)
        if self.real.type is not _part_of(self.result.type):
            raise self.error("failed to verify that complex element type matches real operand type")

    def fold(self) -> Folded:
        match self.real.producer, self.imaginary.producer:
            case Re(complex=a), Im(complex=b) if a is b:
                return a
        return None


class Function(arith.Unary):
    syntax = GRAMMAR.rule("float_unary_op")
    complex = field.operand(A_COMPLEX)
    result = field.result(A_COMPLEX)
    fastmath = fastmath_field()


class RealFunction(Function):
    traits = Trait.PURE | Trait.SPECULATABLE
    result = field.result(A_FLOAT)

    @classmethod
    def infer(cls, type: Type) -> list[Type]:
        return [_part_of(type)]

    def verify_types(self) -> None:
        if self.result.type is not _part_of(self.complex.type):
            raise self.error("failed to verify that complex element type matches result type")


class Component(RealFunction):
    position: ClassVar[int]

    def fold(self) -> Folded:
        if isinstance(constant := self.complex.constant, ArrayAttr):
            return constant.items[self.position]
        source = self.complex.producer
        return source.operands[self.position] if isinstance(source, Create) else None


class Re(Component, name="complex.re"):
    position = 0


class Im(Component, name="complex.im"):
    position = 1


class Neg(Function, name="complex.neg"):
    traits = Function.traits | Trait.INVOLUTION


class Conj(Function, name="complex.conj"):
    traits = Function.traits | Trait.INVOLUTION


class Exp(Function, name="complex.exp"):
    def fold(self) -> Folded:
        """`exp(log(z))` is `z` but for rounding. `log(exp(z))` is not: it wraps the imaginary part."""
        inner = self.complex.producer
        return inner.complex if isinstance(inner, Log) and _both_allow("reassoc", self, inner) else None


class Abs(RealFunction, name="complex.abs"): ...


class Angle(RealFunction, name="complex.angle"): ...


class Cos(Function, name="complex.cos"): ...


class Expm1(Function, name="complex.expm1"): ...


class Log(Function, name="complex.log"): ...


class Log1p(Function, name="complex.log1p"): ...


class Rsqrt(Function, name="complex.rsqrt"): ...


class Sign(Function, name="complex.sign"): ...


class Sin(Function, name="complex.sin"): ...


class Sqrt(Function, name="complex.sqrt"): ...


class Tan(Function, name="complex.tan"): ...


class Tanh(Function, name="complex.tanh"): ...


class Arithmetic(Binary):
    syntax = GRAMMAR.rule("float_binary_op")
    lhs, rhs = field.operand(A_COMPLEX), field.operand(A_COMPLEX)
    result = field.result(A_COMPLEX)
    fastmath = fastmath_field()
    neutral: ClassVar[float | None] = None
    """The real right operand that changes no number but for the signs of its zeros, its infinities and its NaNs."""
    needed_flags: ClassVar[frozenset[str]] = frozenset(["nsz", "nnan", "ninf"])
    """Those under which it changes nothing that counts."""
    compute: ClassVar[staticmethod[[Number, Number], Number]]

    def fold(self) -> Folded:
        rhs = _constant_parts(self.rhs)
        if self.neutral is None or rhs is None or not (rhs[0].equals(self.neutral) and rhs[1].equals(0)):
            return None
        if self.needed_flags <= FASTMATH.members(self.fastmath):
            return self.lhs
        neutral = Number(rhs[0].value, rhs[1].value)
        if lhs := _constant_parts(self.lhs):
            cases = [Number(lhs[0].value, lhs[1].value)]
        else:
            cases = [Number(real, imaginary) for real in _AWKWARD_PARTS for imaginary in _AWKWARD_PARTS]
        # Only their spellings tell -0.0 from 0.0.
        return self.lhs if all(repr(self.compute(z, neutral)) == repr(z) for z in cases) else None


class Add(Arithmetic, name="complex.add"):
    compute, neutral, needed_flags = staticmethod(operator.add), 0, frozenset(["nsz"])

    def fold(self) -> Folded:
        for difference, addend in (self.lhs, self.rhs), (self.rhs, self.lhs):
            match difference.producer:
                case Sub(lhs=a, rhs=b) as inner if b is addend and _both_allow("reassoc", self, inner):
                    return a
        return super().fold()


class Sub(Arithmetic, name="complex.sub"):
    compute, neutral, needed_flags = staticmethod(operator.sub), 0, frozenset(["nsz"])

    def fold(self) -> Folded:
        match self.lhs.producer:
            case Add(lhs=a, rhs=b) as inner if b is self.rhs and _both_allow("reassoc", self, inner):
                return a
        return super().fold()


class Mul(Arithmetic, name="complex.mul"):
    compute, neutral = staticmethod(operator.mul), 1


class Div(Arithmetic, name="complex.div"):
    compute, neutral = staticmethod(operator.truediv), 1


class Atan2(Arithmetic, name="complex.atan2"): ...


class Pow(Arithmetic, name="complex.pow"): ...


class Powi(IntegerExponent, name="complex.powi"):
    lhs, rhs = field.operand(A_COMPLEX), field.operand(A_SIGNLESS_INTEGER)
    result = field.result(A_COMPLEX)
    fastmath = optional_fastmath_field()


class Comparison(Predicate, Binary):
    lhs, rhs = field.operand(A_COMPLEX), field.operand(A_COMPLEX)
    result = field.result(A_BOOL)


class Equal(Comparison, name="complex.eq"): ...


class NotEqual(Comparison, name="complex.neq"): ...


class Bitcast(CastForm, name="complex.bitcast"):
    traits = Trait.PURE | Trait.CAST | Trait.SPECULATABLE
    operand = field.operand()
    result = field.result()

    def verify_types(self) -> None:
        source, target = self.operand.type, self.result.type
        if source is target:
            return
        for noun, type in ("operand", source), ("result", target):
            if not isinstance(type, (IntegerType, FloatType, ComplexType)):
                raise self.error(f"{noun} must be int/float/complex")
        if isinstance(source, ComplexType) == isinstance(target, ComplexType):
            raise self.error("requires that either input or output has a complex type")
        if bit_width(source) != bit_width(target):
            raise self.error("casting bitwidths do not match")


def materialize(value: Attribute, type: Type) -> Op | None:
    """Like arith's, but also takes a pair of numbers at a complex type."""
    if isinstance(value, ArrayAttr) and isinstance(type, ComplexType):
        return Constant.build(value, type) if [item.value_type for item in value.items] == [type.part] * 2 else None
    return arith.materialize(value, type)


DIALECT = Dialect(
    materialize=materialize,
    canonicalizations="pyopt.patterns.complex:PATTERNS",
    execution="pyopt.interpreter.rules.complex",
)


scalar_kind.always(ScalarKind.SUM, Add)
scalar_kind.always(ScalarKind.DIFFERENCE, Sub)
scalar_kind.always(ScalarKind.PRODUCT, Mul)
scalar_kind.always(ScalarKind.COMPARISON, Comparison)
