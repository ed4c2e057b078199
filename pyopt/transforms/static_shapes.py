"""Makes static the sizes of pads and concats that their operands fix."""

from __future__ import annotations

from pyopt.dialects import tensor
from pyopt.ir.mixed import constant_int
from pyopt.ir.types import DYNAMIC
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter


@pattern(tensor.Pad, tensor.Concat)
def reify_result_shape(op: tensor.Pad | tensor.Concat, rewriter: Rewriter) -> bool:
    """op(x) = cast(op(x) with each size that works out to a number in its type)."""
    type = op.result.type
    (sizes,) = op.reify_shapes(rewriter)
    numbers = [constant_int(size) for size in sizes]
    shape = [
        number if static == DYNAMIC and number is not None and number >= 0 else static
        for static, number in zip(type.shape, numbers, strict=True)
    ]
    if tuple(shape) == type.shape:
        return False
    refined = rewriter.clone(op).result
    refined.type = type.with_shape(shape)
    rewriter.replace(op, tensor.Cast.build(refined, type))
    return True
