"""Answers `dim` of a result from the producer's operands, so that a question of size keeps no computation alive."""

from __future__ import annotations

from pyopt.dialects import tensor
from pyopt.families.shaped import DimOp
from pyopt.interfaces.loops import shared_output_init
from pyopt.interfaces.results import ReifiesShapes
from pyopt.ir.core import BlockArgument, Op
from pyopt.ir.mixed import Mixed
from pyopt.rewrite.builder import Builder
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter


def _result_shapes(op: Op | None, builder: Builder) -> list[list[Mixed]] | None:
    if isinstance(op, tensor.InsertSlice):
        return [tensor.sizes_of(builder, op.dest)]
    return op.reify_shapes(builder) if isinstance(op, ReifiesShapes) else None


@pattern(DimOp)
def dim_of_result(op: DimOp, rewriter: Rewriter) -> bool:
    """dim(f(x), i) is what f says of its result's size, if i is a constant within the rank."""
    axis = op.axis
    shapes = None if axis is None else _result_shapes(op.source.producer, rewriter)
    if axis is None or shapes is None:
        return False
    rewriter.replace(op, rewriter.index(shapes[op.source.index][axis]))
    return True


@pattern(tensor.Dim)
def dim_of_shared_output(op: tensor.Dim, rewriter: Rewriter) -> bool:
    """A forall's shared output keeps the shape it starts with. What an scf.for carries need not."""
    shared = op.source
    if not isinstance(shared, BlockArgument):
        return False
    loop = shared.owner.parent
    init = shared_output_init(loop, shared) if loop else None
    if init is None:
        return False
    rewriter.set_operand(op, 0, init)
    return True


RANKED_PATTERNS = [dim_of_result, dim_of_shared_output]
SHAPED_PATTERNS = RANKED_PATTERNS
"""Upstream's further patterns are for ops that compute their shape as a tensor, and no dialect here has one."""
