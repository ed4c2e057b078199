"""Canonicalisations that came after LLVM 22. `--iree-flow-canonicalize` applies them, and `--canonicalize` does not."""

from __future__ import annotations

from pyopt.dialects import arith
from pyopt.ir.attributes import IntegerAttr
from pyopt.ir.core import Op
from pyopt.ir.types import bit_width
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter


@pattern(arith.SIToFP, arith.UIToFP)
def convert_before_extending(op: Op, rewriter: Rewriter) -> bool:
    """An extension keeps the number, unless a sign-extended one is then read as unsigned."""
    extension = op.operands[0].producer
    if isinstance(extension, arith.ExtUI):
        rewriter.replace(op, arith.UIToFP.build(extension.source, op.result.type))
    elif isinstance(extension, arith.ExtSI) and isinstance(op, arith.SIToFP):
        rewriter.replace(op, arith.SIToFP.build(extension.source, op.result.type))
    else:
        return False
    return True


@pattern(arith.AddF)
def subtract_instead_of_negating(op: arith.AddF, rewriter: Rewriter) -> bool:
    """-a + b and b + -a are b - a, exactly."""
    for term, other in op.operands, op.operands[::-1]:
        if isinstance(term.producer, arith.NegF):
            rewriter.replace(op, arith.SubF([other, *term.producer.operands], op.result_types, op.attributes))
            return True
    return False


@pattern(arith.SubF)
def negate_instead_of_subtracting(op: arith.SubF, rewriter: Rewriter) -> bool:
    """-0.0 - a is -a, for zeros of both signs. That does not hold for +0.0."""
    if arith.uniform_bits(op.lhs) != 1 << (bit_width(op.result.type.element) - 1):
        return False
    rewriter.replace(op, arith.NegF([op.rhs], op.result_types, op.attributes))
    return True


_EXTREMA: dict[str, tuple[type[Op], type[Op]]] = {
    "sl": (arith.MinSI, arith.MaxSI),
    "sg": (arith.MaxSI, arith.MinSI),
    "ul": (arith.MinUI, arith.MaxUI),
    "ug": (arith.MaxUI, arith.MinUI),
}
"""By the start of a predicate: what selecting the compared values gives, in their order and swapped."""


@pattern(arith.Select)
def select_to_extremum(op: arith.Select, rewriter: Rewriter) -> bool:
    """select(a < b, a, b) is min(a, b) for integers, and so on."""
    test, choices = op.condition.producer, op.operands[1:]
    if not isinstance(test, arith.CmpI) or test.predicate[:2] not in _EXTREMA:
        return False
    if choices not in (test.operands, test.operands[::-1]):
        return False
    rewriter.replace(op, _EXTREMA[test.predicate[:2]][choices != test.operands].build(*test.operands))
    return True


@pattern(arith.AndI, arith.OrI, arith.XOrI)
def merge_constant_masks(op: Op, rewriter: Rewriter) -> bool:
    """(a & c) & d is a & (c & d), and likewise for `or` and `xor`."""
    inner, mask = op.operands[0].producer, op.operands[1]
    if inner is None or type(inner) is not type(op):
        return False
    if not all(isinstance(value.constant, IntegerAttr) for value in (inner.operands[1], mask)):
        return False
    merged = rewriter.add_folded(type(op).build(inner.operands[1], mask))
    rewriter.replace(op, type(op).build(inner.operands[0], merged))
    return True


PATTERNS = [
    convert_before_extending,
    subtract_instead_of_negating,
    negate_instead_of_subtracting,
    select_to_extremum,
    merge_constant_masks,
]
