"""Rewrites of a map together with the values that it is applied to."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from pyopt.dialects.affine.validity import is_valid_dim, is_valid_symbol
from pyopt.ir.affine_expr import AffineExpr, Const, Dim, Symbol
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.core import Value
from pyopt.ir.mixed import Mixed, constant_int

Applied = tuple[AffineMap, list[Value]]
"""A map and its operands: dims, then symbols."""


class Inputs:
    """Collects the operands of a map under construction."""

    def __init__(self) -> None:
        self.dims: list[Value] = []
        self.symbols: list[Value] = []

    def dim(self, value: Value) -> Dim:
        self.dims.append(value)
        return Dim(len(self.dims) - 1)

    def symbol(self, value: Value) -> Symbol:
        self.symbols.append(value)
        return Symbol(len(self.symbols) - 1)

    def absorb(self, map: AffineMap, operands: Sequence[Mixed]) -> list[AffineExpr]:
        """Append a map's operands, and give its results in terms of them. Numbers become constants."""
        dims = [Const(item) if isinstance(item, int) else self.dim(item) for item in operands[: map.dim_count]]
        symbols = [Const(item) if isinstance(item, int) else self.symbol(item) for item in operands[map.dim_count :]]
        return [expr.substitute(dims, symbols) for expr in map.results]

    def applied(self, results: Iterable[AffineExpr]) -> Applied:
        return AffineMap(len(self.dims), results, len(self.symbols)), self.dims + self.symbols


def _promote_dims(map: AffineMap, operands: Sequence[Value]) -> Applied:
    inputs = Inputs()
    inputs.symbols += operands[map.dim_count :]
    dims = [
        inputs.symbol(value) if is_valid_symbol(value) else inputs.dim(value) for value in operands[: map.dim_count]
    ]
    return inputs.applied([expr.substitute(dims) for expr in map.results])


def _demote_symbols(map: AffineMap, operands: Sequence[Value]) -> Applied:
    inputs = Inputs()
    inputs.dims += operands[: map.dim_count]
    symbols = [
        inputs.dim(value) if not is_valid_symbol(value) and is_valid_dim(value) else inputs.symbol(value)
        for value in operands[map.dim_count :]
    ]
    return inputs.applied([expr.substitute((), symbols) for expr in map.results])


def canonicalize_operands(map: AffineMap, operands: Sequence[Value]) -> Applied:
    """Make a symbol of whatever can be one, inline constants, and drop unused and repeated operands."""
    map, operands = _demote_symbols(*_promote_dims(map, operands))
    inputs = Inputs()

    def distinct(values: list[Value], used: Iterable[int], add: Callable[[Value], AffineExpr]) -> list[AffineExpr]:
        exprs = {value: add(value) for value in dict.fromkeys([values[position] for position in sorted(used)])}
        return [exprs.get(value, Const(0)) for value in values]

    def symbol_or_constant(value: Value) -> AffineExpr:
        number = constant_int(value)
        return inputs.symbol(value) if number is None else Const(number)

    used_symbols = {position for expr in map.results for position in expr.symbols}
    dims = distinct(operands[: map.dim_count], map.used_dims, inputs.dim)
    symbols = distinct(operands[map.dim_count :], used_symbols, symbol_or_constant)
    return inputs.applied([expr.substitute(dims, symbols) for expr in map.results])
