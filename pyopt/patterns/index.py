"""Canonicalisation of the index dialect."""

from __future__ import annotations

from pyopt.dialects.index import Associative, Cmp, Constant, Sub
from pyopt.ir.attributes import IntegerAttr
from pyopt.ir.mixed import constant_int
from pyopt.ir.types import INDEX
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter


@pattern(Associative)
def merge_constant_operands(op: Associative, rewriter: Rewriter) -> bool:
    """`(x . a) . b` is `x . (a . b)`, if `a . b` is the same at every width of `index`."""
    inner = op.lhs.producer
    if not isinstance(inner, type(op)):
        return False
    a, b = constant_int(inner.rhs), constant_int(op.rhs)
    if a is None or b is None or (merged := op.evaluate(a, b)) is None:
        return False
    rewriter.replace(op, op.build(inner.lhs, rewriter.add(Constant.build(IntegerAttr(merged, INDEX)))))
    return True


@pattern(Cmp)
def compare_without_subtracting(op: Cmp, rewriter: Rewriter) -> bool:
    """`x - y == 0` is `x == y`. An ordering does not survive the subtraction wrapping."""
    if op.predicate not in ("eq", "ne"):
        return False
    for difference, zero, step in (op.lhs, op.rhs, 1), (op.rhs, op.lhs, -1):
        if isinstance(difference.producer, Sub) and constant_int(zero) == 0:
            rewriter.replace(op, Cmp.build(op.predicate, *difference.producer.operands[::step]))
            return True
    return False


PATTERNS = [merge_constant_operands, compare_without_subtracting]
