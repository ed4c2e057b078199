"""Canonicalisations that hold for any structured op."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.analysis.coverage import covers
from pyopt.dialects import tensor
from pyopt.dialects.linalg import Generic, Structured
from pyopt.ir.core import Value
from pyopt.ir.types import DYNAMIC, MemRefType, Type, shapes_compatible
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter


def with_operands(op: Structured, operands: Sequence[Value], rewriter: Rewriter) -> Structured:
    """Insert the same op on other operands. It takes the body, so the caller must erase `op`."""
    types = [init.type for init in operands[op.input_count :]] if op.results else []
    new = rewriter.insert(
        type(op)(operands, types, op.attributes, [op.regions[0].take()], (), op.segments, op.location)
    )
    rewriter.postpone(new.body)
    return new


def _cast_each(rewriter: Rewriter, values: Sequence[Value], types: Sequence[Type]) -> list[Value]:
    return [tensor.cast_to(rewriter, value, type) for value, type in zip(values, types, strict=True)]


@pattern(Generic)
def erase_identity(op: Structured, rewriter: Rewriter) -> bool:
    """An op that only yields its operands' elements in place is those operands.

    Legal when all maps are equal and each copy reaches every element, of its source and of its result.
    """
    body = op.body
    if body.first is not body.last or len(set(op.maps)) != 1 or any(value.block is not body for value in op.yielded):
        return False
    if op.on_buffers:
        if len(op.operands) != 2 or op.inputs != op.inits:
            return False
        rewriter.erase(op)
        return True
    sources = [op.operands[value.index] for value in op.yielded]
    for source, init in zip(sources, op.inits, strict=True):
        is_whole = all(covers(op.maps[0], value.type.shape, op.known_loop_sizes) for value in (source, init))
        if not (shapes_compatible(source.type, init.type) and (is_whole or source is init)):
            return False
    rewriter.replace(op, _cast_each(rewriter, sources, op.result_types))
    return True


@pattern(Structured)
def erase_op_on_empty_buffer(op: Structured, rewriter: Rewriter) -> bool:
    """With a memref of no elements among its operands, the loops never run."""
    if op.results or not any(isinstance(type, MemRefType) and 0 in type.shape for type in op.operand_types):
        return False
    rewriter.erase(op)
    return True


@pattern(tensor.Cast)
def cast_result_into_init(cast: tensor.Cast, rewriter: Rewriter) -> bool:
    """cast(op(outs: x)) is op(outs: cast(x)), when the cast only adds static sizes and always runs if the op does."""
    result, type = cast.operands[0], cast.result.type
    op = result.producer
    if not isinstance(op, Structured) or op.block is not cast.block:
        return False
    if not tensor.preserves_static_information(result.type, type):
        return False
    position, operands, types = op.input_count + result.index, list(op.operands), op.operand_types
    types[position] = type
    if not op.accepts_operand_types(types):
        return False
    rewriter.before(op)
    operands[position] = rewriter.add(tensor.Cast.build(operands[position], type))
    new = with_operands(op, operands, rewriter)
    results = list(new.results)
    results[result.index] = rewriter.add(tensor.Cast.build(new.results[result.index], result.type))
    rewriter.replace(op, results)
    rewriter.replace(cast, new.results[result.index])
    return True


@pattern(Structured)
def infer_static_sizes(op: Structured, rewriter: Rewriter) -> bool:
    """Axes that share a loop have one size, so a static size of one holds for all."""
    for value in op.operands:
        if DYNAMIC in value.type.shape:
            break
    else:
        return False
    if not op.on_tensors or not all(map.is_projected_permutation for map in op.maps):
        return False
    sizes = op.known_loop_sizes

    def refined(type: Type, loops: Sequence[int]) -> Type:
        if DYNAMIC not in type.shape:
            return type
        return type.with_shape(
            sizes[loop] if old == DYNAMIC else old for old, loop in zip(type.shape, loops, strict=True)
        )

    types = [refined(value.type, map.bare_dims) for value, map in zip(op.operands, op.maps, strict=True)]
    if types == op.operand_types or not op.accepts_operand_types(types):
        return False
    new = with_operands(op, _cast_each(rewriter, op.operands, types), rewriter)
    rewriter.replace(op, _cast_each(rewriter, new.results, op.result_types))
    return True


GENERIC_PATTERNS = [erase_identity]
DIALECT_PATTERNS = [erase_op_on_empty_buffer, cast_result_into_init, infer_static_sizes]
