# reciprocal.py
"""A transform op that turns a division by a constant into a product."""

import math

import pyopt
from pyopt import AN_OP_HANDLE, field

Div, Mul = map(pyopt.op_class, ["arith.divf", "arith.mulf"])


class ToProduct(pyopt.EachOp, name="transform.example.to_product"):
    applies_to = Div
    target, product = field.operand(AN_OP_HANDLE), field.result(AN_OP_HANDLE)
    inexact = field.flag()

    def apply_to(self, op, rewriter, state):
        """x / c is x * (1 / c) exactly if c is a power of two. With `inexact`, any constant will do."""
        dividend, divisor = op.operands
        number = divisor.constant and divisor.constant.value
        if not number or not (self.inexact or abs(math.frexp(number)[0]) == 0.5):
            raise self.silenceable("the divisor is no constant power of two").note("divided here", op.place())
        product = Mul.build(dividend, rewriter.constant(1 / number, divisor.type))
        rewriter.replace(op, product)
        return [product]
