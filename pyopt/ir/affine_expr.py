"""Affine expressions. Operators simplify locally, in the ways that decide upstream's printed form."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import ClassVar

from pyopt.ir.interned import Interned, Speller
from pyopt.support.integers import ceil_div, fits_int64


class AffineExpr(Interned):
    dims: frozenset[int] = frozenset()
    symbols: frozenset[int] = frozenset()
    depth = 0

    @property
    def known_divisor(self) -> int:
        """The largest number known to divide every value of the expression."""
        return 1

    @property
    def is_pure(self) -> bool:
        """Whether it multiplies and divides by constants only."""
        return True

    def walk(self) -> Iterator[AffineExpr]:
        """Every subexpression, operands first."""
        yield self

    def rebuild(self, replace: Callable[[AffineExpr], AffineExpr | None]) -> AffineExpr:
        """Substitute the outermost subexpressions for which `replace` has an answer."""
        return replace(self) or self

    def substitute(self, dims: Sequence[AffineExpr], symbols: Sequence[AffineExpr] = ()) -> AffineExpr:
        """Put dims[i] for d<i> and symbols[i] for s<i>; positions past the ends stay."""

        def replace(expr: AffineExpr) -> AffineExpr | None:
            if isinstance(expr, Variable):
                values = dims if isinstance(expr, Dim) else symbols
                if expr.position < len(values):
                    return values[expr.position]
            return None

        return self.rebuild(replace)

    def spell_with(self, name: Callable[[Variable], str], tight: bool = False) -> str:
        """The text, with `name` spelling dims and symbols; `tight` parenthesises a compound."""
        raise NotImplementedError

    def spell(self, speller: Speller) -> str:
        return self.spell_with(lambda variable: f"{variable.prefix}{variable.position}")

    def __add__(self, other: AffineExpr | int) -> AffineExpr:
        rhs = as_expr(other)
        return _simplify_sum(self, rhs) or Add(*_in_order(self, rhs))

    def __mul__(self, other: AffineExpr | int) -> AffineExpr:
        rhs = as_expr(other)
        return _simplify_product(self, rhs) or Mul(*_in_order(self, rhs))

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> AffineExpr:
        return self * -1

    def __sub__(self, other: AffineExpr | int) -> AffineExpr:
        return self + -other

    def __floordiv__(self, other: AffineExpr | int) -> AffineExpr:
        rhs = as_expr(other)
        if isinstance(rhs, Const) and (divisor := rhs.value):
            match self:
                case Const(value) if fits_int64(value // divisor):
                    return Const(value // divisor)
                case _ if divisor == 1:
                    return self
                case Mul(a, Const(factor)) if factor % divisor == 0:
                    return a * (factor // divisor)
                case Add(a, b) if a.known_divisor % divisor == 0 or b.known_divisor % divisor == 0:
                    return a // divisor + b // divisor
        return FloorDiv(self, rhs)

    def ceil_div(self, other: AffineExpr | int) -> AffineExpr:
        rhs = as_expr(other)
        if isinstance(rhs, Const) and (divisor := rhs.value):
            match self:
                case Const(value) if fits_int64(ceil_div(value, divisor)):
                    return Const(ceil_div(value, divisor))
                case _ if divisor == 1:
                    return self
                case Mul(a, Const(factor)) if factor % divisor == 0:
                    return a * (factor // divisor)
        return CeilDiv(self, rhs)

    def __mod__(self, other: AffineExpr | int) -> AffineExpr:
        rhs = as_expr(other)
        if isinstance(rhs, Const) and (modulus := rhs.value) >= 1:
            match self:
                case Const(value):
                    return Const(value % modulus)
                case _ if self.known_divisor % modulus == 0:
                    return Const(0)
                case Add(a, b) if a.known_divisor % modulus == 0:
                    return b % modulus
                case Add(a, b) if b.known_divisor % modulus == 0:
                    return a % modulus
                case Mod(a, Const(inner)) if inner >= 1 and inner % modulus == 0:
                    return a % modulus
        return Mod(self, rhs)


class Const(AffineExpr):
    __match_args__ = ("value",)
    value: int

    def __new__(cls, value: int) -> Const:
        return cls.intern(value)

    @property
    def known_divisor(self) -> int:
        return abs(self.value)

    def spell_with(self, name: Callable[[Variable], str], tight: bool = False) -> str:
        return str(self.value)


class Variable(AffineExpr):
    __match_args__ = ("position",)
    position: int
    prefix: ClassVar[str]

    def spell_with(self, name: Callable[[Variable], str], tight: bool = False) -> str:
        return name(self)


class Dim(Variable):
    prefix = "d"

    def __new__(cls, position: int) -> Dim:
        self = cls.intern(position)
        self.dims = self.dims or frozenset([position])
        return self


class Symbol(Variable):
    prefix = "s"

    def __new__(cls, position: int) -> Symbol:
        self = cls.intern(position)
        self.symbols = self.symbols or frozenset([position])
        return self


class Binary(AffineExpr):
    """Constructing a subclass directly skips simplification; `combine` applies it."""

    __match_args__ = ("lhs", "rhs")
    lhs: AffineExpr
    rhs: AffineExpr
    keyword: ClassVar[str]
    combine: ClassVar[Callable[[AffineExpr, AffineExpr], AffineExpr]]

    def __new__(cls, lhs: AffineExpr, rhs: AffineExpr) -> Binary:
        self = cls.intern(lhs, rhs)
        if not self.depth:
            self.dims, self.symbols = lhs.dims | rhs.dims, lhs.symbols | rhs.symbols
            self.depth = 1 + max(lhs.depth, rhs.depth)
        return self

    @cached_property
    def known_divisor(self) -> int:
        lhs, rhs = self.lhs.known_divisor, self.rhs.known_divisor
        if isinstance(self, Mul):
            return lhs * rhs
        if isinstance(self, (Add, Mod)):
            return math.gcd(lhs, rhs)
        return lhs // rhs if isinstance(self.rhs, Const) and rhs and lhs % rhs == 0 else 1

    @cached_property
    def is_pure(self) -> bool:
        linear = isinstance(self, Add) or isinstance(self.rhs, Const)
        return linear and self.lhs.is_pure and self.rhs.is_pure

    def walk(self) -> Iterator[AffineExpr]:
        yield from self.lhs.walk()
        yield from self.rhs.walk()
        yield self

    def rebuild(self, replace: Callable[[AffineExpr], AffineExpr | None]) -> AffineExpr:
        if replacement := replace(self):
            return replacement
        lhs, rhs = self.lhs.rebuild(replace), self.rhs.rebuild(replace)
        return self if lhs is self.lhs and rhs is self.rhs else type(self).combine(lhs, rhs)

    def spell_with(self, name: Callable[[Variable], str], tight: bool = False) -> str:
        match self:
            case Mul(a, Const(-1)):
                text = f"-{a.spell_with(name, True)}"
            case Add(a, Mul(b, Const(-1))):
                text = f"{a.spell_with(name)} - {b.spell_with(name, isinstance(b, Add))}"
            case Add(a, Mul(b, Const(factor))) if factor < 0:
                text = f"{a.spell_with(name)} - {b.spell_with(name, True)} * {-factor}"
            case Add(a, Const(value)) if value < 0:
                text = f"{a.spell_with(name)} - {-value}"
            case Add(a, b):
                text = f"{a.spell_with(name)} + {b.spell_with(name)}"
            case _:
                text = f"{self.lhs.spell_with(name, True)} {self.keyword} {self.rhs.spell_with(name, True)}"
        return f"({text})" if tight else text


class Add(Binary):
    keyword, combine = "+", AffineExpr.__add__


class Mul(Binary):
    keyword, combine = "*", AffineExpr.__mul__


class Mod(Binary):
    keyword, combine = "mod", AffineExpr.__mod__


class FloorDiv(Binary):
    keyword, combine = "floordiv", AffineExpr.__floordiv__


class CeilDiv(Binary):
    keyword, combine = "ceildiv", AffineExpr.ceil_div


def as_expr(value: AffineExpr | int) -> AffineExpr:
    return Const(value) if isinstance(value, int) else value


def _in_order(a: AffineExpr, b: AffineExpr) -> tuple[AffineExpr, AffineExpr]:
    """Bare variables go dims first, then by position."""
    if isinstance(a, Variable) and isinstance(b, Variable) and (b.prefix, b.position) < (a.prefix, a.position):
        return b, a
    return a, b


def _term(expr: AffineExpr) -> tuple[AffineExpr, int]:
    match expr:
        case Mul(base, Const(factor)):
            return base, factor
    return expr, 1


def _simplify_sum(lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr | None:
    if isinstance(lhs, Const) and isinstance(rhs, Const):
        return Const(lhs.value + rhs.value) if fits_int64(lhs.value + rhs.value) else None
    if isinstance(lhs, Const) or (rhs.dims and not lhs.dims):
        return rhs + lhs
    match lhs, rhs:
        case _, Const(0):
            return lhs
        case Add(a, Const(first)), Const(second):
            return a + (first + second) if fits_int64(first + second) else None
    (left, m), (right, n) = _term(lhs), _term(rhs)
    if left is right:  # a * m + a * n is a * (m + n)
        return left * (m + n) if fits_int64(m + n) else None
    match lhs, rhs:
        case Add(a, Const() as constant), _:  # Constants go last.
            return a + rhs + constant
        case _, Mul(Mul(FloorDiv(a, q), r), Const(-1)) if a is lhs and q is r:  # a - a // q * q is a % q
            return lhs % q
        case _, Mul(FloorDiv(a, Const(divisor)), Const(factor)) if a is lhs and divisor == -factor > 0:
            return lhs % divisor
        case Add(a, b), Mul(FloorDiv(), _) if tail := _simplify_sum(b, rhs):
            return a + tail
    return None


def _simplify_product(lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr | None:
    if isinstance(lhs, Const) and isinstance(rhs, Const):
        return Const(lhs.value * rhs.value) if fits_int64(lhs.value * rhs.value) else None
    if lhs.dims and rhs.dims:
        return None
    if rhs.dims or isinstance(lhs, Const):
        return rhs * lhs
    match lhs, rhs:
        case _, Const(1):
            return lhs
        case _, Const(0):
            return rhs
        case Mul(a, Const(first)), Const(second):
            return a * (first * second) if fits_int64(first * second) else None
        case Mul(a, Const() as constant), _:  # Constants go last.
            return a * rhs * constant
    return None
