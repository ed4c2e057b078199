"""Reads and writes maps together with their operands: `#map(%i)[%n]`, or inline as in `%i + symbol(%n)`."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from pyopt.dialects.affine.operands import Applied, Inputs
from pyopt.ir.affine_expr import AffineExpr, Dim, Variable
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.core import Value
from pyopt.ir.types import INDEX
from pyopt.syntax.grammar import Grammar, word
from pyopt.syntax.parser import Parser, Token
from pyopt.syntax.printer import Printer

GRAMMAR = Grammar("affine.lark")
DimsAndSymbols = tuple[list[Value], list[Value]]


@GRAMMAR.action
def map_operands(p: Parser, dims: list[Token], symbols: list[Token] | None) -> DimsAndSymbols:
    return p.resolve_all(dims), p.resolve_all(symbols)


def matched(p: Parser, map: AffineMap, operands: DimsAndSymbols, noun: str) -> list[Value]:
    """The operands in one list, if there are as many of each kind as the map takes."""
    dims, symbols = operands
    for kind, values, count in ("dim", dims, map.dim_count), ("symbol", symbols, map.symbol_count):
        if len(values) != count:
            raise p.op_error(f"{kind} operand count and {noun} {kind} count must match")
    return dims + symbols


@GRAMMAR.action
def inputs(p: Parser) -> Inputs:
    """A value's first appearance decides whether it is a dim or a symbol."""
    found = Inputs()
    variables: dict[Value, Variable] = {}

    def look_up(name: Token, is_symbol: bool) -> AffineExpr:
        if not word(name).startswith("%"):
            raise p.error("use of undeclared identifier", name)
        value = p.resolve(name, INDEX)
        if value not in variables:
            variables[value] = found.symbol(value) if is_symbol else found.dim(value)
        return variables[value]

    p.affine_variable = look_up
    return found


@GRAMMAR.action
def bound_group(p: Parser, found: Inputs, exprs: list[AffineExpr]) -> Applied:
    return found.applied(exprs)


@GRAMMAR.action
def single_bound(p: Parser, found: Inputs, expr: AffineExpr) -> Applied:
    return found.applied([expr])


def spell_operands(p: Printer, map: AffineMap, operands: Sequence[Value]) -> str:
    """`(%dim)[%symbol]`"""
    dims, symbols = operands[: map.dim_count], operands[map.dim_count :]
    return f"({p.values(dims)})[{p.values(symbols)}]" if symbols else f"({p.values(dims)})"


def spell_inline(p: Printer, exprs: Iterable[AffineExpr], dim_count: int, operands: Sequence[Value]) -> str:
    """`%dim + 1, symbol(%symbol)`"""

    def name(variable: Variable) -> str:
        if isinstance(variable, Dim):
            return p.value(operands[variable.position])
        return f"symbol({p.value(operands[dim_count + variable.position])})"

    return ", ".join([expr.spell_with(name) for expr in exprs])
