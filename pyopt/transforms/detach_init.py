"""A contraction that starts from a tensor is one that starts from zero, and an addition."""

from __future__ import annotations

from pyopt.analysis.weights import is_all_zeros
from pyopt.analysis.work import is_contraction
from pyopt.dialects import arith, tensor
from pyopt.dialects.linalg import PARALLEL, Generic, Structured
from pyopt.ir.affine_map import AffineMap
from pyopt.rewrite.observers import accept
from pyopt.rewrite.pattern import Pattern, pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.fusion.control import Control
from pyopt.transforms.pointwise import body_of, zeros


def init_detaching(control: Control) -> Pattern:
    @pattern(Structured)
    def detach_init(op: Structured, rewriter: Rewriter) -> bool:
        """contraction(x, w, outs: c) is contraction(x, w, outs: 0) + c. For floats that changes the rounding."""
        if not (op.results and is_contraction(op)) or len(op.body.arguments[-1].uses) != 1:
            return False
        init, total, position = op.inits[0], op.yielded[0].producer, op.input_count
        if not isinstance(total, (arith.AddF, arith.AddI)) or is_all_zeros(init) or control(op, position):
            return False
        accept("reassociate", "the starting value is added after the sum", op)
        start = zeros(rewriter, tensor.sizes_of(rewriter, init), init.type.element)
        rewriter.set_operand(op, position, start)
        rewriter.after(op)
        inputs, rank = [op.result, init], init.type.rank
        body = body_of(rewriter, [*inputs, start], lambda inside, a, b, _: inside.add(type(total).build(a, b)))
        added = rewriter.insert(Generic.build(inputs, [start], [AffineMap.identity(rank)] * 3, [PARALLEL] * rank, body))
        rewriter.replace_uses(op.result, added.result, lambda user: user is not added)
        return True

    return detach_init
