"""Simplifies a map with what the loops around it tell of its operands: their ranges and their strides."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from pyopt.dialects.affine.validity import induction_loop
from pyopt.ir.affine_expr import Add, AffineExpr, Binary, CeilDiv, Const, Dim, FloorDiv, Mod, Symbol
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.affine_simplify import ONE, linear_terms
from pyopt.ir.attributes import IntegerAttr
from pyopt.ir.core import Value
from pyopt.support.integers import ceil_div, truncating_rem


class Range(NamedTuple):
    """Both ends are included."""

    low: int | None = None
    high: int | None = None

    def scaled(self, factor: int) -> Range:
        ends = [None if end is None else end * factor for end in self]
        return Range(*(ends if factor > 0 else reversed(ends)))


class Counter(NamedTuple):
    """What is known of an `affine.for`'s induction variable."""

    start: int | None = None
    end: int | None = None
    step: int = 1
    divisor: int = 1

    @property
    def range(self) -> Range:
        if self.end is None:
            return Range(self.start)
        slack = 0 if self.start is None else truncating_rem(self.end - self.start - 1, self.step)
        return Range(self.start, self.end - 1 - slack)


def constant_bound(map: AffineMap) -> int | None:
    match map.results:
        case [Const(value)]:
            return value
    return None


def _counter(value: Value) -> Counter:
    loop = induction_loop(value)
    match [loop.attributes.get(name) for name in ("lowerBoundMap", "upperBoundMap", "step")] if loop else None:
        case [AffineMap() as lower, AffineMap() as upper, IntegerAttr(step)] if step > 0:
            divisor = math.gcd(step, *[start.known_divisor for start in lower.results])
            return Counter(constant_bound(lower), constant_bound(upper), step, divisor)
    return Counter()


class Ranges:
    def __init__(self, map: AffineMap, operands: Sequence[Value]) -> None:
        self.map = map
        variables = [*[Dim(at) for at in range(map.dim_count)], *[Symbol(at) for at in range(map.symbol_count)]]
        self.counters: dict[AffineExpr, Counter] = {
            variable: _counter(value) for variable, value in zip(variables, operands, strict=True)
        }

    def of(self, expr: AffineExpr) -> Range:
        match expr:
            case Mod(lhs, Const(modulus)) if modulus > 0:
                low, high = self.of(lhs)
                if low is not None and high is not None and low // modulus == high // modulus:
                    return Range(low % modulus, high % modulus)
                return Range(0, modulus - 1)
            case FloorDiv(lhs, Const(divisor)) if divisor > 0:
                return Range(*[None if end is None else end // divisor for end in self.of(lhs)])
            case CeilDiv(lhs, Const(divisor)) if divisor > 0:
                return Range(*[None if end is None else ceil_div(end, divisor) for end in self.of(lhs)])
        terms = linear_terms(expr)
        if terms is None:
            return Range()
        parts = [(Range(1, 1) if term is ONE else self.counters[term].range).scaled(n) for term, n in terms.items()]
        return Range(*[None if None in ends else sum(ends) for ends in zip(Range(0, 0), *parts, strict=True)])

    def _divisor(self, expr: AffineExpr) -> int:
        return self.counters[expr].divisor if isinstance(expr, Dim) else expr.known_divisor

    def _is_below(self, expr: AffineExpr, limit: int) -> bool:
        """Whether it is a constant, or a loop's variable, in [0, limit)."""
        if isinstance(expr, Dim):
            start, end, _, _ = self.counters[expr]
            return start is not None and end is not None and start >= 0 and end <= limit
        return isinstance(expr, Const) and 0 <= expr.value < limit

    def simplified(self) -> AffineMap:
        return self.map.with_results([self._simplify(expr) for expr in self.map.results])

    def _simplify(self, expr: AffineExpr) -> AffineExpr:
        if not isinstance(expr, Binary):
            return expr
        expr = type(expr).combine(self._simplify(expr.lhs), self._simplify(expr.rhs))
        if isinstance(expr, (FloorDiv, CeilDiv, Mod)) and isinstance(expr.rhs, Const) and expr.rhs.value > 0:
            return self._simplify_division(expr, expr.rhs.value) or expr
        return expr

    def _simplify_division(self, expr: Binary, number: int) -> AffineExpr | None:
        low, high = self.of(expr.lhs if isinstance(expr, Mod) else expr)
        if low is not None and high is not None:
            if isinstance(expr, Mod) and 0 <= low < number and high < number:
                return expr.lhs
            if not isinstance(expr, Mod) and low == high:
                return Const(low)
        if isinstance(expr.lhs, Add):
            # The sum is q * k + r, with r in [0, k).
            for multiple, rest in (expr.lhs.lhs, expr.lhs.rhs), (expr.lhs.rhs, expr.lhs.lhs):
                k = self._divisor(multiple)
                if k and self._is_below(rest, k):
                    if isinstance(expr, FloorDiv) and number % k == 0:
                        return multiple // number
                    return rest % number if isinstance(expr, Mod) and k % number == 0 else None
        if isinstance(expr, Mod):
            return Const(0) if self._divisor(expr.lhs) % number == 0 else None
        return Const(0) if isinstance(expr, FloorDiv) and self._is_below(expr.lhs, number) else None

    def without_redundant_results(self, sign: int) -> AffineMap:
        """Drop the results that never decide the maximum (sign 1) or minimum (sign -1). Of equals, the first stays."""
        if not self.counters:
            return self.map
        kept: dict[int, Range] = {at: self.of(expr).scaled(sign) for at, expr in enumerate(self.map.results)}
        for at, (_, high) in reversed(list(kept.items())):
            lows = [low for other, (low, _) in kept.items() if other != at and low is not None]
            if high is not None and lows and max(lows) >= high:
                del kept[at]
        return self.map.with_results(
            [
                low * sign if low is not None and low == high else self.map.results[at]
                for at, (low, high) in kept.items()
            ]
        )
