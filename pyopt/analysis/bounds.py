"""Proves bounds on affine expressions of index values, from linear facts such as the ranges of loops.

Arithmetic is taken not to overflow, as affine ops promise. Every answer is sound; "unknown" is always possible.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence

from pyopt.analysis.loop_ranges import range_of
from pyopt.dialects import affine
from pyopt.ir.affine_expr import Add, AffineExpr, Binary, CeilDiv, Const, FloorDiv, Mod, Mul, Symbol
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.core import Value
from pyopt.ir.mixed import Mixed, as_mixed

Row = dict[AffineExpr, int]
"""The claim that a sum of terms, each times its coefficient, is not negative. The constant is that of `_ONE`."""

_ONE = Const(1)
_MOST_ROWS = 200
"""Elimination can square the rows at each step. Forgetting some only weakens the answer."""
_MOST_DEFINITIONS = 64


class Bounds:
    """A set of facts about values. Each value is a symbol in the expressions that `of` and `results` give."""

    def __init__(self) -> None:
        self.symbols: dict[Value, Symbol] = {}
        self._rows: list[Row] = []
        self._quotients: set[AffineExpr] = set()

    def of(self, item: Mixed) -> AffineExpr:
        item = as_mixed(item)
        return Const(item) if isinstance(item, int) else self.symbols.setdefault(item, Symbol(len(self.symbols)))

    def results(self, map: AffineMap, operands: Sequence[Mixed]) -> list[AffineExpr]:
        inputs = [self.of(operand) for operand in operands]
        return [expr.substitute(inputs[: map.dim_count], inputs[map.dim_count :]) for expr in map.results]

    def assume(self, smaller: AffineExpr, larger: AffineExpr) -> None:
        """smaller <= larger"""
        self._rows.append(self._difference(larger, smaller))

    def assume_loop_range(self, value: Value) -> list[Mixed]:
        """An induction variable with a constant step lies between its first and last values. Gives the loop's ends."""
        loop = range_of(value)
        step = as_mixed(loop.step) if loop else None
        if loop is None or not isinstance(step, int) or step <= 0:
            return []
        lower, upper = self.of(loop.lower), self.of(loop.upper)
        self.assume(lower, self.of(value))
        self.assume(self.of(value), lower + (upper - lower - 1) // step * step)
        return [loop.lower, loop.upper]

    def assume_definitions(self, items: Iterable[Mixed]) -> None:
        """Learn what loops, `affine.apply`, `affine.min` and `affine.max` say of these, and of their operands."""
        pending, seen = list(items), set[Value]()
        while pending and len(seen) < _MOST_DEFINITIONS:
            value = as_mixed(pending.pop())
            if isinstance(value, int) or value in seen:
                continue
            seen.add(value)
            pending += self.assume_loop_range(value)
            if isinstance(op := value.producer, (affine.Apply, affine.Min, affine.Max)):
                for expr in self.results(op.map, op.operands):
                    if not isinstance(op, affine.Max):
                        self.assume(self.of(value), expr)
                    if not isinstance(op, affine.Min):
                        self.assume(expr, self.of(value))
                pending += op.operands

    @property
    def symbol_count(self) -> int:
        return len(self.symbols)

    @property
    def has_quotients(self) -> bool:
        return bool(self._quotients)

    def is_contradictory(self) -> bool:
        """Whether the facts cannot all hold, as in a loop that never runs. Then everything is provable."""
        return _eliminate(self._rows) is None

    def proves(self, smaller: AffineExpr, larger: AffineExpr) -> bool:
        """Whether smaller <= larger surely holds."""
        counterexample = self._difference(smaller, larger + 1)
        return _eliminate([*self._rows, counterexample]) is None

    def highest(self, expr: AffineExpr) -> int | None:
        """A number that the expression never exceeds."""
        goal = Symbol(self.symbol_count)
        reaches = self._difference(expr, goal)
        rows = _eliminate([*self._rows, reaches], keep=goal) or []
        return min([row.get(_ONE, 0) for row in rows if row[goal] < 0], default=None)

    def lowest(self, expr: AffineExpr) -> int | None:
        negated = self.highest(expr * -1)
        return None if negated is None else -negated

    def constant(self, expr: AffineExpr) -> int | None:
        highest = self.highest(expr)
        return highest if highest == self.lowest(expr) else None

    def _difference(self, first: AffineExpr, second: AffineExpr) -> Row:
        return _combination(self._terms(first), 1, self._terms(second), -1)

    def _terms(self, expr: AffineExpr) -> Row:
        match expr:
            case Const(number):
                return {_ONE: number}
            case Add(lhs, rhs):
                return _combination(self._terms(lhs), 1, self._terms(rhs), 1)
            case Mul(lhs, Const(factor)):
                return _combination(self._terms(lhs), factor, {}, 0)
            case Mod(lhs, Const(divisor)) if divisor > 0:
                return _combination(self._terms(lhs), 1, self._terms(lhs // divisor), -divisor)
            case FloorDiv(lhs, Const(divisor)) | CeilDiv(lhs, Const(divisor)) if divisor > 0:
                self._define_quotient(expr, divisor)
        return {expr: 1}

    def _define_quotient(self, quotient: Binary, divisor: int) -> None:
        """The remainder lies in [0, divisor)."""
        if quotient not in self._quotients:
            self._quotients.add(quotient)
            sign = 1 if isinstance(quotient, FloorDiv) else -1
            remainder = _combination(self._terms(quotient.lhs), sign, {quotient: divisor}, -sign)
            self._rows += remainder, _combination({_ONE: divisor - 1}, 1, remainder, -1)


def constant_bounds(item: Mixed) -> tuple[int | None, int | None]:
    """The lowest and highest that a value can be, as far as its definition tells."""
    bounds = Bounds()
    bounds.assume_definitions([item])
    return bounds.lowest(bounds.of(item)), bounds.highest(bounds.of(item))


def _combination(first: Row, first_factor: int, second: Row, second_factor: int) -> Row:
    terms = {term: first.get(term, 0) * first_factor + second.get(term, 0) * second_factor for term in first | second}
    return {term: coefficient for term, coefficient in terms.items() if coefficient}


def _tightened(rows: list[Row]) -> list[Row] | None:
    """Divides out common factors, rounding as integers allow, and keeps the strongest of parallel rows."""
    strongest: dict[frozenset[tuple[AffineExpr, int]], Row] = {}
    for row in rows:
        common = math.gcd(*[coefficient for term, coefficient in row.items() if term is not _ONE])
        if not common:
            if row.get(_ONE, 0) < 0:
                return None
            continue
        terms = {term: coefficient // common for term, coefficient in row.items() if term is not _ONE}
        key, constant = frozenset(terms.items()), row.get(_ONE, 0) // common
        if key not in strongest or constant < strongest[key][_ONE]:
            strongest[key] = terms | {_ONE: constant}
    return list(strongest.values())[:_MOST_ROWS]


def _eliminate(claims: list[Row], keep: AffineExpr | None = None) -> list[Row] | None:
    """Fourier-Motzkin elimination: what the rows imply of `keep` alone, or None if they contradict each other."""
    while rows := _tightened(claims):
        weights: dict[AffineExpr, int] = {}
        for row in rows:
            for term, coefficient in row.items():
                if term is not _ONE and term is not keep:
                    weights[term] = max(weights.get(term, 0), abs(coefficient))
        if not weights:
            break
        term = min(weights, key=weights.__getitem__)  # With coefficients of 1, the step loses nothing.
        above, below = [row for row in rows if row.get(term, 0) > 0], [row for row in rows if row.get(term, 0) < 0]
        claims = [row for row in rows if term not in row]
        claims += [_combination(one, -other[term], other, one[term]) for one in above for other in below]
    return rows
