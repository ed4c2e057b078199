"""Simpler forms of `arith.select`."""

from __future__ import annotations

from pyopt.dialects.arith import Constant, ExtUI, Select, XOrI, uniform_bits
from pyopt.ir.attributes import TRUE
from pyopt.ir.types import I1, IntegerType
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter


@pattern(Select, benefit=2)
def select_under_same_condition(op: Select, rewriter: Rewriter) -> bool:
    """An inner select on the same condition takes the same side."""
    for side in 2, 1:
        match op.operands[side].producer:
            case Select(condition=op.condition) as inner:
                operands = list(op.operands)
                operands[side] = inner.operands[side]
                rewriter.replace(op, Select.build(*operands))
                return True
    return False


@pattern(Select, benefit=2)
def select_on_negation(op: Select, rewriter: Rewriter) -> bool:
    """`select(not c, a, b)` is `select(c, b, a)`, for a scalar condition."""
    match op.condition.producer:
        case XOrI(lhs=condition, rhs=ones) if ones.constant is TRUE:
            rewriter.replace(op, Select.build(condition, op.false_value, op.true_value))
            return True
    return False


@pattern(Select)
def select_between_zero_and_one(op: Select, rewriter: Rewriter) -> bool:
    """A choice between the scalar integers 1 and 0 is the condition, or its negation, widened."""
    type, choice = op.result.type, op.condition
    choices = uniform_bits(op.true_value), uniform_bits(op.false_value)
    if not isinstance(type, IntegerType) or not (choices == (0, 1) or (choices == (1, 0) and type is not I1)):
        return False
    if choices == (0, 1):
        choice = rewriter.add(XOrI.build(choice, rewriter.add(Constant.build(TRUE))))
    rewriter.replace(op, choice if type is I1 else ExtUI.build(choice, type))
    return True
