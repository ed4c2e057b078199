"""Answers `dim` of a result from the producer's operands, so that a question of size keeps no computation alive."""

from __future__ import annotations

from pyopt.dialects import arith, tensor
from pyopt.dialects.interfaces import DestinationStyle, ReifiesShapes
from pyopt.dialects.shaped import DimOp
from pyopt.ir.core import BlockArgument
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter


@pattern(DimOp)
def dim_of_result(op: DimOp, rewriter: Rewriter) -> bool:
    """dim(f(x), i) is what f says of its result's size, if i is a constant within the rank."""
    producer, axis = op.source.producer, op.axis
    if not isinstance(producer, ReifiesShapes) or axis is None:
        return False
    shapes = producer.reify_shapes(rewriter)
    if shapes is None:
        return False
    rewriter.replace(op, arith.as_value(rewriter, shapes[op.source.index][axis]))
    return True


@pattern(tensor.Dim)
def dim_of_shared_output(op: tensor.Dim, rewriter: Rewriter) -> bool:
    """A forall's shared output keeps the shape it starts with. What an scf.for carries need not."""
    shared = op.source
    if not isinstance(shared, BlockArgument):
        return False
    loop = shared.owner.parent
    if not (isinstance(loop, DestinationStyle) and loop.name == "scf.forall"):
        return False
    rewriter.set_operand(op, 0, loop.inits[shared.index - len(shared.owner.arguments)])
    return True


RANKED_PATTERNS = [dim_of_result, dim_of_shared_output]
SHAPED_PATTERNS = RANKED_PATTERNS
"""Upstream's further patterns are for ops that compute their shape as a tensor, and no dialect here has one."""
