"""Canonical forms of `affine.apply`, `affine.min` and `affine.max`."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.dialects.affine import Apply, Extremum, MapOp, canonicalize_operands, compose
from pyopt.dialects.affine.operands import Applied, Inputs
from pyopt.dialects.affine.ranges import Ranges
from pyopt.ir.affine_expr import AffineExpr, Dim, Symbol, Variable
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.affine_simplify import ONE, linear_terms, simplify_map
from pyopt.ir.core import Value
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter


def simplified(map: AffineMap, operands: Sequence[Value]) -> Applied:
    map, operands = canonicalize_operands(*compose(map, operands))
    return Ranges(map, operands).simplified(), operands


@pattern(MapOp)
def compose_operands(op: MapOp, rewriter: Rewriter) -> bool:
    """f(g(x)) is (f . g)(x), simplified with what is known of x."""
    map, operands = simplified(op.map, op.operands)
    if map is op.map and operands == op.operands:
        return False
    rewriter.replace(op, op.build(map, operands))
    return True


@pattern(Extremum)
def extremum_of_one(op: Extremum, rewriter: Rewriter) -> bool:
    """min(a) is a."""
    if len(op.map.results) != 1:
        return False
    rewriter.replace(op, Apply.build(op.map, op.operands))
    return True


@pattern(Extremum)
def drop_repeated_results(op: Extremum, rewriter: Rewriter) -> bool:
    """min(a, b, a) is min(a, b)."""
    map = op.map.with_results(dict.fromkeys(op.map.results))
    if map is op.map:
        return False
    rewriter.replace(op, op.build(map, op.operands))
    return True


@pattern(Extremum)
def merge_nested(op: Extremum, rewriter: Rewriter) -> bool:
    """min(a, min(b, c)) is min(a, b, c), where the inner op is of the same kind and a whole result."""
    inputs = Inputs()
    kept: list[AffineExpr] = []
    merged: list[AffineExpr] = []
    for expr in inputs.absorb(op.map, op.operands):
        inner = op.operand_for(expr).producer if isinstance(expr, Variable) else None
        if isinstance(inner, type(op)) and inner is not op:
            merged += inputs.absorb(inner.map, inner.operands)
        else:
            kept.append(expr)
    if not merged:
        return False
    rewriter.replace(op, op.build(*inputs.applied(kept + merged)))
    return True


@pattern(Extremum)
def sort_results(op: Extremum, rewriter: Rewriter) -> bool:
    """Linear results go in order of their coefficients, so that equal ops look alike."""
    columns = [*map(Dim, range(op.map.dim_count)), *map(Symbol, range(op.map.symbol_count)), ONE]
    rows = {}
    for expr in op.map.results:
        terms = linear_terms(expr)
        if terms is None:
            return False
        rows[expr] = [terms.get(column, 0) for column in columns]
    ordered = op.map.with_results(sorted(op.map.results, key=rows.__getitem__))
    if ordered is op.map:
        return False
    rewriter.replace(op, op.build(simplify_map(ordered), op.operands))
    return True


APPLY_PATTERNS = [compose_operands._replace(roots=(Apply,))]
PATTERNS = [extremum_of_one, drop_repeated_results, merge_nested, compose_operands, sort_results]
