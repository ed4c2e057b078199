"""`--convert-elementwise-to-linalg`"""

from __future__ import annotations

from pyopt.dialects import linalg, tensor
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.core import Block, InPlace, Op, Region, Value
from pyopt.ir.traits import Trait
from pyopt.ir.types import DYNAMIC, ComplexType, FloatType, IndexType, IntegerType, RankedTensorType, Type
from pyopt.rewrite import folding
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
    assert isinstance(type, RankedTensorType)
    for operand in op.operands:
        if operand.type is type:
            return operand
    model = next(operand for operand in op.operands if isinstance(operand.type, RankedTensorType))
    sizes = [tensor.dim_of(rewriter, model, axis) if size == DYNAMIC else size for axis, size in enumerate(type.shape)]
    return rewriter.add(tensor.Empty.build(sizes, type.element, type.encoding))


def _fold(op: Op, rewriter: Rewriter) -> bool:
    """Fold first, as upstream's conversion driver does; True if that replaced the op."""
    folded = folding.fold(op)
    while isinstance(folded, InPlace):
        folded = folding.fold(op)
    replacement = None if folded is None else folding.materialize(op, folded)
    if replacement is None:
        return False
    values, constants = replacement
    for constant in constants:
        rewriter.insert(constant)
    rewriter.replace(op, values)
    return True


@pattern(Op)
def elementwise_to_generic(op: Op, rewriter: Rewriter) -> bool:
    """An elementwise op is its scalar form in parallel loops, if each operand is a ranked tensor or a scalar."""
    if not _maps_over_tensors(op):
        return False
    if _fold(op, rewriter):
        return True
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
    rewriter.replace(op, linalg.Generic.build(op.operands, inits, maps, [linalg.PARALLEL] * rank, Region(body)))
    return True


def convert_elementwise_to_linalg(root: Op) -> None:
    """Turn arith and math ops on ranked tensors into linalg.generic."""
    apply_once(root, [elementwise_to_generic])
