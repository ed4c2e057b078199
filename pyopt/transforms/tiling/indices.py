"""Arithmetic on offsets and sizes, and what is known of the multiples that they take."""

from __future__ import annotations

import math

from pyopt.analysis.loop_ranges import range_of
from pyopt.dialects import affine, arith
from pyopt.ir.affine_expr import Const, Dim, Symbol
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.mixed import Mixed, as_mixed
from pyopt.rewrite.builder import Builder

D0, D1, D2 = Dim(0), Dim(1), Dim(2)
S0, S1, S2, S3 = Symbol(0), Symbol(1), Symbol(2), Symbol(3)


def minus(builder: Builder, a: Mixed, b: Mixed) -> Mixed:
    return affine.composed_apply(builder, D0 - D1, [a, b])


def smaller(builder: Builder, a: Mixed, b: Mixed) -> Mixed:
    return affine.composed_min(builder, AffineMap.identity(2), [a, b])


def larger(builder: Builder, a: Mixed, b: Mixed) -> Mixed:
    return affine.composed_max(builder, AffineMap.identity(2), [a, b])


def alignment(offset: Mixed) -> int:
    """The largest number known to divide every value that an offset takes. It is 0 if the offset always is."""
    offset = as_mixed(offset)
    if isinstance(offset, int):
        return abs(offset)
    if loop := range_of(offset):
        match [as_mixed(bound) for bound in (loop.lower, loop.upper, loop.step)]:
            case int(lower), int(upper), int(step) if lower + step >= upper:
                return abs(lower)
        return math.gcd(alignment(loop.lower), alignment(loop.step))
    op = offset.producer
    if isinstance(op, arith.MulI):
        return alignment(op.lhs) * alignment(op.rhs)
    if isinstance(op, affine.MapOp):
        multiples = [Symbol(at) * alignment(value) for at, value in enumerate(op.operands)]
        dims, symbols = multiples[: op.map.dim_count], multiples[op.map.dim_count :]
        results = [expr.substitute(dims, symbols) for expr in op.map.results]
        return math.gcd(*[0 if expr is Const(0) else expr.known_divisor for expr in results])
    return 1
