"""Spells a softmax out as the four structured ops that compute it."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from pyopt.dialects import arith, linalg, math, tensor
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import FloatAttr
from pyopt.ir.core import Block, Op, Region, Value
from pyopt.ir.types import FloatType
from pyopt.rewrite.builder import Builder
from pyopt.rewrite.rewriter import Rewriter


def decompose_softmax(op: linalg.Softmax, rewriter: Rewriter) -> linalg.Generic | None:
    """e = exp(x - max(x)), and then e / sum(e). Legal on tensors of floats. Gives the last op."""
    x, axis, element = op.input, op.dimension.value, op.input.type.element
    if not op.results or not isinstance(element, FloatType):
        return None
    rank = x.type.rank
    whole, row = AffineMap.identity(rank), AffineMap.projection(rank, [loop for loop in range(rank) if loop != axis])

    def generic(inputs: Sequence[Value], init: Value, formula: Callable[..., Op]) -> linalg.Generic:
        maps = [whole if value.type.rank == rank else row for value in (*inputs, init)]
        iterators = [linalg.PARALLEL if loop in maps[-1].used_dims else linalg.REDUCTION for loop in range(rank)]
        body = Builder(block := Block([element] * len(maps)), op.location)
        body.insert(linalg.Yield.build([body.add(formula(body, *block.arguments[:2]))]))
        return rewriter.insert(linalg.Generic.build(inputs, [init], maps, iterators, Region(block)))

    def reduced(values: Value, start: FloatAttr, combiner: type[Op]) -> Value:
        init = rewriter.add(linalg.Fill.build(rewriter.constant(start), rows))
        return generic([values], init, lambda body, value, total: combiner.build(value, total)).result

    rewriter.before(op)
    sizes = [rewriter.size(x, at) for at in range(rank)]
    rows = rewriter.add(tensor.Empty.build(sizes[:axis] + sizes[axis + 1 :], element))
    highest = reduced(x, FloatAttr(-float("nan"), element), arith.MaxNumF)
    powers = generic([x, highest], op.output, lambda body, a, b: math.Exp.build(body.add(arith.SubF.build(a, b))))
    total = reduced(powers.result, FloatAttr(0.0, element), arith.AddF)
    quotient = generic([powers.result, total], op.output, lambda body, a, b: arith.DivF.build(a, b))
    rewriter.replace(op, quotient)
    return quotient
