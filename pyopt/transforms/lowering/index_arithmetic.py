"""Writes affine expressions, and the ops that split and join indices, as `arith` ops."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce

from pyopt.analysis.loop_ranges import is_loop
from pyopt.dialects import affine, arith
from pyopt.dialects.affine.indexing import Delinearize, Linearize, RadixOp
from pyopt.dialects.affine.validity import is_valid_dim, is_valid_symbol
from pyopt.dialects.arith.flags import OVERFLOW
from pyopt.ir.affine_expr import Add, AffineExpr, Binary, CeilDiv, Const, Dim, FloorDiv, Mod, Mul, Symbol
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import Attribute
from pyopt.ir.core import Op, Value
from pyopt.rewrite.builder import Builder
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.support.diagnostics import Error

_SIGNED, _NON_NEGATIVE = OVERFLOW("nsw"), OVERFLOW("nsw, nuw")


def _made_non_negative(b: Builder, rest: Value, modulus: Value, zero: Value, flags: Attribute | None = None) -> Value:
    is_negative = b.add(arith.CmpI.build("slt", rest, zero))
    return b.add(arith.Select.build(is_negative, b.add(arith.AddI.build(rest, modulus, overflowFlags=flags)), rest))


def _modulo(b: Builder, x: Value, modulus: Value) -> Value:
    rest = b.add(arith.RemSI.build(x, modulus))
    return _made_non_negative(b, rest, modulus, b.index(0))


def _floor_quotient(b: Builder, x: Value, divisor: Value) -> Value:
    """Below zero it is -1 - (-1 - x) / divisor."""
    zero, minus_one = b.index(0), b.index(-1)
    is_negative = b.add(arith.CmpI.build("slt", x, zero))
    dividend = b.add(arith.Select.build(is_negative, b.add(arith.SubI.build(minus_one, x)), x))
    quotient = b.add(arith.DivSI.build(dividend, divisor))
    return b.add(arith.Select.build(is_negative, b.add(arith.SubI.build(minus_one, quotient)), quotient))


def _ceiling_quotient(b: Builder, x: Value, divisor: Value) -> Value:
    """Above zero it is (x - 1) / divisor + 1, and otherwise -(-x / divisor)."""
    zero, one = b.index(0), b.index(1)
    is_low = b.add(arith.CmpI.build("sle", x, zero))
    dividend = b.add(arith.Select.build(is_low, b.add(arith.SubI.build(zero, x)), b.add(arith.SubI.build(x, one))))
    quotient = b.add(arith.DivSI.build(dividend, divisor))
    low, high = b.add(arith.SubI.build(zero, quotient)), b.add(arith.AddI.build(quotient, one))
    return b.add(arith.Select.build(is_low, low, high))


_OPERATIONS: dict[type[Binary], Callable[[Builder, Value, Value], Value]] = {
    Add: lambda b, x, y: b.add(arith.AddI.build(x, y)),
    Mul: lambda b, x, y: b.add(arith.MulI.build(x, y, overflowFlags=_SIGNED)),
    Mod: _modulo,
    FloorDiv: _floor_quotient,
    CeilDiv: _ceiling_quotient,
}


def expand_expr(builder: Builder, expr: AffineExpr, dims: Sequence[Value], symbols: Sequence[Value]) -> Value:
    match expr:
        case Const(value):
            return builder.index(value)
        case Dim(position):
            return dims[position]
        case Symbol(position):
            return symbols[position]
    assert isinstance(expr, Binary)
    if isinstance(expr, (Mod, FloorDiv, CeilDiv)) and isinstance(expr.rhs, Const) and expr.rhs.value <= 0:
        noun = "modulo" if isinstance(expr, Mod) else "division"
        raise Error(f"{noun} by non-positive value is not supported", builder.location.place())
    lhs, rhs = (expand_expr(builder, side, dims, symbols) for side in (expr.lhs, expr.rhs))
    return _OPERATIONS[type(expr)](builder, lhs, rhs)


def expand_map(builder: Builder, map: AffineMap, operands: Sequence[Value]) -> list[Value]:
    return [expand_expr(builder, expr, operands[: map.dim_count], operands[map.dim_count :]) for expr in map.results]


def extremum(builder: Builder, kind: type[Op], map: AffineMap, operands: Sequence[Value]) -> Value:
    """The map's results, combined by `kind`."""
    return reduce(lambda a, b: builder.add(kind.build(a, b)), expand_map(builder, map, operands))


@pattern(affine.MapOp)
def lower_map_op(op: affine.MapOp, rewriter: Rewriter) -> bool:
    """An `affine.apply` is the extremum of its one result."""
    kind = arith.MinSI if isinstance(op, affine.Min) else arith.MaxSI
    rewriter.replace(op, extremum(rewriter, kind, op.map, op.operands))
    return True


@pattern(affine.Apply)
def lower_free_apply(op: affine.Apply, rewriter: Rewriter) -> bool:
    """Where affine ops stay, one that follows an affine loop stays too: arithmetic would not be a valid dim."""
    return (is_valid_symbol(op.result) or not is_valid_dim(op.result)) and lower_map_op.rewrite(op, rewriter)


def _place_values(op: RadixOp, flags: Attribute, builder: Builder) -> list[Value]:
    """What one step of each digit but the last is worth."""
    places: list[Value] = []
    static, dynamic = 1, None
    for radix in reversed(op.radices[1:]):
        assert radix is not None
        if isinstance(radix, int):
            static *= radix
        else:
            dynamic = builder.add(arith.MulI.build(dynamic, radix, overflowFlags=flags)) if dynamic else radix
        if dynamic and static != 1:
            places.append(builder.add(arith.MulI.build(dynamic, builder.index(static), overflowFlags=flags)))
        else:
            places.append(dynamic or builder.index(static))
    return places[::-1]


@pattern(Delinearize)
def lower_delinearize(op: Delinearize, rewriter: Rewriter) -> bool:
    """Each digit is (x mod the place above it) / its own place."""
    places, zero = _place_values(op, _NON_NEGATIVE, rewriter), rewriter.index(0)
    digits = [rewriter.add(arith.FloorDivSI.build(op.linear, places[0]))]
    for above, place in zip(places, [*places[1:], None], strict=True):
        rest = _made_non_negative(rewriter, rewriter.add(arith.RemSI.build(op.linear, above)), above, zero, _SIGNED)
        digits.append(rewriter.add(arith.DivSI.build(rest, place)) if place else rest)
    rewriter.replace(op, digits)
    return True


def _invariant_depth(value: Value, user: Op) -> int:
    """How many of the loops around the user leave the value unchanged."""
    return sum(is_loop(loop) and not loop.defines(value) for loop in user.ancestors())


@pattern(Linearize)
def lower_linearize(op: Linearize, rewriter: Rewriter) -> bool:
    """The sum of each digit times its place. Terms that change least often come first, so that they can be hoisted."""
    if not op.digits:
        rewriter.replace(op, rewriter.index(0))
        return True
    places = _place_values(op, _NON_NEGATIVE if op.is_disjoint else _SIGNED, rewriter)
    terms = [
        rewriter.add(arith.MulI.build(digit, place, overflowFlags=_SIGNED)) if place else digit
        for digit, place in zip(op.digits, [*places, None], strict=True)
    ]
    order = sorted(range(len(terms)), key=lambda position: -_invariant_depth(op.digits[position], op))
    total, *others = [terms[position] for position in order]
    for term in others:
        total = rewriter.add(arith.AddI.build(total, term, overflowFlags=_SIGNED))
    rewriter.replace(op, total)
    return True


PATTERNS = [lower_map_op, lower_delinearize, lower_linearize]
