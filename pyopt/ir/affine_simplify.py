"""Simplifies affine expressions by flattening them to sums of terms, rebuilt in upstream's order."""

from __future__ import annotations

import math
from functools import cache

from pyopt.ir.affine_expr import Add, AffineExpr, Binary, CeilDiv, Const, Dim, FloorDiv, Mod, Mul, Symbol, Variable
from pyopt.ir.affine_map import AffineMap
from pyopt.support.integers import fits_int64

Terms = dict[AffineExpr, int]
"""The coefficient, never zero, of each variable and each local. The constant term is that of ONE."""

ONE = Const(1)


class _UndefinedError(Exception):
    """A divisor is not positive, or a coefficient overflows."""


class _Flattener:
    def __init__(self) -> None:
        self.locals: dict[AffineExpr, None] = {}
        """The quotients and products that flattening treats as variables, in the order they were met."""

    def flatten(self, expr: AffineExpr) -> Terms:
        if not isinstance(expr, Binary):
            return _scaled({ONE: 1}, expr.value) if isinstance(expr, Const) else {expr: 1}
        lhs, rhs = self.flatten(expr.lhs), self.flatten(expr.rhs)
        if isinstance(expr, Add):
            return _sum(lhs, rhs)
        if not isinstance(expr.rhs, Const):
            return self._local(type(expr).combine(self.rebuild(lhs), self.rebuild(rhs)))
        number = expr.rhs.value
        if isinstance(expr, Mul):
            return _scaled(lhs, number)
        if number <= 0:
            raise _UndefinedError
        common = math.gcd(number, *lhs.values())
        quotient = {term: coefficient // common for term, coefficient in lhs.items()}
        if number != common:
            divide = CeilDiv.combine if isinstance(expr, CeilDiv) else FloorDiv.combine
            quotient = self._local(divide(self.rebuild(quotient), Const(number // common)))
        return _sum(lhs, _scaled(quotient, -number)) if isinstance(expr, Mod) else quotient

    def _local(self, expr: AffineExpr) -> Terms:
        if not isinstance(expr, Binary):
            return self.flatten(expr)
        self.locals[expr] = None
        return {expr: 1}

    def rebuild(self, terms: Terms) -> AffineExpr:
        """Build the sum of the terms, in upstream's order: dims, symbols, locals, then the constant."""
        return _total(terms, [*_variables(terms), *self.locals])

    def rebuild_semi_affine(self, terms: Terms, width: int) -> AffineExpr:
        """Each simple product or quotient goes next to the variable on its left; `width` exceeds every position."""
        variables = _variables(terms)
        symbols = [variable for variable in variables if isinstance(variable, Symbol)]
        dims = [variable for variable in variables if isinstance(variable, Dim)]
        keys: dict[AffineExpr, tuple[int, int]] = {}
        for turn, term in enumerate([*symbols, *self.locals, *dims]):
            match term:
                case Binary(Dim(position), Symbol(second)):
                    keys[term] = position, second
                case Dim(position) | Binary(Dim(position), Const()):
                    keys[term] = position, -1 - turn
                case Symbol(position) | Binary(Symbol(position), Variable() | Const()):
                    keys[term] = position, width + turn
        others = [local for local in self.locals if local not in keys]
        return _total(terms, [*sorted(keys, key=keys.__getitem__), *others])


def _variables(terms: Terms) -> list[Variable]:
    variables = [term for term in terms if isinstance(term, Variable)]
    return sorted(variables, key=lambda variable: (variable.prefix, variable.position))


def _total(terms: Terms, order: list[AffineExpr]) -> AffineExpr:
    return sum([term * terms[term] for term in [*order, ONE] if term in terms], Const(0))


def _checked(terms: Terms) -> Terms:
    if not all(map(fits_int64, terms.values())):
        raise _UndefinedError
    return {term: coefficient for term, coefficient in terms.items() if coefficient}


def _sum(lhs: Terms, rhs: Terms) -> Terms:
    return _checked(lhs | {term: lhs.get(term, 0) + coefficient for term, coefficient in rhs.items()})


def _scaled(terms: Terms, factor: int) -> Terms:
    return _checked({term: coefficient * factor for term, coefficient in terms.items()})


def linear_terms(expr: AffineExpr) -> Terms | None:
    """The coefficients of an expression that flattens without any local."""
    flattener = _Flattener()
    try:
        terms = flattener.flatten(expr)
    except _UndefinedError:
        return None
    return None if flattener.locals else terms


def summands(expr: AffineExpr) -> list[AffineExpr]:
    return summands(expr.lhs) + summands(expr.rhs) if isinstance(expr, Add) else [expr]


def _divided(expr: AffineExpr, symbol: Symbol, rounding: type[Binary] | None = None) -> AffineExpr | None:
    """expr / symbol where the symbol visibly cancels: exactly, or else rounded as `rounding` does."""
    match expr:
        case Const(0):
            return expr
        case Symbol() if expr is symbol:
            return ONE
        case Add(a, b) if _divided(a, symbol) or _divided(b, symbol):  # Two roundings would not add up.
            left, right = _divided(a, symbol, rounding), _divided(b, symbol, rounding)
            return left + right if left and right else None
        case Mod(a, b) if (left := _divided(a, symbol)) and (right := _divided(b, symbol)):
            return left % right
        case Mul(a, b) if left := _divided(a, symbol):
            return left * b
        case Mul(a, b) if right := _divided(b, symbol):
            return a * right
        case FloorDiv(a, b) | CeilDiv(a, b) if type(expr) is rounding and (left := _divided(a, symbol, rounding)):
            return type(expr).combine(left, b)
    return None


def _is_rounded_down(expr: AffineExpr, modulus: AffineExpr) -> bool:
    """Whether it is x - x mod modulus."""
    parts = summands(expr)
    for position, part in enumerate(parts):
        match part:
            case Mul(Mod(x, inner), Const(-1)) if inner is modulus:
                rest = sum(parts[:position] + parts[position + 1 :], Const(0)) - x
                dim_count, symbol_count = (max(used, default=-1) + 1 for used in (rest.dims, rest.symbols))
                if simplify_expr(rest, dim_count, symbol_count) is Const(0):
                    return True
    return False


def _cancel_symbols(expr: AffineExpr) -> AffineExpr:
    if not isinstance(expr, Binary):
        return expr
    lhs, rhs = _cancel_symbols(expr.lhs), _cancel_symbols(expr.rhs)
    if isinstance(expr, Mod):
        if _is_rounded_down(lhs, rhs) or (isinstance(rhs, Symbol) and _divided(expr.lhs, rhs)):
            return Const(0)
    elif isinstance(expr, (FloorDiv, CeilDiv)) and isinstance(rhs, Symbol) and _divided(expr.lhs, rhs, type(expr)):
        return _divided(lhs, rhs, type(expr)) or type(expr).combine(lhs, rhs)
    return type(expr).combine(lhs, rhs)


@cache
def simplify_expr(expr: AffineExpr, dim_count: int, symbol_count: int) -> AffineExpr:
    """An equal expression with like terms collected and common factors cancelled."""
    if not expr.is_pure:
        expr = _cancel_symbols(expr)
    flattener = _Flattener()
    try:
        terms = flattener.flatten(expr)
    except _UndefinedError:
        return expr
    rebuilt = flattener.rebuild(terms)
    if expr.is_pure or rebuilt is expr:
        return rebuilt
    return flattener.rebuild_semi_affine(terms, max(dim_count, symbol_count))


@cache
def simplify_map(map: AffineMap) -> AffineMap:
    return map.with_results([simplify_expr(expr, map.dim_count, map.symbol_count) for expr in map.results])
