"""A division by what many elements share is a multiplication by its reciprocal."""

from __future__ import annotations

from pyopt.dialects import arith, tensor
from pyopt.dialects.linalg import Generic
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import FloatAttr
from pyopt.ir.core import Value
from pyopt.ir.types import F32, F64, RankedTensorType
from pyopt.rewrite.builder import Builder
from pyopt.rewrite.observers import accept
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.pointwise import pointwise

_SAFE = 2.0**100
"""Between this and its reciprocal, an f32 has a reciprocal with full precision."""


def _reciprocal(builder: Builder, scalar: Value) -> Value:
    return builder.add_folded(arith.DivF.build(builder.constant(FloatAttr(1.0, scalar.type)), scalar))


@pattern(arith.DivF)
def divide_by_reciprocal(division: arith.DivF, rewriter: Rewriter) -> bool:
    """x / d is x * (1 / d) in a generic's body, for a constant d or a broadcast input, in f32 or f64."""
    op, (dividend, divisor) = division.parent, division.operands
    if not isinstance(op, Generic) or divisor.type not in (F32, F64):
        return False
    if isinstance(divisor.constant, FloatAttr) and 1 / _SAFE < abs(divisor.constant.value) < _SAFE:
        accept("reassociate", "a division by a constant, as a multiplication", op)
        rewriter.replace(division, arith.MulF.build(dividend, _reciprocal(rewriter, divisor)))
        return True
    if divisor not in op.body.arguments[: op.input_count] or len(divisor.uses) != 1:
        return False
    source, map = op.operands[divisor.index], op.maps[divisor.index]
    if not isinstance(source.type, RankedTensorType) or len(map.used_dims) == op.loop_count:
        return False
    accept("reassociate", "a division by a broadcast tensor, as a multiplication", op)
    rewriter.replace(division, arith.MulF.build(dividend, divisor))
    rewriter.before(op)
    reads, sizes = [(source, AffineMap.identity(source.type.rank))], tensor.sizes_of(rewriter, source)
    rewriter.set_operand(op, divisor.index, pointwise(rewriter, reads, sizes, divisor.type, _reciprocal))
    return True
