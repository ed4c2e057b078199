"""`--convert-elementwise-to-linalg`"""

from __future__ import annotations

from pyopt.dialects import linalg, tensor
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.core import Block, Op, Region, Value
from pyopt.ir.traits import Trait
from pyopt.ir.types import DYNAMIC, ComplexType, FloatType, IndexType, IntegerType, RankedTensorType, Type
from pyopt.rewrite.driver import apply_once
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter

_CONVERTIBLE = RankedTensorType, IntegerType, IndexType, FloatType, ComplexType


def _maps_over_tensors(op: Op) -> bool:
    return (
        bool(op.traits & Trait.ELEMENTWISE and op.results)
        and all(isinstance(type, RankedTensorType) for type in op.result_types)
        and all(isinstance(type, _CONVERTIBLE) for type in op.operand_types)
    )


def _init_for(type: Type, op: Op, rewriter: Rewriter) -> Value:
    """An operand of this type, which the body never reads, or else an empty tensor."""
    for operand in op.operands:
        if operand.type is type:
            return operand
    model = next(operand for operand in op.operands if isinstance(operand.type, RankedTensorType))
    sizes = [tensor.dim_of(rewriter, model, axis) if size == DYNAMIC else size for axis, size in enumerate(type.shape)]
    return rewriter.add(tensor.Empty.build(sizes, type.element, tensor.encoding_of(type)))


def _as_generic(op: Op, rewriter: Rewriter) -> linalg.Generic:
    rewriter.before(op)
    rank = op.results[0].type.rank
    inits = [_init_for(type, op, rewriter) for type in op.result_types]
    operands = [*op.operands, *inits]
    maps = [AffineMap.identity(rank) if value.type.rank else AffineMap(rank, ()) for value in operands]
    body = Block([value.type.element for value in operands])
    scalar = type(op)(
        body.arguments[: len(op.operands)],
        [type.element for type in op.result_types],
        op.attributes,
        location=op.location,
    )
    body.insert(scalar)
    body.insert(linalg.Yield.build(scalar.results))
    return linalg.Generic.build(op.operands, inits, maps, [linalg.PARALLEL] * rank, Region(body))


@pattern(Op)
def elementwise_to_generic(op: Op, rewriter: Rewriter) -> bool:
    """An elementwise op is its scalar form in parallel loops, if each operand is a ranked tensor or a scalar.

    One that folds needs no loops.
    """
    if not _maps_over_tensors(op):
        return False
    copy = op.clone()
    rewriter.replace(op, rewriter.insert_folded(copy))
    if copy.block is not None:
        rewriter.replace(copy, _as_generic(copy, rewriter))
    return True


def convert_elementwise_to_linalg(root: Op) -> None:
    """Turn arith and math ops on ranked tensors into linalg.generic."""
    # Users first, so that each op folds against its producers as they were written.
    apply_once(root, [elementwise_to_generic], reverse=True)
