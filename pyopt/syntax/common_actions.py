"""Actions for the rules of common.lark."""

from __future__ import annotations

import re
from collections.abc import Callable

from pyopt.ir.affine_expr import AffineExpr, Const, Dim, Symbol
from pyopt.ir.attributes import UNIT, Attribute, Attributes, SymbolRef
from pyopt.ir.core import Block, Value
from pyopt.ir.locations import Location
from pyopt.ir.types import Type
from pyopt.support.integers import fits_int64
from pyopt.support.spelling import unquote
from pyopt.syntax.grammar import COMMON, word
from pyopt.syntax.limits import MAX_LITERAL_BITS, MAX_NESTING
from pyopt.syntax.parser import Argument, Parser, Token

action = COMMON.action


@action
def typed_values(p: Parser, tokens: list[Token], types: list[Type]) -> list[Value]:
    return p.resolve_each(tokens, types)


@action
def joined_attributes(p: Parser, *parts: Attributes | None) -> Attributes | None:
    return {name: value for part in parts if part for name, value in part.items()} or None


@action
def spelled_property(p: Parser, name: str, value: Attribute | None) -> Attributes:
    return {name: value or UNIT}


def integer_value(p: Parser, token: Token) -> int:
    text = word(token)
    is_hex = text.startswith("0x")
    if len(text) > 18:
        text = text.removeprefix("0x").lstrip("0") or "0"
        if len(text) * (4 if is_hex else 10 / 3) > MAX_LITERAL_BITS:
            raise p.error(f"integer literal is longer than the limit of {MAX_LITERAL_BITS} bits", token)
    return int(text, 16 if is_hex else 10)


@action
def arrow_types(p: Parser, types: list[Type]) -> list[Type]:
    return types


@action
def single_type(p: Parser, type: Type) -> list[Type]:
    return [type]


@action
def result_types(p: Parser, types: list[Type] | None) -> list[Type]:
    return types or []


@action
def subscripts(p: Parser, values: list[Token] | None) -> list[Token]:
    return values or []


@action
def name(p: Parser, token: Token) -> str:
    return word(token)


@action
def string(p: Parser, token: Token) -> str:
    return unquote(word(token))


@action
def symbol_reference(p: Parser, token: Token) -> SymbolRef:
    names = re.findall(r'@("(?:[^"\\]|\\.)*"|[\w$.]+)', word(token))
    return SymbolRef(*(unquote(name) if name[0] == '"' else name for name in names))


@action
def symbol(p: Parser, token: Token) -> str:
    name, *nested = symbol_reference(p, token).path
    if nested:
        raise p.error("expected a symbol name without '::'", token)
    return name


@action
def integer(p: Parser, token: Token) -> int:
    return _int64(p, integer_value(p, token), token)


@action
def negative_integer(p: Parser, token: Token) -> int:
    return _int64(p, -integer_value(p, token), token)


def _int64(p: Parser, value: int, token: Token) -> int:
    if not fits_int64(value):
        raise p.error("integer value too large", token)
    return value


@action
def successor(p: Parser, token: Token) -> Block:
    label, scope = word(token), p.scope
    if label not in scope.blocks:
        scope.blocks[label] = Block()
        scope.undefined_blocks[label] = token
    return scope.blocks[label]


@action
def argument(p: Parser, name: Token, type: Type, location: Location | Token | None) -> Argument:
    return Argument(name, type, location)


@action
def attributes_clause(p: Parser, attributes: Attributes) -> Attributes:
    return attributes


@action
def affine_inputs(p: Parser, dims: list[Token] | None, symbols: list[Token] | None) -> tuple[int, int]:
    variables: dict[str, AffineExpr] = {}
    for kind, names in (Dim, dims), (Symbol, symbols):
        for position, name in enumerate(names or ()):
            if word(name) in variables:
                raise p.error(f"redefinition of identifier '{word(name)}'", name)
            variables[word(name)] = kind(position)

    def look_up(name: Token, is_symbol: bool) -> AffineExpr:
        if word(name) not in variables:
            raise p.error("use of undeclared identifier", name)
        return variables[word(name)]

    p.affine_variable = look_up
    return len(dims or ()), len(symbols or ())


def _shallow(p: Parser, expr: AffineExpr) -> AffineExpr:
    if expr.depth > MAX_NESTING:
        raise p.error(f"affine expression is deeper than the limit of {MAX_NESTING} levels")
    return expr


@action
def affine_add(p: Parser, lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr:
    return _shallow(p, lhs + rhs)


@action
def affine_subtract(p: Parser, lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr:
    return _shallow(p, lhs - rhs)


@action
def affine_negate(p: Parser, operand: AffineExpr) -> AffineExpr:
    return _shallow(p, -operand)


@action
def affine_multiply(p: Parser, lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr:
    if lhs.dims and rhs.dims:
        raise p.error(
            "non-affine expression: at least one of the multiply operands has to be either a constant or symbolic"
        )
    return _shallow(p, lhs * rhs)


def _division(keyword: str, divide: Callable[[AffineExpr, AffineExpr], AffineExpr]) -> Callable[..., AffineExpr]:
    def act(p: Parser, lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr:
        if rhs.dims:
            raise p.error(f"non-affine expression: right operand of {keyword} has to be either a constant or symbolic")
        return _shallow(p, divide(lhs, rhs))

    return act


COMMON.actions.update(
    affine_floor_divide=_division("floordiv", AffineExpr.__floordiv__),
    affine_ceil_divide=_division("ceildiv", AffineExpr.ceil_div),
    affine_modulo=_division("mod", AffineExpr.__mod__),
)


@action
def affine_dim(p: Parser, token: Token) -> AffineExpr:
    return p.affine_variable(token, False)


@action
def affine_symbol(p: Parser, token: Token) -> AffineExpr:
    return p.affine_variable(token, True)


@action
def affine_constant(p: Parser, token: Token) -> AffineExpr:
    return Const(integer(p, token))
