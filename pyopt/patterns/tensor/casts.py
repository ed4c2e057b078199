"""Canonicalisations that remove casts, or move them past their neighbours."""

from __future__ import annotations

from pyopt.dialects.tensor import (
    Bitcast,
    Cast,
    Concat,
    before_cast,
    cast_to,
    join_types,
    preserves_static_information,
)
from pyopt.interfaces.results import DestinationStyle
from pyopt.interfaces.sizes import accepts_refined_operands
from pyopt.ir.types import shapes_compatible
from pyopt.rewrite.pattern import pattern
from pyopt.rewrite.rewriter import Rewriter


@pattern(DestinationStyle, benefit=2)
def absorb_operand_casts(op: DestinationStyle, rewriter: Rewriter) -> bool:
    """op(cast(x)) = cast(op(x)), for casts that only forget sizes. It comes first, so that the rest see those sizes."""
    operands = [*map(before_cast, op.operands)]
    if operands == op.operands or not accepts_refined_operands(op):
        return False
    if not op.accepts_operand_types([value.type for value in operands]):
        return False
    copy = op.clone()
    copy.set_operands(operands)
    copy.retype_results()
    for inserted in rewriter.insert(copy).walk()[1:]:
        rewriter.inserted(inserted)
    rewriter.replace(op, [cast_to(rewriter, new, old.type) for new, old in zip(copy.results, op.results, strict=True)])
    return True


@pattern(Bitcast)
def bitcast_of_bitcast(op: Bitcast, rewriter: Rewriter) -> bool:
    """bitcast(bitcast(x)) = bitcast(x), if the outer shapes can agree."""
    first = op.source.producer
    if not isinstance(first, Bitcast) or not shapes_compatible(first.source.type, op.result.type):
        return False
    rewriter.replace(op, Bitcast.build(first.source, op.result.type))
    return True


@pattern(Cast)
def cast_of_cast(op: Cast, rewriter: Rewriter) -> bool:
    """cast(cast(x)) = cast(x), if the type between them asserts nothing that the other two do not."""
    first = op.source.producer
    if not isinstance(first, Cast):
        return False
    source, type = first.source.type, op.result.type
    halfway, direct = join_types(source, op.source.type), join_types(source, type)
    if halfway is None or direct is None or join_types(halfway, type) is not direct:
        return False
    rewriter.replace(op, Cast.build(first.source, type))
    return True


@pattern(Concat)
def concat_of_one(op: Concat, rewriter: Rewriter) -> bool:
    """concat(x) = cast(x)"""
    if len(op.operands) != 1:
        return False
    rewriter.replace(op, Cast.build(op.operands[0], op.result.type))
    return True


@pattern(Concat)
def refine_concat_inputs(op: Concat, rewriter: Rewriter) -> bool:
    """Off the joined axis all inputs have one size, so each is cast to what any of them knows."""
    joined, changed = Concat.infer_type(op.axis, op.operands), False
    shape = [*joined.shape]
    for index, input in enumerate(op.inputs):
        shape[op.axis] = input.type.shape[op.axis]
        type = joined.with_shape(shape)
        if not preserves_static_information(type, input.type):
            rewriter.set_operand(op, index, rewriter.add(Cast.build(input, type)))
            changed = True
    return changed


@pattern(Concat)
def refine_concat_result(op: Concat, rewriter: Rewriter) -> bool:
    """The result takes the sizes that follow from the inputs, where it lacks one."""
    type = Concat.infer_type(op.axis, op.operands)
    if preserves_static_information(type, op.result.type):
        return False
    rewriter.replace(op, Cast.build(rewriter.add(Concat.build(op.axis, op.operands, type)), op.result.type))
    return True


CONCAT_PATTERNS = [concat_of_one, refine_concat_inputs, refine_concat_result]
