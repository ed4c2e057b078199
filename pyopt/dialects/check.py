"""The assertions of IREE's end-to-end tests."""

from __future__ import annotations

from pyopt.dialects.util.hints import Opaque
from pyopt.ir import field
from pyopt.ir.attributes import Attribute, FloatAttr
from pyopt.ir.constraints import A_SIGNLESS_INTEGER, A_TENSOR
from pyopt.ir.dialect import Dialect
from pyopt.ir.types import F32
from pyopt.syntax.grammar import Grammar, word

GRAMMAR = Grammar("check.lark")
_TOLERANCES = "{, atol $atol}{, rtol $rtol}"
_END = ") $attributes : $type(actual)"


class Condition(Opaque):
    syntax = GRAMMAR.rule("condition_op")
    format = "($actual" + _END
    actual = field.operand(A_SIGNLESS_INTEGER)


class ExpectTrue(Condition, name="check.expect_true"): ...


class ExpectFalse(Condition, name="check.expect_false"): ...


class OfTwo(Opaque):
    actual, expected = field.operand(A_TENSOR), field.operand(type=field.same_as("actual"))


class OfConstant(Opaque):
    actual, value = field.operand(A_TENSOR), field.attribute(Attribute)


def _tolerance(default: float) -> FloatAttr:
    return field.attribute(
        FloatAttr,
        default=FloatAttr(default, F32),
        wrap=lambda token: FloatAttr(float(word(token)), F32),
        spell=lambda number, speller: number.literal,
    )


class Approximate(Opaque):
    atol, rtol = _tolerance(1e-4), _tolerance(0.0)


class ExpectEq(OfTwo, name="check.expect_eq"):
    syntax = GRAMMAR.rule("equal_op")
    format = "($actual, $expected" + _END


class ExpectEqConst(OfConstant, name="check.expect_eq_const"):
    syntax = GRAMMAR.rule("equal_constant_op")
    format = "($actual, $value" + _END


class ExpectAlmostEq(OfTwo, Approximate, name="check.expect_almost_eq"):
    syntax = GRAMMAR.rule("close_op")
    format = "($actual, $expected" + _TOLERANCES + _END


class ExpectAlmostEqConst(OfConstant, Approximate, name="check.expect_almost_eq_const"):
    syntax = GRAMMAR.rule("close_constant_op")
    format = "($actual, $value" + _TOLERANCES + _END


DIALECT = Dialect(execution="pyopt.interpreter.rules.check", is_partial=True)
